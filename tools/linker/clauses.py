"""Tells the question proper from what surrounds it: role-play, courtesies, restated names."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from ...core.formulas import Term
from ...core.words import words
from .link import Measure, Word
from .spans import Kind, Span
from .vocabulary import ACTIVITIES, ASIDE, ASKING, IMPLIED, NARROWING, ROLE_PLAY

_SLOTS = {Kind.COMPANY, Kind.PERIOD, Kind.MEASURE, Kind.SOURCE}
_SHORTEST_PREAMBLE = 5
_POINTING_BACK = frozenset({"that", "this", "those", "them", "there", "why"})
_PREPOSITIONS = frozenset({"in", "from", "for", "of", "at", "on", "to", "per", "by", "with"})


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
    said, asked = set(words(_typed(text, sentence))), set(words(_typed(text, later)))
    gives_method = any(
        span.kind in (Kind.NUMBER, Kind.OPERATOR, Kind.MARKER) for span in sentence if span.value != "-"
    )
    has_subject = any(span.kind in (Kind.MEASURE, Kind.WORD, Kind.NUMBER) for span in later)
    is_instruction = bool(said & NARROWING) or (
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


def settle_measures(text: str, spans: Sequence[Span]) -> list[Span]:
    """Drop the "cash" of "how much cash went on capex", and supply the measure of "what did it earn"."""
    settled = _with_activities(spans)
    measures = [n for n, span in enumerate(settled) if span.kind is Kind.MEASURE]
    for n in measures if len(measures) > 1 else ():
        other = min((m for m in measures if m != n), key=lambda m: abs(m - n))
        between = settled[min(n, other) + 1 : max(n, other)]
        is_listed = any(
            s.kind in (Kind.OPERATOR, Kind.CUE) or s.value in ("and", ",", "to", "vs", "or")
            for s in between[:1] + between[-1:]
        )
        said = settled[n].value.text.lower()
        is_loose = (n and settled[n - 1].value == "much") or not (
            is_listed or any(s.kind is Kind.CUE for s in between)
        )
        if (said == "cash" and is_loose) or (said == "cash flow" and len(measures) > 2):
            settled[n] = settled[n].turned(Kind.FILLER, "cash")
    verbs = [n for n, span in enumerate(settled) if isinstance(span.value, str) and span.value in IMPLIED]
    others = [word for word in leftover(text, settled) if word.word not in IMPLIED and not word.is_name]
    for n in verbs:
        if measures:
            settled[n] = settled[n].turned(Kind.FILLER, settled[n].value)
        elif IMPLIED[settled[n].value] and not others:
            settled[n] = _as_measure(settled[n], IMPLIED[settled[n].value])
    return settled


def _with_activities(spans: Sequence[Span]) -> list[Span]:
    """ "Operating, investing and financing activities" names three measures."""
    bare = {
        n: ACTIVITIES[s.value] for n, s in enumerate(spans) if s.kind is Kind.WORD and s.value in ACTIVITIES
    }
    linked = {span.value.key for span in spans if span.kind is Kind.MEASURE} & set(ACTIVITIES.values())
    if len(linked | set(bare.values())) < 3:
        return list(spans)
    return [_as_measure(span, bare[n]) if n in bare else span for n, span in enumerate(spans)]


def _as_measure(span: Span, key: str) -> Span:
    return span.turned(Kind.MEASURE, Measure(Term(key), key.replace("_", " ")))


def is_basis(span: Span) -> bool:
    return span.is_a(Kind.FUNCTION, "closing") or span.is_a(Kind.CUE, "average")


def settle_basis(spans: Sequence[Span], asked: Sequence[Measure]) -> list[Span]:
    """ "On average equity" and "on year-end balances" say how to compute; "at year end" only says when."""
    keys, settled = {measure.key for measure in asked}, list(spans)
    for at, span in enumerate(spans):
        if is_basis(span):
            after = next((each for each in spans[at + 1 :] if each.value not in ("total", "of", "the")), span)
            is_method = after.value in ("balance", "basis") or (
                after.kind is Kind.MEASURE and after.value.key not in keys
            )
            if is_method == (span.kind is Kind.CUE):
                settled[at] = span.turned(Kind.FILLER)
    return settled


def leftover(text: str, spans: Sequence[Span]) -> Iterator[Word]:
    """The words that nothing accounted for, and whether each stands where a qualifier would."""
    shown = [span for span in spans if not span.is_a(Kind.MARK, "-", "'", "’")]
    for at, span in enumerate(shown):
        if span.kind is not Kind.WORD:
            continue
        typed = text[span.start : span.stop]
        before = next((s for s in shown[:at][::-1] if s.kind is not Kind.WORD and s.value != "the"), None)
        after = next((s for s in shown[at:] if s.kind not in (Kind.WORD, Kind.PERIOD, Kind.COMPANY)), None)
        is_name = typed[0].isupper() and before is not None and before.kind not in (Kind.MARK, Kind.ASIDE)
        is_beside = any(each and each.kind is Kind.MEASURE for each in (before, after))
        is_governed = before is not None and before.kind is Kind.FILLER and before.value in _PREPOSITIONS
        is_owner = typed.endswith(("'s", "’s"))
        narrows = span.value in NARROWING or is_name or is_beside or is_governed or is_owner
        yield Word(span.value, typed[:-2] if is_owner else typed, narrows)
