"""The period of each figure, from its column, its row, the sub-heading over it and the table's caption."""

import re
from datetime import date
from typing import NamedTuple

from ...core.evidence import Statement
from ...core.period_mentions import PeriodMention
from ...core.periods import Period, nearest_month_end
from .clock import DAY, NO_MENTION, Clock, combine, fill, has_length
from .column_times import CLOSING, OPENING, ColumnTime, column_times, stated_period
from .drafts import Draft
from .headings import Heading, read_heading
from .rows import Row
from .vocabulary import traits

_MAY_BE_DATED = re.compile(
    r"(?:19|20)\d\d|\d,?$|\d (?:Jan|Feb|Ma|Ap|Ju|Au|Se|Oc|No|De)|uarter|onths|ONTHS|eeks|Q[1-4]"
)
_LONGEST_BALANCE_LABEL = 90


class _RowTime(NamedTuple):
    """What a row adds to its columns' periods."""

    mention: PeriodMention = NO_MENTION
    edge: str | None = None
    """Set for a balance at one end of the period."""
    fixed: Period | None = None
    """Its period where the columns have none."""
    month: int | None = None
    """Of a balance that is dated without a year."""


_PLAIN = _RowTime()


class TableTiming:
    def __init__(self, clock: Clock, draft: Draft) -> None:
        self._clock = clock
        self._context, self._stated = stated_period(draft, clock)
        self.columns = column_times(draft, clock, self._context)
        self._dated_columns = len({each.mention for each in self.columns if each.mention.is_anchored})
        self._is_schedule = any(each.is_category for each in self.columns) or _is_schedule(draft.rows, clock)
        self._rows = {} if draft.statement == Statement.BALANCE else self._row_times(draft)
        self._lean = _lean(draft, self.columns, clock)
        if any(each.edge == OPENING for each in (*self._rows.values(), *self.columns)):
            self._stated = False
        elif self._is_schedule:
            self._stated = True
        elif self._stated and not draft.statement and self._lean < -1.2:
            self._stated = None
        self._periods: dict[_RowTime, list[Period | None]] = {}
        is_dated = any(time.fixed or time.mention.is_anchored for time in self._rows.values())
        self.is_assumed = not (self._dated_columns or self._context.is_anchored or is_dated)
        """No year is printed with the table, so it is taken to be the document's own."""

    def periods(self, row: Row) -> list[Period | None]:
        time = self._rows.get(row, _PLAIN)
        if time not in self._periods:
            self._periods[time] = [self._period(time, column) for column in self.columns]
        return self._periods[time]

    def _period(self, time: _RowTime, column: ColumnTime) -> Period | None:
        if time.fixed and (not column.mention.is_anchored or self._dated_columns == 1):
            return time.fixed
        own = (
            fill(time.mention, column.mention)
            if self._dated_columns < 2
            else fill(column.mention, time.mention)
        )
        mention = fill(own, self._context)
        edge = time.edge or column.edge
        period = column.fixed or self._clock.resolve(mention, not edge and self._is_instant(own, mention))
        if period is None or not edge or period.start is None:
            return period
        # "Balance at March 31" opens a quarter that ends in June.
        is_earlier = time.month is not None and time.month not in (
            period.end.month,
            nearest_month_end(period.end).month,
        )
        return Period(None, period.start - DAY if edge == OPENING or is_earlier else period.end)

    def _is_instant(self, own: PeriodMention, mention: PeriodMention) -> bool:
        """The less the headings say, the more the wording of the rows counts."""
        if has_length(own):
            return False
        if self._stated is not None:
            return self._stated
        if own.day or own.at_end:
            return self._lean > (-0.3 if has_length(mention) else -0.65)
        if has_length(mention):
            return self._lean > 0.8
        return self._lean > (-0.6 if mention.day or mention.at_end else 0)

    def _row_times(self, draft: Draft) -> dict[Row, _RowTime]:
        times: dict[Row, _RowTime] = {}
        above = _PLAIN
        for row in draft.rows:
            heading = self._dated_heading(row)
            if row.placed:
                time = heading and self._dated_row(row, heading, above.mention)
                if not time:
                    edge = _edge(row, draft.statement)
                    time = above._replace(edge=edge) if edge else above
                if time != _PLAIN:
                    times[row] = time
            elif heading:
                above = self._sub_heading(row, heading, above.mention)
        figures = [row for row in draft.rows if row.placed]
        undated = [row for row in figures if times.get(row, _PLAIN).month]
        if len({times[row].month for row in undated}) > 2 and not any(
            read_heading(r.label).words for r in undated
        ):
            _name_quarters(figures, times)
        elif (
            len(undated) > 1
            and times[undated[0]].month == times[undated[1]].month
            and undated[0] is figures[0]
        ):
            times[undated[0]] = times[undated[0]]._replace(edge=OPENING)
        if any(time.fixed and not time.fixed.start for time in times.values()):
            _date_movements(figures, times)
        return times

    def _dated_heading(self, row: Row) -> Heading | None:
        if not _MAY_BE_DATED.search(row.label) or (row.placed and self._is_schedule):
            return None
        heading = read_heading(row.label)
        if not heading.mentions or self._clock.is_future(heading.mentions[-1]):
            return None
        if traits(row.label) & {"due", "event"} and not heading.is_range:
            return None
        is_named_for_year = heading.words and not any(
            each.day or has_length(each) for each in heading.mentions
        )
        return None if is_named_for_year and "year_heading" not in traits(row.label) else heading

    def _sub_heading(self, row: Row, heading: Heading, above: PeriodMention) -> _RowTime:
        if heading.is_range:
            return _RowTime(fixed=self._clock.between(heading, self._context))
        mention = combine((row.label,))
        year = above._replace(months=None, weeks=None, quarter=None, half=None)
        return _RowTime(mention if mention.is_anchored else fill(mention, year))

    def _dated_row(self, row: Row, heading: Heading, above: PeriodMention) -> _RowTime | None:
        mention, is_opening = heading.mentions[-1], OPENING in traits(row.label)
        if heading.is_range:
            return _RowTime(fixed=self._clock.between(heading, fill(above, self._context)))
        if mention.day and not has_length(mention) and len(row.label) < _LONGEST_BALANCE_LABEL:
            period = mention.resolve(self._clock.calendar)
            if period is None:
                return _RowTime(
                    above, OPENING if mention.day == 1 or is_opening else CLOSING, month=mention.month
                )
            day = period.end - DAY if self._clock.is_first_day(period.end) else period.end
            return _RowTime(above, OPENING if day < period.end or is_opening else CLOSING, Period(None, day))
        is_period = (
            not heading.words or (has_length(mention) and mention.is_anchored) or not self._dated_columns
        )
        is_free = self._dated_columns < 2 or not mention.is_anchored
        return _RowTime(fill(mention, above)) if is_period and is_free else None


