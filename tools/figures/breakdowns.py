"""The tables that split a figure into parts: by segment, region or product."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from ...core.evidence import Fact
from ...core.periods import Period
from ...core.words import words
from .filing import Filing
from .lookup import Query, fits_unit, naming
from .wording import NARROWING, THESAURUS, context, stems, wording

_RECONCILING = frozenset(words(THESAURUS["reconciling"]))
_PARTS = {word: stems(words(text)) for word, text in THESAURUS["parts"].items()}
_UNSURE = 0.32
"""Enough alone to take a ranking below what the gate answers."""


class Breakdown(NamedTuple):
    score: float
    key: tuple[object, ...]
    """The same for the same table's figures in another period."""
    parts: dict[str, Fact]


def is_kind_of_part(word: str) -> bool:
    return word in _PARTS


def breakdowns(
    query: Query, kinds: Sequence[str], filing: Filing, period: Period, whole: Decimal | None
) -> list[Breakdown]:
    """Best first. One that adds up to the company's own figure, in a table of the right kind, scores 1."""
    groups: dict[tuple[object, ...], tuple[float, dict[str, Fact]]] = {}
    for fact in filing.facts_for(period):
        if not fact.table or not fact.period or not fits_unit(fact, query.unit or "money"):
            continue
        if all(need & context(fact) for need in query.qualifiers):
            for fit, place, name in _placings(query, fact):
                if not fact.is_total or place[0] != "rows":
                    key = (fact.page, fact.table.title, fact.period.months, *place)
                    groups.setdefault(key, (fit, {}))[1].setdefault(name, fact)
    found = []
    for key, (fit, named) in groups.items():
        parts = {name: fact for name, fact in named.items() if _RECONCILING.isdisjoint(words(name))}
        if len(parts) > 1:
            found.append(Breakdown(fit - _distance(parts, kinds, whole), key, parts))
    return sorted(found, key=lambda each: (-round(each.score, 2), -len(each.parts)))


def _placings(query: Query, fact: Fact) -> Iterator[tuple[float, tuple[object, ...], str]]:
    """How the cell could be one part's: how well it fits, what its fellows share, and its part's name."""
    table = fact.table
    if table is None:
        return
    if _is_named(query, fact.label):
        if fact.columns:
            yield 1, ("columns", fact.label), " ".join(fact.columns)
        elif fact.parents:
            yield 1, ("parents", fact.label), fact.parents[-1]
        return
    known = query.free.union(*query.names, *_PARTS.values())
    if any(wording(each).unexplained(known) for each in fact.columns):
        return
    if any(wording(each).said & NARROWING - known for each in fact.parents):
        return
    place = ("rows", table.number, fact.parents, fact.columns)
    if any(_is_named(query, each) for each in (*fact.parents, *fact.columns)):
        yield 1, place, fact.label
    elif any(
        name and name <= wording(text).every
        for name in query.names or [query.free]
        for text in (table.title, table.caption)
    ):
        yield (0.9 if query.entry else 0.75), place, fact.label


def _is_named(query: Query, text: str) -> bool:
    known = query.free.union(*_PARTS.values())
    name = naming(query, text, known) if query.entry else query.free & wording(text).every or None
    return name is not None and not wording(text).unexplained(known | name)


def _distance(parts: dict[str, Fact], kinds: Sequence[str], whole: Decimal | None) -> float:
    """How far the table is from being of the kind asked for, and from adding up to the whole."""
    fact = next(iter(parts.values()))
    around = context(fact)
    near = wording(f"{fact.table.title} {fact.table.caption}").every if fact.table else around
    wanted = [_PARTS[kind] for kind in kinds]
    # Segments are often regions or products without being called so.
    unnamed = _UNSURE if _PARTS["segment"] & around else _UNSURE + 0.15
    distance = max((0 if kind & near else 0.08 if kind & around else unnamed for kind in wanted), default=0)
    others = frozenset().union(*_PARTS.values()).difference(*wanted)
    distance += 0.06 * bool(wanted and others & near)
    if not whole:
        return distance + 0.1
    gap = abs(sum(fact.value for fact in parts.values()) / whole - 1)
    return distance + (0 if gap < 0.02 else 0.05 if gap < 0.15 else _UNSURE)
