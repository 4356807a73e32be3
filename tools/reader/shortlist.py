"""The sentences that speak of what a question speaks of."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ...core.evidence import Passage
from ...core.models import cross_encoder
from ...core.period_mentions import find_periods
from ...core.words import squeeze
from .amounts import figures
from .prose import Prose
from .question import Question, Term
from .sentence import MOST_CHARACTERS, Form, Sentence
from .timing import Fit, fit
from .wording import (
    ANAPHORA,
    APPENDED,
    CAUSE,
    FORMERLY,
    HYPOTHETICAL,
    POINTER,
    WHEN,
    Stems,
    holds,
    names,
    stems,
)

_MATCHED, _RESCORED = 80, 24


class Candidate(NamedTuple):
    sentence: Sentence
    coverage: float
    """The share of the question's terms, by weight, that it or its surroundings hold."""
    missing: tuple[Term, ...]
    fit: Fit
    relevance: float = 0.0
    """The cross-encoder's logit."""
    score: float = 0.0


class Search:
    """One question, put to the documents of the passages that were retrieved for it."""

    def __init__(self, question: Question, documents: Sequence[Prose], passages: Sequence[Passage]) -> None:
        self.question = question
        self.documents = documents
        self._passages = [(each.document, each.page, squeeze(each.text)) for each in passages]
        own = (f"{each.document.company or ''} {each.document.ticker or ''}" for each in documents)
        self.own_names = frozenset(stems(" ".join(own)))
        self._holders = {term: self._holding(term) for term in _with_abbreviations(question, documents)}
        self._said = {stem for term in self._holders for form in term.forms for stem in form}
        self.weights = {
            term: documents[0].rarity(len(found) // len(documents)) * term.weight
            for term, found in self._holders.items()
        }

    def is_unknown(self, term: Term) -> bool:
        """Whether the documents never use it."""
        return not self._holders[term]

    def sentences(self) -> list[Sentence]:
        """Those that hold a term, open a section headed by one, or stand in a retrieved passage."""
        found = [each for holders in self._holders.values() for each in holders]
        headed = [each.after for each in found if each.form is Form.HEADING and each.after]
        pages = {passage[:2] for passage in self._passages}
        near = (s for each in self.documents for s in each.sentences if (s.document.name, s.page) in pages)
        topical = (s for each in self.documents for s in each.sentences if self.is_topical(s))
        return list(dict.fromkeys([*filter(self.retrieved, near), *found, *headed, *topical]))

    def is_topical(self, sentence: Sentence) -> bool:
        """Whether it has the set words in which filings answer this kind of question."""
        return bool(self.question.topic and self.question.topic.is_answered_by(sentence.text))

    def is_proven(self, sentence: Sentence) -> bool:
        return bool(self.question.topic and self.question.topic.is_proof) and self.is_topical(sentence)

    def has_wanted_kind(self, sentence: Sentence) -> bool:
        """Whether it has a figure for "how much", a name for "who", or a date for "when"."""
        if self.question.wants_figure:
            return any(figures(each.text) for each in (sentence, *sentence.items))
        if self.question.wants_person and not self.question.wants_list:
            return bool(names(sentence.titled) - self.own_names - set(stems(self.question.text)))
        return not WHEN.match(self.question.text) or bool(find_periods(sentence.text))

    def asked_segment(self, sentence: Sentence) -> Stems:
        """The segment that it stands under, if the question has more than a stray word of its name."""
        name = sentence.segment
        shared = sum(stem in self._said for stem in name)
        return name if 2 * shared > len(name) or (shared and name[0] in self._said) else ()

    def retrieved(self, sentence: Sentence) -> float:
        """1 for a sentence of the best passage, falling to 0 for one in none."""
        for rank, (document, page, text) in enumerate(self._passages):
            if (document, page) == sentence.parts[0][:2] and sentence.parts[0].quote[:60] in text:
                return 3 / (3 + rank)
        return 0.0

    def staleness(self, sentence: Sentence) -> int:
        """0 in the document of the best passage, 1 in the next, and so on."""
        return [each.document for each in self.documents].index(sentence.document)

    def cover(self, places: Iterable[tuple[Stems, float]]) -> tuple[float, tuple[Term, ...]]:
        """The coverage and the missing terms. A term earns the credit of the best place that holds it."""
        ranked = sorted(places, key=lambda place: -place[1])
        credits = {t: next((credit for text, credit in ranked if t.is_in(text)), 0.0) for t in self.weights}
        total = sum(self.weights.values())
        earned = sum(self.weights[term] * credit for term, credit in credits.items())
        return earned / total if total else 1.0, tuple(
            t for t, credit in credits.items() if not credit and not t.is_vague
        )

    def best(self) -> list[Candidate]:
        """Word matching picks a few, and the cross-encoder reads those."""
        usable = (
            each
            for each in self.sentences()
            if each.form is not Form.HEADING or self.question.wants_person or self.is_topical(each)
        )
        matched = [Candidate(each, *self.cover(self._places(each)), Fit.ASSUMED) for each in usable]
        topical = [each for each in matched if self.is_topical(each.sentence) and not each.missing]
        matched = sorted(topical or matched, key=self._promise, reverse=True)[:_MATCHED]
        matched = [each._replace(fit=fit(self.question, each.sentence)) for each in matched]
        matched = sorted(matched, key=self._promise, reverse=True)[:_RESCORED]
        logits = cross_encoder().score(self.question.timeless, [each.sentence.headed for each in matched])
        scored = [
            each._replace(relevance=float(logit), score=self._promise(each) + 0.06 * float(logit))
            for each, logit in zip(matched, logits, strict=True)
        ]
        return sorted(scored, key=lambda each: -each.score)

    def _places(self, sentence: Sentence) -> Iterator[tuple[Stems, float]]:
        yield from _surroundings(sentence)
        yield self.asked_segment(sentence), 0.7
        if not self.question.wants_figure:
            yield stems(sentence.section), 0.4
        if self.question.topic and self.is_topical(sentence):
            yield from ((form, 0.7) for form in self.question.topic.stands_for)

    def _promise(self, candidate: Candidate) -> float:
        sentence = candidate.sentence
        return (
            candidate.coverage
            + 0.35 * self.is_topical(sentence)
            - 0.15 * bool(HYPOTHETICAL.search(sentence.text))
            - 0.3 * (not self.has_wanted_kind(sentence))
            + 0.3 * bool(self.question.wants_cause and CAUSE.search(sentence.text))
            + 0.2 * self.retrieved(sentence)
            + {Fit.OTHER: -0.25, Fit.ASSUMED: 0.0, Fit.STATED: 0.05}[candidate.fit]
            - 0.25 * (sentence.form in (Form.ROWS, Form.HEADING))
            - 0.15 * sentence.text.startswith(("(", "*", "["))
            - 0.3 * bool(APPENDED.search(sentence.section.partition(" > ")[0]))
            - 0.3 * bool(FORMERLY.search(sentence.text) and self.question.text.startswith("Who is"))
            - 0.4 * bool(POINTER.match(sentence.text))
            - 0.2 * min(len(sentence.text) / MOST_CHARACTERS, 1) ** 2
            - 0.1 * self.staleness(sentence)
            - (0.3 if self.question.topic else 0.05) * sentence.place
        )

    def _holding(self, term: Term) -> list[Sentence]:
        found = (
            each for prose in self.documents for form in sorted(term.forms) for each in prose.holding(form)
        )
        return list(dict.fromkeys(found))


def _with_abbreviations(question: Question, documents: Sequence[Prose]) -> Iterator[Term]:
    """A name that a document abbreviates is also found by its short form, and the other way round."""
    pairs = [pair for prose in documents for pair in prose.abbreviations.items()]
    said = stems(question.text)
    for term in question.terms:
        typed = stems(term.typed)
        shorts = {short for name, short in pairs if holds(name, typed) and _is_named(name, said)}
        yield term._replace(forms=term.forms | shorts | {name for name, short in pairs if short == typed})


def _is_named(name: Stems, said: Stems) -> bool:
    return holds(said, name) or (len(name) > 2 and holds(said, name[1:]))


def _surroundings(sentence: Sentence) -> Iterator[tuple[Stems, float]]:
    """Where a term may stand, with the credit for standing there."""
    yield sentence.stems, 1.0
    if sentence.lead:
        yield sentence.lead.stems, 1.0
    yield from ((item.stems, 0.8) for item in sentence.items)
    yield from ((heading.stems, 0.8 - 0.2 * rank) for rank, heading in enumerate(sentence.headings[:3]))
    if sentence.before and sentence.before.form is Form.PROSE:
        yield sentence.before.stems, 0.8 if ANAPHORA.match(sentence.text) else 0.5
    if sentence.after and sentence.after.form is Form.PROSE:
        yield sentence.after.stems, 0.4
