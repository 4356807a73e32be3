"""Holds one filing's comparative figures against the filing that first reported them."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from ...core.evidence import Fact, Statement
from ...core.periods import nearest_month_end
from .vocabulary import words_of


class Restatement(NamedTuple):
    original: Fact
    restated: Fact


def find_restatements(earlier: Iterable[Fact], later: Iterable[Fact]) -> list[Restatement]:
    """Each line of a primary statement that the later document gives differently for the same period.

    Rounding to another scale is no restatement, nor is printing a cost with the other sign.
    """
    originals = _by_line(earlier)
    pairs = (
        Restatement(originals[line], fact) for line, fact in _by_line(later).items() if line in originals
    )
    return [pair for pair in pairs if _differ(*pair)]


def _by_line(facts: Iterable[Fact]) -> dict[tuple[object, ...], Fact]:
    """Lines that a statement prints twice with different figures cannot be matched, and are left out."""
    lines = defaultdict(list)
    for fact in facts:
        statement = fact.table and fact.table.statement
        if statement and statement != Statement.EQUITY and fact.period and not fact.entity:
            names = tuple(
                " ".join(words_of(text)) for text in (fact.label, *fact.parents[-1:], *fact.columns)
            )
            lines[statement, names, fact.unit, nearest_month_end(fact.period.end), fact.period.months].append(
                fact
            )
    return {line: found[0] for line, found in lines.items() if len({fact.value for fact in found}) == 1}


def _differ(first: Fact, second: Fact) -> bool:
    coarser = max(_last_place(first), _last_place(second))
    return abs(abs(first.value) - abs(second.value)).scaleb(-coarser) * 2 > 1


def _last_place(fact: Fact) -> int:
    """The power of ten of the last printed digit."""
    decimals = fact.printed.partition(".")[2]
    return fact.scale - (len(decimals) - len(decimals.lstrip("0123456789")))
