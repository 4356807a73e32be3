"""How many tagged numbers in filings' tables are read right once the tags are taken away.

The filers' own inline XBRL is the key. A number is right if the fact read from its cell has the tag's
magnitude in base units (which takes the right scale) and the tag's period: an instant or the same number of
months, ending within a week of it. Tags' signs differ from printed ones, so signs are not compared.
"""

import gzip
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from lxml.etree import _Element, strip_elements, strip_tags, tostring

from ..core.errors import InputError
from ..core.evidence import Fact
from ..core.periods import Period
from ..core.quantities import PERCENT, RATIO
from ..ingest.layout import Tag
from ..ingest.parse import parse
from ..ingest.readers.flow import clean, decode
from ..ingest.readers.html import parse_html
from ..ingest.readers.html.xbrl import NUMBER, Tags, text_of
from .tables_printing import print_to_pdf

_DIGITS = re.compile(r"\d+(?:[.,]\d+)*")
_FEWEST_TAGS = 50
_ROW_ENDING = 30
_DAYS_APART = 7


class _Gold(NamedTuple):
    printed: str
    tag: Tag


class _Row(NamedTuple):
    text: str
    numbers: list[_Gold]


def run(data: Path, printed: Path | None = None, misses: bool = False, only: str = "") -> dict[str, Any]:
    """`printed` is a folder to keep PDFs in; with it, the filings are also scored as Chromium prints them.

    `misses` lists each number that was not right, and `only` keeps the files whose names contain it.
    """
    folder = data / "sec-html" if (data / "sec-html").is_dir() else data
    results: dict[str, dict[str, list[dict[str, Any]]]] = {}
    for path in sorted(path for path in folder.glob("*.htm*") if only in path.name):
        content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        root = parse_html(decode(content, path.name), path.name)
        rows = list(_gold_rows(root))
        if sum(len(row.numbers) for row in rows) < _FEWEST_TAGS:
            continue
        versions = {"html": _untagged(root)}
        if printed:
            versions["pdf"] = print_to_pdf(versions["html"], printed / f"{path.name.partition('.')[0]}.pdf")
        for kind, version in versions.items():
            facts = parse(version, f"filing.{kind}").facts
            results.setdefault(kind, {})[path.name] = list(_outcomes(rows, facts))
    if not results:
        raise InputError(f"{folder} has no filing with inline XBRL in its tables. Name a folder that has.")
    return {kind: _summary(files, misses) for kind, files in results.items()}


def _gold_rows(root: _Element) -> Iterator[_Row]:
    """Taken from the markup and not from the reader, so that a table the reader drops still counts."""
    tags = Tags(root)
    for row in root.iter("tr"):
        if row.find(".//tr") is None:
            outermost = (each for each in row.iter(NUMBER) if next(each.iterancestors(NUMBER), None) is None)
            numbers = [_Gold(text_of(each), tag) for each in outermost if (tag := tags.read(each))]
            text = clean(" ".join(map(text_of, row)))
            if numbers or _DIGITS.search(text):
                yield _Row(text, numbers)


def _untagged(root: _Element) -> bytes:
    """Also drops whatever a browser would fetch or run."""
    strip_elements(root, "ix:header", "img", "link", "script", "iframe", "object", "meta", with_tail=False)
    strip_tags(root, *{str(each.tag) for each in root.iter() if str(each.tag).startswith("ix:")})
    return b'<!doctype html><meta charset="utf-8">' + tostring(root, method="html", encoding="utf-8")


def _outcomes(rows: list[_Row], facts: Sequence[Fact]) -> Iterator[dict[str, Any]]:
    in_tables = sorted((fact for fact in facts if fact.table), key=_place)
    read = [sorted(group, key=lambda fact: fact.column) for _, group in groupby(in_tables, _place)]
    pairs = dict(_pair_rows(rows, read))
    for index, row in enumerate(rows):
        remaining = read[pairs[index]] if index in pairs else []
        for gold in row.numbers:
            at = next(
                (at for at, fact in enumerate(remaining) if _figure(fact.printed) == _figure(gold.printed)),
                None,
            )
            fact = None if at is None else remaining[at]
            remaining = remaining if at is None else remaining[at + 1 :]
            yield {
                "outcome": _judge(gold.tag, fact),
                "row": row.text[:200],
                "printed": gold.printed,
                "expected": _shown(gold.tag),
                "read": _shown(fact) if fact else None,
                "page": fact.page if fact else None,
            }


def _place(fact: Fact) -> tuple[int, int, int]:
    return fact.page, fact.table.number if fact.table else 0, fact.row


def _pair_rows(rows: list[_Row], read: list[list[Fact]]) -> Iterator[tuple[int, int]]:
    """One to one and in document order, by printed text alone, so a figure printed twice is judged twice."""
    matcher = SequenceMatcher(
        None, [_ending(row.text) for row in rows], [_ending(facts[0].quote) for facts in read], autojunk=False
    )
    for kind, first, last, start, stop in matcher.get_opcodes():
        if kind == "equal":
            yield from zip(range(first, last), range(start, stop), strict=True)
            continue
        for index in range(first, last):
            at = next((at for at in range(start, stop) if _mostly_in(rows[index], read[at])), None)
            if at is not None:
                yield index, at
                start = at + 1


def _ending(text: str) -> str:
    return re.sub(r"\W", "", text)[-_ROW_ENDING:]


def _mostly_in(row: _Row, facts: list[Fact]) -> bool:
    wanted = Counter(_figure(gold.printed) for gold in row.numbers)
    found = wanted & Counter(_figure(fact.printed) for fact in facts)
    return 2 * found.total() > wanted.total() and (any(found) or not any(wanted))


def _figure(printed: str) -> str:
    digits = _DIGITS.search(printed)
    return digits[0] if digits else ""


def _judge(tag: Tag, fact: Fact | None) -> str:
    if fact is None:
        return "not read"
    expected = tag.value * 100 if (tag.unit, fact.unit) == (RATIO, PERCENT) else tag.value
    if abs(fact.value) != abs(expected):
        return "wrong value or scale"
    return "right" if _same_period(tag.period, fact.period) else "wrong period"


def _same_period(tagged: Period, read: Period | None) -> bool:
    return (
        read is not None and read.months == tagged.months and abs((read.end - tagged.end).days) <= _DAYS_APART
    )


def _shown(figure: Tag | Fact) -> str:
    period = f"{figure.period.start or 'at'} {figure.period.end}" if figure.period else "no period"
    return f"{figure.value:f} {figure.unit}, {period}"


def _summary(files: dict[str, list[dict[str, Any]]], misses: bool) -> dict[str, Any]:
    summary = _score([each for outcomes in files.values() for each in outcomes])
    summary["files"] = {name: _score(outcomes) for name, outcomes in files.items()}
    if misses:
        summary["misses"] = [
            {"file": name, **each}
            for name, outcomes in files.items()
            for each in outcomes
            if each["outcome"] != "right"
        ]
    return summary


def _score(outcomes: list[dict[str, Any]]) -> dict[str, Any]:
    counts = Counter(each["outcome"] for each in outcomes)
    return {"accuracy": counts["right"] / len(outcomes), "numbers": len(outcomes), **counts}
