"""What a question asks of the text: its terms, its period and its wording for the models."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ...core.catalogue import Catalogue, Entry
from ...core.models import encoder
from ...core.period_mentions import PeriodMention
from ...core.words import spellings, squeeze, words
from ..linker import Link
from ..linker.spans import Kind, Span
from .wording import (
    CLASSES,
    FIGURE,
    FRAME,
    MOVEMENT,
    NOT_FIGURE,
    RESTATING,
    SEVERAL,
    SYNONYMS,
    TOPICS,
    VAGUE,
    WHY,
    Stems,
    Topic,
    holds,
    phrases,
    stems,
)

_UNSPOKEN = (Kind.ASIDE, Kind.SOURCE, Kind.FORM, Kind.ROUNDING)
_NOT_TERMS = (Kind.COMPANY, Kind.PERIOD, Kind.MARK, Kind.FORMAT)
_LINKING = frozenset(
    {"in", "for", "during", "of", "as", "at", "by", "the", "end", "its", "this", "dated", "from", "and", ","}
)
_LONGEST_SYNONYM = 4


class Term(NamedTuple):
    """Something that the question speaks of, and that the evidence must speak of too."""

    typed: str
    forms: frozenset[Stems]
    is_name: bool = False
    key: str = ""
    """Of its entry in the catalogue, if it is a line item or a metric."""

    @property
    def is_vague(self) -> bool:
        return not self.is_name and not self.key and VAGUE.issuperset(stems(self.typed))

    @property
    def weight(self) -> float:
        return 1.5 if self.is_name else 0.4 if self.is_vague else 1.0

    def is_in(self, text: Stems) -> bool:
        return any(holds(text, form) for form in self.forms)


@dataclass(frozen=True)
class Question:
    text: str
    """With "the company" for the company's name, as a filing has it."""
    timeless: str
    """The same without its periods, which are checked apart."""
    terms: tuple[Term, ...]
    periods: tuple[PeriodMention, ...]
    topic: Topic | None

    @cached_property
    def wants_figure(self) -> bool:
        is_lookup = any(term.key for term in self.terms) and not NOT_FIGURE.search(self.text)
        return bool(FIGURE.search(self.text)) or (is_lookup and not self.wants_cause)

    @cached_property
    def wants_cause(self) -> bool:
        return bool(WHY.search(self.text)) and not self.text.startswith(("Which", "Who"))

    @cached_property
    def wants_list(self) -> bool:
        is_plural = re.search(
            r"(?i)\b(?:which|what)\s(?!is|was|does|has)(?:\w+\s)?\w+[^s\W]s\s(?:do|did|are|were|ha)",
            self.text,
        )
        is_singular = re.match(r"\w+\s(?:is|was)\b", self.text)
        return bool(SEVERAL.search(self.text) or is_plural) and not (is_singular or self.wants_figure)

    @cached_property
    def wants_person(self) -> bool:
        return self.text.startswith("Who")

    def is_class(self, term: Term) -> bool:
        """Whether the term only says what kind of thing the answer is."""
        return CLASSES.issuperset(stems(term.typed)) and bool(
            re.search(rf"(?i)\b(?:which|what) {re.escape(term.typed)}", self.text)
        )


def understand(link: Link, catalogue: Catalogue) -> Question:
    spans = _spoken([part for span in link.spans for part in _retyped(span, link.question)], _UNSPOKEN)
    text = _written(link.question, spans)
    # A figure "as a percent of sales" is another figure, but it moves for the same reasons.
    telling = (
        RESTATING.sub(lambda found: " " * len(found[0]), link.question) if WHY.search(text) else link.question
    )
    return Question(
        text,
        _written(link.question, _spoken(spans, (Kind.PERIOD,))),
        tuple({term.forms: term for term in _terms(telling, spans, catalogue)}.values()),
        tuple(span.value.mention for span in spans if span.kind is Kind.PERIOD and span.value.mention),
        next((topic for topic in TOPICS if topic.asked.search(text.replace("’", "'"))), None),
    )


