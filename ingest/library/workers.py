"""Reading files in other processes, so that every core works and a crash or a hang costs one file.

These are plain subprocesses. `multiprocessing` would run an unguarded script a second time, and its pools
lose every job in flight when one worker dies.
"""

import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import psutil

from ...core.errors import InputError
from ...core.evidence import Document

BASE_SECONDS = 180
SECONDS_A_MEGABYTE = 60
MEMORY_A_WORKER = 400 * 2**20


class Job(NamedTuple):
    source: bytes
    name: str
    overrides: dict[str, Any]
    seconds: float


class Result(NamedTuple):
    document: Document | None = None
    problem: str = ""


def worker_count() -> int:
    """A worker for each core that this process may use, as far as half of the memory goes."""
    affinity = getattr(psutil.Process(), "cpu_affinity", None)
    cores = len(affinity()) if affinity else os.cpu_count() or 1
    return max(1, min(cores, psutil.virtual_memory().total // 2 // MEMORY_A_WORKER))


def time_limit(source: Path) -> float:
    setting = os.environ.get("TIEOUT_READ_SECONDS")
    if not setting:
        return BASE_SECONDS + SECONDS_A_MEGABYTE * source.stat().st_size / 2**20
    if not (setting.isdecimal() and 0 < int(setting) < 10**6):
        raise InputError(f"TIEOUT_READ_SECONDS is {setting!r}. Set it to a whole number from 1 to 999999.")
    return int(setting)


class Workers:
    """Gives each calling thread a process of its own, started when first needed and again if it dies."""

    def __init__(self) -> None:
        self._processes: dict[int, subprocess.Popen[bytes]] = {}
        self._lock = threading.Lock()
        self._is_closed = False

    def read(self, source: Path, name: str, overrides: dict[str, Any]) -> Document:
        job = Job(os.fsencode(source), name, overrides, time_limit(source))
        process = self._process(name)
        started = time.monotonic()
        if reply := _exchange(process, msgspec.json.encode(job)):
            if _is_swollen(process):
                _stop(process)
            result = msgspec.json.decode(reply, type=Result)
            if result.document is None:
                raise InputError(result.problem)
            return result.document
        _stop(process)
        if time.monotonic() - started >= job.seconds:
            raise InputError(
                f"{name} was still being read after {job.seconds:.0f} seconds. It may be damaged; "
                "if it is a long scan, set TIEOUT_READ_SECONDS higher."
            )
        raise InputError(f"{name} crashed the reader. It may be damaged: download or export it again.")

    def _process(self, name: str) -> subprocess.Popen[bytes]:
        thread = threading.get_ident()
        with self._lock:
            if self._is_closed:
                raise InputError(f"{name} was not read: adding was interrupted.")
            if thread not in self._processes or self._processes[thread].poll() is not None:
                self._processes[thread] = _start()
            return self._processes[thread]

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
        for process in self._processes.values():
            _stop(process)


def _start() -> subprocess.Popen[bytes]:
    # The worker finds modules where this process does, and -P adds no working folder to those places.
    command = [sys.executable, "-P", "-m", f"{__package__}.worker"]
    path = os.pathsep.join(str(entry) for entry in sys.path if entry)
    settings = {"PYTHONPATH": path, "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=os.environ | settings)


def _exchange(process: subprocess.Popen[bytes], line: bytes) -> bytes:
    """The worker's reply, or nothing if it died first."""
    with suppress(OSError, ValueError):
        if process.stdin and process.stdout:
            process.stdin.write(line + b"\n")
            process.stdin.flush()
            reply = process.stdout.readline()
            return reply if reply.endswith(b"\n") else b""
    return b""


def _is_swollen(process: subprocess.Popen[bytes]) -> bool:
    """OCR or a very long file takes memory that the process would keep for the rest of the batch."""
    with suppress(psutil.Error):
        return psutil.Process(process.pid).memory_info().rss > MEMORY_A_WORKER
    return False


def _stop(process: subprocess.Popen[bytes]) -> None:
    # Leaving the block closes the pipes and waits for the process.
    with suppress(OSError), process:
        process.kill()
