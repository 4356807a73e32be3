"""What the checker's suites share: files of labelled lines, and shares of records."""

import gzip
import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from random import Random
from typing import Any, TypeVar

from ..core.errors import InputError

Record = dict[str, Any]
_T = TypeVar("_T")


def read_records(path: Path, *fields: str) -> list[Record]:
    """JSON Lines, gzipped or not, each line with these fields."""
    try:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig") as lines:
            numbered = [(number, line) for number, line in enumerate(lines, 1) if line.strip()]
    except (OSError, EOFError, UnicodeDecodeError) as error:
        raise InputError(f"{path} cannot be read as UTF-8 JSON Lines: {error}") from None
    if not numbered:
        raise InputError(f"{path} is empty.")
    return [_record(line, number, path, fields) for number, line in numbered]


def _record(line: str, number: int, path: Path, fields: Sequence[str]) -> Record:
    try:
        record = json.loads(line)
    except ValueError:
        record = None
    if not isinstance(record, dict) or not all(name in record for name in fields):
        raise InputError(f"{path.name}, line {number}: this is not a JSON object with {', '.join(fields)}.")
    return {"id": number} | record


def rate(passes: Iterable[bool]) -> Record:
    """A share with its counts, from which a report can give an interval."""
    found = list(passes)
    return {
        "rate": round(sum(found) / len(found), 4) if found else None,
        "count": sum(found),
        "of": len(found),
    }


def balanced_accuracy(*rates: Record) -> float | None:
    known = [each["rate"] for each in rates if each["of"]]
    return round(sum(known) / len(known), 4) if known else None


def sampled(things: Sequence[_T], limit: int | None) -> list[_T]:
    """The same sample on every run."""
    return Random(0).sample(list(things), limit) if limit and limit < len(things) else list(things)
