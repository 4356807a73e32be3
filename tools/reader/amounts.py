"""The figures in a sentence, and the one that answers a question."""

import re
from decimal import Decimal
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from ...core.period_mentions import find_periods
from ...core.quantities import COUNT, Quantity, find_quantities, is_money
from .extractive import Extract

_SURE_SPAN = 0.6
_RANGE = re.compile(r"\s*(?:to|[-–])\s*|\sand\s")
_PER_SHARE = re.compile(r"\s(?:per|a)\s(?:\w+\s)?share")
_OF_SHARES = re.compile(r"(?i)\b(?:share|eps|dividend)\b")
_MORE_THAN = re.compile(r"(?i)\b(?:(?:more|greater) than|over|above|exceed\w*|at least)\s$")
_NUMBERING = re.compile(r"(?:\b(?:notes?|items?|pages?|sections?|forms?|no\.)\s|\(|[A-Za-z]-)$", re.I)


class Amount(NamedTuple):
    value: Decimal
    unit: str

    def is_near(self, other: "Amount") -> bool:
        """Near enough to be the same figure, rounded differently."""
        return self.unit == other.unit and abs(self.value - other.value) <= abs(self.value) / 20


@lru_cache(maxsize=4096)
def figures(text: str) -> list[Quantity]:
    """Its numbers, less dates and references such as "Note 7"."""
    found = list(find_quantities(text))
    dates = find_periods(text) if any(each.unit is None for each in found) else []
    return [
        each
        for each in found
        if each.unit
        or not (any(d.start <= each.start < d.stop for d in dates) or _NUMBERING.search(text, 0, each.start))
    ]


def is_range(text: str) -> bool:
    found = figures(text)
    return any(_RANGE.fullmatch(text, low.stop, high.start) for low, high in pairwise(found))


def passes_threshold(question: str, text: str) -> bool | None:
    """Whether a figure of the text exceeds the question's "more than 10%"; None if there is no such pair."""
    bounds = [each for each in figures(question) if _MORE_THAN.search(question, 0, each.start)]
    values = [each.value for bound in bounds[:1] for each in figures(text) if each.unit == bound.unit]
    return max(values) > bounds[0].value if values and bounds[0].value not in values else None


def stated_figure(question: str, text: str, span: Extract) -> Amount | None:
    """The value and unit of the span's figure, where the text leaves no doubt about either."""
    found = figures(text)
    inside = [each for each in found if each.start < span.stop and span.start < each.stop]
    if len(inside) != 1 or is_range(text) or "respectively" in text:
        return None
    figure = inside[0]
    if span.confidence < _SURE_SPAN and sum(each.unit == figure.unit for each in found) > 1:
        return None
    if is_money(figure.unit) and _PER_SHARE.match(text, figure.stop):
        return Amount(figure.value, f"{figure.unit}/share") if _OF_SHARES.search(question) else None
    # Some filers print "$111" for millions and say so only once, pages earlier.
    if is_money(figure.unit) and not figure.scale:
        return None
    if figure.unit is None and not re.search(r"(?i)how many|number of", question):
        return None
    return Amount(figure.value, figure.unit or COUNT)
