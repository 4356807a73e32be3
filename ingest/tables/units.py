"""Each figure's unit and scale, from its cell, its column, its row and the table's note."""

import re
from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from ...core.quantities import COUNT, DAYS, PERCENT, RATIO, CellNumber, is_money
from .drafts import Draft
from .headings import read_heading
from .rows import Row
from .scale_notes import DOLLAR, NO_NOTE, ScaleNote, read_note
from .vocabulary import traits

MONEY, SHARES, PER_SHARE = "money", "shares", "per_share"

_DOLLARS = frozenset(["USD", "CAD", "AUD", "NZD", "HKD", "SGD"])
_QUOTED_AMOUNT = re.compile(
    r"[$£€] ?\.?\d|\d ?(?:%|p\b|cents|days|million|shares)|\d,\d{3}|\d\.\d|(?:shares|issued|outstanding)\W+(?:of )?\d"
)
_SHARES_FOR_EPS = re.compile(r"\b(?:shares|units|denominator|number|anti-?dilutive)\b.*\b(?:per|eps)\b(?!.*price)", re.I)
_MOST_SHARES = 3 * 10**11
_LARGEST_RATE = 1000


class Sense(NamedTuple):
    """What a label or heading says of the figures that it covers."""

    kind: str | None = None
    note: ScaleNote = NO_NOTE
    minor: bool = False
    """In pence or cents."""

    def over(self, outer: "Sense") -> "Sense":
        if self is _SILENT or outer is _SILENT:
            return outer if self is _SILENT else self
        return Sense(self.kind or outer.kind, self.note.over(outer.note), self.minor or outer.minor)


_SILENT = Sense()


class Measure(NamedTuple):
    unit: str
    scale: int | None = 0
    """None for money or shares whose table states no scale."""


@lru_cache(maxsize=1 << 14)
def read_sense(text: str) -> Sense:
    note, words = read_note(text)
    found = traits(words)
    kind = next((kind for kind in (PER_SHARE, SHARES, PERCENT, RATIO, DAYS, COUNT) if kind in found), None)
    if kind == PER_SHARE and _SHARES_FOR_EPS.search(words):
        kind = SHARES
    elif kind and _QUOTED_AMOUNT.search(words) and not words.startswith("%"):
        kind = MONEY
    elif MONEY in found and "never_money" not in found:
        kind = MONEY
    elif kind is None and note.share_scale and note.scale is None:
        kind = SHARES
    is_minor = "minor_unit" in found and kind in (None, PER_SHARE)
    sense = Sense(PER_SHARE if is_minor else kind, note, is_minor)
    return _SILENT if sense == _SILENT else sense


def _innermost(texts: Iterable[str]) -> Sense:
    sense = _SILENT
    for text in texts:
        sense = read_sense(text).over(sense)
    return sense


def _column_sense(texts: list[str]) -> Sense:
    sense = _innermost(texts)
    words = read_heading(texts[-1]).words if texts else ""
    if texts and texts[-1].endswith("%") and words.endswith("%"):
        return sense._replace(kind=PERCENT)
    is_amount = bool(texts) and (texts[-1] == DOLLAR or words.startswith("$ ")) and sense.kind != PER_SHARE
    return sense._replace(kind=MONEY) if is_amount or (sense.kind == PERCENT and read_sense(texts[-1]).note.scale) else sense


def _is_price(number: CellNumber) -> bool:
    return number.scale is None and int(number.number.as_tuple().exponent) <= -2


