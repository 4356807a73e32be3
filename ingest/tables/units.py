"""Each figure's unit and scale, from its cell, its column, its row and the table's note."""

import re
from functools import lru_cache
from typing import NamedTuple

from ...core.quantities import COUNT, DAYS, PERCENT, RATIO, CellNumber
from .headings import Column, read_heading
from .rows import Row
from .scale_notes import DOLLAR, NO_NOTE, ScaleNote, read_note
from .vocabulary import traits

MONEY, SHARES, PER_SHARE = "money", "shares", "per_share"

_DOLLARS = frozenset(["USD", "CAD", "AUD", "NZD", "HKD", "SGD"])
_QUOTED_AMOUNT = re.compile(r"[$£€] ?\.?\d|\d ?(?:%|p\b|cents)|\d,\d{3}|\d\.\d|\d (?:million|shares)|(?:shares|issued|outstanding)\W+(?:of )?\d")
_SHARES_FOR_EPS = re.compile(r"\b(?:shares|units|denominator|number)\b.*\b(?:per|eps)\b", re.I)
_MOST_SHARES = 3 * 10**11
_LARGEST_RATE = 1000


class Sense(NamedTuple):
    """What a label or heading says of the figures that it covers."""

    kind: str | None = None
    note: ScaleNote = NO_NOTE
    minor: bool = False
    """In pence or cents."""


_SILENT = Sense()


@lru_cache(maxsize=1 << 14)
def read_sense(text: str) -> Sense:
    note, words = read_note(text)
    found = traits(words)
    kind = next((kind for kind in (PER_SHARE, SHARES, PERCENT, RATIO, DAYS, COUNT) if kind in found), None)
    if kind == PER_SHARE and _SHARES_FOR_EPS.search(words) and "price" not in words.lower():
        kind = SHARES
    elif kind and _QUOTED_AMOUNT.search(words):
        kind = None
    elif MONEY in found and not (kind == PERCENT and "%" in words) and not words.lower().startswith("number"):
        kind = MONEY
    if kind is None and note.share_scale and note.scale is None:
        kind = SHARES
    sense = Sense(kind or (PER_SHARE if "minor_unit" in found else None), note, "minor_unit" in found)
    return _SILENT if sense == _SILENT else sense


def _innermost(texts: tuple[str, ...] | list[str]) -> Sense:
    sense = _SILENT
    for text in texts:
        inner = read_sense(text)
        if inner is not _SILENT:
            sense = Sense(inner.kind or sense.kind, inner.note.over(sense.note), inner.minor or sense.minor)
    return sense


def _column_sense(column: Column) -> Sense:
    sense = _innermost(column.texts)
    last = column.texts[-1] if column.texts else ""
    if sense.kind is None and (last.endswith(DOLLAR) or last.startswith("$ ")) and not read_heading(last).mention:
        return sense._replace(kind=MONEY)
    return sense


