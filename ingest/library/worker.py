"""The process in which files are read: one job a line on standard input, one result a line on output."""

import faulthandler
import gc
import os
import signal
import sqlite3
import sys
from pathlib import Path

import msgspec

from ...core.errors import TieoutError
from ...core.evidence import Document
from ..parse import parse
from . import contents, index, passages
from .workers import Job, Result


def build(job: Job) -> Document:
    """Read the source, and write the document's database and vectors beside it."""
    source = Path(os.fsdecode(job.source))
    parsed = parse(source.read_bytes(), job.name, job.overrides)
    spans = passages.split(parsed)
    contents.write(source.parent, parsed, spans)
    index.save(index.build(spans, {page.number: page.text for page in parsed.pages}), source.parent)
    return parsed.document


def _attempt(job: Job) -> Result:
    try:
        return Result(build(job))
    except TieoutError as error:
        return Result(problem=str(error))
    except (OSError, sqlite3.OperationalError) as error:
        return Result(problem=f"{job.name} could not be stored: {error}. Check that the disk has room.")
    except Exception as error:
        return Result(problem=f"{job.name} could not be read, through a fault in Tieout: {error!r}.")


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    results = os.fdopen(os.dup(1), "wb")
    # Whatever a library prints must not be taken for a result.
    silence = os.open(os.devnull, os.O_WRONLY)
    os.dup2(silence, 1)
    # A filing is a million small objects with no cycles, which the collector would scan again and again.
    gc.freeze()
    gc.set_threshold(200_000)
    for line in sys.stdin.buffer:
        job = msgspec.json.decode(line, type=Job)
        # This watchdog is a C thread: it ends a hang in native code, even if the parent has been killed.
        faulthandler.dump_traceback_later(job.seconds, exit=True, file=silence)
        result = _attempt(job)
        faulthandler.cancel_dump_traceback_later()
        try:
            results.write(msgspec.json.encode(result) + b"\n")
            results.flush()
        except OSError:
            os._exit(1)


if __name__ == "__main__":
    serve()
