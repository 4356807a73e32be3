"""Each figure's unit and scale, from its cell, its column, its row and the table's note."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from ...core.quantities import COUNT, DAYS, PERCENT, RATIO, CellNumber, is_money
from .drafts import Draft
from .rows import Row
from .scale_notes import DOLLAR, ScaleNote
from .senses import MONEY, PER_SHARE, SHARES, Sense, column_sense, innermost_sense, read_sense
from .vocabulary import traits

_DOLLARS = frozenset(["USD", "CAD", "AUD", "NZD", "HKD", "SGD"])
_MOST_SHARES = 3 * 10**11
_LARGEST_RATE = 1000


class Measure(NamedTuple):
    unit: str
    scale: int | None = 0
    """None for money or shares whose table states no scale."""


def _is_price(number: CellNumber) -> bool:
    return number.scale is None and int(number.number.as_tuple().exponent) <= -2


def _is_small(number: CellNumber) -> bool:
    return abs(number.number) < _LARGEST_RATE


def _unsigned_percents(rows: list[Row]) -> Iterator[tuple[Row, int]]:
    """A percent sign on the first figure under a heading, or on their total, holds for the others."""
    for _, group in groupby((row for row in rows if row.placed), key=lambda row: row.parents):
        run = list(group)
        for column in {
            column for row in run for column, figure in row.placed.items() if figure[1].unit == PERCENT
        }:
            cells = [(row, row.placed[column][1]) for row in run if column in row.placed]
            yield from ((row, column) for row in _under_percent_sign(cells, column))


def _under_percent_sign(cells: list[tuple[Row, CellNumber]], column: int) -> Iterator[Row]:
    last_row, last = cells[-1]
    sums_to_percent = last.unit == PERCENT and column in last_row.tied
    is_on, is_first = False, True
    for row, number in cells:
        if number.unit or not _is_small(number):
            is_on = number.unit == PERCENT and (is_on or is_first)
        elif is_on or (sums_to_percent and column in row.tied):
            yield row
        is_first = is_first and not number.number


class TableUnits:
    def __init__(self, draft: Draft, home: str) -> None:
        """`home` is the document's currency."""
        self._draft, self._home = draft, home
        self._columns = [column_sense(tuple(column.texts)) for column in draft.block.columns]
        marks = {(column, figure[1].unit) for row in draft.rows for column, figure in row.placed.items()}
        self._signed = {column for column, unit in marks if is_money(unit)}
        self._rates = {column for column, unit in marks if unit == PERCENT} - self._signed
        self._percents = set(
            _unsigned_percents(draft.rows) if any(unit == PERCENT for _, unit in marks) else ()
        )
        self._note = self._table_note(
            min((unit for _, unit in marks if unit and is_money(unit)), default=None)
        )
        self._stub = read_sense(draft.block.stub).kind
        self._title = self._stub or read_sense(draft.title).kind
        notes = (self._note, *(sense.note for sense in self._columns))
        self._is_money = bool(draft.statement) or any(note.currency or note.scale for note in notes)
        is_plain = self._title not in (SHARES, PER_SHARE)
        self._plain_columns = {
            index for index, sense in enumerate(self._columns) if is_plain and not sense.kind
        } - self._rates
        self._plain: dict[tuple[Sense, int, str | None], Measure] = {}

    def _table_note(self, sign: str | None) -> ScaleNote:
        """A scale given over some columns of money holds for the rest, unless they differ."""
        stated = {
            sense.note for sense in self._columns if sense.note.scale and sense.kind not in (SHARES, COUNT)
        }
        note = self._draft.note.over(stated.pop()) if len(stated) == 1 else self._draft.note
        senses = (read_sense(row.label) for row in self._draft.rows if row.placed)
        own = {sense.note.scale for sense in senses if sense.kind != SHARES}
        if len(own) == 2 and {None, note.scale} <= own and not self._draft.statement:
            # Some rows would not give a scale of their own if it held for the whole table.
            note = note._replace(scale=0)
        return note._replace(currency=note.currency or (DOLLAR if sign == "USD" else sign))

    def measures(self, row: Row) -> list[Measure]:
        """One for each of the row's figures. Most are plain amounts, worked out once for their column."""
        sense = read_sense(row.label).over(innermost_sense(row.parents))
        is_plain = sense.kind in (None, MONEY) and "basic_or_diluted" not in traits(row.label)
        measures = []
        for column, (_, number) in row.placed.items():
            if (
                is_plain
                and column in self._plain_columns
                and number.scale is None
                and (row, column) not in self._percents
            ):
                key = sense, column, number.unit
                if key not in self._plain:
                    self._plain[key] = self._measure(row, sense, column, number)
                measures.append(self._plain[key])
            else:
                measures.append(self._measure(row, sense, column, number))
        return measures

    def _measure(self, row: Row, sense: Sense, column: int, number: CellNumber) -> Measure:
        if number.unit and not is_money(number.unit):
            return Measure(
                self._home + number.unit if number.unit[0] == "/" else number.unit, number.scale or 0
            )
        over = self._columns[column]
        kind = self._column_kind(row, column, number) or self._row_kind(row, sense, column, number)
        if kind in (PERCENT, RATIO, DAYS):
            return Measure(kind)
        if kind in (COUNT, SHARES):
            return Measure(
                COUNT, self._count_scale(number, [sense.note, over.note], of_shares=kind == SHARES)
            )
        note = sense.note.over(over.note).over(self._note)
        currency = self._currency(number.unit, over.note.currency or note.currency)
        if kind == PER_SHARE:
            return Measure(f"{currency}/share", -2 if not number.unit and (sense.minor or over.minor) else 0)
        # A bare "£" over a column or "(in dollars)" on a row stands for whole units.
        is_whole = (sense.note.currency and not sense.note.scale) or (
            over.note.currency not in (None, DOLLAR) and not note.scale
        )
        return Measure(currency, number.scale or (0 if is_whole else note.scale))

    def _currency(self, sign: str | None, stated: str | None) -> str:
        if sign == "USD":
            stated = stated if stated in _DOLLARS else DOLLAR
        elif sign:
            return sign
        if stated == DOLLAR:
            return self._home if self._home in _DOLLARS else "USD"
        return stated or self._home

    def _count_scale(self, number: CellNumber, notes: list[ScaleNote], of_shares: bool) -> int | None:
        """A scale given with a currency, as `£m` is, is not a count's. A table's own may be its shares'."""
        table = self._draft.note
        scales = [number.scale]
        for note in (*notes, table) if of_shares else notes:
            scales += [note.share_scale, None if note.currency else note.scale]
        if not of_shares:
            scales.append(0)
        elif self._draft.statement and table.currency == DOLLAR:
            scales.append(table.scale)
        scale = next((each for each in scales if each is not None), None)
        return 0 if scale and abs(number.number) * 10**scale > _MOST_SHARES else scale

    def _column_kind(self, row: Row, column: int, number: CellNumber) -> str | None:
        kind = self._columns[column].kind
        if kind == PER_SHARE:
            return PER_SHARE if number.scale is None else None
        if number.unit or kind in (None, MONEY):
            return None
        if column in self._signed:
            return PERCENT if kind == PERCENT and (row, column) in self._percents else None
        if kind in (PERCENT, RATIO) and column in self._rates:
            return PERCENT
        return None if kind == PERCENT and not _is_small(number) else kind

    def _row_kind(self, row: Row, sense: Sense, column: int, number: CellNumber) -> str:
        if self._is_per_share(row, sense, column, number):
            return PER_SHARE
        if number.unit:
            return MONEY
        units = {figure[1].unit for figure in row.placed.values()}
        is_signed = any(map(is_money, units))
        is_counted = (
            sense.kind in (SHARES, COUNT, DAYS) and not is_signed and self._columns[column].kind != MONEY
        )
        is_named_count = is_counted and sense.kind != SHARES and read_sense(row.label).kind is not None
        if _is_small(number) and not is_named_count and self._is_under_percent_sign(row, column):
            return PERCENT
        if sense.kind in (PERCENT, RATIO) and not is_signed and self._is_rate(row, column, number):
            return PERCENT if sense.kind == PERCENT or PERCENT in units else RATIO
        if is_counted and sense.kind:
            return sense.kind
        is_about_shares = (
            self._title in (SHARES, PER_SHARE) and sense.kind != MONEY and not self._note.currency
        )
        if column not in self._signed and (is_about_shares or (self._stub == SHARES and not is_signed)):
            return SHARES
        return MONEY if self._is_money else COUNT

    def _is_under_percent_sign(self, row: Row, column: int) -> bool:
        return (row, column) in self._percents or (
            column in self._rates and (not self._is_money or column - 1 in self._signed)
        )

    def _is_per_share(self, row: Row, sense: Sense, column: int, number: CellNumber) -> bool:
        """A heading may also cover the earnings and shares behind the ratio, which have no cents."""
        if sense.kind != PER_SHARE:
            is_cued = self._title == PER_SHARE or "basic_or_diluted" in traits(row.label)
            return is_cued and sense.kind in (None, MONEY) and _is_price(number)
        if _is_price(number) or sense.minor or not number.number:
            return True
        if read_sense(row.label).kind == PER_SHARE and self._columns[column].kind != MONEY:
            return _is_small(number) or self._draft.statement is not None
        return _is_small(number) and self._note.scale is None

    def _is_rate(self, row: Row, column: int, number: CellNumber) -> bool:
        """A label such as `Gross margin` or `Change in tax rate` may as well head an amount."""
        if not _is_small(number):
            return False
        if "never_money" in traits(row.label) or not self._is_money:
            return True
        has_fraction = number.number != number.number.to_integral()
        is_labelled = read_sense(row.label).kind is not None
        return has_fraction and column not in row.tied and (is_labelled or column not in self._signed)