def _percent_runs(rows: list[Row]) -> set[tuple[Row, int]]:
    """A percent sign on the first figure under a heading, or on their total, holds for the figures between."""
    marked = set()
    for _, group in groupby((row for row in rows if row.placed), key=lambda row: row.parents):
        run = list(group)
        for column in {column for row in run for column, figure in row.placed.items() if figure[1].unit == PERCENT}:
            cells = [(row, row.placed[column][1]) for row in run if column in row.placed]
            is_on = False
            for place, (row, number) in enumerate(cells):
                if number.unit or abs(number.number) >= _LARGEST_RATE:
                    is_on = number.unit == PERCENT and (is_on or all(not each.number for _, each in cells[:place]) or cells[-1][1].unit == PERCENT and not any(is_money(each.unit) or abs(each.number) >= _LARGEST_RATE for _, each in cells[place:]) and "." in f"{number.number}" and all(not each.number or "." in f"{each.number}" for _, each in cells[place:]))
                elif is_on or (cells[-1][1].unit == PERCENT and column in cells[-1][0].tied and column in row.tied):
                    marked.add((row, column))
    return marked


class TableUnits:
    def __init__(self, draft: Draft, home: str) -> None:
        self._draft, self._home = draft, home
        self._columns = [_column_sense(column.texts) for column in draft.block.columns]
        marks = {(column, figure[1].unit) for row in draft.rows for column, figure in row.placed.items()}
        signs = sorted(unit for _, unit in marks if unit and is_money(unit))
        self._signed = {column for column, unit in marks if is_money(unit)}
        self._rates = {column for column, unit in marks if unit == PERCENT} - self._signed
        self._percents = _percent_runs(draft.rows) if any(unit == PERCENT for _, unit in marks) else set()
        stated = {sense.note for sense in self._columns if sense.note.scale and sense.kind not in (SHARES, COUNT)}
        note = draft.note.over(next(iter(stated))) if len(stated) == 1 else draft.note
        self._note = note._replace(currency=note.currency or (signs[0].replace("USD", DOLLAR) if signs else None))
        self._title = read_sense(draft.block.stub).kind or read_sense(draft.title).kind
        self._counts_shares = read_sense(draft.block.stub).kind == SHARES
        has_notes = any(sense.note.currency or sense.note.scale for sense in self._columns)
        self._is_money = bool(draft.statement or self._note.currency or note.scale or has_notes)
        self._plain: dict[tuple[Sense, int, str | None], Measure] = {}
        self._parents: dict[tuple[str, ...], Sense] = {}

    def measures(self, row: Row) -> list[Measure]:
        """One for each of the row's figures."""
        if row.parents not in self._parents:
            self._parents[row.parents] = _innermost(row.parents)
        sense = read_sense(row.label).over(self._parents[row.parents])
        has_no_cue = sense.kind in (None, MONEY) and self._title != PER_SHARE and "basic_or_diluted" not in traits(row.label)
        measures = []
        for column, (_, number) in row.placed.items():
            if has_no_cue and self._columns[column].kind is None and number.scale is None and (row, column) not in self._percents and column not in self._rates and self._title != SHARES:
                key = sense, column, number.unit
                if key not in self._plain:
                    self._plain[key] = self._measure(row, sense, column, number)
                measures.append(self._plain[key])
            else:
                measures.append(self._measure(row, sense, column, number))
        return measures

    def _measure(self, row: Row, sense: Sense, column: int, number: CellNumber) -> Measure:
        if number.unit and not is_money(number.unit):
            return Measure(self._home + number.unit if number.unit[0] == "/" else number.unit, number.scale or 0)
        over = self._columns[column]
        kind = self._column_kind(row, column, number) or self._row_kind(row, sense, column, number)
        if kind in (PERCENT, RATIO, DAYS):
            return Measure(kind)
        near = sense.note.over(over.note)
        note = near.over(self._note)
        if kind == COUNT:
            return Measure(COUNT, number.scale or (None if sense.note.currency else sense.note.scale) or (None if over.note.currency else over.note.scale) or 0)
        if kind == SHARES:
            return Measure(COUNT, self._share_scale(sense, column, number))
        currency = self._currency(number.unit, over.note.currency or note.currency)
        if kind == PER_SHARE:
            return Measure(f"{currency}/share", -2 if not number.unit and (sense.minor or over.minor) else 0)
        if number.scale is not None:
            return Measure(currency, number.scale)
        # "(in dollars)" on a row, or "£" over a column, stands for whole units.
        return Measure(currency, 0 if near.currency and near.scale is None and not self._note.scale and near.currency != DOLLAR else note.scale)

    def _currency(self, sign: str | None, stated: str | None) -> str:
        currency = sign if sign and sign != "USD" else stated if not sign or stated in _DOLLARS else DOLLAR
        if currency == DOLLAR:
            return self._home if self._home in _DOLLARS else "USD"
        return currency or self._home

    def _share_scale(self, sense: Sense, column: int, number: CellNumber) -> int | None:
        """A scale given with a currency, as `£m` is, says nothing of shares."""
        scales = [number.scale]
        for note in (sense.note, self._columns[column].note, self._draft.note):
            scales += [note.share_scale, None if note.currency else note.scale]
        if self._draft.statement and self._draft.note.currency in (None, DOLLAR):
            scales.append(self._draft.note.scale)
        scale = next((each for each in scales if each is not None), None)
        return 0 if scale and abs(number.number) * 10**scale > _MOST_SHARES else scale

    def _column_kind(self, row: Row, column: int, number: CellNumber) -> str | None:
        over = self._columns[column]
        if over.kind == PER_SHARE:
            is_small = abs(number.number) < _LARGEST_RATE
            return PER_SHARE if _is_price(number) or over.minor or is_small else None
        if number.unit or over.kind in (None, MONEY):
            return None
        if column in self._signed:
            return PERCENT if over.kind == PERCENT and (row, column) in self._percents else None
        if over.kind == PERCENT:
            return PERCENT if column in self._rates or abs(number.number) < _LARGEST_RATE else None
        return PERCENT if over.kind == RATIO and column in self._rates else over.kind

    def _row_kind(self, row: Row, sense: Sense, column: int, number: CellNumber) -> str:
        if self._is_per_share(row, sense, column, number):
            return PER_SHARE
        if number.unit:
            return MONEY
        units = {figure[1].unit for figure in row.placed.values()}
        is_signed, is_small = any(map(is_money, units)), abs(number.number) < _LARGEST_RATE
        is_counted = sense.kind in (SHARES, COUNT, DAYS) and not is_signed and self._columns[column].kind != MONEY
        if is_counted and read_sense(row.label).kind and column not in self._rates - {column} and not ((row, column) in self._percents and sense.kind == SHARES):
            return sense.kind or COUNT
        if is_small and ((row, column) in self._percents or (column in self._rates and not self._is_money)):
            return PERCENT
        if sense.kind in (PERCENT, RATIO) and is_small and not is_signed and self._is_rate(row, column, number.number):
            return PERCENT if sense.kind == PERCENT or PERCENT in units else RATIO
        if is_counted:
            return sense.kind or COUNT
        is_of_shares = self._title in (SHARES, PER_SHARE) and sense.kind != MONEY and not self._note.currency
        if column not in self._signed and (is_of_shares or (self._counts_shares and not is_signed)):
            return SHARES
        return MONEY if self._is_money else COUNT

    def _is_per_share(self, row: Row, sense: Sense, column: int, number: CellNumber) -> bool:
        """Headings and titles also cover the earnings and share counts behind the ratio, which have no cents."""
        if sense.kind == PER_SHARE:
            is_own = read_sense(row.label).kind == PER_SHARE and self._columns[column].kind != MONEY
            is_small = abs(number.number) < _LARGEST_RATE
            return _is_price(number) or sense.minor or not number.number or (is_small and (is_own or self._note.scale is None))
        is_cued = self._title == PER_SHARE or "basic_or_diluted" in traits(row.label)
        return is_cued and sense.kind in (None, MONEY) and _is_price(number)

    def _is_rate(self, row: Row, column: int, number: Decimal) -> bool:
        """A label such as `Gross margin` or `Change in tax rate` may as well head an amount."""
        if "never_money" in traits(row.label) or not self._is_money:
            return True
        if column in row.tied:
            return False
        return number != number.to_integral() and (column not in self._signed or read_sense(row.label).kind is not None)
