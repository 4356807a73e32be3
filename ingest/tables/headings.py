"""What a heading says: its period, its scale, and its own words."""

import re
from functools import lru_cache
from typing import NamedTuple

from ...core.period_mentions import PeriodMention, find_periods
from ...core.quantities import FOOTNOTE_MARK
from .scale_notes import ScaleNote, read_note
from .vocabulary import traits

_MAY_NAME_PERIOD = re.compile(
    r"(?:19|20)\d\d|\d[qhm/-]|[qhy'’]\d|year|quarter|month|week|half|ytd|qtr|[tl]tm|\bfy\b"
    r"|\b(?:jan|feb|mar(?:ch|\b)|apr|may|jun|jul|aug|sep|oct|nov|dec(?:em|\b))"
)
_PERIOD_FRAME = re.compile(
    r"(?:\W|\b(?:for|the|as|of|at|and|or|to|from|through|in|on|ended|ending|end|fiscal|financial|years?|periods?)\b)*",
    re.I,
)
_BEFORE_PERIOD = re.compile(r"(?:[^\w)%]|\b(?:for|the|as|of|at|and|in|on)\b)+$", re.I)
_UP_TO = re.compile(r",?\s*(?:\([^()]*\)\s*)?(?:to|through|thru|[-–—])\s*", re.I)
_UNAUDITED = re.compile(r"\(?\b(?:un)?audited\b\)?", re.I)
_NOTE_REFERENCE = r"\((?:[Ss]ee )?[Nn]otes?(?: [\dA-Z][^()]{0,14})?\)"
_RAISED_DIGITS = r"(?:(?<=[a-z]{3})|(?<=[a-z]{2}\))|(?<=EBITDA)|(?<=EPS))\d(?:,\d)*"
_TRAILING_MARKS = re.compile(rf"(?:[\s,]*(?:{FOOTNOTE_MARK}|{_NOTE_REFERENCE})|{_RAISED_DIGITS})+$")
_MARK_ENDINGS = frozenset(")]*†‡§#^¹²³⁴⁵⁶⁷⁸⁹0123456789")
_LONGEST_MARKS = 26
_SPLIT_YEAR = re.compile(r"\b(20\d\d)(?:/20|[–-])(\d\d)\b(?![-–/])")
_YEAR_AND_MARK = re.compile(r"\b(20[0-4]\d)[1-9]$")


class Heading(NamedTuple):
    words: str
    """What it says besides its period and scale."""
    mentions: tuple[PeriodMention, ...]
    note: ScaleNote
    is_range: bool = False
    """Its two mentions are a period's first and last days."""


def without_marks(label: str) -> str:
    """`Net sales (1):` is `Net sales`."""
    label = label.rstrip(":⁾ ")
    if label[-1:] in _MARK_ENDINGS and (
        marks := _TRAILING_MARKS.search(label, max(1, len(label) - _LONGEST_MARKS))
    ):
        label = label[: marks.start()]
    return label.lstrip("•·-–— ").rstrip(": ")


def _is_frame(text: str) -> bool:
    """Only the words that go round a period, such as "for the years ended"."""
    return "%" not in text and _PERIOD_FRAME.fullmatch(text) is not None


def _as_split_year(match: re.Match[str]) -> str:
    """`2022/2023` and `2022–23` name one financial year, as `2022/23` does."""
    return f"{match[1]}/{match[2]}" if int(match[1]) % 100 + 1 == int(match[2]) else match[0]


@lru_cache(maxsize=1 << 13)
def read_heading(text: str) -> Heading:
    note, text = read_note(text)
    text = without_marks(_UNAUDITED.sub("", text) if "audited" in text.lower() else text)
    if "20" in text:
        text = _SPLIT_YEAR.sub(_as_split_year, _YEAR_AND_MARK.sub(r"\1", text))
    mentions = _periods(text)
    if not mentions:
        return Heading("" if _is_frame(text) and text.lower() != "financial" else text, (), note)
    edges = [0, *(edge for mention in mentions for edge in (mention.start, mention.stop)), len(text)]
    pieces = [text[start:stop] for start, stop in zip(edges[::2], edges[1::2], strict=True)]
    is_range = len(mentions) == 2 and all(each.day for each in mentions) and bool(_UP_TO.fullmatch(pieces[1]))
    pieces[:-1] = [_BEFORE_PERIOD.sub("", piece[-200:]) for piece in pieces[:-1]]
    worded = (piece.strip(" ,") for piece in pieces if not _is_frame(piece) and not piece.strip().isdigit())
    inner, words = read_note(" ".join(worded))
    mentions = [each._replace(start=0, stop=0) for each in mentions]
    return Heading(words, tuple(mentions), note.over(inner), is_range)


def _periods(text: str) -> list[PeriodMention]:
    """Not the terms in `Less than 12 months`, nor the December in `Inc/(Dec)`."""
    if not _MAY_NAME_PERIOD.search(text.lower()):
        return []
    found = traits(text)

    def is_period(mention: PeriodMention) -> bool:
        if mention.is_anchored or mention.day:
            return True
        return "change" not in found if mention.month else "term" not in found and (mention.months or 0) <= 12

    return list(filter(is_period, find_periods(text)))
