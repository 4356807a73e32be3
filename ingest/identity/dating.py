"""When a document's period ends, when it was issued, and how its company names its years."""

import re
from collections import Counter
from collections.abc import Iterable
from datetime import date
from functools import lru_cache

from ...core.dates import PrintedDate, find_dates, find_lengths, full_year
from ...core.evidence import ANNUAL_FORMS, INTERIM_FORMS
from ...core.period_mentions import PeriodMention, find_periods
from ...core.periods import FiscalCalendar, nearest_month_end
from .wording import CUES, OPENING, Wording, flatten, full_dates

_COVER_PERIOD = re.compile(r"(?:year|period|quarter)\s+ended|date\s+of\s+report", re.I)
_CALL_TITLE = re.compile(r"\d\d(?: \w+){0,5} (?:call|transcript)\b")
_YEAR_ENDS = ["year ended ", "years ended ", "year ending ", "year to ", "52 weeks ended ", "53 weeks ended "]
_YEAR_NAME = re.compile(r"f(?:iscal(?: year)? |y ?'?)((?:20)?\d\d)\b(?![/-]\d)")
_BARE_YEAR = re.compile(r" (?:in|for|during|of|to|from) (20\d\d)\b")
_DAYS_TO_ANNOUNCE = range(5, 125)
_DAYS_TO_FILE = range(0, 550)
_COMPARATIVE_SHARE = 0.25
_A_YEAR, _UP_TO_A_YEAR = range(355, 376), range(80, 376)
_ENOUGH_DATES = 10
_LONGEST_SCAN = 150_000


def find_period_end(wording: Wording, form: str | None) -> date | None:
    stated = next(full_dates(wording.declared.get("dei:DocumentPeriodEndDate", "")), None)
    stated = stated or _on_cover(flatten(wording.cover))
    if form == "8-K" and "item 2.02" in wording.lower:
        return _announced_end(wording, stated) or stated
    if stated:
        return stated
    if form in ANNUAL_FORMS:
        ends = _dates_after(wording, [*_YEAR_ENDS, "as at ", "as of "])
        ends = ends if ends.total() >= _ENOUGH_DATES else ends + _dates_in_accounts(wording)
        return _latest_common(ends, _A_YEAR) or _titled_year_end(wording)
    if form == "transcript":
        # Speakers name many periods, so only a call that opens by naming itself can be dated.
        is_titled = _CALL_TITLE.search(wording.lower, 0, 600) is not None
        return _announced_end(wording, _dateline(wording)) if is_titled else None
    if form == "earnings release":
        return _announced_end(wording, _dateline(wording)) or _latest_common(_ended(wording), _UP_TO_A_YEAR)
    ends = _ended(wording) + _dates_in_accounts(wording)
    return _latest_common(ends, _UP_TO_A_YEAR) if form or wording.has_tables else None


def find_filed_on(wording: Wording, form: str | None, period_end: date | None) -> date | None:
    """The date of the signatures, the dateline or the board's approval."""
    if form in ("earnings release", "transcript"):
        passages: Iterable[str] = [wording.flat[:OPENING]]
    else:
        passages = [
            *wording.after(CUES["dates"]["signed"], 2500),
            *wording.after(CUES["dates"]["approved"], 150),
        ]
    earliest = 0 if form == "8-K" else 1
    for passage in passages:
        for day in full_dates(passage):
            if period_end is None or (day - period_end).days in _DAYS_TO_FILE[earliest:]:
                return day
    return _on_cover(flatten(wording.cover)) if form == "8-K" else None


def find_calendar(wording: Wording, form: str | None, period_end: date | None) -> FiscalCalendar:
    if form in ANNUAL_FORMS and period_end:
        month = nearest_month_end(period_end).month
    else:
        month = _year_end_month(wording, None if form == "8-K" else period_end, form in INTERIM_FORMS)
    if period_end is None or month > 6:
        return FiscalCalendar(month)
    by_end = FiscalCalendar(month).locate(period_end)[0]
    return FiscalCalendar(month, -1 if _names_years_by_start(wording, form, month, by_end) else 0)


def _on_cover(cover: str) -> date | None:
    for cue in _COVER_PERIOD.finditer(cover):
        if day := next(full_dates(cover[cue.end() : cue.end() + 90]), None):
            return day
    return None


@lru_cache(maxsize=4096)
def _leading_date(text: str) -> PrintedDate | None:
    first = next(find_dates(text), None)
    return first if first and first.start <= 3 else None


def _dates_after(wording: Wording, cues: list[str]) -> Counter[date]:
    found = map(_leading_date, wording.after(cues, 22))
    return Counter(date(each.year, each.month, each.day) for each in found if each and each.year and each.day)


def _ended(wording: Wording) -> Counter[date]:
    return _dates_after(wording, ["ended ", "ended on "])


