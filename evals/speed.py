"""Ingest beside the plain stack and beside bare text extraction, on the same PDFs in one run."""

import json
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psutil
import pypdfium2

from ..core.errors import InputError
from ..ingest.library import Library
from ..ingest.library.workers import worker_count

QUESTION = "What was total revenue for the year?"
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
    ours, plain, bare = time_tieout(files), time_plain_stack(files), time_bare_text(files)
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
    with TemporaryDirectory() as folder, measured() as usage, Library(folder) as library:
        report = library.add(files)
    if report.failures:
        raise InputError(report.failures[0].message)
    return _figures(sum(document.pages for document in report.documents), usage.seconds, usage)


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
