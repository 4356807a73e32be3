"""Finds any printed figure by its wording: a row of a note or segment table, or a figure in prose.

A figure scores 1 where its wording and the question's say the same. It loses for each word of the question
that is far from it or absent, and for what its own wording says that the question does not.
"""

from collections.abc import Iterable, Sequence
from datetime import date
from functools import cache, lru_cache
from typing import NamedTuple

from ...core.catalogue import Entry
from ...core.evidence import Document, Fact
from ...core.quantities import PERCENT
from ...core.units import dimension_of
from ...core.words import spellings, stem, words
from .labels import read_label, rule_of
from .wording import IDLE, NARROWING, Wording, choices, context, is_idle, stems, wording

LEAST_SCORE = 0.4
_IN_TITLE, _IN_CAPTION = 0.06, 0.16
_ABSENT = 0.12
_ANOTHER_FIGURE = 0.33
"""Enough alone to take a figure below what the gate answers."""


class Query(NamedTuple):
    entry: Entry | None
    names: tuple[frozenset[str], ...]
    """The stems of each phrase that names the measure."""
    qualifiers: tuple[frozenset[str], ...]
    """For each qualifying word, the stems that can stand for it."""
    free: frozenset[str]
    """The stems that a label may have without being another figure's."""
    unit: str | None


class Match(NamedTuple):
    score: float
    fact: Fact


def query_for(
    entry: Entry | None, qualifiers: Sequence[str], unit: str | None = None, free: Sequence[str] = ()
) -> Query:
    needs = tuple(dict.fromkeys(choices(word) for word in qualifiers if not is_idle(word)))
    known = stems(free).union(*needs)
    return Query(entry, _names(entry) if entry else (), needs, known, unit or (entry and entry.unit))


@cache
def _names(entry: Entry) -> tuple[frozenset[str], ...]:
    """A lone "profit" or "earnings" in a title says too little, unless it is a whole label too."""
    phrases = [words(phrase) for pattern in (entry.name, *entry.synonyms) for phrase in spellings(pattern)]
    labels = {word for pattern in rule_of(entry).patterns if len(pattern) == 1 for word in pattern[0]}
    vague = {
        said for said in phrases if len(said) == 1 and labels.isdisjoint(said) and len("".join(said)) > 4
    }
    telling = (said for said in phrases if said not in vague or not entry.is_line_item)
    return tuple(dict.fromkeys(filter(None, (stems(said) - (IDLE - {"net"}) for said in telling))))


def search(query: Query, facts: Iterable[Fact], document: Document) -> list[Match]:
    free = query.free | stems(words(document.company or ""))
    fitting = [fact for fact in facts if query.unit is None or fits_unit(fact, query.unit)]
    holders = [[fact for fact in fitting if need & context(fact)] for need in query.qualifiers]
    # A figure that lacks some words must at least have one of the rarer: "shipping", not "cost".
    for held in sorted(filter(None, holders), key=len)[: (len(holders) + 1) // 2] if holders else [fitting]:
        if matches := [Match(score, f) for f in held if (score := _score(query, f, free)) > LEAST_SCORE]:
            return matches
    return []


def fits_unit(fact: Fact, unit: str) -> bool:
    return dimension_of(fact.unit) == dimension_of(unit) and (fact.unit == PERCENT) == (unit == PERCENT)


def naming(query: Query, text: str, free: frozenset[str]) -> frozenset[str] | None:
    """The stems by which a label or heading names the query's measure; None if it does not name it."""
    if query.entry and query.entry.is_line_item:
        label, rule = read_label(text), rule_of(query.entry)
        qualifying = frozenset().union(*query.qualifiers)
        rest = label._replace(said=frozenset(word for word in label.said if stem(word) not in qualifying))
        if any(rule.matches(rest, frozenset(w for w in label.said if stem(w) in free or is_idle(w)))):
            is_any_such_row = rule.may_add is None and query.entry.adds_up
            return stems(rule.words & label.said if is_any_such_row else label.said)
        if not query.qualifiers:
            return None
    return max((name for name in query.names if name <= wording(text).every), key=len, default=None)


def _score(query: Query, fact: Fact, free: frozenset[str]) -> float:
    around = context(fact) if query.qualifiers else frozenset()
    met = [need for need in query.qualifiers if need & around]
    absent = len(query.qualifiers) - len(met)
    if absent > len(met):
        return 0
    headings = (fact.label, *fact.parents[::-1], *fact.columns, fact.entity or "")
    title, caption = (fact.table.title, fact.table.caption) if fact.table else ("", fact.quote)
    places = [*((0.0, text) for text in headings), (_IN_TITLE, title), (_IN_CAPTION, caption)]
    distances = [next((d for d, text in places if need & wording(text).every), _IN_CAPTION) for need in met]
    if any(distance and need & NARROWING for distance, need in zip(distances, met, strict=True)):
        # A table about adjusted figures has the unadjusted ones too.
        distances.append(_ANOTHER_FIGURE)
    elif distances and min(distances) == _IN_CAPTION:
        # A caption that mentions a segment does not make every row that segment's.
        if not query.entry:
            return 0
        distances = [_ANOTHER_FIGURE + _IN_TITLE]
    if query.entry:
        is_total_column = (
            not wording(fact.label).said - IDLE - _dates(fact.period.end if fact.period else date.min)
        )
        named = (
            (d, naming(query, text, free)) for d, text in (places if met or is_total_column else places[:1])
        )
        distance, name = next((each for each in named if each[1] is not None), (1, None))
        distances, free = [*distances, distance], free.union(name or ())
    known = free.union(_dates(fact.period.end) if fact.period else ())
    oddness = (
        _cell_oddness(fact, wording(title), known)
        if fact.table
        else _prose_oddness(fact, known, is_lone=len(met) + bool(query.entry) < 2)
    )
    oddness -= 0.05 * any("total" in words(column) for column in fact.columns)
    is_unlikely = not fact.value or (fact.unit == PERCENT and query.unit is None)
    return 1 - max(distances, default=1) - _ABSENT * absent - oddness - 0.1 * is_unlikely


@lru_cache(maxsize=1_000)
def _dates(day: date) -> frozenset[str]:
    return stems(words(f"{day:%B %Y} balance end ended ending fiscal"))


def _cell_oddness(fact: Fact, title: Wording, known: frozenset[str]) -> float:
    label = wording(fact.label)
    parents, columns = [wording(each) for each in fact.parents], [wording(each) for each in fact.columns]
    extra = label.unexplained(known)
    is_bare_total = not label.said - IDLE
    odd_parent = any(parent.unexplained(known) for parent in parents[-1:])
    others = [
        any(column.unexplained(known) for column in columns),
        odd_parent and is_bare_total,
        bool(fact.entity and wording(fact.entity).unexplained(known)),
        any(each.said & NARROWING - known for each in (label, *parents, *columns)),
    ]
    return (
        min(_ANOTHER_FIGURE * bool(extra) + 0.03 * len(extra), 0.55)
        + _ANOTHER_FIGURE * sum(others)
        + 0.07 * odd_parent
        + min(len(title.unexplained(known)), 4) * (0.04 if is_bare_total and not parents else 0.01)
        + 0.1 * bool(title.said & NARROWING - known)
    )


def _prose_oddness(fact: Fact, known: frozenset[str], is_lone: bool) -> float:
    """A lone word of the question stands in many a phrase that is about something else."""
    extra = wording(fact.label).unexplained(known)
    return (
        0.08 + min((0.18 if is_lone else 0.08) * len(extra), 0.3) + _ANOTHER_FIGURE * bool(extra & NARROWING)
    )