def _dates_in_accounts(wording: Wording) -> Counter[date]:
    """Every date near a month's end, from the back of the document, where the accounts are."""
    days = full_dates(wording.flat[-_LONGEST_SCAN:])
    return Counter(day for day in days if abs((day - nearest_month_end(day)).days) < 7 and day.day != 1)


def _titled_year_end(wording: Wording) -> date | None:
    """Where dates are printed only as "December 31," over a row of years."""
    year = next((each.year for each in find_periods(wording.flat[:600]) if each.year), None)
    return FiscalCalendar(_year_end_month(wording, None)).year(year).end if year else None


def _latest_common(ends: Counter[date], days_later: range) -> date | None:
    """Last year's date may be printed as often as this year's; next year's and stray dates are rare."""
    if not ends:
        return None
    commonest, most = ends.most_common(1)[0]
    return max(
        day
        for day, count in ends.items()
        if day == commonest or (count >= _COMPARATIVE_SHARE * most and (day - commonest).days in days_later)
    )


def _dateline(wording: Wording) -> date | None:
    ended = _ended(wording)
    return next((day for day in full_dates(wording.flat[:OPENING]) if day not in ended), None)


def _announced_end(wording: Wording, dateline: date | None) -> date | None:
    """The period that closed shortly before the dateline, else the quarter in the headline."""
    ended = _ended(wording)
    ends = ended + ended + _dates_in_accounts(wording)
    recent = Counter(
        {
            day: count
            for day, count in ends.items()
            if dateline and (dateline - day).days in _DAYS_TO_ANNOUNCE and (day in ended or count > 1)
        }
    )
    if recent:
        return recent.most_common(1)[0][0]
    headline = _headline_period(wording)
    named = headline.resolve(FiscalCalendar(_year_end_month(wording, None))) if headline else None
    if named and (dateline is None or (dateline - named.end).days in _DAYS_TO_ANNOUNCE):
        return next((day for day, _ in ends.most_common() if abs((day - named.end).days) < 8), named.end)
    return None


def _headline_period(wording: Wording) -> PeriodMention | None:
    """The first quarter or half that is named, with the first year's name if it has none of its own."""
    mentions = find_periods(wording.flat[:600])
    part = next((each for each in mentions if each.quarter or each.half), None)
    year = next((each.year for each in mentions if each.year), None)
    if part is None:
        return PeriodMention(year=year) if year else None
    return PeriodMention(year=part.year or year, quarter=part.quarter, half=part.half)


def _year_end_month(wording: Wording, period_end: date | None, is_interim: bool = False) -> int:
    declared = wording.declared.get("dei:CurrentFiscalYearEndDate", "").replace("--", "2000-")
    stated = [*find_dates(declared)] or map(_leading_date, wording.after(_YEAR_ENDS, 22))
    months = Counter(
        nearest_month_end(date(2000, each.month, each.day or 28)).month for each in stated if each
    )
    if is_interim and period_end:
        own = nearest_month_end(period_end).month
        del months[own]
        # An interim balance sheet is set beside the last year-end's.
        months = months or Counter(
            nearest_month_end(day).month for day in _dates_in_accounts(wording).elements()
        )
        del months[own]
    if months:
        return months.most_common(1)[0][0]
    elapsed = _months_elapsed(wording) if period_end else None
    return (nearest_month_end(period_end).month - elapsed - 1) % 12 + 1 if period_end and elapsed else 12


def _months_elapsed(wording: Wording) -> int | None:
    """How far into its year the period ends: by the headline's quarter, else the longest span reported."""
    headline = _headline_period(wording)
    if headline and (headline.quarter or headline.half):
        return 3 * (headline.quarter or 0) or 6 * (headline.half or 0)
    before = {wording.lower[max(0, position - 22) : position] for position in wording.positions(" ended")}
    lengths = {length.months for text in before for length in find_lengths(text)}
    return max(lengths & {3, 6, 9, 12}, default=None)


def _names_years_by_start(wording: Wording, form: str | None, month: int, by_end: int) -> bool:
    """Whether the year that ends early in `by_end` is called by the year before."""
    focus = wording.declared.get("dei:DocumentFiscalYearFocus", "")
    if focus.isdecimal():
        return int(focus) == by_end - 1
    if form in ("earnings release", "transcript"):
        headline = _headline_period(wording)
        if headline and headline.year in (by_end, by_end - 1):
            return headline.year == by_end - 1
    names = Counter(map(full_year, _YEAR_NAME.findall(wording.lower)))
    if names.total() < 10 and month <= 2:
        names.update(map(int, _BARE_YEAR.findall(wording.lower)))
    # Under the other naming, these two would be the year reported and the one before its comparative.
    return names[by_end - 2] > names[by_end] and names[by_end - 1] > names[by_end]
