"""Joins the parts of a period that a table scatters over its headings, and turns them into days."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from functools import lru_cache

from ...core.evidence import ANNUAL_FORMS, INTERIM_FORMS, Document
from ...core.period_mentions import PeriodMention
from ...core.periods import Period, nearest_month_end, shift_months
from .headings import Heading, read_heading

DAY = timedelta(days=1)
NO_MENTION = PeriodMention()

_WEEK = timedelta(days=7)
_UNTIL_FILED = timedelta(days=120)


def has_length(mention: PeriodMention) -> bool:
    return bool(mention.months or mention.quarter or mention.half or mention.to_date)


def is_bare_year(mention: PeriodMention) -> bool:
    return mention.year is not None and not mention.month and not has_length(mention)


@lru_cache(maxsize=1 << 12)
def fill(mention: PeriodMention, outer: PeriodMention) -> PeriodMention:
    """The mention, with what it leaves unsaid taken from a heading over it."""
    if not has_length(mention) and not mention.at_end:
        fields = ("months", "weeks", "quarter", "half", "to_date", "at_end")
        mention = mention._replace(**{name: getattr(outer, name) for name in fields})
    is_same_part = (mention.quarter, mention.half) == (outer.quarter, outer.half)
    if not mention.month and outer.month and is_same_part:
        mention = mention._replace(month=outer.month, day=outer.day, date_year=mention.year, year=None)
    if mention.is_anchored:
        return mention
    if mention.month and mention.month == outer.month:
        return mention._replace(year=outer.year, date_year=outer.date_year)
    return mention._replace(year=outer.year or outer.date_year)


@lru_cache(maxsize=1 << 12)
def combine(texts: tuple[str, ...]) -> PeriodMention:
    """One mention from a column's headings, top first. A comparison of two periods belongs to the later."""
    whole = NO_MENTION
    for text in texts:
        heading = read_heading(text)
        mentions = heading.mentions[heading.is_range :]
        if sum(each.is_anchored for each in mentions) > 1:
            mentions = (
                shared_part(mentions),
                max(mentions, key=lambda each: each.year or each.date_year or 0),
            )
        for mention in mentions:
            whole = fill(mention, whole)
    return whole


def shared_part(mentions: Sequence[PeriodMention]) -> PeriodMention:
    """What all the periods in a caption have in common. "2022 and 2021" leaves the year open."""
    if len(mentions) < 2:
        return mentions[0] if mentions else NO_MENTION

    def agreed(*fields: str) -> dict[str, int]:
        stated = {tuple(getattr(each, field) for field in fields) for each in mentions} - {
            (None,) * len(fields)
        }
        return dict(zip(fields, stated.pop(), strict=True)) if len(stated) == 1 else {}

    return NO_MENTION._replace(
        **agreed("month", "day"), **agreed("months", "quarter", "half"), **agreed("year", "date_year")
    )


class Clock:
    """Knows the period-ends that a document prints, so that `2022` can end on 28 January 2023."""

    def __init__(self, document: Document, printed: Iterable[PeriodMention]) -> None:
        self.calendar = document.calendar
        self.is_interim = document.form in INTERIM_FORMS
        self.is_annual = document.form in ANNUAL_FORMS
        days: Counter[date] = Counter({document.period_end: 3} if document.period_end else {})
        for mention, count in Counter(printed).items():
            if mention.day and (period := mention.resolve(self.calendar)):
                days[period.end] += count
        ends = Counter(
            {day: count for day, count in days.items() if abs(nearest_month_end(day) - day) <= _WEEK}
        )
        counts_weeks = (
            sum(count for day, count in ends.items() if day != nearest_month_end(day)) > 0.3 * ends.total()
        )
        self._ends = {
            nearest_month_end(day): day if counts_weeks else nearest_month_end(day)
            for day, _ in reversed(ends.most_common())
        }
        self.today = document.period_end or max(self._ends.values(), default=None)
        self._resolved: dict[tuple[PeriodMention, bool], Period | None] = {}

    def snap(self, day: date) -> date:
        """The printed period-end within a week of this day, if there is one."""
        known = self._ends.get(nearest_month_end(day), day)
        return known if abs(known - day) <= _WEEK else day

    def is_first_day(self, day: date) -> bool:
        known = self._ends.get(nearest_month_end(day))
        return known == day - DAY or (day.day == 1 and known != day)

    def is_future(self, mention: PeriodMention) -> bool:
        period = self.resolve(mention, instant=True) if mention.is_anchored else None
        return period is not None and self.today is not None and period.end > self.today + _UNTIL_FILED

    def resolve(self, mention: PeriodMention, instant: bool) -> Period | None:
        """What the mention leaves open is taken from the document's own period."""
        key = mention, instant
        if key not in self._resolved:
            self._resolved[key] = self._resolve(self._anchor(mention, instant), instant)
        return self._resolved[key]

    def between(self, heading: Heading, outer: PeriodMention) -> Period | None:
        """The period of a heading that gives its first and last days."""
        first, last = heading.mentions
        end = self.resolve(fill(last, outer), instant=True)
        if end is None:
            return None
        year = end.end.year - ((first.month or 0) > (last.month or 0))
        start = self.resolve(first._replace(date_year=first.date_year or year), instant=True)
        return Period(start.end, end.end) if start and start.end <= end.end else None

    def _anchor(self, mention: PeriodMention, instant: bool) -> PeriodMention:
        if self.today is None:
            return mention
        this_year = self.calendar.locate(self.today)[0]
        if mention.month or mention.quarter or mention.half:
            return mention if mention.is_anchored else mention._replace(year=this_year)
        years = (mention.year or this_year) - this_year
        # In a quarterly report, "three months" under "2022" ends on the same day of that year.
        is_interim_column = (
            self.is_interim and not mention.months and (years == 0 or (years == -1 and not instant))
        )
        if mention.year is None or (mention.months or 12) < 12 or mention.to_date or is_interim_column:
            end = self.snap(shift_months(self.today, 12 * years))
            return mention._replace(month=end.month, day=end.day, date_year=end.year, year=None)
        return mention

    def _resolve(self, mention: PeriodMention, instant: bool) -> Period | None:
        period = mention.resolve(self.calendar)
        if period is None:
            return None
        end = period.end if mention.day else self.snap(period.end)
        if instant:
            return Period(None, end)
        if mention.weeks:
            return Period(end - mention.weeks * _WEEK + DAY, end)
        months = period.months or (3 * self.calendar.locate(end)[1] if self.is_interim else 12)
        return Period(self.snap(shift_months(end, -months)) + DAY, end)