class TableUnits:
    def __init__(
        self, columns: list[Column], rows: list[Row], note: ScaleNote, usual: ScaleNote, title: str, currency: str, is_statement: bool
    ) -> None:
        """`note` is the table's own, and `usual` the one that stands in where it has none."""
        self._columns = [_column_sense(column) for column in columns]
        stated = {sense.note for sense in self._columns} - {NO_NOTE}
        if len(stated) == 1:
            note = note.over(stated.pop())
        self._home = currency
        marked = [(column, number.unit) for row in rows for column, (_, number) in row.placed.items() if number.unit]
        signs = [unit for _, unit in marked if len(unit) == 3]
        self._signed = {column for column, unit in marked if len(unit) == 3}
        self._rates = {column for column, unit in marked if unit == PERCENT} - self._signed
        self._note = note._replace(currency=note.currency or (signs[0].replace("USD", DOLLAR) if signs else None))
        self._usual = usual
        self._title = read_sense(title).kind
        self._is_money = is_statement or bool(signs or note.currency or note.scale)
        self._carried: dict[int, bool] = {}
        self._parents: tuple[str, ...] = ()
        self._under = self._row = _SILENT
        self._own_kind: str | None = None
        self._row_signs: set[str | None] = set()
        self._label = ""

    def enter(self, row: Row) -> None:
        """Rows are read from the top down, since a sign on a column's first figure holds for those below."""
        if row.parents != self._parents:
            self._parents, self._under = row.parents, _innermost(row.parents)
            self._carried = {}
        own = read_sense(row.label)
        self._label, self._own_kind = row.label, own.kind
        under = self._under
        self._row = under if own is _SILENT else Sense(own.kind or under.kind, own.note.over(under.note), own.minor or under.minor)
        self._row_signs = {number.unit for _, number in row.placed.values()}

    def read(self, column: int, number: CellNumber) -> tuple[str, int, bool]:
        """The unit, the power of ten, and whether that power is a guess."""
        unit = number.unit
        if unit == PERCENT:
            self._carried.setdefault(column, True)
        elif unit or number.number:
            self._carried[column] = self._carried.get(column, False) and not unit
        if unit and len(unit) != 3:
            return (self._home + unit if unit[0] == "/" else unit), number.scale or 0, False
        over = self._columns[column]
        kind = self._kind(column, number, over.kind)
        if kind in (PERCENT, RATIO, DAYS):
            return kind, 0, False
        near = self._row.note.over(over.note)
        note = near.over(self._note)
        if kind == COUNT:
            return COUNT, number.scale or near.scale or 0, False
        if kind == SHARES:
            return COUNT, self._share_scale(number, note), False
        currency = (DOLLAR if unit == "USD" and note.currency != unit else unit) or over.note.currency or note.currency or self._home
        if currency == DOLLAR:
            currency = self._home if self._home in _DOLLARS else "USD"
        if kind == PER_SHARE:
            return f"{currency}/share", -2 if not unit and (self._row.minor or over.minor) else 0, False
        scale = note.scale if number.scale is None else number.scale
        if scale is not None:
            return currency, scale, False
        return currency, self._usual.scale or 0, bool(self._usual.scale)

    def _share_scale(self, number: CellNumber, note: ScaleNote) -> int:
        scale = next((each for each in (number.scale, note.share_scale, note.scale, self._usual.share_scale) if each is not None), 0)
        return scale if abs(number.number) * 10**scale < _MOST_SHARES else 0

    def _kind(self, column: int, number: CellNumber, over: str | None) -> str:
        is_signed = number.unit is not None
        row = self._row.kind
        if over == PERCENT and not is_signed and (column not in self._signed or self._carried.get(column)) and abs(number.number) < 10 * _LARGEST_RATE:
            return PERCENT
        if over in (SHARES, COUNT, DAYS) and not is_signed and column not in self._signed:
            return over
        if over == RATIO and not is_signed and column not in self._signed:
            return PERCENT if column in self._rates else RATIO
        if over == PER_SHARE and (self._is_price(number) or self._columns[column].minor):
            return PER_SHARE
        if row == PER_SHARE and (self._is_price(number) or self._row.minor or (self._own_kind and abs(number.number) < _LARGEST_RATE and over != MONEY)):
            return PER_SHARE
        if row is None or row == MONEY:
            if self._is_price(number) and number.number and (self._title == PER_SHARE or "basic_or_diluted" in traits(self._label)):
                return PER_SHARE
        if is_signed:
            return MONEY
        has_sign = any(unit and len(unit) == 3 for unit in self._row_signs)
        is_small = abs(number.number) < _LARGEST_RATE
        if is_small and (self._carried.get(column) or (column in self._rates and not self._is_money)):
            return PERCENT
        if row in (PERCENT, RATIO) and is_small and not has_sign and self._is_rate(column, number):
            return PERCENT if row == PERCENT or PERCENT in self._row_signs or column in self._carried and self._carried[column] else RATIO
        if row in (SHARES, COUNT, DAYS) and not has_sign and over != MONEY:
            return row
        if self._title in (SHARES, PER_SHARE) and column not in self._signed and row != MONEY and not self._note.currency:
            return SHARES
        return MONEY if self._is_money else COUNT

    def _is_rate(self, column: int, number: CellNumber) -> bool:
        """A label such as `Gross margin` or `Change in tax rate` may as well head an amount."""
        if "%" in self._label or "ercent" in self._label or not self._is_money:
            return True
        return number.number != number.number.to_integral() and (column not in self._signed or self._own_kind is not None)

    @staticmethod
    def _is_price(number: CellNumber) -> bool:
        return not number.number or (int(number.number.as_tuple().exponent) <= -2 and number.scale is None)
