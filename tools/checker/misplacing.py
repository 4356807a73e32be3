"""A figure that the filings print for another period or row shows which row was meant, however far off."""

from collections.abc import Sequence

from ...core.periods import Period
from ...core.quantities import is_money
from ..figures import Figure, Missing
from ..figures.lookup import choices, is_idle
from .amounts import Amount, Fit
from .assertions import Assertion, Role
from .judging import Outcome
from .readings import Reading, Readings, own_words
from .weighing import Trial, is_clean

_SHIFTS = (-12, 12, -24, 24)
_LONGER = (6, 9, 12)


def misplaced(assertion: Assertion, trials: Sequence[Trial], readings: Readings) -> Trial | None:
    """The row whose other period, or whose neighbour, has the figure claimed."""
    amount = _traceable(assertion)
    if amount is None or any(each.outcome.fit is not Fit.WRONG for each in trials):
        return None
    return next(
        (
            each
            for each in trials
            if each.rows and (_is_of_another_period(amount, each) or _is_a_neighbours(amount, each, readings))
        ),
        None,
    )


def longer_than_said(assertion: Assertion, period: Period, readings: Readings) -> Trial | None:
    """Where the quarter's own figure is not printed: the year to date that the claim gives for it."""
    amount, subject = _traceable(assertion), assertion.subjects[0]
    if amount is None or period.months != 3 or not is_money(amount.unit):
        return None
    reading = readings.usual(subject, amount.unit)
    for longer in _to_date(period):
        if figure := _fitting(amount, reading, longer):
            outcome = Outcome(Fit.WRONG, figure, [figure])
            if is_clean(outcome) and all(each.period and each.period.months > 3 for each in figure.operands):
                noted = reading._replace(note="That is not the figure for the quarter alone.")
                return Trial(subject, noted, [longer], outcome, is_sure=True)
    return None


def _traceable(assertion: Assertion) -> Amount | None:
    is_plain = (
        assertion.role is Role.LEVEL and assertion.is_firm and not (assertion.whole or assertion.is_unreal)
    )
    return assertion.amount if is_plain and assertion.amount and assertion.amount.is_precise else None


def _to_date(period: Period) -> list[Period]:
    return [Period.ending(period.end, months) for months in _LONGER if months > period.months > 0]


def _fitting(amount: Amount, reading: Reading, period: Period) -> Figure | None:
    try:
        (figure,) = reading.levels([period])
    except Missing:
        return None
    return figure if amount.takes(figure.unit) and amount.fit(figure.value) is Fit.RIGHT else None


def _is_of_another_period(amount: Amount, trial: Trial) -> bool:
    period, labels = trial.periods[-1], {fact.label for fact in trial.outcome.figure.operands}
    shifts = (*_SHIFTS, -3, 3) if period.months < 12 else _SHIFTS
    others = (
        _fitting(amount, trial.reading, each) for each in (*map(period.shifted, shifts), *_to_date(period))
    )
    return any(each and {fact.label for fact in each.operands} == labels for each in others)


def _is_a_neighbours(amount: Amount, trial: Trial, readings: Readings) -> bool:
    """The row has the names in the claim, and the figure stands in a row that lacks them."""
    said = (word for word in trial.subject.qualifiers if word.typed[0].isupper() and not is_idle(word.word))
    names, (fact, *rest) = [choices(word.word) for word in said], trial.outcome.figure.operands
    if rest or not names or not all(name & own_words(fact) for name in names):
        return False
    same = [each for each in readings.beside(trial.subject, fact) if amount.fit(each.value) is Fit.RIGHT]
    return bool(same) and not any(
        each.is_total or all(name & own_words(each) for name in names) for each in same
    )
