"""Column headings: which columns each one spans, and what it says."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from ...core.period_mentions import PeriodMention, find_periods
from ..layout import Cell
from .rows import without_marks
from .scale_notes import ScaleNote, read_note

_MAY_NAME_PERIOD = re.compile(r"\d|year|quarter|month|week|half|ytd|qtr|ttm|ltm|^(?:jan|feb|mar|apr|jun|jul|aug|sep|oct|nov|dec)")
_PERIOD_FRAME = re.compile(
    r"(?:\W|\b(?:for|the|as|of|at|and|or|to|in|on|ended|ending|end|fiscal|financial|years?|periods?|unaudited|audited|actual)\b)*", re.I
)
_BEFORE_PERIOD = re.compile(r"(?:\W|\b(?:for|the|as|of|at|and|in|on)\b)+$", re.I)
_UNAUDITED = re.compile(r"\(?\b(?:un)?audited\b\)?", re.I)


class Heading(NamedTuple):
    words: str
    """What it says besides its period and scale."""
    mentions: tuple[PeriodMention, ...]
    note: ScaleNote

    @property
    def mention(self) -> PeriodMention | None:
        return self.mentions[0] if self.mentions else None


@dataclass(slots=True, eq=False)
class Column:
    left: float
    right: float
    texts: list[str] = field(default_factory=list)
    """Top first. Lines of one wrapped heading are joined."""
    spans: list[range] = field(default_factory=list)

    @property
    def has_own_heading(self) -> bool:
        return bool(self.spans) and len(self.spans[-1]) == 1

    def put_over(self, text: str, span: range) -> None:
        if self.spans and self.spans[0] == span:
            self.texts[0] = text + ("" if text.endswith("-") else " ") + self.texts[0]
        else:
            self.texts.insert(0, text)
            self.spans.insert(0, span)


@lru_cache(maxsize=1 << 13)
def read_heading(text: str) -> Heading:
    note, text = read_note(text)
    if "udited" in text or "UDITED" in text:
        text = _UNAUDITED.sub("", text).strip()
    text = without_marks(text)
    mentions = find_periods(text) if _MAY_NAME_PERIOD.search(text.lower()) else []
    edges = [0, *(edge for mention in mentions for edge in (mention.start, mention.stop)), len(text)]
    pieces = [text[start:stop] for start, stop in zip(edges[::2], edges[1::2], strict=True)]
    pieces[:-1] = [_BEFORE_PERIOD.sub("", piece) for piece in pieces[:-1]]
    words = " ".join(piece.strip(" ,") for piece in pieces if "%" in piece or not _PERIOD_FRAME.fullmatch(piece))
    return Heading(words, tuple(mention._replace(start=0, stop=0) for mention in mentions), note)


def assign_headings(columns: list[Column], rows: list[list[Cell]]) -> None:
    for cells in reversed(rows):
        cores = [(cell, core) for cell in cells if (core := _core(cell, columns, len(cells)))]
        spans = _by_repetition(cores, columns) or _by_position(cores, columns)
        for (cell, _), span in reversed(list(zip(cores, spans, strict=True))):
            for index in span:
                columns[index].put_over(without_marks(cell.text), span)


def _core(cell: Cell, columns: list[Column], neighbours: int) -> range | None:
    """The columns that a heading stands over, or else between. None for one over a column of words."""
    under = [
        index
        for index, column in enumerate(columns)
        if min(cell.right, column.right) - max(cell.left, column.left) > 0.2 * min(column.right - column.left, cell.right - cell.left)
    ]
    if under:
        return range(under[0], under[-1] + 1)
    if cell.box is None:
        after = [index for index, column in enumerate(columns) if column.left == cell.right and not column.texts]
        return range(after[0], after[0] + 1) if after and read_heading(cell.text).mention else None
    gaps = [max(column.left - cell.right, cell.left - column.right) for column in columns]
    index = gaps.index(min(gaps))
    height = cell.box[3] - cell.box[1]
    is_inside = columns[0].left < cell.left < columns[-1].right
    is_spanning = is_inside and neighbours < len(columns) and columns[index].texts
    return range(index, index + 1) if gaps[index] < 1.5 * height or is_spanning or (gaps[index] < 5 * height and read_heading(cell.text).mention) else None


def _by_repetition(cores: list[tuple[Cell, range]], columns: list[Column]) -> list[range] | None:
    """Over `2023 2022 2023 2022`, two headings take a pair each, however they are aligned."""
    if not 1 < len(cores) < len(columns):
        return None
    starts, seen = [0], []
    for index, column in enumerate(columns):
        if column.texts and column.texts in seen:
            starts.append(index)
            seen = []
        seen.append(column.texts)
    spans = [range(start, stop) for start, stop in zip(starts, [*starts[1:], len(columns)], strict=True)]
    if len(spans) != len(cores) or len({cell.text for cell, _ in cores}) < len(cores):
        return None
    if any(core[0] not in span or core[-1] not in span for (_, core), span in zip(cores, spans, strict=True)):
        return None
    is_regular = len({len(span) for span in spans}) == 1
    return spans if is_regular else None


def _by_position(cores: list[tuple[Cell, range]], columns: list[Column]) -> list[range]:
    spans: list[range] = []
    for place, (cell, core) in enumerate(cores):
        if cell.box is not None and len(cores) < len(columns) and _may_span(cell, core, cores, columns):
            first = min(spans[-1].stop, core.start) if spans else 0
            last = max(cores[place + 1][1].start, core.stop) if place + 1 < len(cores) else len(columns)
            core = _widen(cell, core, range(first, last), columns)
        spans.append(core)
    return spans


def _may_span(cell: Cell, core: range, cores: list[tuple[Cell, range]], columns: list[Column]) -> bool:
    """As against being the upper line of one column's heading."""
    column = columns[core.start]
    if len(core) > 1 or not column.left - 2 < (cell.left + cell.right) / 2 < column.right + 2 and column.texts and min(cell.right, column.right) < max(cell.left, column.left):
        return True
    if not column.texts:
        return False
    heading, below = read_heading(cell.text), read_heading(column.texts[0])
    if not heading.words or not below.words or len(column.spans[0]) > 1:
        return True
    is_unique = sum(other.text == cell.text for other, _ in cores) == 1
    return is_unique and sum(other.texts == column.texts for other in columns) > 1


def _widen(cell: Cell, core: range, room: range, columns: list[Column]) -> range:
    """The widest run of differently headed columns that the heading is centred over."""
    pitch = (columns[-1].right - columns[0].left) / len(columns)
    middle = cell.left + cell.right
    best, best_score = core, float("-inf")
    for start in range(room.start, core.start + 1):
        for stop in range(core.stop, room.stop + 1):
            run = columns[start:stop]
            below = [tuple(column.texts) for column in run if column.texts]
            if len(run) > len(core) and len(set(below)) < len(below):
                break
            splits = (run[0].spans and run[0].spans[0].start < start) or (run[-1].spans and run[-1].spans[0].stop > stop)
            offset = abs(run[0].left + run[-1].right - middle) / 2 / pitch
            score = len(run) - 3.5 * offset - 3 * bool(splits)
            if score > best_score:
                best, best_score = range(start, stop), score
    return best
