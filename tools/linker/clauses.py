"""Tells the question proper from what surrounds it: role-play, courtesies, restated names."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from ...core.words import words
from .spans import Kind, Span
from .vocabulary import ASIDE, ASKING, NARROWING, ROLE_PLAY

_SLOTS = {Kind.COMPANY, Kind.PERIOD, Kind.MEASURE, Kind.SOURCE}
_SAME_PERIOD = re.compile(r"(?i)\bth(?:at|is) (?:year|quarter|period)")
_SHORTEST_PREAMBLE = 5
_POINTING_BACK = frozenset({"that", "this", "those", "them", "there", "why"})


def split(spans: Sequence[Span], marks: str) -> Iterator[list[Span]]:
    """Each run of spans up to and including one of these punctuation marks."""
    clause: list[Span] = []
    for span in spans:
        clause.append(span)
        if span.kind is Kind.MARK and span.value in marks:
            yield clause
            clause = []
    if clause:
        yield clause


def set_asides(text: str, spans: Sequence[Span]) -> list[Span]:
    """Mark the sentences, and the clauses that open a sentence, which say nothing about what is wanted."""
    marked: list[Span] = []
    spans = list(_without_rewordings(spans))
    for sentence in split(spans, ".?!:;"):
        opening, later = next(split(sentence, ",")), spans[len(marked) + len(sentence) :]
        if len(sentence) < len(spans) and _is_proviso(text, sentence):
            marked += [span.turned(Kind.ASIDE) for span in sentence]
        elif _is_preamble(text, sentence, later):
            marked += map(_set_aside, sentence)
        elif aside := next((each for each in (sentence, opening) if _is_aside(text, each, spans)), None):
            marked += [*map(_set_aside, aside), *sentence[len(aside) :]]
        else:
            marked += sentence
    return marked


def _without_rewordings(spans: Sequence[Span]) -> Iterator[Span]:
    """A bracket that opens with "or" says the same thing again: "gained the most (or lost the least)"."""
    is_inside = False
    for span, following in zip_longest(spans, spans[1:]):
        is_inside |= span.is_a(Kind.OPERATOR, "(") and following is not None and following.value == "or"
        yield span.turned(Kind.ASIDE) if is_inside and span.kind not in _SLOTS else span
        is_inside &= not span.is_a(Kind.OPERATOR, ")")


def _is_preamble(text: str, sentence: Sequence[Span], later: Sequence[Span]) -> bool:
    """Chat before a question that stands alone: "This is for the board pack. What was the rent?"."""
    if not later or len(sentence) < _SHORTEST_PREAMBLE or not sentence[-1].is_a(Kind.MARK, ".", "!"):
        return False
    said = set(words(_typed(text, sentence)))
    asked = set(words(_SAME_PERIOD.sub("", _typed(text, later))))
    gives_method = any(
        span.kind in (Kind.NUMBER, Kind.OPERATOR, Kind.MARKER) for span in sentence if span.value != "-"
    )
    has_subject = any(span.kind in (Kind.MEASURE, Kind.WORD, Kind.NUMBER) for span in later)
    is_instruction = bool(said & (NARROWING | {"what", "how", "which"})) or (
        sentence[0].kind is Kind.FILLER
        and not said & ASIDE
        and any(span.kind is Kind.MEASURE for span in sentence)
    )
    return (
        bool(asked & ASKING or "?" in _typed(text, later))
        and has_subject
        and not (gives_method or is_instruction or asked & _POINTING_BACK)
    )


def _typed(text: str, spans: Sequence[Span]) -> str:
    return text[spans[0].start : spans[-1].stop]


def _is_proviso(text: str, sentence: Sequence[Span]) -> bool:
    """As in "If this is not a useful metric here, say so and explain why"."""
    said = set(words(_typed(text, sentence)))
    is_negative = not said.isdisjoint({"not", "isn't", "doesn't"})
    return (
        sentence[0].value == "if" and is_negative and not said.isdisjoint({"state", "say", "explain", "tell"})
    )


def _is_aside(text: str, clause: Sequence[Span], question: Sequence[Span]) -> bool:
    said, kinds = words(_typed(text, clause)), {span.kind for span in clause}
    elsewhere = {span.kind for span in question if span not in clause}
    is_asking = clause[-1].is_a(Kind.MARK, "?") or any(span.is_a(Kind.CUE, "explain") for span in clause)
    if is_asking or Kind.NUMBER in kinds or NARROWING.intersection(said) or not elsewhere & _SLOTS:
        return False
    if any(said[: len(opening)] == opening for opening in ROLE_PLAY) and (
        Kind.MEASURE in elsewhere or Kind.MEASURE not in kinds
    ):
        return not any(span.is_a(Kind.OPERATOR, "+", "*", "/", "%") for span in clause)
    has_subject = Kind.MEASURE in kinds or (kinds & _SLOTS and Kind.MEASURE not in elsewhere)
    return not has_subject and not ASIDE.isdisjoint(said)


def _set_aside(span: Span) -> Span:
    is_chatter = span.kind in (Kind.WORD, Kind.FILLER, Kind.MARK, Kind.MEASURE, Kind.OPERATOR, Kind.CUE)
    return span.turned(Kind.ASIDE) if is_chatter or span.is_a(Kind.MARKER, "using", "defines") else span
