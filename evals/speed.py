"""Ingest and warm answers beside the plain stack, and ingest beside bare text extraction, in one run."""

import json
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from timeit import timeit
from typing import Any

import psutil
import pypdfium2

from ..assistant import Assistant
from ..assistant.toolbox import PAGES_TO_REASON_OVER
from ..core.errors import InputError
from ..ingest.library.workers import worker_count

QUESTION = "What was total revenue for the year?"
QUESTIONS = {
    "figure": [QUESTION, "What was the operating margin?", "How fast did net income grow?"],
    "narrative": [
        "Why did revenue change?",
        "Who is the auditor?",
        "Does the company hedge its currency risk?",
    ],
}
NOTE_QUESTION = "What portion of the future lease payments falls due thereafter?"
ASKED_DOCUMENTS = 5
SAMPLING_SECONDS = 0.2


@dataclass(slots=True)
class Usage:
    seconds: float = 0.0
    cpu_seconds: float = 0.0
    """On Windows and macOS it leaves out child processes."""
    peak_megabytes: float = 0.0


def run(data: Path, limit: int | None = None) -> dict[str, Any]:
    """`data` is the data folder or any folder of PDFs; `limit` takes that many, evenly spread by name.

    Tieout's time includes starting its workers. The plain stack's leaves out its imports and model loading.
    """
    files = choose_files(data, limit)
    plain, bare, ours = time_plain_stack(files), time_bare_text(files), time_tieout(files)
    cores = min(worker_count(), len(files))
    return {
        "files": len(files),
        "cores": cores,
        "tieout": ours,
        "plain_stack": plain,
        "bare_text_on_one_core": bare,
        "ratio": ours["pages_a_second"] / plain["pages_a_second"],
        "share_of_bare_text_speed": ours["pages_a_second"] / (cores * bare["pages_a_second"]),
    }


def choose_files(data: Path, limit: int | None) -> list[Path]:
    folder = data / "filings" if (data / "filings").is_dir() else data
    files = sorted(folder.glob("*.[pP][dD][fF]"))
    if not files:
        raise InputError(f"{folder} has no PDF files to time.")
    if limit is not None and limit < 1:
        raise InputError(f"Cannot time {limit} files. Ask for 1 or more.")
    count = min(limit or len(files), len(files))
    return [files[number * len(files) // count] for number in range(count)]


def time_tieout(files: Sequence[Path]) -> dict[str, Any]:
    with TemporaryDirectory() as folder, Assistant(folder, reviews=False) as assistant:
        with measured() as usage:
            report = assistant.add(files)
        if report.failures:
            raise InputError(report.failures[0].message)
        answers = time_answers(assistant, [each.name for each in report.documents[:ASKED_DOCUMENTS]])
    pages = sum(document.pages for document in report.documents)
    return _figures(pages, usage.seconds, usage) | {"answer_seconds": answers}


def time_answers(assistant: Assistant, names: Sequence[str]) -> dict[str, float]:
    """Medians with the models loaded. Each question is new to its document, and planning is included."""
    for question in (each for questions in QUESTIONS.values() for each in questions):
        assistant.ask(question, documents=names[-1])
    asked = names[:-1] or names
    seconds = {
        kind: median(
            timeit(partial(assistant.ask, each, documents=name), number=1)
            for name in asked
            for each in questions
        )
        for kind, questions in QUESTIONS.items()
    }
    found = [assistant.search(NOTE_QUESTION, name, PAGES_TO_REASON_OVER) for name in asked]
    reason = partial(assistant.tools.reasoner.answer, NOTE_QUESTION)
    calls = [partial(reason, [passage[:2] for passage in passages]) for passages in found]
    calls[0]()
    return seconds | {"reasoner": median(timeit(call, number=1) for call in calls)}


def time_plain_stack(files: Sequence[Path]) -> dict[str, Any]:
    command = [sys.executable, "-P", "-m", f"{__package__}.plain_stack", "--", QUESTION, *files]
    with measured() as usage:
        finished = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if finished.returncode:
        cause = finished.stderr.strip().rpartition("\n")[2]
        raise InputError(f"The plain stack did not run ({cause}). It needs torch, transformers and pypdf.")
    result = json.loads(finished.stdout)
    return _figures(result["pages"], result["index_seconds"], usage) | {
        "whole_process_seconds": usage.seconds,
        "answer_seconds": result["answer_seconds"],
        "answer": result["answer"],
    }


def time_bare_text(files: Sequence[Path]) -> dict[str, Any]:
    with measured() as usage:
        pages = sum(len(_bare_text(file)) for file in files)
    return _figures(pages, usage.seconds, usage)


def _bare_text(file: Path) -> list[str]:
    with pypdfium2.PdfDocument(file) as pdf:
        return [page.get_textpage().get_text_range() for page in pdf]


def _figures(pages: int, seconds: float, usage: Usage) -> dict[str, Any]:
    return {
        "pages": pages,
        "seconds": seconds,
        "pages_a_second": pages / seconds,
        "cpu_seconds": usage.cpu_seconds,
        "peak_megabytes": usage.peak_megabytes,
    }


@contextmanager
def measured() -> Iterator[Usage]:
    """What the block costs. Memory is the resident size of this process and all its descendants, summed."""
    usage, process, done = Usage(), psutil.Process(), threading.Event()

    def watch() -> None:
        while True:
            usage.peak_megabytes = max(usage.peak_megabytes, _resident_bytes(process) / 2**20)
            if done.wait(SAMPLING_SECONDS):
                return

    watcher = threading.Thread(target=watch)
    started, cpu_before = time.perf_counter(), sum(process.cpu_times()[:4])
    watcher.start()
    try:
        yield usage
    finally:
        usage.seconds = time.perf_counter() - started
        usage.cpu_seconds = sum(process.cpu_times()[:4]) - cpu_before
        done.set()
        watcher.join()


def _resident_bytes(root: psutil.Process) -> int:
    total = 0
    for process in [root, *root.children(recursive=True)]:
        with suppress(psutil.Error):
            total += process.memory_info().rss
    return total