def measure_term(entry: Entry, typed: str = "") -> Term:
    """Of the entry's synonyms, everyday words such as "sell" are left out: in prose they mean much else."""
    synonyms = (
        each for pattern in entry.synonyms for each in spellings(pattern) if not encoder().knows(each)
    )
    forms = phrases([entry.name, *entry.labels]) | {stems(each) for each in (typed, *synonyms)}
    forms |= _with_synonyms(frozenset({stems(typed), stems(entry.name)}))
    return Term(typed or entry.name, forms - {()}, key=entry.key)


def _retyped(span: Span, question: str) -> Iterator[Span]:
    """Some of the linker's slots are plain words here: "a 53-week year", "is it incorporated"."""
    mention = span.value.mention if span.kind is Kind.PERIOD else None
    suffix = re.search(r"\s(incorporated|limited|holding)$", question[span.start : span.stop])
    if mention and not (mention.is_anchored or mention.quarter or mention.half):
        yield span.turned(Kind.WORD)
    elif span.kind is Kind.COMPANY and suffix:
        yield span._replace(stop=span.start + suffix.start())
        yield Span(Kind.WORD, suffix[1], span.start + suffix.start(1), span.stop)
    else:
        yield span


def _spoken(spans: Sequence[Span], dropped: Sequence[Kind]) -> list[Span]:
    """Without these kinds of span, and the little words that lead up to each."""
    kept: list[Span] = []
    for span in spans:
        if span.kind not in dropped:
            kept.append(span)
        while (
            span.kind in dropped and kept and isinstance(kept[-1].value, str) and kept[-1].value in _LINKING
        ):
            kept.pop()
    return kept


def _written(question: str, spans: Sequence[Span]) -> str:
    parts, stop = [], 0
    for span in spans:
        text = question[max(span.start, stop) : span.stop]
        if span.kind is Kind.COMPANY:
            text = "the company's" if text.endswith(("'s", "’s")) else "the company"
        parts.append(text if span.start <= stop or text in ("?", ",") else f" {text}")
        stop = max(stop, span.stop)
    text = (
        squeeze("".join(parts)).replace("company' ", "company's ").replace("the the ", "the ").strip(" ,.?-")
    )
    return f"{text[:1].upper()}{text[1:]}?"


def _terms(question: str, spans: Sequence[Span], catalogue: Catalogue) -> Iterator[Term]:
    run: list[str] = []
    for span in spans:
        typed = question[span.start : span.stop]
        if span.kind is Kind.MEASURE and span.value.key in catalogue and _stands_alone(span, question):
            yield from _word_terms(run, question)
            run = []
            yield measure_term(catalogue[span.value.key], typed)
        elif span.kind not in _NOT_TERMS:
            run += typed.split()
    yield from _word_terms(run, question)


def _stands_alone(span: Span, question: str) -> bool:
    """The "sales" of "sales and marketing" is no line item."""
    said = question[span.start : span.stop].split()
    following = question[span.stop :].split()
    return bool(said) and not (following[:1] == ["and"] and _is_phrase([*said, *following[:2]]))


def _word_terms(said: Sequence[str], question: str) -> Iterator[Term]:
    """One term a word, but for the phrases that have synonyms."""
    at = 0
    while at < len(said):
        lengths = range(min(_LONGEST_SYNONYM, len(said) - at), 1, -1)
        count = next((n for n in lengths if _is_phrase(said[at : at + n])), 1)
        typed = " ".join(said[at : at + count])
        form = stems(typed)
        is_name = not typed[0].islower() and not question.startswith(typed) and not question.isupper()
        if form and not MOVEMENT.fullmatch(typed) and (count > 1 or not FRAME.issuperset(words(typed))):
            is_plain_name = is_name and not typed.rstrip("'’s").isupper()
            yield Term(
                typed, frozenset({form}) if is_plain_name else _with_synonyms(frozenset({form})), is_name
            )
        at += count


def _is_phrase(said: Sequence[str]) -> bool:
    form = stems(" ".join(said))
    return bool(stems(said[0]) and stems(said[-1])) and any(form in group for group in SYNONYMS)


def _with_synonyms(forms: frozenset[Stems]) -> frozenset[Stems]:
    return forms.union(*(group for group in SYNONYMS if group & forms))
