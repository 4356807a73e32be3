"""Spans whose meaning depends on the one before or after."""

from collections.abc import Iterator, Sequence

from ...core.dates import read_count
from ...core.words import words
from .spans import Kind, Span
from .vocabulary import MODIFYING, MODIFYING_WORDS_ONLY, SOFT

_MOST_YEARS = 30


def in_context(text: str, spans: Sequence[Span]) -> Iterator[Span]:
    at = 0
    while at < len(spans):
        after = at + 1 + (at + 2 < len(spans) and spans[at + 1].value == "-")
        following = spans[after] if after < len(spans) else None
        if following and (counted := _counted(text, spans[at], following)):
            yield counted
            at = after + 1
        else:
            yield _reread(text, spans[at], spans[at - 1] if at else None, following)
            at += 1


def _counted(text: str, span: Span, following: Span) -> Span | None:
    """A count with what it counts: "two decimal places", "3-year", "360-day"."""
    count = read_count(text[span.start : span.stop])
    if count is None:
        return None
    if following.kind is Kind.ROUNDING:
        return Span(Kind.ROUNDING, count, span.start, following.stop)
    if following.value in ("year", "yr", "yrs") and 0 < count < _MOST_YEARS:
        return Span(Kind.YEARS, count, span.start, following.stop)
    if following.value == "day" and 360 <= count <= 366:
        return Span(Kind.DAYS, count, span.start, following.stop)
    return None


def _reread(text: str, span: Span, before: Span | None, following: Span | None) -> Span:
    typed, next_kind = text[span.start : span.stop], following.kind if following else None
    if span.kind is Kind.ROUNDING or (span.kind is Kind.NUMBER and before and before.value == "nearest"):
        return span.turned(Kind.FILLER)
    # With no "than", the "greater" of "greater china" compares nothing.
    if (
        span.is_a(Kind.CUE, "gap")
        and next_kind is Kind.WORD
        and typed.isalpha()
        and "than" not in words(text)
    ):
        return span.turned(Kind.WORD, typed.lower())
    # "By what percentage did it grow?" asks for no share.
    if (
        span.is_a(Kind.CUE, "share")
        and before
        and before.value == "by"
        and words(typed)[0] in ("what", "which")
    ):
        return span.turned(Kind.FORMAT, "percent")
    if span.kind is not Kind.FILLER:
        return span
    modifies = (span.value in MODIFYING and next_kind in (Kind.MEASURE, Kind.WORD)) or (
        span.value in MODIFYING_WORDS_ONLY and next_kind is Kind.WORD
    )
    follows_name = before is not None and before.kind is Kind.WORD and text[before.start].isupper()
    is_in_name = (follows_name and typed.istitle() and span.value not in SOFT) or typed in ("US", "U.S.")
    return span.turned(Kind.WORD, span.value) if modifies or is_in_name else span