def _edge(row: Row, statement: Statement | None) -> str | None:
    found = traits(row.label)
    if OPENING in found:
        return OPENING
    if CLOSING in found:
        return CLOSING
    if statement == Statement.INCOME or not ("always_stock" in found or row.parents):
        return None
    over = frozenset().union(*map(traits, row.parents))
    if "movements" in over or "activities" in over:
        return None
    return CLOSING if "always_stock" in found or "stock_heading" in over else None


def _is_schedule(rows: list[Row], clock: Clock) -> bool:
    """Rows of amounts that fall due in the years ahead."""
    years = [row.label for row in rows if row.placed and len(row.label) < 24 and "20" in row.label]
    ahead = sum(any(map(clock.is_future, read_heading(label).mentions)) for label in years)
    return ahead > 1 or (ahead == 1 and any("due" in traits(row.label) for row in rows))


def _name_quarters(rows: list[Row], times: dict[Row, _RowTime]) -> None:
    """Bare quarter-ends, one to a row, name the quarters, and their total is the year."""
    for row in rows:
        time = times.get(row, _PLAIN)
        if time.month:
            times[row] = _RowTime(fill(read_heading(row.label).mentions[-1]._replace(months=3), time.mention))
        elif "total" in traits(row.label):
            times[row] = _RowTime(time.mention._replace(months=12))


def _date_movements(rows: list[Row], times: dict[Row, _RowTime]) -> None:
    """In a roll-forward, the rows between two dated balances cover the days between them."""
    opened: date | None = None
    between: list[Row] = []
    for row in rows:
        balance = times.get(row, _PLAIN).fixed
        if balance is None or balance.start:
            between.append(row)
            continue
        if opened is None or opened < balance.end:
            period = Period(opened + DAY, balance.end) if opened else Period.ending(balance.end, 12)
            for each in between:
                if opened or not times.get(each, _PLAIN).edge:
                    times[each] = _RowTime(times.get(each, _PLAIN).mention, None, period)
        opened, between = balance.end, []
    for each in between:
        if opened and times.get(each, _PLAIN).mention == NO_MENTION:
            times[each] = _RowTime(fixed=Period(None, opened))


def _lean(draft: Draft, columns: list[ColumnTime], clock: Clock) -> float:
    """About -1 where the wording names flows and 1 where it names balances.

    Flows are commonly given for three years, and balances for two.
    """
    found = [traits(row.label) for row in draft.rows]
    found += [traits(draft.title), traits(draft.caption[:120])] * (1 + len(found) // 5)
    stocks = sum("stock" in each for each in found)
    flows = sum("flow" in each for each in found)
    years = len({each.mention.year or each.mention.date_year for each in columns} - {None})
    prior = -0.6 if years > 2 else 0.15 if years == 2 and clock.is_annual else 0
    return (stocks - flows) / (stocks + flows + 0.5) + prior
