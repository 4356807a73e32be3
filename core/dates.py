"""Dates and lengths of time as documents print them. `period_mentions` joins them into periods."""

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t(?:ember)?)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
YEAR = r"(?:19[5-9]\d|20\d\d)"
_DAY = r"(?:[12]\d|3[01]|0?[1-9])"
_ORDINAL = r"(?:st|nd|rd|th)?"
_DATE = re.compile(
    rf"""(?<![\w/])(?:
        (?P<y1>{YEAR})[-/](?P<m1>\d\d?)[-/](?P<d1>\d\d?)
      | (?P<first>\d\d?)(?P<mark>[-/.])(?P<second>\d\d?)(?P=mark)(?P<y2>{YEAR}|\d\d)
      | (?P<d3>{_DAY})-(?P<m3>{_MONTH})-(?P<y3>{YEAR}|\d\d)
      | (?P<d4>{_DAY}){_ORDINAL}\s+(?:of\s+)?(?P<m4>{_MONTH})(?!\.?\s+{_DAY}\b)\b\.?(?:,?\s*(?P<y4>{YEAR}))?
      | (?P<m5>{_MONTH})\.?\s*(?P<d5>{_DAY}){_ORDINAL}(?:(?:\s*,\s*|\s+)(?P<y5>{YEAR}))?
      | (?P<m6>{_MONTH})(?:\.?,?\s+(?:of\s+)?(?P<y6>{YEAR})|(?:-|\s*['’])(?P<y7>{YEAR}|\d\d))?
    )(?![\w/])""",
    re.I | re.X,
)
_UNITS = "one two three four five six seven eight nine ten"
_COUNTS = {
    **{word: n for n, word in enumerate(_UNITS.split(), 1)},
    **{"eleven": 11, "twelve": 12, "thirteen": 13, "fourteen": 14, "fifteen": 15, "sixteen": 16},
    **{"seventeen": 17, "eighteen": 18, "twenty": 20, "thirty": 30, "forty": 40, "fifty": 50},
}
_COUNT = "|".join(sorted(_COUNTS, key=len, reverse=True))
_LENGTH = re.compile(
    rf"\b(?P<count>\d\d?|(?:{_COUNT})(?:[-\s](?:{_COUNT}))?)[-\s]*(?:fiscal\s+)?(?P<of>month|week|quarter)s?\b",
    re.I,
)


class PrintedDate(NamedTuple):
    """A date, perhaps without its year ("June 30,") or its day ("June 2023")."""

    start: int
    stop: int
    year: int | None
    month: int
    day: int | None


class PrintedLength(NamedTuple):
    """ "Three months" or "52 weeks"; `weeks` is set only where weeks were counted."""

    start: int
    stop: int
    months: int
    weeks: int | None


def full_year(digits: str) -> int:
    year = int(digits)
    return year if year > 99 else year + (1900 if year >= 70 else 2000)


def read_count(text: str) -> int | None:
    """The number in "3", "three" or "fifty-two"."""
    if text.isdecimal():
        return int(text)
    words = re.split(r"[-\s]", text.lower())
    return sum(_COUNTS[word] for word in words) if all(word in _COUNTS for word in words) else None


def find_dates(text: str) -> Iterator[PrintedDate]:
    """In 03/04/2023 the month is first, unless that is no date or the marks are full stops."""
    for match in _DATE.finditer(text):
        parts = {name[0]: part for name, part in match.groupdict().items() if part and name[1].isdigit()}
        if match["first"]:
            day_first = int(match["first"]) > 12 or (match["mark"] == "." and int(match["second"]) <= 12)
            parts["d"], parts["m"] = match.group("first", "second")[:: 1 if day_first else -1]
        if len(parts) == 1 and parts["m"].lower() == "may":
            continue
        month = int(parts["m"]) if parts["m"].isdecimal() else _MONTHS.index(parts["m"][:3].lower()) + 1
        year = full_year(parts["y"]) if "y" in parts else None
        day = int(parts["d"]) if "d" in parts else None
        try:
            date(year or 2000, month, 1 if day is None else day)
        except ValueError:
            continue
        yield PrintedDate(*match.span(), year, month, day)


def find_lengths(text: str) -> Iterator[PrintedLength]:
    for match in _LENGTH.finditer(text):
        count, of = read_count(match["count"]) or 0, match["of"].lower()
        months = {"month": count, "quarter": 3 * count, "week": round(count * 12 / 52)}[of]
        if months:
            yield PrintedLength(*match.span(), months, count if of == "week" else None)
