"""From a question and its history to a Link."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from ...core.catalogue import Catalogue
from ...core.errors import InputError
from ...core.formulas import Term
from ...core.models import encoder
from ...core.words import squeeze
from ...ingest.library import Library
from . import clauses, masking, timing
from .assumptions import assume
from .companies import Company, Roster
from .composing import compose, stray_arithmetic
from .conversation import following
from .leftovers import leftover
from .link import Link, Measure
from .marking import mark
from .meaning import meaning_of
from .measures import asked_for, idle_assumptions, with_line_items
from .settling import settle_basis, settle_measures
from .spans import Kind, Span
from .vocabulary import NARROWING, Phrases

MAX_CHARACTERS = 4_000
MAX_TURNS = 8
"""How far back a follow-up can reach."""
CATALOGUE_FILE = "catalogue.toml"


class Linker:
    def __init__(self, library: Library, catalogue: Catalogue | None = None) -> None:
        own = library.path / CATALOGUE_FILE
        self.catalogue = catalogue or Catalogue(own if own.exists() else None)
        self._library = library
        self._phrases = Phrases(self.catalogue) if self.catalogue.custom else _built_in_phrases()
        self._roster: tuple[object, Roster] | None = None

    def link(
        self, question: str, history: Sequence[str] = (), documents: Sequence[str] | None = None
    ) -> Link:
        """`history` holds the earlier questions, oldest first; `documents` narrows the library."""
        roster, earlier = self.roster(documents), None
        for turn in history[-MAX_TURNS:]:
            earlier = self._link(turn, roster, earlier)
        return self._link(question, roster, earlier)

    def roster(self, documents: Sequence[str] | None = None) -> Roster:
        key = (self._library.revision, tuple(documents or ()))
        cached = self._roster
        if cached is None or cached[0] != key:
            scope = [self._library.document(name) for name in documents or ()] or self._library.documents()
            cached = self._roster = (key, Roster(scope, self._phrases.words))
        return cached[1]

    def guess(self, link: Link) -> Measure | None:
        """The catalogue entry that the left-over words, with any measure among them, come closest to."""
        said = [span for span in link.spans if span.kind in (Kind.WORD, Kind.MEASURE)]
        is_qualified = any(word.word in NARROWING or word.is_name for word in link.leftover)
        is_settled = any(not (m.key and self.catalogue[m.key].is_line_item) for m in link.measures)
        if not link.leftover or not said or len(link.measures) > 1 or is_qualified or is_settled:
            return None
        between = [span for span in link.spans if said[0].start <= span.start <= said[-1].start]
        kept = [span for span in between if span.kind in (Kind.WORD, Kind.MEASURE, Kind.FILLER)]
        phrase = " ".join(link.question[span.start : span.stop] for span in kept)
        key, probability = meaning_of(phrase) or (None, 0)
        if key is None or any(measure.key == key for measure in link.measures):
            return None
        return with_line_items(
            Measure(Term(key), phrase, confidence=min(probability, 0.99)), {}, self.catalogue
        )

    def _link(self, question: str, roster: Roster, earlier: Link | None) -> Link:
        question = squeeze(question)
        if len(question) > MAX_CHARACTERS:
            raise InputError(
                f"The question has {len(question):,} characters; the limit is {MAX_CHARACTERS:,}."
            )
        spans = timing.set_sources(mark(question, self._phrases, roster, _is_english))
        spans = settle_measures(question, clauses.set_asides(question, spans))
        plain = masking.plain(question, spans)
        terms = tuple(question[s.start : s.stop] for s in spans if s.kind in (Kind.WORD, Kind.MEASURE))
        composed = compose(question, spans, self.catalogue)
        assume(composed, self.catalogue)
        measures, doubts = asked_for(composed, self.catalogue)
        doubts += idle_assumptions(measures, composed, self.catalogue)
        spans = settle_basis(composed.spans, measures)
        periods = timing.periods_of(spans, earlier.periods if earlier else ())
        named = [span.value for span in spans if span.kind is Kind.COMPANY]
        link = Link(
            question,
            tuple(spans),
            masked=masking.masked(question, spans),
            slots=masking.slots(spans),
            plain=plain,
            terms=terms,
            companies=tuple(dict.fromkeys(each[0] for each in named if len(each) == 1)),
            candidates=tuple(company for each in named if len(each) > 1 for company in each),
            periods=tuple(periods),
            is_range=timing.is_range(spans, periods),
            years=next((span.value for span in spans if span.kind is Kind.YEARS), 0),
            measures=tuple(with_line_items(each, composed.definitions, self.catalogue) for each in measures),
            definitions=composed.definitions,
            numbers=tuple(span.value for span in spans if span.kind is Kind.NUMBER),
            leftover=tuple(leftover(question, spans)),
            cues=_values(spans, Kind.CUE),
            markers=_values(spans, Kind.MARKER) | _values(spans, Kind.FUNCTION),
            formats=_values(spans, Kind.FORMAT),
            places=next((span.value for span in spans if span.kind is Kind.ROUNDING), None),
            statements=_values(spans, Kind.STATEMENT),
            doubts=tuple(doubts + stray_arithmetic(question, spans)),
        )
        return _scoped(following(link, earlier) if earlier else link, roster)


@cache
def _built_in_phrases() -> Phrases:
    return Phrases(Catalogue())


def _is_english(word: str) -> bool:
    return encoder().knows(word)


def _values(spans: Sequence[Span], kind: Kind) -> frozenset[str]:
    return frozenset(span.value for span in spans if span.kind is kind)


def _scoped(link: Link, roster: Roster) -> Link:
    """Settle the companies, then the documents."""
    companies: Sequence[Company] = link.companies
    if not companies and not link.candidates and len(roster.companies) == 1:
        companies = roster.companies
    candidates = link.candidates or (() if companies else tuple(roster.companies))
    forms = [span.value for span in link.spans if span.kind is Kind.FORM]
    dated = [span.value for span in link.spans if span.kind is Kind.SOURCE]
    searched = companies or candidates
    documents = [each for c in searched for each in timing.documents_for(c, dated or link.periods, forms)]
    if not (link.periods or forms) and any(word.is_name for word in link.leftover):
        # An undated event, such as a deal, may be in any year's report.
        documents += [each for company in companies for each in company.documents if each not in documents]
    return replace(
        link,
        companies=tuple(companies),
        candidates=candidates,
        documents=tuple(documents),
        sources=tuple(each.name for each in documents) if dated else (),
    )
