"""Periods as people write them, in a column heading, a sentence or a question."""

import re
from collections.abc import Callable, Iterator
from datetime import date, timedelta
from typing import Any, NamedTuple

from .dates import YEAR, find_dates, find_lengths, full_year
from .periods import FiscalCalendar, Period, month_end, shift_months


class PeriodMention(NamedTuple):
    """What some text says about one period. Which days it means depends on the company's calendar."""

    start: int = 0
    stop: int = 0
    year: int | None = None
    """A year's name: fiscal, unless `calendar` is set."""
    quarter: int | None = None
    half: int | None = None
    month: int | None = None
    day: int | None = None
    date_year: int | None = None
    """The calendar year that goes with `month`."""
    months: int | None = None
    """The stated length."""
    weeks: int | None = None
    calendar: bool = False
    to_date: bool = False
    at_end: bool = False
    trailing: bool = False

    @property
    def is_anchored(self) -> bool:
        return self.year is not None or self.date_year is not None

    def joined(self, other: "PeriodMention") -> "PeriodMention | None":
        """Both as one mention ("three months ended June 30," over "2023"), or None if they disagree."""
        pairs = list(zip(self[2:], other[2:], strict=True))
        if any(mine and theirs and mine != theirs for mine, theirs in pairs):
            return None
        span = min(self.start, other.start), max(self.stop, other.stop)
        return PeriodMention._make([*span, *(mine or theirs for mine, theirs in pairs)])

    def resolve(self, fiscal: FiscalCalendar) -> Period | None:
        """The days meant: an instant for a bare date, None where no year is given."""
        fiscal = FiscalCalendar() if self.calendar else fiscal
        end = self._end(fiscal)
        if end is None:
            return None
        if self.weeks:
            return Period(end - timedelta(weeks=self.weeks) + timedelta(days=1), end)
        if self.to_date and not self.months:
            return Period.ending(end, 3 * fiscal.locate(end)[1])
        months = self.months or (3 if self.quarter else 6 if self.half else 0 if self.month else 12)
        return Period.ending(end, months) if months else Period(None, end)

    def _end(self, fiscal: FiscalCalendar) -> date | None:
        if self.month:
            year = self.date_year
            if year is None and self.year is not None:
                year = self.year - fiscal.offset - (self.month > fiscal.month + 1)
            if year is None:
                return None
            last = month_end(year, self.month)
            return last.replace(day=min(self.day or 31, last.day))
        if self.year is None:
            return None
        year_end = fiscal.year(self.year).end
        elapsed = 3 * self.quarter if self.quarter else 6 * self.half if self.half else self.months or 12
        return shift_months(year_end, min(elapsed, 12) - 12)


_RANKS = {"first": 1, "1st": 1, "second": 2, "2nd": 2, "third": 3, "3rd": 3, "fourth": 4, "4th": 4}
_RANK = "|".join(_RANKS)
_SHORT = rf"(?:{YEAR}|\d\d)"
_TAIL = rf"(?:[-/]?(?:fy)?['’]?(?P<y>{_SHORT})|\s(?P<yy>[0-2]\d)(?![\d%]|[.,]\d|\s*(?:month|week)|-?[kq]\b))?"
_Reading = Callable[[re.Match[str]], dict[str, Any]]


def _year(match: re.Match[str]) -> dict[str, Any]:
    digits = match["y"] or match.groupdict().get("yy")
    return {"year": full_year(digits)} if digits else {}


def _part(match: re.Match[str]) -> dict[str, Any]:
    part = match["part"].lower()
    return {"quarter" if "q" in part else "half": int(part.strip("qhf")), **_year(match)}


def _split_year(match: re.Match[str]) -> dict[str, Any]:
    """2022/23 is named for the year in which it ends."""
    return _year(match) if int(match["from"]) + 1 == full_year(match["y"]) else {}


