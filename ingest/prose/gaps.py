"""The words between a sentence's figures, sorted into clauses with their periods taken out."""

import re
from collections.abc import Container
from functools import lru_cache
from typing import NamedTuple

from ...core.dates import read_count
from ...core.period_mentions import PeriodMention, find_periods
from .words import BREAKS, CHANGES, FILLERS, NOT_REPORTING, PREPOSITIONS, TIME

_YEAR = re.compile(r"(?:19|20)\d\d|(?:fy|[1-4]q)'?\d\d(?:\d\d)?")
_TWO_LENGTHS = re.compile(r"(\w+)-? and \w+[- ]month")
_PRIOR_YEAR = re.compile(r"\(([^()]{0,40}\d\d)\s?[:–-] +$")
_MARKS = ',;:.()“”"•*'


class Clause(NamedTuple):
    words: tuple[str, ...] = ()
    """As printed, but for punctuation at their ends."""
    lowered: tuple[str, ...] = ()
    periods: tuple[PeriodMention, ...] = ()


class Gap(NamedTuple):
    """`tail` runs on from the figure before, and `head` leads to the next. With no break, all is tail."""

    tail: Clause
    head: Clause
    whole: Clause
    next_year: tuple[PeriodMention, ...] = ()
    """The year that "£5m (2021: £4m)" implies for its first figure."""


@lru_cache(maxsize=1 << 12)
def read_gap(text: str) -> Gap:
    if aside := _PRIOR_YEAR.search(text):
        before, periods = read_gap(text[: aside.start()]), _read_periods(aside[1].lower())
        following = tuple(
            PeriodMention(year=each.year + 1) for each in periods if each.year and not each.half
        )
        return Gap(before.tail, Clause(("compared",), ("compared",), periods), before.whole, following)
    printed = text.split()
    words = [word.strip(_MARKS) for word in printed]
    lowered = [word.lower() for word in words]
    periods = _take_periods(lowered) if "20" in text or "19" in text or "FY" in text else {}
    whole = _clause(words, lowered, periods, 0, len(words))
    cut = _first_break(printed, lowered, periods)
    if cut is None:
        return Gap(whole, Clause(), whole)
    return Gap(
        _clause(words, lowered, periods, 0, cut), _clause(words, lowered, periods, cut, len(words)), whole
    )


def _first_break(printed: list[str], lowered: list[str], periods: Container[int]) -> int | None:
    for index, word in enumerate(lowered):
        leads_on = (word in ("to", "from") or word in CHANGES) and FILLERS.issuperset(lowered[index + 1 :])
        is_cause = word == "due" and lowered[index + 1 : index + 2] in (["to"], ["primarily"])
        if word in BREAKS or printed[index][0] == "(" or is_cause or (leads_on and printed[-1][-1] != "."):
            return index
        is_inside_date = not word and index not in periods and len(printed[index]) > 1
        if printed[index][-1] in ",;:)" and not is_inside_date:
            return index + 1
    return None


def _clause(
    words: list[str], lowered: list[str], periods: dict[int, tuple[PeriodMention, ...]], start: int, stop: int
) -> Clause:
    kept = lowered[start:stop]
    return Clause(
        tuple([word for word, is_kept in zip(words[start:stop], kept, strict=True) if is_kept]),
        tuple(filter(None, kept)),
        next((found for index, found in periods.items() if start <= index < stop and found), ())
        if periods
        else (),
    )


def _take_periods(lowered: list[str]) -> dict[int, tuple[PeriodMention, ...]]:
    """Blanks each phrase that dates a figure, and gives its periods by the place of its last word."""
    found: dict[int, tuple[PeriodMention, ...]] = {}
    stop = len(lowered)
    for last in reversed(
        [index for index, word in enumerate(lowered) if not word.isalpha() and _YEAR.fullmatch(word)]
    ):
        if last >= stop:
            continue
        stop = last
        while stop and _is_time(lowered[stop - 1]):
            stop -= 1
        while lowered[stop] == "and":
            stop += 1
        phrase, before = lowered[stop : last + 1], lowered[stop - 1] if stop else ""
        if before not in NOT_REPORTING and (phrase[0] in PREPOSITIONS or not before or before in FILLERS):
            found[last] = _read_periods(" ".join(phrase))
            lowered[stop : last + 1] = [""] * len(phrase)
    return dict(reversed(found.items()))


def _is_time(word: str) -> bool:
    return word in TIME or (word.isdecimal() and len(word) <= 2) or _YEAR.fullmatch(word) is not None


@lru_cache(maxsize=1 << 12)
def _read_periods(phrase: str) -> tuple[PeriodMention, ...]:
    """In "years ended June 30 2023 and 2022" the later years take their day and length from the first."""
    mentions: list[PeriodMention] = []
    for mention in find_periods(phrase):
        last = mentions[-1] if mentions else None
        is_bare_year = mention.year and phrase[mention.start : mention.stop].isdecimal()
        if last and is_bare_year:
            mention = (
                last._replace(date_year=mention.year, year=None)
                if last.month
                else last._replace(year=mention.year)
            )
        elif last and mention.month and not mention.months:
            mention = mention._replace(months=last.months, weeks=last.weeks)
        elif mention.month and not mention.day and not mention.months and not mention.quarter:
            mention = mention._replace(months=None if phrase.startswith(("as", "at")) else 1)
        mentions.append(mention)
    shorter = _TWO_LENGTHS.search(phrase)
    if shorter and len(mentions) == 1:
        mentions.insert(0, mentions[0]._replace(months=read_count(shorter[1])))
    return () if shorter and len(mentions) > 2 else tuple(mentions)
