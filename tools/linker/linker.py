"""From a question and its history to a Link."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from ...core import formulas
from ...core.catalogue import Catalogue
from ...core.errors import InputError
from ...core.formulas import Formula, Number, Term
from ...core.models import encoder
from ...core.words import listed, squeeze, words
from ...ingest.library import Library
from . import clauses, masking, timing
from .companies import Company, Roster
from .composing import Composition, compose
from .link import Link, Measure
from .marking import mark
from .meaning import meaning_of
from .pieces import WEAK_OPERATORS
from .spans import Kind, Span
from .vocabulary import NARROWING, REFERRING, Phrases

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
        is_qualified = any(
            word.word in NARROWING or (word.narrows and word.typed.istitle()) for word in link.leftover
        )
        is_settled = any(not (m.key and self.catalogue[m.key].is_line_item) for m in link.measures)
        if not link.leftover or not said or len(link.measures) > 1 or is_qualified or is_settled:
            return None
        between = [span for span in link.spans if said[0].start <= span.start <= said[-1].start]
        kept = [span for span in between if span.kind in (Kind.WORD, Kind.MEASURE, Kind.FILLER)]
        phrase = " ".join(link.question[span.start : span.stop] for span in kept)
        key, probability = meaning_of(phrase) or (None, 0)
        if key is None or any(measure.key == key for measure in link.measures):
            return None
        return self._with_line_items(Measure(Term(key), phrase, confidence=min(probability, 0.99)), {})

    def _link(self, question: str, roster: Roster, earlier: Link | None) -> Link:
        question = squeeze(question)
        if len(question) > MAX_CHARACTERS:
            raise InputError(
                f"The question has {len(question):,} characters; the limit is {MAX_CHARACTERS:,}."
            )
        spans = timing.set_sources(mark(question, self._phrases, roster, _is_english))
        spans = clauses.settle_measures(clauses.set_asides(question, spans))
        plain = masking.plain(question, spans)
        terms = tuple(question[s.start : s.stop] for s in spans if s.kind in (Kind.WORD, Kind.MEASURE))
        previous = earlier.measures[0] if earlier and earlier.measures else None
        composed = compose(question, spans, self.catalogue, previous)
        measures, doubts = self._measures(composed)
        doubts += self._suppose(measures, composed.definitions)
        spans = clauses.settle_basis(composed.spans, measures)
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
            measures=tuple(self._with_line_items(each, composed.definitions) for each in measures),
            definitions=composed.definitions,
            numbers=tuple(span.value for span in spans if span.kind is Kind.NUMBER),
            leftover=tuple(clauses.leftover(question, spans)),
            cues=_values(spans, Kind.CUE),
            markers=_values(spans, Kind.MARKER) | _values(spans, Kind.FUNCTION),
            formats=_values(spans, Kind.FORMAT),
            places=next((span.value for span in spans if span.kind is Kind.ROUNDING), None),
            statements=_values(spans, Kind.STATEMENT),
            doubts=tuple(doubts + _stray_arithmetic(question, spans)),
        )
        return _scoped(_following(link, earlier) if earlier else link, roster)

    def _measures(self, composed: Composition) -> tuple[list[Measure], list[str]]:
        """What is asked for, as against what is named only to say how to compute it."""
        found: dict[Formula, tuple[Measure, bool]] = {}
        is_method = False
        for span in composed.spans:
            is_method |= bool(found) and (
                span.is_a(Kind.MARKER, "using", "defines") or clauses.is_basis(span)
            )
            if span.kind is Kind.MEASURE:
                key = span.value.key
                measure = replace(span.value, unit=composed.units.get(key)) if key else span.value
                found.setdefault(Term(key) if key else measure.formula, (measure, is_method))
        used = {
            identity: self._keys(measure.formula, composed.definitions) - {measure.key}
            for identity, (measure, _) in found.items()
        }
        asked, doubts = [], []
        for measure, is_method in found.values():
            is_ingredient = any(measure.key in keys for keys in used.values())
            if is_ingredient and (is_method or measure.key in composed.definitions):
                continue
            if is_method and len(asked) == 1 and asked[0].key and not measure.key:
                composed.definitions[asked[0].key] = measure.formula
                asked[0] = replace(asked[0], unit=measure.unit)
            elif is_method and asked and measure.key not in composed.definitions:
                doubts.append(
                    f"The question says to use {measure.text}, which the definition applied does not."
                )
            else:
                asked.append(measure)
        return asked, doubts

    def _suppose(self, measures: Sequence[Measure], definitions: dict[str, Formula]) -> list[str]:
        """Have each line item that follows from an assumed figure recomputed from it, not read from the page."""
        assumed = {key for key, each in definitions.items() if isinstance(each, Number) and each.assumed}
        changed = set(assumed)
        while following := [
            (entry.key, formula)
            for entry in self.catalogue.values()
            if assumed and entry.what_if and entry.key not in changed
            for formula in [formulas.parse(entry.what_if)]
            if any(
                t.key in changed and (t.key not in assumed or not self.catalogue[t.key or ""].is_line_item)
                for t in formulas.terms(formula)
            )
        ]:
            definitions.update(following)
            changed.update(dict(following))
        used = {key for measure in measures for key in self._keys(measure.formula, definitions)}
        return [
            f"The assumed {self.catalogue[key].name} does not enter the result."
            for key in sorted(assumed - used)
        ]

    def _keys(self, formula: Formula, definitions: dict[str, Formula]) -> set[str | None]:
        keys: set[str | None] = set()
        for key in (term.key for term in formulas.terms(formula) if term.key in self.catalogue):
            rest = {other: each for other, each in definitions.items() if other != key}
            keys |= {key, *self._keys(definitions[key], rest)} if key in definitions else set()
            keys |= {entry.key for entry in self.catalogue.ingredients(key or "")}
        return keys

    def _with_line_items(self, measure: Measure, definitions: dict[str, Formula]) -> Measure:
        keys = self._keys(measure.formula, definitions)
        if measure.key and self.catalogue[measure.key].is_line_item and measure.key not in definitions:
            keys = {measure.key}
        entries = (entry for key, entry in self.catalogue.items() if key in keys and entry.is_line_item)
        return replace(measure, line_items=tuple(entries))


@cache
def _built_in_phrases() -> Phrases:
    return Phrases(Catalogue())


def _is_english(word: str) -> bool:
    return encoder().knows(word)


def _values(spans: Sequence[Span], kind: Kind) -> frozenset[str]:
    return frozenset(span.value for span in spans if span.kind is kind)


def _stray_arithmetic(question: str, spans: Sequence[Span]) -> list[str]:
    stray = [
        question[s.start : s.stop] for s in spans if s.is_a(Kind.OPERATOR, "+", "-", "*", "/", "^", "taxed")
    ]
    has_formula = any(span.kind is Kind.MEASURE and not span.value.key for span in spans)
    prose = WEAK_OPERATORS | ({"/"} if not has_formula else set())
    strong = [f'"{each}"' for each in stray if each.lower() not in prose - {"less", "net of"}]
    return [f"The arithmetic around {listed(strong)} was not understood."] if strong else []


def _following(link: Link, earlier: Link) -> Link:
    """Fill what a follow-up leaves unsaid from the turn before."""
    if link.companies and link.periods and link.measures:
        return link
    said = set(words(link.question))
    names_other = (
        not link.companies and not link.measures and any(w.typed[0].isupper() for w in link.leftover)
    )
    keeps_subject = not link.measures and (not link.leftover or bool(said & REFERRING))
    is_new_subject = bool(link.companies and link.measures) or bool(
        said & {"total", "consolidated", "overall"}
    )
    keeps_words = not link.leftover and not is_new_subject and (keeps_subject or bool(earlier.measures))
    carried = earlier.leftover if keeps_words or ("explain" in link.cues and not names_other) else ()
    return replace(
        link,
        companies=link.companies or (() if link.candidates else earlier.companies),
        periods=link.periods or earlier.periods,
        is_range=link.is_range or (not link.periods and earlier.is_range),
        years=link.years or (0 if link.periods else earlier.years),
        measures=earlier.measures if keeps_subject else link.measures,
        definitions=earlier.definitions | link.definitions,
        leftover=(*link.leftover, *carried),
        terms=(*link.terms, *(earlier.terms if keeps_subject else (word.typed for word in carried))),
        earlier=earlier,
    )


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
    return replace(
        link,
        companies=tuple(companies),
        candidates=candidates,
        documents=tuple(documents),
        sources=tuple(each.name for each in documents) if dated else (),
    )
