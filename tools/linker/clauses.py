"""Tells the question proper from what surrounds it: role-play, courtesies, restated names."""

from collections.abc import Iterator, Sequence

from ...core.formulas import Term
from ...core.words import words
from .link import Measure, Word
from .spans import Kind, Span
from .vocabulary import ASIDE, IMPLIED, NARROWING

_SLOTS = (Kind.COMPANY, Kind.PERIOD, Kind.MEASURE, Kind.SOURCE)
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
    sentences = list(split(spans, ".?!:;"))
    marked: list[Span] = []
    for sentence in sentences:
        opening, *rest = split(sentence, ",")
        is_proviso = words(_typed(text, sentence))[:1] == ("if",) and _is_about_relevance(text, sentence)
        if len(sentences) > 1 and (is_proviso or _is_aside(text, sentence, spans)):
            marked += map(_set_aside, sentence)
        elif rest and _is_aside(text, opening, spans):
            marked += [*map(_set_aside, opening), *(span for clause in rest for span in clause)]
        else:
            marked += sentence
    return marked


def _typed(text: str, spans: Sequence[Span]) -> str:
    return text[spans[0].start : spans[-1].stop]


def _is_about_relevance(text: str, sentence: Sequence[Span]) -> bool:
    """As in "If this is not a useful metric here, say so and explain why"."""
    said = set(words(_typed(text, sentence)))
    return bool(said & {"not", "isn't", "doesn't"} and said & {"state", "say", "explain", "tell"})


def _is_aside(text: str, clause: Sequence[Span], question: Sequence[Span]) -> bool:
    said = set(words(_typed(text, clause)))
    if any(span.kind in _SLOTS for span in clause) or said & NARROWING or not said & ASIDE:
        return False
    is_asking = clause[-1].is_a(Kind.MARK, "?") or any(span.is_a(Kind.CUE, "explain") for span in clause)
    has_number = any(span.kind is Kind.NUMBER for span in clause)
    return not (is_asking or has_number) and any(span.kind in _SLOTS for span in question)


def _set_aside(span: Span) -> Span:
    keeps = (Kind.FORMAT, Kind.ROUNDING, Kind.STATEMENT, Kind.FORM, Kind.FUNCTION, Kind.YEARS)
    return span if span.kind in keeps or span.is_a(Kind.MARKER, "original") else span.turned(Kind.ASIDE)


def settle_measures(spans: Sequence[Span]) -> list[Span]:
    """Drop the "cash" of "how much cash went on capex", and supply the measure of "what did it earn"."""
    settled = list(spans)
    measures = [n for n, span in enumerate(spans) if span.kind is Kind.MEASURE]
    for n in measures if len(measures) > 1 else ():
        if spans[n].value.text.lower() == "cash" and n and spans[n - 1].value in ("much", "in", "total"):
            settled[n] = spans[n].turned(Kind.FILLER, "cash")
    verbs = [n for n, span in enumerate(spans) if isinstance(span.value, str) and span.value in IMPLIED]
    others = [span for n, span in enumerate(spans) if span.kind is Kind.WORD and n not in verbs]
    for n in verbs:
        if measures:
            settled[n] = spans[n].turned(Kind.FILLER, spans[n].value)
        elif not others:
            measure = Measure(Term(IMPLIED[spans[n].value]), IMPLIED[spans[n].value].replace("_", " "))
            settled[n] = spans[n].turned(Kind.MEASURE, measure)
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
