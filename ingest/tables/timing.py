"""The period of each figure, from its column, its row, the sub-heading over it and the table's caption."""

import re
from datetime import date
from typing import NamedTuple

from ...core.evidence import Statement
from ...core.period_mentions import PeriodMention
from ...core.periods import Period
from .clock import DAY, NO_MENTION, Clock, combine, fill, has_length, is_bare_year, shared_part
from .columns import Column
from .drafts import Draft
from .headings import Heading, read_heading
from .rows import Row
from .vocabulary import traits

_MAY_BE_DATED = re.compile(r"(?:19|20)\d\d|\d,?$|\d (?:Jan|Feb|Ma|Ap|Ju|Au|Se|Oc|No|De)|uarter|onths|ONTHS|eeks|Q[1-4]")
_OPENING, _CLOSING = "opening", "closing"
_LONGEST_BALANCE_LABEL = 90


class _RowTime(NamedTuple):
    """What a row adds to its columns' periods."""

    mention: PeriodMention = NO_MENTION
    edge: str | None = None
    """Set for a balance at one end of the period."""
    fixed: Period | None = None
    """Its period where the columns have none."""


_PLAIN = _RowTime()


class TableTiming:
    def __init__(self, clock: Clock, draft: Draft) -> None:
        self._clock = clock
        self._context, self._stated = _stated_period(draft, clock)
        self.categories = _year_categories(draft.block.columns, clock)
        """For each column, whether its year is a maturity or vintage rather than the figure's period."""
        self._mentions = _column_mentions(draft.block.columns, self.categories, clock)
        self._dated_columns = len({each for each in self._mentions if each.is_anchored})
        self._is_schedule = any(self.categories) or _is_schedule(draft.rows, clock)
        self._rows = {} if draft.statement == Statement.BALANCE else self._row_times(draft)
        if any(time.edge == _OPENING for time in self._rows.values()):
            self._stated = False
        elif self._is_schedule:
            self._stated = True
        self._lean = _lean(draft, self._mentions, clock)
        self._periods: dict[_RowTime, list[Period | None]] = {}
        is_dated = any(time.fixed or time.mention.is_anchored for time in self._rows.values())
        self.is_assumed = not (self._dated_columns or self._context.is_anchored or is_dated)
        """No year is printed with the table, so it is taken to be the document's own."""

    def periods(self, row: Row) -> list[Period | None]:
        time = self._rows.get(row, _PLAIN)
        if time not in self._periods:
            self._periods[time] = [self._period(time, mention) for mention in self._mentions]
        return self._periods[time]

    def _period(self, time: _RowTime, column: PeriodMention) -> Period | None:
        if time.fixed and (not column.is_anchored or self._dated_columns == 1):
            return time.fixed
        own = fill(time.mention, column) if self._dated_columns < 2 else fill(column, time.mention)
        mention = fill(own, self._context)
        if time.edge == _OPENING:
            period = self._clock.resolve(mention, instant=False)
            return period and Period(None, (period.start or period.end) - DAY)
        return self._clock.resolve(mention, time.edge == _CLOSING or self._is_instant(own, mention))

    def _is_instant(self, own: PeriodMention, mention: PeriodMention) -> bool:
        """The less the headings say, the more the wording of the rows counts."""
        if has_length(own):
            return False
        if self._stated is not None:
            return self._stated
        if own.day or own.at_end:
            return self._lean > (-0.3 if has_length(mention) else -0.9)
        if has_length(mention):
            return self._lean > 0.8
        return self._lean > (-0.6 if mention.day or mention.at_end else 0)

    def _row_times(self, draft: Draft) -> dict[Row, _RowTime]:
        times: dict[Row, _RowTime] = {}
        above = NO_MENTION
        for row in draft.rows:
            heading = self._dated_heading(row)
            if row.placed:
                time = heading and self._dated_row(row, heading, above)
                time = time or _RowTime(above, _edge(row, draft.statement))
                if time != _PLAIN:
                    times[row] = time
            elif heading:
                mention = combine((row.label,))
                year = above._replace(months=None, weeks=None, quarter=None, half=None)
                above = mention if mention.is_anchored else fill(mention, year)
        if any(time.fixed for time in times.values()):
            _date_movements([row for row in draft.rows if row.placed], times)
        return times

    def _dated_heading(self, row: Row) -> Heading | None:
        if (row.placed and (row.others or self._is_schedule)) or not _MAY_BE_DATED.search(row.label):
            return None
        heading = read_heading(row.label)
        if not heading.mentions or "due" in traits(row.label) or self._clock.is_future(heading.mentions[-1]):
            return None
        is_named_for_year = heading.words and not any(each.day or has_length(each) for each in heading.mentions)
        return None if is_named_for_year and "year_heading" not in traits(heading.words) else heading

    def _dated_row(self, row: Row, heading: Heading, above: PeriodMention) -> _RowTime | None:
        mention, found = heading.mentions[-1], traits(row.label)
        if mention.day and not has_length(mention) and len(row.label) < _LONGEST_BALANCE_LABEL:
            period = mention.resolve(self._clock.calendar)
            if period is None:
                return _RowTime(above, _OPENING if mention.day == 1 or _OPENING in found else _CLOSING)
            day = period.end - DAY if self._clock.is_first_day(period.end) else period.end
            return _RowTime(above, _OPENING if day < period.end or _OPENING in found else _CLOSING, Period(None, day))
        is_period = not heading.words or (has_length(mention) and mention.is_anchored)
        return _RowTime(fill(mention, above)) if is_period and (self._dated_columns < 2 or not mention.is_anchored) else None


