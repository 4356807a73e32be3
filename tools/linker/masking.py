"""A question written out again from its spans: without its asides, and with or without its slots."""

import re
from collections.abc import Callable, Sequence

from ...core.words import squeeze
from .spans import Kind, Span

_LETTERS = {Kind.COMPANY: "C", Kind.PERIOD: "P", Kind.SOURCE: "P", Kind.MEASURE: "M", Kind.NUMBER: "N"}


def slots(spans: Sequence[Span]) -> dict[str, Span]:
    """C1, P1, M1, N1 and so on. A second mention of the same thing is the same slot."""
    found: dict[str, Span] = {}
    for span in spans:
        if span.kind in _LETTERS and _slot_of(span, found) is None:
            letter = _LETTERS[span.kind]
            found[f"{letter}{1 + sum(name[0] == letter for name in found)}"] = span
    return found


def plain(question: str, spans: Sequence[Span]) -> str:
    outer = [span for span in spans if not any(each.start < span.start < each.stop for each in spans)]
    return _written(outer, lambda span: question[span.start : span.stop])


def masked(question: str, spans: Sequence[Span]) -> str:
    named = slots(spans)

    def text(span: Span) -> str:
        typed = question[span.start : span.stop]
        if span.kind not in _LETTERS:
            return re.sub(r"\b[CPMN]\d", lambda match: match[0].lower(), typed)
        return (_slot_of(span, named) or "") + "'s" * typed.endswith(("'s", "’s"))

    return re.sub(r"\b(C\d+)['’](?!s)", r"\1's", _written(spans, text))


def _written(spans: Sequence[Span], text: Callable[[Span], str]) -> str:
    parts, stop = [""], 0
    for before, span in zip([None, *spans], spans, strict=False):
        is_instruction = span.kind not in _LETTERS and span.kind not in (Kind.FILLER, Kind.WORD, Kind.CUE)
        is_dropped = span.kind is Kind.ASIDE or (is_instruction and before and before.kind is Kind.ASIDE)
        if not is_dropped and not (span.kind in _LETTERS and text(span) == parts[-1].strip()):
            parts.append(text(span) if span.start == stop else f" {text(span)}")
        stop = max(stop, span.stop)
    return squeeze("".join(parts))


def _slot_of(span: Span, named: dict[str, Span]) -> str | None:
    same = (
        name
        for name, each in named.items()
        if name[0] == _LETTERS[span.kind] and _identity(each) == _identity(span)
    )
    return next(same, None)


def _identity(span: Span) -> object:
    if span.kind is Kind.MEASURE:
        return span.value.key or span.value.formula
    if span.kind in (Kind.PERIOD, Kind.SOURCE) and span.value.mention:
        return span.value.mention[2:]
    return span.value
