"""Words that are a measure, or a method, in one question and mere wording in another."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from ...core.formulas import Term
from ...core.words import tokens
from .leftovers import leftover
from .link import Measure
from .spans import Kind, Span
from .vocabulary import ACTIVITIES, IMPLIED

_LISTING = ("and", ",", "to", "vs", "or")


def settle_measures(text: str, spans: Sequence[Span]) -> list[Span]:
    settled = _with_activities(spans)
    settled = [
        s.turned(Kind.FILLER, "cash") if _is_loose_cash(settled, n) else s for n, s in enumerate(settled)
    ]
    return _with_implied(text, list(_with_compounds(text, settled)))


def _with_compounds(text: str, spans: Sequence[Span]) -> Iterator[Span]:
    """In "inventory sales" the first name only narrows the second. A CFO with a name is a person."""
    is_about_person = any(span.value in ("who", "name") for span in spans)
    for span, following in zip_longest(spans, spans[1:]):
        typed = text[span.start : span.stop]
        is_modifier = (
            following is not None
            and span.kind is following.kind is Kind.MEASURE
            and span.value.key != following.value.key
            and text[span.stop : following.start] == " "
        )
        if is_modifier or (is_about_person and typed.lower() == "cfo"):
            yield from (
                Span(Kind.WORD, t.word, span.start + t.start, span.start + t.stop) for t in tokens(typed)
            )
        else:
            yield span


def _is_loose_cash(spans: Sequence[Span], at: int) -> bool:
    """The "cash" of "how much cash went on capex", as against that of "cash and capex"."""
    others = [n for n, span in enumerate(spans) if span.kind is Kind.MEASURE and n != at]
    said = spans[at].value.text.lower() if spans[at].kind is Kind.MEASURE and others else ""
    if said != "cash":
        return said == "cash flow" and len(others) > 1
    nearest = min(others, key=lambda n: abs(n - at))
    between = spans[min(at, nearest) + 1 : max(at, nearest)]
    is_listed = any(s.kind is Kind.OPERATOR or s.value in _LISTING for s in (*between[:1], *between[-1:]))
    is_compared = any(span.kind is Kind.CUE for span in between)
    return (at > 0 and spans[at - 1].value == "much") or not (is_listed or is_compared)


def _with_implied(text: str, spans: Sequence[Span]) -> list[Span]:
    """The verb of "what did it earn?" names a measure, unless something else does."""
    has_measure = any(span.kind is Kind.MEASURE for span in spans)
    has_subject = any(word.word not in IMPLIED and not word.is_name for word in leftover(text, spans))

    def settled(span: Span) -> Span:
        if not isinstance(span.value, str) or span.value not in IMPLIED:
            return span
        if has_measure:
            return span.turned(Kind.FILLER, span.value)
        return _as_measure(span, IMPLIED[span.value]) if IMPLIED[span.value] and not has_subject else span

    return [settled(span) for span in spans]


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