def _edge(row: Row, statement: Statement | None) -> str | None:
    found = traits(row.label)
    if _OPENING in found:
        return _OPENING
    if _CLOSING in found:
        return _CLOSING
    if statement == Statement.INCOME or not ("always_stock" in found or row.parents):
        return None
    over = frozenset().union(*map(traits, row.parents))
    if "movements" in over or "activities" in over:
        return None
    return _CLOSING if "always_stock" in found or "stock_heading" in over else None


def _stated_period(draft: Draft, clock: Clock) -> tuple[PeriodMention, bool | None]:
    """What the text around the figures says of their period, and whether they stand at a date."""
    stub = draft.block.stub
    lines = [each for line in draft.around.period_lines for each in line.mentions]
    near = fill(shared_part(read_heading(stub).mentions), shared_part(lines))
    if draft.statement:
        if not near.month and draft.follows and draft.follows.statement == draft.statement:
            near = _stated_period(draft.follows, clock)[0]
        return near, draft.statement == Statement.BALANCE
    near = NO_MENTION if clock.is_future(near) and not has_length(near) else near
    is_as_of = "as_of" in traits(f"{stub} {' '.join(draft.around.titles[-1:])}")
    if has_length(near):
        return near, None if is_as_of else False
    if near.month and is_as_of:
        return near, True
    said = [each for each in read_heading(draft.caption).mentions if not clock.is_future(each)]
    caption = shared_part(said)
    if near.month and caption.month != near.month:
        return near, None
    is_as_of = "as_of" in traits(draft.caption) and not any(map(has_length, said))
    return fill(near, caption), True if is_as_of else None


def _year_categories(columns: list[Column], clock: Clock) -> list[bool]:
    years = [combine(tuple(column.texts[-1:])) for column in columns]
    future = {each for each in years if is_bare_year(each) and clock.is_future(each)}
    is_named = any("year_categories" in traits(text) for column in columns for text in column.texts)
    return [(is_named or len(future) > 1) and is_bare_year(each) for each in years]


def _is_schedule(rows: list[Row], clock: Clock) -> bool:
    """Rows of amounts that fall due in the years ahead."""
    years = [row.label for row in rows if row.placed and len(row.label) < 24 and "20" in row.label]
    ahead = sum(any(map(clock.is_future, read_heading(label).mentions)) for label in years)
    return ahead > 1 or (ahead == 1 and any("due" in traits(row.label) for row in rows))


def _column_mentions(columns: list[Column], categories: list[bool], clock: Clock) -> list[PeriodMention]:
    mentions = [
        combine(tuple(column.texts[:-1] if is_category else column.texts))
        for column, is_category in zip(columns, categories, strict=True)
    ]
    # A lone "Year ended June 30," set over one of several years belongs to them all.
    dated = {each._replace(year=None, date_year=None) for each in mentions if each.month or has_length(each)}
    if len(dated) == 1:
        shared = dated.pop()
        mentions = [fill(each, shared) if is_bare_year(each) else each for each in mentions]
    return [_latest_peer(index, mentions, clock) for index in range(len(mentions))]


def _latest_peer(index: int, mentions: list[PeriodMention], clock: Clock) -> PeriodMention:
    """A column that names no year, such as `% Change`, takes the latest among those just before it."""
    mention = mentions[index]
    if mention.is_anchored or mention.quarter or mention.half:
        return mention
    peers = [
        each
        for each in mentions[:index] or mentions
        if each.is_anchored and mention.months in (None, each.months) and mention.month in (None, each.month)
    ]
    ends = {each: period.end for each in peers if each.months == peers[-1].months and (period := clock.resolve(each, True))}
    return max(ends, key=ends.__getitem__, default=mention)


def _date_movements(rows: list[Row], times: dict[Row, _RowTime]) -> None:
    """In a roll-forward, the rows between two dated balances cover the days between them."""
    opened: date | None = None
    between: list[Row] = []
    for row in rows:
        balance = times.get(row, _PLAIN).fixed
        if balance is None:
            between.append(row)
            continue
        if opened is None or opened < balance.end:
            period = Period(opened + DAY, balance.end) if opened else Period.ending(balance.end, 12)
            for each in between:
                if opened or not times.get(each, _PLAIN).edge:
                    times[each] = _RowTime(times.get(each, _PLAIN).mention, None, period)
        opened, between = balance.end, []
    for each in between if opened else ():
        if times.get(each, _PLAIN).mention == NO_MENTION:
            times[each] = _RowTime(fixed=Period(None, opened))


def _lean(draft: Draft, mentions: list[PeriodMention], clock: Clock) -> float:
    """About -1 where the wording names flows and 1 where it names balances.

    Flows are commonly given for three years, and balances for two.
    """
    found = [traits(row.label) for row in draft.rows]
    found += [traits(draft.title), traits(draft.caption[:120])] * (1 + len(found) // 5)
    stocks = sum("stock" in each for each in found)
    flows = sum("flow" in each for each in found)
    years = len({each.year or each.date_year for each in mentions} - {None})
    prior = -0.6 if years > 2 else 0.15 if years == 2 and clock.is_annual else 0
    return (stocks - flows) / (stocks + flows + 0.5) + prior
