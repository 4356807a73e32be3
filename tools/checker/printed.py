"""Finds a claimed figure where a filing prints it in the claim's own words: guidance, a headcount, a rate."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...core.evidence import Fact
from ...core.quantities import is_money
from ...core.words import words
from ..figures import Figures
from ..figures.lookup import NARROWING, choices, context, is_idle, query_for, stems
from ..figures.request import Subject
from ..linker import When
from ..linker.timing import resolve
from .amounts import Fit
from .assertions import Assertion, Role
from .entailment import directions
from .pieces import FALLING, RISING, Part
from .readings import Readings, has_basis, own_words

_CHANGING = stems(["change", "increase", "decrease", "growth", "percent", "percentage"])
_NEARBY = 40


class Mention(NamedTuple):
    fact: Fact
    is_exact: bool
    """The figure's own label has the claim's words, not merely the sentence or table around it."""


def printed(assertion: Assertion, readings: Readings, figures: Figures) -> Mention | None:
    return max(_mentions(assertion, readings, figures), key=lambda each: each.is_exact, default=None)


def _mentions(assertion: Assertion, readings: Readings, figures: Figures) -> Iterator[Mention]:
    amount = assertion.amount
    if amount is None:
        return
    if amount.hedge in ("over", "under"):
        amount = amount._replace(hedge="")  # Any larger number nearby would do otherwise.
    for subject in assertion.subjects:
        period = resolve(assertion.when or When(), subject.company)
        key = subject.measure.key if subject.measure else None
        names = query_for(figures.catalogue[key], []).names if key else ()
        reported = readings.unadjusted(subject, period) if period else None
        for document in readings.documents(subject, period) if period else ():
            facts = figures.filing(document).facts_for(subject.company.flow_period(period)) if period else ()
            for fact in facts:
                is_same = amount.takes(fact.unit) and amount.fit(fact.value) is Fit.RIGHT
                if (
                    is_same
                    and (amount.unit or fact.table or not is_money(fact.unit))
                    and has_basis(subject, fact)
                    and fact.value != reported
                    and _plays_role(assertion, fact)
                    and (mention := _worded(assertion, subject, names, fact))
                ):
                    yield mention


def _plays_role(assertion: Assertion, fact: Fact) -> bool:
    """A printed change must be called one, and go the same way."""
    headings = " ".join([fact.label, *fact.columns])
    is_change = bool(directions(headings)) or not _CHANGING.isdisjoint(stems(words(headings)))
    if assertion.role is Role.LEVEL:
        return fact.table is None or not (assertion.is_unreal or (is_change and fact.columns))
    if fact.table:
        moved = {Part.DOWN if fact.value < 0 else Part.UP} if is_change else set()
    else:
        leading = fact.quote[: fact.quote.find(fact.printed)][-_NEARBY:]
        moved = directions(fact.label) or directions(leading) or directions(fact.quote)
    wanted = RISING if assertion.direction in RISING else FALLING if assertion.direction in FALLING else moved
    return bool(moved) and moved <= wanted


def _worded(
    assertion: Assertion, subject: Subject, names: Sequence[frozenset[str]], fact: Fact
) -> Mention | None:
    said = [word for word in subject.qualifiers if not is_idle(word.word)]
    own = own_words(fact)
    if own & NARROWING - _CHANGING - stems(word.word for word in said) and not assertion.is_unreal:
        return None

    def is_covered(held: frozenset[str], may_lack: int) -> bool:
        lacking = [word for word in said if not choices(word.word) & held]
        is_named = not names or assertion.whole is not None or any(name <= held for name in names)
        return (
            bool(said) and is_named and len(lacking) <= may_lack and not any(word.narrows for word in lacking)
        )

    return Mention(fact, is_covered(own, 0)) if is_covered(context(fact), len(said) // 2) else None
