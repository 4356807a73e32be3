"""The period of each figure, from its column, its row, the sub-heading over it and the table's caption."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from typing import NamedTuple

from ...core.evidence import INTERIM_FORMS, Document
from ...core.period_mentions import PeriodMention
from ...core.periods import Period, nearest_month_end
from .headings import Column, Heading, read_heading
from .rows import Row
from .vocabulary import traits

_DAY = timedelta(days=1)
_WEEK = timedelta(days=7)
_DATED = re.compile(r"(?:19|20)\d\d|[a-z] [0-3]?\d\b|\b[0-3]?\d [A-Z]|(?i:quarter|months|weeks|year end|\bq[1-4])")
NO_MENTION = PeriodMention()


def has_length(mention: PeriodMention) -> bool:
    return bool(mention.months or mention.quarter or mention.half or mention.to_date)


def fill(mention: PeriodMention, outer: PeriodMention) -> PeriodMention:
    """The mention, with what it leaves unsaid taken from a heading over it."""
    if outer == NO_MENTION:
        return mention
    if not has_length(mention) and not mention.at_end:
        mention = mention._replace(months=outer.months, weeks=outer.weeks, quarter=outer.quarter, half=outer.half, to_date=outer.to_date, at_end=outer.at_end)
    if not mention.month and outer.month and (mention.quarter, mention.half) == (outer.quarter, outer.half):
        mention = mention._replace(month=outer.month, day=outer.day, date_year=mention.year, year=None)
    if not mention.is_anchored:
        if mention.month and mention.month != outer.month:
            return mention._replace(year=outer.year or outer.date_year)
        return mention._replace(year=outer.year, date_year=outer.date_year if mention.month else None) if outer.year or mention.month else mention._replace(year=outer.date_year)
    return mention


def combine(headings: Iterable[Heading]) -> PeriodMention:
    """One mention from a column's headings, top first."""
    whole = NO_MENTION
    for heading in headings:
        mentions = heading.mentions
        if len(mentions) > 1 and sum(each.is_anchored for each in mentions) > 1:
            mentions = (max(mentions, key=lambda each: each.year or each.date_year or 0),)
        for mention in mentions:
            whole = fill(mention, whole)
    return whole


def shared_part(mentions: Sequence[PeriodMention]) -> PeriodMention:
    """What all the periods in a caption have in common. "2022 and 2021" leaves the year open."""
    if len(mentions) < 2:
        return mentions[0] if mentions else NO_MENTION

    def agreed(*fields: str) -> dict[str, int]:
        stated = {tuple(getattr(each, field) for field in fields) for each in mentions} - {(None,) * len(fields)}
        return dict(zip(fields, stated.pop(), strict=True)) if len(stated) == 1 else {}

    years = agreed("year", "date_year") if len({each.year or each.date_year for each in mentions} - {None}) == 1 else {}
    return NO_MENTION._replace(**agreed("month", "day"), **agreed("months", "quarter", "half"), **years)


