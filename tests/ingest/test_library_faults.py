"""Real faults, brought about in real processes."""

import os
import random
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psutil
import pytest

from tieout.core.errors import InputError
from tieout.ingest.library import Library
from tieout.ingest.library.workers import Workers

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs named pipes and resource limits")

# It has no `__main__` guard, as a user's script may not.
WRITER = """
import sys
from tieout.ingest.library import Library

library = Library(sys.argv[1])
report = library.add(sys.argv[2], progress=lambda done, _, name: done and print("added", name, flush=True))
for failure in report.failures:
    print("failed", failure.message, flush=True)
"""
REMOVER = """
for document in library.documents():
    print("removing", document.name, flush=True)
    library.remove(document.name)
    print("removed", document.name, flush=True)
"""


@pytest.fixture
def inbox(tmp_path):
    (folder := tmp_path / "inbox").mkdir()
    for number in range(12):
        (folder / f"{number}.txt").write_text(
            f"Report of plant {number}.\n\n" + "We make kettles here. " * 200
        )
    return folder


def start(script, inbox, name="script.py"):
    (file := inbox.with_name(name)).write_text(script)
    command = [sys.executable, file, inbox.with_name("library"), inbox]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def assert_whole(library, inbox):
    for document in library.documents():
        assert library.source(document.name).read_bytes() == (inbox / document.name).read_bytes()
        assert library.contents(document.name).is_intact()
    library.remove([])
    assert len(list(library.path.glob("*/*"))) == len(library.documents())


@pytest.mark.parametrize("lines_before_kill", [1, 6, 13, 20])
def test_a_kill_loses_no_acknowledged_write(inbox, lines_before_kill):
    with start(WRITER + REMOVER, inbox) as writer:
        lines = [writer.stdout.readline() for _ in range(lines_before_kill)]
        workers = psutil.Process(writer.pid).children()
        time.sleep(random.Random(lines_before_kill).uniform(0, 0.005))
        writer.kill()
        lines += writer.stdout.readlines()
    psutil.wait_procs(workers, timeout=1)
    last_word = {name: word for word, name in (line.split() for line in lines if line.endswith("\n"))}

    with Library(inbox.with_name("library")) as library:
        names = {document.name for document in library.documents()}
        assert {name for name, word in last_word.items() if word == "added"} <= names
        assert not {name for name, word in last_word.items() if word == "removed"} & names
        assert_whole(library, inbox)


def test_two_writers_of_the_same_files_make_one_document_each(inbox):
    writers = [start(WRITER, inbox, name) for name in ("first.py", "second.py")]
    outputs = [writer.communicate()[0] for writer in writers]
    assert [(output.count("added"), output.count("failed")) for output in outputs] == [(12, 0), (12, 0)]
    with Library(inbox.with_name("library")) as library:
        assert len(library.documents()) == 12
        assert_whole(library, inbox)


@posix_only
def test_a_write_that_finds_no_room_costs_that_file_alone(inbox):
    (inbox / "long.txt").write_text("We make kettles here.\n\n" * 20_000)
    (inbox / "fits-until-indexed.txt").write_text("We make toasters here.\n\n" * 8_000)
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))"
    output = start(limit + WRITER, inbox).communicate()[0]
    assert [" room" in line for line in output.splitlines() if line.startswith("failed")] == [True, True]
    with Library(inbox.with_name("library")) as library:
        assert len(library.documents()) == 12
        assert_whole(library, inbox)


@posix_only
def test_a_hang_or_a_crash_costs_one_file(inbox, monkeypatch):
    # Reading a pipe that nobody writes to blocks in native code, as a stuck PDF library would.
    os.mkfifo(stuck := inbox / "stuck.pdf")
    others = set(psutil.Process().children())
    with closing(Workers()) as workers, ThreadPoolExecutor(1) as thread:
        monkeypatch.setenv("TIEOUT_READ_SECONDS", "1")
        with pytest.raises(InputError, match="still being read after 1 seconds"):
            thread.submit(workers.read, stuck, "stuck.pdf", {}).result()

        monkeypatch.delenv("TIEOUT_READ_SECONDS")
        reading = thread.submit(workers.read, stuck, "stuck.pdf", {})
        with stuck.open("wb"):
            [worker] = set(psutil.Process().children()) - others
            worker.kill()
            with pytest.raises(InputError, match="crashed the reader"):
                reading.result()

        assert thread.submit(workers.read, inbox / "0.txt", "0.txt", {}).result().name == "0.txt"
