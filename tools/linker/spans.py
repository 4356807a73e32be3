"""The typed stretches of a question."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import Any, NamedTuple


class Kind(Enum):
    COMPANY = auto()
    PERIOD = auto()
    MEASURE = auto()
    NUMBER = auto()
    YEARS = auto()
    """A count of years, as in "3-year average"."""
    DAYS = auto()
    """The length of year to compute with, as in "a 360-day year"."""
    CUE = auto()
    OPERATOR = auto()
    FUNCTION = auto()
    MARKER = auto()
    STATEMENT = auto()
    FORM = auto()
    SOURCE = auto()
    """A period that dates a document ("the 2022 10-K") rather than a figure."""
    FORMAT = auto()
    ROUNDING = auto()
    FILLER = auto()
    ASIDE = auto()
    MARK = auto()
    WORD = auto()
    """Left over: nothing accounts for it."""


class Span(NamedTuple):
    """`value` depends on the kind: a Company, a When, a Measure, a Quantity, or a word of the vocabulary."""

    kind: Kind
    value: Any
    start: int
    stop: int

    def is_a(self, kind: Kind, *values: object) -> bool:
        return self.kind is kind and self.value in values

    def turned(self, kind: Kind, value: Any = None) -> "Span":
        return Span(kind, value, self.start, self.stop)


_OPENERS = ("what", "how", "why", "who", "which", "did", "was", "is", "does", "explain", "tell", "also")


def parts(spans: Sequence[Span]) -> list[list[Span]]:
    """The questions within a question: a new one starts at "and why", ", what" or "? Did"."""
    found: list[list[Span]] = [[]]
    for before, span in zip([None, *spans], spans, strict=False):
        is_lead_in = before and before.value == "," and not any(each.value in _OPENERS for each in found[-1])
        if (
            before
            and before.value in ("and", ",", "?", ".", ";", "-")
            and span.value in _OPENERS
            and not is_lead_in
        ):
            found.append([])
        found[-1].append(span)
    return [part for part in found if any(span.kind not in (Kind.ASIDE, Kind.MARK) for span in part)]