class Clock:
    """Turns mentions into days, using the year-ends that the document itself prints."""

    def __init__(self, document: Document, printed: Iterable[PeriodMention]) -> None:
        self.calendar, self.today = document.calendar, document.period_end
        seen: dict[date, Counter[date]] = defaultdict(Counter)
        days = [period.end for each in printed if each.day and (period := each.resolve(self.calendar))]
        for day in [*days, *([self.today] * 3 if self.today else [])]:
            if abs(nearest_month_end(day) - day) <= _WEEK:
                seen[nearest_month_end(day)][day] += 1
        self._ends = {nominal: counts.most_common(1)[0][0] for nominal, counts in seen.items()}
        self.today = self.today or max(self._ends.values(), default=None)
        self._is_interim = document.form in INTERIM_FORMS
        self._resolved: dict[tuple[PeriodMention, bool], Period | None] = {}

    def snap(self, day: date) -> date:
        """A 52/53-week year's real end in place of the month's."""
        known = self._ends.get(nearest_month_end(day), day)
        return known if abs(known - day) <= _WEEK else day

    def is_future(self, day: date) -> bool:
        return self.today is not None and day > self.today + 17 * _WEEK

    def resolve(self, mention: PeriodMention, instant: bool) -> Period | None:
        key = mention, instant
        if key not in self._resolved:
            self._resolved[key] = self._resolve(mention, instant)
        return self._resolved[key]

    def _resolve(self, mention: PeriodMention, instant: bool) -> Period | None:
        if not mention.is_anchored:
            if self.today is None:
                return None
            year, _ = self.calendar.locate(self.today)
            is_dated = mention.month or mention.quarter or mention.half
            mention = mention._replace(year=year) if is_dated else mention._replace(month=self.today.month, day=self.today.day, date_year=self.today.year)
        elif self._is_interim and self.today and not mention.month and mention.months in (None, 3, 6, 9) and not (mention.quarter or mention.half):
            years = (mention.year or 0) - self.calendar.locate(self.today)[0]
            if mention.months or (years == 0 and instant) or (years in (0, -1) and not instant):
                end = Period(None, self.today).shifted(12 * years).end
                mention = mention._replace(month=end.month, day=self.snap(end).day if self.snap(end).month == end.month else end.day, date_year=end.year, year=None)
        period = mention.resolve(self.calendar)
        if period is None:
            return None
        end = period.end if mention.day else self.snap(period.end)
        if instant:
            return Period(None, end)
        if mention.weeks:
            return Period(end - mention.weeks * _WEEK + _DAY, end)
        months = period.months or (3 * self.calendar.locate(end)[1] if self._is_interim else 12)
        start = Period.ending(end, months).start or end
        return Period(self.snap(start - _DAY) + _DAY, end)


class RowTime(NamedTuple):
    """What a row adds to its columns' periods."""

    mention: PeriodMention = NO_MENTION
    edge: str = ""
    """`opening` or `closing`, for a balance at one end of the period."""
    fixed: Period | None = None
    """Its period where the columns have none."""


_PLAIN = RowTime()


class TableTiming:
    def __init__(self, clock: Clock, columns: list[Column], rows: list[Row], context: PeriodMention, instant: bool | None) -> None:
        """`instant` is what the title or caption says of the figures, if anything."""
        self._clock, self._context = clock, context
        self._mentions = _column_mentions(columns, clock)
        self._distinct = len({each for each in self._mentions if each.is_anchored})
        self._rows = self._row_times(rows)
        rolls_forward = any(time.edge == "opening" for time in self._rows.values())
        self._stated = False if rolls_forward and instant is None else instant
        self._lean = _lean(rows)
        self._periods: dict[RowTime, list[Period | None]] = {}
        self.is_assumed = not (self._distinct or context.is_anchored or any(time.fixed or time.mention.is_anchored for time in self._rows.values()))

    def periods(self, row: Row) -> list[Period | None]:
        time = self._rows.get(row, _PLAIN)
        if time not in self._periods:
            self._periods[time] = [self._period(time, mention) for mention in self._mentions]
        return self._periods[time]

    def _period(self, time: RowTime, column: PeriodMention) -> Period | None:
        if time.fixed and (not column.is_anchored or (self._distinct == 1 and time.edge)):
            return time.fixed
        own = fill(time.mention, column) if self._distinct < 2 else fill(column, time.mention)
        mention = fill(own, self._context)
        if time.edge == "opening":
            period = self._clock.resolve(mention, False)
            return period and Period(None, (period.start or period.end) - _DAY)
        return self._clock.resolve(mention, bool(time.edge) or self._is_instant(own, mention))

    def _is_instant(self, own: PeriodMention, mention: PeriodMention) -> bool:
        if has_length(own):
            return False
        if self._stated is not None:
            return self._stated
        if own.day:
            return self._lean > -0.5 or (self._lean > -0.9 and not has_length(mention))
        if has_length(mention):
            return self._lean > 0.7
        return self._lean > -0.5 if mention.day or mention.at_end else self._lean > 0

    def _row_times(self, rows: list[Row]) -> dict[Row, RowTime]:
        times: dict[Row, RowTime] = {}
        above = NO_MENTION
        for row in rows:
            heading = read_heading(row.label) if _DATED.search(row.label) else None
            mention = heading.mentions[-1] if heading and heading.mentions else None
            if not row.placed:
                if heading and mention and self._is_past(mention) and "due" not in traits(row.label):
                    above = combine([heading]) if mention.is_anchored else fill(mention, above._replace(months=None, weeks=None, quarter=None))
                continue
            time = self._row_time(row, heading, mention, above)
            if time != _PLAIN:
                times[row] = time
        _date_movements([row for row in rows if row.placed], times)
        return times

    def _is_past(self, mention: PeriodMention) -> bool:
        period = mention.resolve(self._clock.calendar)
        return period is None or not self._clock.is_future(period.end)

    def _row_time(self, row: Row, heading: Heading | None, mention: PeriodMention | None, above: PeriodMention) -> RowTime:
        found = traits(row.label)
        if heading and mention and "due" not in found and self._is_past(mention):
            if mention.day and not has_length(mention) and len(heading.words) < 70:
                period = mention.resolve(self._clock.calendar)
                if period is None:
                    return RowTime(above, "opening" if mention.day == 1 or "opening" in found else "closing")
                before = self._clock.snap(period.end - _DAY)
                is_first_day = before == period.end - _DAY and self._clock.snap(period.end) == before or (mention.day == 1 and self._clock.snap(period.end) != period.end) or (mention.day == 1 and "opening" in found)
                return RowTime(above, "opening" if is_first_day or "opening" in found else "closing", Period(None, period.end - _DAY if is_first_day else period.end))
            if not heading.words and self._distinct < 2 or (not heading.words and not mention.is_anchored):
                return RowTime(fill(mention, above))
        if "opening" in found:
            return RowTime(above, "opening")
        is_stock = "closing" in found or ("always_stock" in found and not any("activities" in traits(parent) or "change" in traits(parent) for parent in row.parents))
        return RowTime(above, "closing" if is_stock else "")