_TRAILING = r"(?:ttm|ltm|(?:trailing|last|latest|rolling)[-\s](?:twelve|12|four)[-\s](?:month|quarter)s?)"
_WHOLE_YEAR = r"(?:(?:(?:full|fiscal|financial)[-\s])+years?|years?(?=\s(?:that\s|which\s)?(?:end|to\s))|fy)"
_FORMS: list[tuple[re.Pattern[str], _Reading]] = [
    (re.compile(rf"(?<![\w$£€.]){pattern}(?!\w)", re.I), reading)
    for pattern, reading in [
        (rf"(?:fy\s?)?(?P<y>{_SHORT})[-_]?(?P<part>q[1-4]|h[12])", _part),
        (rf"(?P<part>f?q[1-4]|f?[1-4]q|h[12]|[12]h){_TAIL}", _part),
        (rf"(?:(?P<n>[69])m){_TAIL}(?<!m)", lambda m: {"months": int(m["n"]), **_year(m)}),
        (rf"(?P<n>{_RANK})[-\s](?:fiscal\s)?(?:quarter|qtr)", lambda m: {"quarter": _RANKS[m["n"].lower()]}),
        (r"(?:final|last)\squarter(?=\sof)", lambda _: {"quarter": 4}),
        (r"(?P<n>first|1st|second|2nd)[-\s]half", lambda m: {"half": _RANKS[m["n"].lower()]}),
        (_TRAILING, lambda _: {"months": 12, "trailing": True}),
        (r"(?:f?ytd|year[-\s]to[-\s]date)", lambda _: {"to_date": True}),
        (rf"(?:f?ye|eoy)\s?['’]?(?P<y>{_SHORT})(?![/-]\d)", lambda m: {"at_end": True, **_year(m)}),
        (r"(?:(?:fiscal\s)?year[-\s]?end|f?ye|eoy)", lambda _: {"at_end": True}),
        (r"(?:(?:quarter|period)[-\s]end|(?:end|close)(?=\sof))", lambda _: {"at_end": True}),
        (rf"(?:cy|calendar(?:\syear)?)\s?['’]?(?P<y>{_SHORT})", lambda m: {"calendar": True, **_year(m)}),
        (rf"(?P<n>1[0-2]|0?[1-9])/(?P<y>{YEAR})", lambda m: {"month": int(m["n"]), "date_year": int(m["y"])}),
        (r"calendar(?:[-\s]year)?", lambda _: {"calendar": True}),
        (rf"(?:fy\s?)?(?P<from>{YEAR})(?:/|[-–](?=\d\d\b))(?P<y>{_SHORT})", _split_year),
        (rf"(?:fy|f(?=['’]?\d)|(?:fiscal|financial)(?:[-\s]years?)?)[-\s]?['’]?(?P<y>{_SHORT})a?", _year),
        (rf"(?:(?P<y>{YEAR})a?(?![.,]\d|\s?%)|['’](?P<yy>\d\d))", _year),
        (r"(?:half[-\s]year)", lambda _: {"months": 6}),
        (r"(?:(?:fiscal\s)?(?:quarters?|qtr)|quarterly)", lambda _: {"months": 3}),
        (_WHOLE_YEAR, lambda _: {"months": 12}),
    ]
]
_LINK = re.compile(
    r"(?:[\s,()-]|\b(?:of|the|its|for|in|on|at|as|that|which|ended|ending|periods?|through|thru|fiscal)\b)*",
    re.I,
)
_UP_TO = re.compile(r"\s*(?:period\s)?to\s*", re.I)


def find_periods(text: str) -> list[PeriodMention]:
    """Each period named in the text, in order. Neighbouring parts that agree are joined into one."""
    mentions: list[PeriodMention] = []
    for part in sorted(_parts(text), key=lambda part: part.start):
        joined = _join(mentions[-1], part, text) if mentions else None
        if joined:
            mentions[-1] = joined
        else:
            mentions.append(part)
    return mentions


def _join(first: PeriodMention, second: PeriodMention, text: str) -> PeriodMention | None:
    between = text[first.stop : second.start]
    runs_up_to = (first.months or first.to_date) and not first.is_anchored and _UP_TO.fullmatch(between)
    if not (runs_up_to or _LINK.fullmatch(between)):
        return None
    if first.is_anchored and second.is_anchored and not (first.year and second.date_year):
        return None
    if "(" in between and second.month and not (second.day or second.is_anchored):
        return None
    if first.month and not first.is_anchored and second.year and text[second.start].isdigit():
        second = second._replace(year=None, date_year=second.year)
    if (first.quarter or first.half or first.to_date) and second.months == 12 and not second.trailing:
        second = second._replace(months=None)
    return first.joined(second)


def _parts(text: str) -> Iterator[PeriodMention]:
    taken = bytearray(len(text))

    def claim(start: int, stop: int) -> bool:
        free = not any(taken[start:stop])
        if free:
            taken[start:stop] = b"\1" * (stop - start)
        return free

    for each in find_dates(text):
        claim(each.start, each.stop)
        yield PeriodMention(each.start, each.stop, month=each.month, day=each.day, date_year=each.year)
    for pattern, reading in _FORMS:
        for match in pattern.finditer(text):
            fields = reading(match)
            if fields and _is_free_of_length(match, text) and claim(*match.span()):
                yield PeriodMention(*match.span(), **fields)
    for length in find_lengths(text):
        if claim(length.start, length.stop):
            yield PeriodMention(length.start, length.stop, months=length.months, weeks=length.weeks)


def _is_free_of_length(match: re.Match[str], text: str) -> bool:
    """The "quarters" of "three quarters" belongs to the count before it."""
    return match[0].lower() != "quarters" or not any(each.stop == match.end() for each in find_lengths(text))
