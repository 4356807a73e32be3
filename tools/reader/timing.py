"""Whether a sentence speaks of the period that a question asks about."""

from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from ...core.evidence import INTERIM_FORMS, Document
from ...core.period_mentions import PeriodMention, find_periods
from .grammar import statement
from .question import Question
from .sentence import Form, Sentence
from .wording import STILL

_SENTENCES_BACK = 4


class Fit(IntEnum):
    OTHER = 0
    """It is about another period."""
    ASSUMED = 1
    """It names no period, and the question's is the document's own."""
    STATED = 2


class Time(NamedTuple):
    """A fiscal year, with the quarter that the period ends in and its length in months, where known."""

    year: int | None
    quarter: int | None
    months: int | None


def fit(question: Question, sentence: Sentence, *, leading: bool = False) -> Fit:
    """With `leading`, only the latest year counts: "2022 compared with 2021" explains 2022 alone.

    A question with no period then means the document's own, and otherwise any.
    """
    document = sentence.document
    own = _own_time(document)
    asked = [_time(each, document) for each in question.periods if each.is_anchored or each.quarter]
    if leading:
        asked = [max(asked, key=lambda time: time.year or 0)] if asked else [own]
    elif not asked:
        return Fit.ASSUMED
    said = list(_context(sentence, statement(sentence.text) if leading else sentence.text))
    years = next(filter(None, ({time.year for time in times if time.year} for times in said)), set())
    if not leading and sentence.form is Form.ITEM:
        years |= {time.year for times in said for time in times if time.year and time.year > (own.year or 0)}
    if leading and years:
        years = {max((year for year in years if year <= (own.year or year)), default=max(years))}
    parts = next(filter(None, ([time for time in times if time.months] for times in said)), [])
    for time in asked:
        is_same_year = not time.year or time.year in (years or {own.year or time.year})
        if is_same_year and _is_same_part(time, parts, own, leading):
            return Fit.STATED if years else Fit.ASSUMED
    is_asked_now = not leading and any(time.year == own.year for time in asked)
    return Fit.ASSUMED if is_asked_now and STILL.search(sentence.text) else Fit.OTHER


def names_several_years(sentence: Sentence) -> bool:
    return len({time.year for time in _times(sentence.text, sentence.document) if time.year}) > 1


def _is_same_part(asked: Time, said: list[Time], own: Time, leading: bool) -> bool:
    if not asked.quarter:
        return not (leading and said and not own.quarter) or any(time.months == 12 for time in said)
    if not said:
        return own.quarter == asked.quarter or not leading
    return any(
        (time.quarter or own.quarter) == asked.quarter and (not leading or time.months == asked.months)
        for time in said
    )


def _context(sentence: Sentence, text: str) -> Iterator[list[Time]]:
    """The periods in the sentence, then in what it leans on, nearest first."""
    yield _times(text, sentence.document)
    for earlier in islice(_earlier(sentence), _SENTENCES_BACK):
        yield _times(earlier.text, sentence.document)
    for heading in sentence.headings[:3]:
        times = _times(heading.text, sentence.document)
        yield times if len(times) <= 2 else []


def _earlier(sentence: Sentence) -> Iterator[Sentence]:
    earlier = sentence.lead or sentence.before
    while earlier and earlier.form in (Form.PROSE, Form.ITEM):
        yield earlier
        earlier = earlier.lead or earlier.before


@lru_cache(maxsize=4096)
def _times(text: str, document: Document) -> list[Time]:
    return [_time(each, document) for each in find_periods(text)]


def _time(mention: PeriodMention, document: Document) -> Time:
    months = 3 if mention.quarter else 6 if mention.half else mention.months
    months = months or (round(mention.weeks * 12 / 52) if mention.weeks else 9 if mention.to_date else None)
    period = mention.resolve(document.calendar)
    if period is None:
        return Time(None, mention.quarter, months)
    year, quarter = document.calendar.locate(period.end)
    if not months and mention.month:
        is_past_year_end = (period.end - document.calendar.year(year).end).days > 7
        return Time(year + is_past_year_end, None, None)
    return Time(year, quarter if months and months < 12 else None, months or 12)


def _own_time(document: Document) -> Time:
    if document.period_end is None:
        return Time(None, None, None)
    year, quarter = document.calendar.locate(document.period_end)
    is_interim = document.form in INTERIM_FORMS or quarter < 4
    return Time(year, quarter, 3) if is_interim else Time(year, None, 12)