def _column_mentions(columns: list[Column], clock: Clock) -> list[PeriodMention]:
    """A column that names no year, such as `% Change`, takes the latest among those just before it."""
    mentions = [combine(map(read_heading, column.texts)) for column in columns]
    ends = [period.end if (period := each.resolve(clock.calendar)) else None for each in mentions]
    if sum(end is not None and clock.is_future(end) for end in ends) > 1:
        return [NO_MENTION] * len(columns)
    lone = {each._replace(year=None, date_year=None) for each in mentions if each.month and has_length(each)}
    if len(lone) == 1:
        mentions = [fill(each, next(iter(lone))) if each.year and not each.month else each for each in mentions]
    for index, mention in enumerate(mentions):
        if ends[index] is None and not (mention.quarter or mention.half):
            peers = [
                (end, mentions[other])
                for other, end in enumerate(ends[:index])
                if end and (not has_length(mention) or mentions[other].months == mention.months) and (mentions[other].month == mention.month or not mention.month)
            ]
            if peers:
                nearest = [peer for peer in peers if peer[1].months == peers[-1][1].months]
                mentions[index] = max(nearest, key=lambda peer: peer[0])[1]
    return mentions


def _date_movements(rows: list[Row], times: dict[Row, RowTime]) -> None:
    """In a roll-forward, the rows between two dated balances cover the days between them."""
    opened: date | None = None
    between: list[Row] = []
    for row in rows:
        fixed = times.get(row, _PLAIN).fixed
        if fixed is None:
            between.append(row)
            continue
        if opened and opened < fixed.end:
            for each in between:
                times[each] = times.get(each, _PLAIN)._replace(fixed=Period(opened + _DAY, fixed.end), edge="")
        opened, between = fixed.end, []
    for each in between if opened else ():
        if times.get(each, _PLAIN).mention == NO_MENTION:
            times[each] = times.get(each, _PLAIN)._replace(fixed=Period(None, opened))


def _lean(rows: list[Row]) -> float:
    """From -1 where every label names a flow to 1 where every label names a balance."""
    found = [traits(row.label) for row in rows]
    stocks = sum("stock" in each for each in found)
    flows = sum("flow" in each and "stock" not in each for each in found)
    return (stocks - flows) / (stocks + flows + 0.5)
