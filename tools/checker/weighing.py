"""When what was found is enough to support a claim, and when it is enough to contradict one."""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from ...core.periods import Period
from ...core.quantities import PERCENT
from ...core.words import words
from ..figures.lookup import choices, context, is_idle
from ..figures.request import Subject
from .amounts import Fit
from .assertions import Assertion, Role
from .judging import Outcome
from .printed import Mention
from .readings import Reading, own_words
from .subjects import is_verb
from .wording import TELLING

_VERBATIM, _SURE, _LIKELY, _PLAUSIBLE = 0.95, 0.7, 0.55, 0.4
_AS_APT = 0.04
_SAME_SIZE, _SAME_PACE = Decimal("1.6"), 3


class Trial(NamedTuple):
    """An assertion held against one reading."""

    subject: Subject
    reading: Reading
    periods: Sequence[Period]
    outcome: Outcome
    is_sure: bool
    """The reading is the usual one and beyond doubt, or has borne out another figure of the sentence."""

    @property
    def confidence(self) -> float:
        return self.outcome.evidence.confidence

    @property
    def rows(self) -> set[tuple[object, ...]]:
        """Empty for a figure in prose."""
        facts = self.outcome.evidence.operands
        return {(fact.label, fact.parents, fact.columns, fact.table.title) for fact in facts if fact.table}


def is_clean(outcome: Outcome) -> bool:
    found = outcome.evidence
    return not found.doubts and all(each.confidence >= _SURE for each in (found, *found.operands))


def can_support(assertion: Assertion, trial: Trial, before: Sequence[Trial]) -> bool:
    """A figure that matches vouches for a doubtful row. A direction, being a coin's toss, does not."""
    sure = next((each for each in before if each.is_sure), None)
    if trial.outcome.fit is not Fit.RIGHT:
        return False
    if assertion.amount is None:
        return trial.is_sure and sure is None
    if sure and trial.reading.is_rival:
        is_as_good = not sure.rows or sure.rows == trial.rows or trial.confidence > sure.confidence - _AS_APT
        is_fuller = assertion.amount.is_precise and _is_named_in_full(trial) and not _is_named_in_full(sure)
        return (is_as_good or is_fuller) and assertion.role is Role.LEVEL
    return trial.is_sure or trial.confidence >= _PLAUSIBLE


def _is_named_in_full(trial: Trial) -> bool:
    """The row's own headings have every word of the claim, the measure's too."""
    subject = trial.subject
    said = [
        *(word.word for word in subject.qualifiers),
        *words(subject.measure.text if subject.measure else ""),
    ]
    held = frozenset().union(*map(own_words, trial.outcome.figure.operands))
    return bool(trial.rows) and trial.confidence >= _LIKELY and all(choices(word) & held for word in said)


def held_to(assertion: Assertion, trials: Sequence[Trial]) -> Trial | None:
    """The reading that the claim should have matched: a sure one, or a row doubted only for its rivals."""
    likely = (
        each
        for each in trials
        if each.reading.is_rival and each.confidence >= _LIKELY and assertion.role is Role.LEVEL
        if _is_recognisable(assertion, each)
    )
    return next((each for each in trials if each.is_sure), None) or next(likely, None)


def can_vouch(assertion: Assertion, mention: Mention, held: Trial | None) -> bool:
    """Rows of money have been tried by stricter rules. A sentence must be exact to outweigh a row."""
    if mention.fact.table and not (mention.is_exact and mention.fact.unit == PERCENT):
        return False
    return held is None or (mention.is_exact and (assertion.role is Role.LEVEL or not held.is_sure))


def can_contradict(
    assertion: Assertion, held: Trial, trials: Sequence[Trial], mention: Mention | None
) -> bool:
    fair = [each for each in trials if assertion.amount and not (held.is_sure and each.reading.is_rival)]
    if not assertion.is_firm or any(each.outcome.fit is not Fit.WRONG for each in (held, *fair)):
        return False
    if mention and assertion.amount and assertion.amount.fit(held.outcome.figure.value) is not Fit.RIGHT:
        is_its_own_row = mention.is_exact and assertion.role is Role.LEVEL
        if is_its_own_row or mention.fact.table is None:
            return False
    said = assertion.subjects[0]
    is_understood = (
        said.measure and all(word.narrows for word in held.subject.qualifiers) and not assertion.is_guessed
    )
    is_verbatim = (
        held.confidence >= _VERBATIM
        and len(said.qualifiers) > 1
        and _is_named_in_full(held)
        and all(each.outcome.fit is Fit.WRONG for each in trials)
    )
    return _has_its_words(held) and bool(is_understood or is_verbatim or _is_recognisable(assertion, held))


def _has_its_words(trial: Trial) -> bool:
    """The row must be the one named, not merely the nearest to it."""
    subject = trial.subject
    nouns = [word for word in subject.qualifiers if not (is_verb(word.typed) or word.word in TELLING)]
    needed = [word for word in subject.qualifiers if word.narrows or (word in nouns and not subject.measure)]
    needed = [word for word in needed if not is_idle(word.word)] or needed
    held = frozenset().union(*map(context, trial.outcome.levels[-1].operands))
    return all(choices(word.word) & held for word in needed)


def _is_recognisable(assertion: Assertion, trial: Trial) -> bool:
    """With the subject in doubt, a very different figure may be a different thing rather than a slip."""
    amount = assertion.amount
    if amount is None:
        return not assertion.is_guessed
    said, actual = abs(amount.value), abs(trial.outcome.figure.value)
    powers = (-6, -3, 3, 6, *((-2, -1, 1, 2) if amount.is_precise else ()))
    is_rescaled = any(amount.fit(actual.scaleb(power)) for power in powers)
    reach = _SAME_SIZE if assertion.role is Role.LEVEL else _SAME_PACE
    return (is_rescaled and amount.unit != PERCENT) or max(said, actual) <= min(said, actual) * reach
