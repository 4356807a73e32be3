"""Finds a claimed figure where a filing prints it in the claim's own words: guidance, a headcount, a rate."""

from collections.abc import Iterator
from typing import NamedTuple

from ...core.evidence import Fact
from ...core.quantities import PERCENT
from ...core.words import words
from ..figures import Figures
from ..figures.lookup import NARROWING, choices, context, is_idle, query_for, stems, wording
from ..figures.request import Subject
from ..linker import When
from ..linker.timing import resolve
from .amounts import Fit
from .assertions import Assertion, Role
from .entailment import directions
from .pieces import Part
from .readings import Readings

_RISING = (Part.UP, Part.ABOVE)
_FALLING = (Part.DOWN, Part.BELOW)


class Mention(NamedTuple):
    fact: Fact
    is_exact: bool
    """The figure's own label has the claim's words, not merely the sentence or table around it."""


def printed(assertion: Assertion, readings: Readings, figures: Figures) -> Mention | None:
    return max(_mentions(assertion, readings, figures), key=lambda each: each.is_exact, default=None)


def _mentions(assertion: Assertion, readings: Readings, figures: Figures) -> Iterator[Mention]:
    amount = assertion.amount
    for subject in assertion.subjects if amount and amount.hedge not in ("over", "under") or amount else ():
        period = resolve(assertion.when or When(), subject.company)
        if period is None or amount is None:
            continue
        for filing in map(figures.filing, readings.documents(subject, period)):
            for fact in filing.facts_for(subject.company.flow_period(period)):
                is_same = amount.takes(fact.unit) and amount._replace(hedge=amount.hedge * (amount.hedge in ("about", "nearly"))).fit(fact.value) is Fit.RIGHT
                if is_same and _plays_role(assertion, fact) and (mention := _worded(assertion, subject, fact, figures)):
                    yield mention


def _plays_role(assertion: Assertion, fact: Fact) -> bool:
    """A printed change must be called one, and go the same way."""
    headings = " ".join([fact.label, *fact.columns])
    is_change = bool(directions(headings)) or not {"change", "growth"}.isdisjoint(words(headings))
    if assertion.role is Role.LEVEL:
        return not (is_change and fact.columns) and not assertion.is_unreal or not fact.table
    if fact.table:
        moved = {"down" if fact.value < 0 else "up"} if is_change else set()
    else:
        moved = directions(fact.label) or directions(fact.quote[: fact.quote.find(fact.printed)][-40:]) or directions(fact.quote)
    wanted = "up" if assertion.direction in _RISING else "down" if assertion.direction in _FALLING else None
    return bool(moved) if wanted is None else moved == {wanted}


def _worded(assertion: Assertion, subject: Subject, fact: Fact, figures: Figures) -> Mention | None:
    key = subject.measure.key if subject.measure else None
    names = query_for(figures.catalogue[key], []).names if key else ()
    said = [word for word in subject.qualifiers if not is_idle(word.word)]
    own = frozenset().union(*(wording(text).every for text in (fact.label, *fact.parents, *fact.columns)))
    around = context(fact)

    def is_covered(held: frozenset[str]) -> bool:
        met = [word for word in said if choices(word.word) & held]
        is_named = any(name and name <= held for name in names) or (fact.unit == PERCENT and assertion.whole is not None)
        enough = len(met) * 2 >= len(said) and all(word in met for word in said if word.narrows)
        return bool(met) and enough and (is_named or not names)

    if own & NARROWING - stems([*(word.word for word in said), "change", "increase", "decrease", "growth", "percent", "percentage"]) and not assertion.is_unreal:
        return None
    return Mention(fact, is_covered(own)) if is_covered(around) else None
