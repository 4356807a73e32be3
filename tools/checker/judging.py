"""Holds one assertion against the figures that one reading gives."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from ...core.catalogue import Entry
from ...core.evidence import Statement
from ...core.periods import Period
from ...core.quantities import PERCENT, RATIO, find_quantities, is_money
from ...core.words import words
from ..figures import Figure, Missing
from ..figures.figure import calculate, merged, number
from ..figures.values import relative_change
from .amounts import Amount, Fit, last_digit
from .assertions import Assertion, Role
from .pieces import FALLING, RISING, Part
from .wording import BURDENS, NEGATIVE

_FLAT, _MOVED = Decimal("0.015"), Decimal("0.05")
_ROUNDED_MARGINS = Decimal("0.1")
"""A change in points is often taken between two percentages that were each rounded to a tenth."""
_CARRIED_ROUNDING = Decimal("0.002")
"""How far a ratio strays when it is worked out from rounded figures."""
_DAYS_IN_QUARTER = 91.3
_GAIN_IN_BRACKETS = re.compile(
    r"\((?:gain|income|profit)s?\)\W*loss|loss(?:es)?\W*\((?:gain|income|profit)", re.I
)


class Outcome(NamedTuple):
    fit: Fit
    figure: Figure
    """What the asserted figure should be."""
    levels: Sequence[Figure]

    @property
    def evidence(self) -> Figure:
        return merged([self.figure, *self.levels])


def judge(
    assertion: Assertion, levels: Sequence[Figure], periods: Sequence[Period], entry: Entry | None
) -> Outcome:
    """`levels` is the one figure asserted, or the base and then the figure compared with it."""
    amount = assertion.amount
    if assertion.role is Role.LEVEL and amount:
        figure = levels[0].in_unit(amount.unit or (PERCENT if amount.value > 5 and assertion.whole else None))
        fit = _fit(amount, figure)
        return Outcome(fit if _has_sign(assertion, amount, figure, entry) else Fit.WRONG, figure, levels)
    earlier, later = levels
    if earlier.unit != later.unit:
        raise Missing("The two figures are in different units.")
    if (
        amount
        and amount.unit == later.unit == PERCENT
        and entry
        and entry.unit == "money"
        and not amount.is_points
    ):
        # The row is itself a rate of change, as comparable sales are.
        is_contrary = assertion.direction in (FALLING if later.value > 0 else RISING)
        return Outcome(Fit.WRONG if is_contrary else amount.fit(later.value), later, [later])
    heading = _heading(assertion, earlier, later, entry)
    if amount is None:
        return Outcome(heading, calculate("-", later, earlier), levels)
    sizes = _sizes(assertion, amount, earlier, later, periods)
    slack = _ROUNDED_MARGINS if later.unit == PERCENT and later.steps and amount.step < 1 else Decimal(0)
    fits = [
        amount.fit(each.value, slack) if amount.takes(each.unit) else _fit(amount, each) for each in sizes
    ]
    best = fits.index(max(fits))
    if (
        fits[best] is Fit.WRONG
        and amount.fit(sizes[0].value, _rounding(sizes[0], earlier, later)) is Fit.RIGHT
    ):
        fits[best] = Fit.CLOSE
    return Outcome(min(fits[best], heading), sizes[best], levels)


def _fit(amount: Amount, figure: Figure) -> Fit:
    if amount.unit is None and figure.unit == PERCENT:
        return max(amount.fit(figure.value), amount.fit(figure.value / 100))
    if not amount.takes(figure.unit or RATIO):
        if is_money(amount.unit) and is_money(figure.unit):
            return Fit.WRONG if amount.fit(figure.value) else Fit.CLOSE
        raise Missing(f"The figure found is in {figure.unit}, which is not the unit of the claim.")
    fit = amount.fit(figure.value)
    if fit is Fit.WRONG and is_money(figure.unit) and amount.step <= 1:
        # A bare number may be in any scale. With a currency sign it reads as if it were in units.
        rescaled = max(amount.fit(figure.value.scaleb(-scale)) for scale in (3, 6, 9))
        fit = min(rescaled, Fit.CLOSE) if amount.unit else rescaled
    slack = (
        abs(figure.value) * _CARRIED_ROUNDING
        if figure.steps and not is_money(figure.unit)
        else _precision(figure) / 2
    )
    return Fit.CLOSE if fit is Fit.WRONG and amount.fit(figure.value, slack) is Fit.RIGHT else fit


def _precision(figure: Figure) -> Decimal:
    """The worth of the last digit printed, in the coarsest of its operands."""
    steps = (
        last_digit(each.number, fact.scale)
        for fact in figure.operands
        for each in find_quantities(fact.printed)
    )
    return max(steps, default=Decimal(0))


def _rounding(size: Figure, earlier: Figure, later: Figure) -> Decimal:
    """How far the rounding of two printed figures can move the change between them."""
    if earlier.steps or later.steps:
        return Decimal(0)
    step = max(_precision(earlier), _precision(later))
    return step if size.unit == later.unit or not earlier.value else 100 * step / abs(earlier.value)


def _has_sign(assertion: Assertion, amount: Amount, figure: Figure, entry: Entry | None) -> bool:
    """Filings print costs and outflows either way round, so only a known measure's sign can be wrong."""
    if len(figure.operands) == 1 and amount.value > 0 and _GAIN_IN_BRACKETS.search(figure.operands[0].label):
        return assertion.is_negative == (figure.operands[0].value > 0)
    if (
        entry is None
        or entry.sign == "cost"
        or not figure.value
        or not NEGATIVE.isdisjoint(words(entry.name))
    ):
        return entry is not None or amount.value >= 0 or figure.value <= 0
    is_result = (
        entry.statement in (Statement.INCOME, Statement.CASH_FLOW)
        or figure.steps
        or not is_money(figure.unit)
    )
    if not is_result and not any(f.table and f.table.statement is Statement.BALANCE for f in figure.operands):
        return True
    is_negative = assertion.is_negative or amount.value < 0
    return is_negative == (figure.value < 0)


