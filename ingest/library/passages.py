"""Cutting pages into the passages that are indexed."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ...core.evidence import Fact, Table
from ..layout import Page
from ..parsed import ParsedDocument

TARGET_LENGTH = 900
SHORTEST = 200
BREAKS = (".\n", ". ", "\n", " ")


class Span(NamedTuple):
    """Where a passage stands in its page's text, and what it stands under."""

    page: int
    start: int
    stop: int
    section: str
    table: Table | None

    @property
    def heading(self) -> str:
        """The innermost section and the table's title: words the passage is about but may not hold."""
        return f"{self.section.rpartition(' > ')[2]}\n{self.table.title if self.table else ''}"

    def text(self, page_text: str) -> str:
        return page_text[self.start : self.stop].strip()


def split(parsed: ParsedDocument) -> list[Span]:
    """Passages cover each page without overlap, and end where a section begins."""
    sections = sorted(parsed.sections)
    places = [(section.page, section.offset) for section in sections]
    titles = ["", *(section.title for section in sections)]
    offsets, rows = defaultdict(list), defaultdict(dict)
    for section in sections:
        offsets[section.page].append(section.offset)
    for fact in parsed.facts:
        if fact.table:
            rows[fact.page][fact.quote] = fact
    spans = []
    for page in parsed.pages:
        tables = _table_rows(page, list(rows[page.number].values()))
        for start, stop in _cut(page.text, offsets[page.number]):
            section = titles[bisect_right(places, (page.number, (start + stop) // 2))]
            table = next((table for offset, table in tables if start <= offset < stop), None)
            spans.append(Span(page.number, start, stop, section, table))
    return spans


def _table_rows(page: Page, facts: Sequence[Fact]) -> list[tuple[int, Table | None]]:
    return [(page.text.find(fact.quote), fact.table) for fact in facts]


def _cut(text: str, section_starts: Sequence[int]) -> Iterator[tuple[int, int]]:
    edges = [0]
    for offset in section_starts:
        if edges[-1] + SHORTEST <= offset < len(text):
            edges.append(offset)
    for start, end in pairwise([*edges, len(text)]):
        while start < end:
            stop = _next_break(text, start, end)
            if not text[start:stop].isspace():
                yield start, stop
            start = stop


def _next_break(text: str, start: int, end: int) -> int:
    limit = start + TARGET_LENGTH
    if end - limit < SHORTEST:
        return end
    for mark in BREAKS:
        if (found := text.rfind(mark, start + TARGET_LENGTH // 2, limit)) >= 0:
            return found + len(mark)
    return limit
