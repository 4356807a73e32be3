"""A page as the reasoner sees it: lines of text, and the items in them that an answer can point to."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

from ...core.dates import find_dates
from ...core.quantities import PERCENT, Quantity, find_quantities
from .wording import find_years

LEFT_WORDS, RIGHT_WORDS = 12, 7
"""How much of a sentence on each side of a figure stands in for a row label and a column heading."""


class Kind(IntEnum):
    CELL = 0
    PROSE = 1
    ASKED = 2
    """A number in the question."""
    EARLIER = 3
    """An earlier answer in the conversation."""
    LABEL = 4
    """A cell of words: a row's label or a column's heading."""
    SENTENCE = 5


class Line(NamedTuple):
    """A sentence, a table row or a question. `number` counts rows within a table, and sentences otherwise."""

    text: str
    number: int
    table: int | None = None
    is_heading: bool = False


@dataclass(frozen=True, slots=True)
class Item:
    """`number` is as printed, so 5% is 5 and $2 million is 2 with the scale 6."""

    kind: Kind
    line: int
    start: int
    stop: int
    text: str
    number: Decimal | None = None
    unit: str | None = None
    scale: int = 0
    label: str = ""
    heading: str = ""
    context: str = ""
    """The heading row over a cell, or the sentence before a sentence."""
    year: int | None = None
    table: int | None = None
    row: int = 0
    column: int = 0
    """In a sentence, the figure's place among its figures."""


@dataclass
class Page:
    lines: list[Line] = field(default_factory=list)
    items: list[Item] = field(default_factory=list)
    captions: list[str] = field(default_factory=list)
    """The words that introduce each table."""

    @cached_property
    def cells(self) -> list[Item]:
        return [item for item in self.items if item.kind == Kind.CELL]

    def cells_of(self, label: Item) -> list[Item]:
        """The figures under a column's heading, or beside a row's label."""
        if self.lines[label.line].is_heading:
            return [cell for cell in self.cells if (cell.table, cell.column) == (label.table, label.column)]
        return [cell for cell in self.cells if cell.line == label.line]

    def add_sentences(self, sentences: Sequence[str], first: int = 0) -> None:
        previous = ""
        for index, text in enumerate(sentences, first):
            if any(character.isalnum() for character in text):
                line = len(self.lines)
                self.lines.append(Line(text, index))
                self.items.append(Item(Kind.SENTENCE, line, 0, len(text), text, label=text, context=previous))
                self.items += [replace(each, context=previous) for each in figures_in(text, line)]
                previous = text


def figures_in(text: str, line: int, kind: Kind = Kind.PROSE) -> list[Item]:
    """The numbers in running text, less years and days of the month."""
    found = list(find_quantities(text))
    if not found:
        return []
    dates = [(each.start, each.stop) for each in find_dates(text)] + [
        each.span() for each in find_years(text)
    ]
    found = [
        each
        for each in found
        if each.unit or each.scale or not any(start < each.stop <= stop for start, stop in dates)
    ]
    return [
        Item(
            kind,
            line,
            each.start,
            each.stop,
            text[each.start : each.stop],
            each.number,
            each.unit,
            each.scale,
            label=" ".join(text[: each.start].split()[-LEFT_WORDS:]),
            heading=" ".join(text[each.stop :].split()[:RIGHT_WORDS]),
            year=_year_of(each, found, text),
            column=place,
        )
        for place, each in enumerate(found)
    ]


def _year_of(figure: Quantity, figures: list[Quantity], text: str) -> int | None:
    """Lists of figures and of years pair off in order; otherwise the year just after, or the last before."""
    named = find_years(text)
    if not named:
        return None
    distinct = list(dict.fromkeys(int(year[0]) for year in named))
    alike = [each for each in figures if (each.unit == PERCENT) == (figure.unit == PERCENT)]
    if "respectively" in text and len(distinct) > 1 and len(alike) % len(distinct) == 0:
        return distinct[alike.index(figure) % len(distinct)]
    following = min((each.start for each in alike if each.start > figure.start), default=len(text))
    after = [year for year in named if figure.stop <= year.start() < min(following, figure.stop + 45)]
    before = [year for year in named if year.start() < figure.start]
    return int((after or before[-1:] or named)[0][0])
