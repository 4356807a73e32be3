"""Which sums make sense: money and ratios cannot be added, and money over shares is money a share."""

from typing import NamedTuple

from .catalogue import DAYS_IN_PERIOD, Catalogue
from .formulas import Binary, Formula, Number, Term
from .quantities import COUNT, is_money, is_per_share


class Dimension(NamedTuple):
    """The powers of money and of things counted. Percents, ratios and days have neither."""

    money: int = 0
    things: int = 0


PURE, MONEY, THINGS, PER_SHARE = Dimension(), Dimension(1), Dimension(0, 1), Dimension(1, -1)


def dimension_of(unit: str | None) -> Dimension:
    """Takes a figure's unit (`USD`) or a catalogue entry's (`money`)."""
    if unit == "money" or is_money(unit):
        return MONEY
    if unit == "per_share" or is_per_share(unit):
        return PER_SHARE
    return THINGS if unit == COUNT else PURE


def combine(operator: str, left: Dimension, right: Dimension) -> Dimension | None:
    """None where the operation makes no sense."""
    if operator in "*/":
        sign = 1 if operator == "*" else -1
        return Dimension(left.money + sign * right.money, left.things + sign * right.things)
    return left if left == right and (operator != "^" or left == PURE) else None


def dimension(formula: Formula, catalogue: Catalogue) -> Dimension | None:
    """What a formula would come to, taking any words outside the catalogue as money."""
    if isinstance(formula, Term):
        if formula.key == DAYS_IN_PERIOD:
            return PURE
        return dimension_of(catalogue[formula.key].unit) if formula.key else MONEY
    if isinstance(formula, Number):
        return dimension_of(formula.unit)
    if not isinstance(formula, Binary):
        return dimension(formula.argument, catalogue)
    left, right = dimension(formula.left, catalogue), dimension(formula.right, catalogue)
    return None if left is None or right is None else combine(formula.operator, left, right)
