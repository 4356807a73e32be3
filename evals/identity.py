"""Whether documents are identified from their content, with each file given a random name."""

import json
import random
from collections import Counter
from pathlib import Path
from typing import Any

from ..core.errors import InputError
from ..core.evidence import Document
from ..ingest.identity import identify
from ..ingest.parse import read_layout

_MAIN = ("company", "form", "period_end")


def run(data: Path, key: Path | None = None, seed: int = 0) -> dict[str, Any]:
    """The key (`identity.jsonl` in `data`, unless named) has a JSON line for each file.

    A line has `file`, a path within `data`, and any of `company`, `ticker`, `form`, `filed_on`, `period_end`,
    `currency`, `year_end_month` and `year_offset`. Case and punctuation are ignored.
    """
    key = key or data / "identity.jsonl"
    if not key.is_file():
        raise InputError(f"{key} is not there. Name a key with a JSON line for each file.")
    lines = [json.loads(line) for line in key.read_text(encoding="utf-8-sig").splitlines() if line.strip()]
    names = random.Random(seed)
    asked: Counter[str] = Counter()
    misses: list[dict[str, Any]] = []
    for expected in lines:
        path = data / expected.pop("file")
        name = f"{names.getrandbits(64):x}{Path(path.name.removesuffix('.gz')).suffix}"
        found = _fields(identify(read_layout(path.read_bytes(), name), name))
        asked.update(expected.keys())
        misses += [
            {"file": path.name, "field": field, "expected": value, "found": found.get(field)}
            for field, value in expected.items()
            if _plain(value) != _plain(found.get(field))
        ]
    wrong = Counter(miss["field"] for miss in misses)
    right = len(lines) - len({miss["file"] for miss in misses if miss["field"] in _MAIN})
    return {
        "documents": len(lines),
        "company_form_and_period_right": right,
        "fields": {field: {"right": count - wrong[field], "of": count} for field, count in asked.items()},
        "misses": misses,
    }


def _fields(document: Document) -> dict[str, Any]:
    return {
        "company": document.company,
        "ticker": document.ticker,
        "form": document.form,
        "filed_on": document.filed_on and document.filed_on.isoformat(),
        "period_end": document.period_end and document.period_end.isoformat(),
        "currency": document.currency,
        "year_end_month": document.calendar.month,
        "year_offset": document.calendar.offset,
    }


def _plain(value: object) -> str:
    return "".join(letter for letter in str(value).casefold() if letter not in ".,'’")