def _heading(assertion: Assertion, earlier: Figure, later: Figure, entry: Entry | None) -> Fit:
    """Whether the figure moved the way the claim says."""
    direction, change = assertion.direction, later.value - earlier.value
    if direction is None:
        return Fit.RIGHT
    if direction is Part.FLAT:
        size = abs(change) / (abs(earlier.value) or 1)
        return Fit.RIGHT if size <= _FLAT else Fit.CLOSE if size <= _MOVED else Fit.WRONG
    if direction in (Part.BETTER, Part.WORSE):
        if entry is None:
            is_burden = any(word.word in BURDENS for each in assertion.subjects for word in each.qualifiers)
            is_plain = not (is_burden or assertion.is_negative) and (change > 0) == (direction is Part.BETTER)
            return Fit.RIGHT if is_plain else Fit.CLOSE
        rises = (direction is Part.BETTER) != entry.lower_is_better
    else:
        rises = direction in RISING
        if max(earlier.value, later.value) <= 0 and (
            assertion.is_negative or entry is None or entry.sign == "cost"
        ):
            change = -change  # A loss that widens, or a cost printed in brackets, grows in size.
    return Fit.RIGHT if change and (change > 0) == rises else Fit.WRONG


def _sizes(
    assertion: Assertion, amount: Amount, earlier: Figure, later: Figure, periods: Sequence[Period]
) -> list[Figure]:
    """What the size of the change could be said to be, the usual meaning first."""
    if assertion.role is Role.COMPOUND:
        years = Decimal(round((periods[1].end - periods[0].end).days / _DAYS_IN_QUARTER)) / 4
        if min(earlier.value, later.value) <= 0 or not years:
            raise Missing("A compound rate has no meaning for these figures.")
        factor = calculate("^", calculate("/", later, earlier), number(1 / years))
        return [calculate("-", factor, number(1)).in_unit(PERCENT)]
    difference = calculate("-", later, earlier)
    if amount.unit == RATIO and (amount.is_multiple or later.unit != RATIO):
        return [calculate("/", later, earlier)]
    if amount.unit != PERCENT or amount.is_points:
        return [difference]
    growth = relative_change(earlier, later)
    return [difference, growth] if later.unit == PERCENT else [growth]
