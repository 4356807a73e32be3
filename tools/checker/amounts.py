"""A figure as a claim writes it, and which values it can stand for."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from enum import IntEnum
from typing import NamedTuple

from ...core.dates import read_count
from ...core.quantities import COUNT, DAYS, PERCENT, RATIO, Quantity, is_money, is_per_share, read_cell
from ...core.words import Token, words
from .wording import FRACTIONS, HEDGES, MULTIPLES, UNITS

_ABOUT, _NEARLY, _LOOSEST = Decimal("0.02"), Decimal("0.07"), Decimal("0.1")
_FAR, _ANOTHER_SCALE = 2, 100
_IN_WORDS = Decimal("0.06")
"""How far off "a third" or "doubled" may be."""


class Fit(IntEnum):
    WRONG = 0
    CLOSE = 1
    """Cut off rather than rounded, or true only by a wide margin: neither right nor plainly wrong."""
    RIGHT = 2


class Amount(NamedTuple):
    value: Decimal
    unit: str | None
    step: Decimal
    """The worth of the last digit written."""
    start: int
    stop: int
    hedge: str = ""
    is_points: bool = False
    is_multiple: bool = False
    is_signed: bool = False

    def takes(self, unit: str | None) -> bool:
        """Whether a figure in this unit could be meant. Per-share amounts are often written as money."""
        if self.unit is None:
            return unit != PERCENT
        if is_money(self.unit) or is_per_share(self.unit):
            is_alike = is_per_share(unit) or (is_money(unit) and is_money(self.unit))
            return is_alike and self.unit.startswith(((unit or "")[:3], "/"))
        return unit == self.unit or (self.unit == DAYS and unit == COUNT)

    def fit(self, actual: Decimal, slack: Decimal = Decimal(0)) -> Fit:
        """Sizes only: signs are for the caller. `slack` allows for rounding in what `actual` came from."""
        said, actual = abs(self.value), abs(actual)
        half, excess = self.step / 2 + slack, abs(actual) - abs(self.value)
        if self.hedge in ("over", "under"):
            if (excess if self.hedge == "over" else -excess) < -slack:
                return Fit.CLOSE if abs(excess) <= min(half, said * _ABOUT) else Fit.WRONG
            low, high = sorted((said, actual))
            return (
                Fit.RIGHT if high <= low * _FAR else Fit.CLOSE if high < low * _ANOTHER_SCALE else Fit.WRONG
            )
        if abs(excess) <= half:
            return Fit.RIGHT
        if not self.hedge:
            is_near = 0 < excess < self.step or abs(excess) <= min(self._round_step / 2, said * _ABOUT)
            return Fit.CLOSE if is_near else Fit.WRONG
        reach = max(min(self._round_step / 2, said * _LOOSEST), said * _ABOUT)
        if self.hedge == "nearly" and -max(reach, said * _NEARLY) <= excess <= 0:
            return Fit.RIGHT
        if self.hedge == "about" and abs(excess) <= reach:
            return Fit.RIGHT
        return (
            Fit.CLOSE
            if abs(excess) <= max(reach * Decimal("1.5"), min(self.step, said * _LOOSEST))
            else Fit.WRONG
        )

    @property
    def is_precise(self) -> bool:
        """It has too many digits to match a figure by chance."""
        return abs(self.value) >= 100 * self.step and self.hedge not in ("over", "under")

    @property
    def _round_step(self) -> Decimal:
        """The last digit's worth if closing zeros only hold a place."""
        return max(self.step, Decimal(1).scaleb(int(self.value.normalize().as_tuple().exponent)))


def last_digit(number: Decimal, scale: int = 0) -> Decimal:
    return Decimal(1).scaleb(int(number.as_tuple().exponent) + scale)


def read_amount(quantity: Quantity, text: str, said: Sequence[Token]) -> Amount:
    """The quantity with the hedge before it and any unit after it. `said` is the whole text's tokens."""
    amount = Amount(
        quantity.value,
        quantity.unit,
        last_digit(quantity.number, quantity.scale),
        quantity.start,
        quantity.stop,
    )
    if text[quantity.start - 1 : quantity.start] == "(" and text.startswith(")%", quantity.stop):
        amount = amount._replace(
            value=-amount.value, unit=PERCENT, start=amount.start - 1, stop=amount.stop + 2
        )
    typed = text[quantity.start : quantity.stop].lower()
    amount = amount._replace(
        is_points=quantity.unit == PERCENT and ("point" in words(typed) or "bp" in typed)
    )
    amount = amount._replace(is_signed=amount.value < 0 or text[: quantity.start].endswith("+"))
    after = [token for token in said if token.start >= amount.stop]
    unit, count = UNITS.opening(after)
    if count and (is_money(amount.unit) if unit == "per_share" else amount.unit is None):
        amount = _in_unit(amount, unit)._replace(stop=after[count - 1].stop)
    return _hedged(amount, said)


def _in_unit(amount: Amount, unit: str) -> Amount:
    if unit in ("cents", "pence", "basis_points"):
        amount = amount._replace(value=amount.value / 100, step=amount.step / 100)
    units = {
        "times": RATIO,
        "days": DAYS,
        "cents": "/share",
        "pence": "GBP/share",
        "per_share": f"{amount.unit}/share",
    }
    return amount._replace(unit=units.get(unit, PERCENT), is_points=unit not in units)


def amounts_in_pence(text: str) -> Iterator[Quantity]:
    """ "12.5p", which is a figure in a cell but not in running text."""
    for match in re.finditer(r"(?<![\w.])\d[\d.,]*p\b", text):
        if cell := read_cell(match[0]):
            yield Quantity(cell.number, cell.scale or 0, cell.unit, *match.span())


def amounts_in_words(said: Sequence[Token]) -> Iterator[Amount]:
    """ "A third of", "by half", "doubled" and "ten times"."""
    for at, token in enumerate(said):
        is_times = token.word.isalpha() and [each.word for each in said[at + 1 : at + 2]] == ["time"]
        if times := read_count(token.word) if is_times else 2 * (token.word == "twice"):
            yield _hedged(
                Amount(Decimal(times), RATIO, Decimal(1), token.start, said[at + is_times].stop), said
            )
        fraction, length = FRACTIONS.opening(said[at : at + 4])
        multiple, count = MULTIPLES.opening(said[at : at + 4])
        if fraction or multiple:
            value = Decimal(fraction or multiple)
            stop = said[at + (length if fraction else count) - 1].stop
            amount = Amount(value, PERCENT if fraction else RATIO, 2 * value * _IN_WORDS, token.start, stop)
            amount = _hedged(amount._replace(is_multiple=bool(multiple)), said)
            leading = [each.word for each in said if each.stop <= amount.start][-1:]
            following = [each.word for each in said[at + length : at + length + 1]]
            if fraction and leading != ["by"] and following != ["of"]:
                continue
            # To "more than halve" is to end below a half.
            yield amount._replace(hedge="under") if value < 1 and amount.hedge == "over" else amount


def _hedged(amount: Amount, said: Sequence[Token]) -> Amount:
    before = [token for token in said if token.stop <= amount.start]
    hedge, count = HEDGES.closing(before)
    return amount._replace(hedge=hedge, start=before[-count].start) if count else amount
