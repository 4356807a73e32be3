"""Cutting pages into the passages that are indexed."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from ...core.evidence import Table
from ...core.words import squeeze
from ..layout import Page
from ..parsed import ParsedDocument

TARGET_LENGTH = 900
SHORTEST = 200
LONGEST_TABLE = 3000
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
        """The inner sections and the table's title: words that the passage is about but may not hold."""
        outer, _, inner = self.section.partition(" > ")
        return f"{inner or outer}\n{self.table.title if self.table else ''}"

    def text(self, page_text: str) -> str:
        return page_text[self.start : self.stop].strip()


def split(parsed: ParsedDocument) -> list[Span]:
    """Passages cover each page without overlap. A table stays whole, with the lines that lead into it."""
    sections = sorted(parsed.sections)
    places = [(section.page, section.offset) for section in sections]
    titles = ["", *(section.title for section in sections)]
    offsets: dict[int, list[int]] = defaultdict(list)
    rows: dict[int, dict[str, Table]] = defaultdict(dict)
    for section in sections:
        offsets[section.page].append(section.offset)
    for fact in parsed.facts:
        if fact.table:
            rows[fact.page][squeeze(fact.quote)] = fact.table
    spans = []
    for page in parsed.pages:
        for start, stop, has_grid in _cut(page, offsets[page.number]):
            text = page.text[start:stop]
            if not text.isspace():
                section = titles[bisect_right(places, (page.number, (start + stop) // 2))]
                table = _main_table(text, rows[page.number]) if has_grid else None
                spans.append(Span(page.number, start, stop, section, table))
    return spans


def _main_table(text: str, rows: Mapping[str, Table]) -> Table | None:
    held = Counter(rows[row] for row in map(squeeze, text.splitlines()) if row in rows)
    return max(held, key=held.__getitem__, default=None)


def _cut(page: Page, section_starts: Sequence[int]) -> Iterator[tuple[int, int, bool]]:
    grids = [(grid.rows[0].start, grid.rows[-1].stop) for grid in page.grids if grid.rows]
    edges = [0]
    for offset in sorted([*section_starts, *(last for _, last in grids)]):
        is_inside = any(first < offset < last for first, last in grids)
        if edges[-1] + SHORTEST <= offset <= len(page.text) - SHORTEST // 4 and not is_inside:
            edges.append(offset)
    for start, end in pairwise([*edges, len(page.text)]):
        while start < end:
            stop = _next_break(page.text, start, end)
            if reached := [last for first, last in grids if first - SHORTEST < stop < last]:
                stop = _next_break(page.text, start, min(reached[0], end), LONGEST_TABLE)
            stop = end if end - stop < SHORTEST // 4 else stop
            yield start, stop, any(first < stop and start < last for first, last in grids)
            start = stop


def _next_break(text: str, start: int, end: int, length: int = TARGET_LENGTH) -> int:
    limit = start + length
    if end - limit < SHORTEST:
        return end
    for mark in BREAKS:
        if (found := text.rfind(mark, start + length // 2, limit)) >= 0:
            return found + len(mark)
    return limit
