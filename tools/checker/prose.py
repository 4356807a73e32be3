"""Claims in words, and quotations, held against the filings' own sentences."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from ...core.evidence import Citation, Passage
from ...core.words import squeeze, words
from ...ingest.library import Library
from ..linker import Company, Linker
from ..linker.timing import NEAR, documents_for, resolve
from ..retriever import Retriever
from .assertions import Context
from .entailment import (
    ENTAILED,
    amounts_in,
    content,
    coverage,
    holds_quote,
    names_in,
    objections,
    odds,
    split,
    years_in,
)
from .findings import Check, Verdict
from .pieces import Part, Piece
from .wording import SUPERLATIVES

_PASSAGES, _JUDGED = 6, 2
_COVERED, _CLOSELY_COVERED = 0.55, 0.8
_REFUTED = 0.95
_FIGURES_IN_A_ROW = 0.3
_ON_TOPIC, _RENAMED = 0.5, 0.65
"""Less is asked of a passage that gives another name in the place of the claim's."""


class _Window(NamedTuple):
    """One or two sentences of a passage."""

    coverage: float
    text: str
    passage: Passage

    @property
    def citation(self) -> Citation:
        return Citation(self.passage.document, self.passage.page, self.text)

    def refuting(self, sentence: str) -> Check:
        return Check(
            sentence, Verdict.CONTRADICTED, f"Page {self.passage.page} says otherwise.", (self.citation,)
        )


class Prose:
    def __init__(self, library: Library, linker: Linker) -> None:
        self._library, self._linker = library, linker
        self._retriever = Retriever(library, linker)

    def quoted(self, quote: str, company: Company) -> Check:
        """A quote that no filing has may come from a call or an interview, so it is only unverified."""
        opening = " ".join(quote.split()[:3])
        for document in company.documents:
            contents = self._library.contents(document.name)
            for page, text in contents.page_texts().items() if contents.counts([opening])[0] else ():
                if holds_quote(text, quote):
                    line = next((each for each in split(text) if holds_quote(each, quote)), quote)
                    return Check(
                        quote,
                        Verdict.SUPPORTED,
                        f"Page {page} has these words.",
                        (Citation(document.name, page, line),),
                    )
        return Check(quote, Verdict.UNVERIFIED, f"None of {company.owner} documents has these words.")

    def stated(self, sentence: str, pieces: Sequence[Piece], context: Context) -> Check:
        company = context.company
        if company is None:
            return Check(sentence, Verdict.UNVERIFIED, "It is not clear which company is meant.")
        dated, undated = _as_the_company(sentence, pieces, True), _as_the_company(sentence, pieces, False)
        period = resolve(context.when, company) if context.when else None
        windows = self._nearest(sentence, undated, company, context)
        near = [each for each in windows if each.coverage >= _COVERED]

        def hypothesis(window: _Window) -> str:
            """A filing leaves its own period unsaid."""
            end = self._library.document(window.passage.document).period_end
            is_own = period is None or end is None or abs(end - period.end) < NEAR
            return (
                undated
                if is_own and len(years_in(window.text)) < 2 and years_in(window.text) <= years_in(dated)
                else dated
            )

        clean = (each for each in near if not any(objections(hypothesis(each), each.text)))
        for window in islice((each for each in clean if _can_tell(undated, each.text)), _JUDGED):
            if odds(window.text, hypothesis(window))[0] >= ENTAILED:
                return Check(
                    sentence, Verdict.SUPPORTED, f"Page {window.passage.page} says so.", (window.citation,)
                )
        for window in near[:1]:
            is_apt = window.coverage >= _CLOSELY_COVERED and years_in(hypothesis(window)) <= years_in(
                window.text
            )
            if is_apt and len(content(undated)) > 2 and odds(window.text, hypothesis(window))[1] >= _REFUTED:
                return window.refuting(sentence)
        for window in _naming_another(undated, windows):
            if odds(window.text, hypothesis(window))[1] >= _RENAMED:
                return window.refuting(sentence)
        return Check(
            sentence,
            Verdict.UNVERIFIED,
            "No passage clearly says so.",
            tuple(each.citation for each in near[:1]),
        )

    def _nearest(self, sentence: str, undated: str, company: Company, context: Context) -> list[_Window]:
        documents = documents_for(company, [context.when] if context.when else [], [])
        link = self._linker.link(sentence, documents=[each.name for each in company.documents])
        passages = self._retriever.find(replace(link, documents=tuple(documents)), _PASSAGES)
        return sorted(_windows(undated, passages), key=lambda each: (-each.coverage, len(each.text)))


def _can_tell(sentence: str, evidence: str) -> bool:
    """The model takes a row's label for an event, though it is nil, and any "largest" for the claim's."""
    is_row = len(amounts_in(evidence)) > len(content(evidence)) * _FIGURES_IN_A_ROW
    if is_row and not (amounts_in(sentence) or names_in(sentence)):
        return False
    return SUPERLATIVES.isdisjoint(words(sentence)) or (
        len(split(evidence)) == 1 and not SUPERLATIVES.isdisjoint(words(evidence))
    )


def _naming_another(sentence: str, windows: Sequence[_Window]) -> list[_Window]:
    """Those that speak of the same thing under other names, unless one as apt has the claim's own."""
    names = names_in(sentence)
    topic = " ".join(word for word in words(sentence) if word not in names and word != "company")
    aptness = {each.text: coverage(topic, each.text) for each in windows}
    best = max(aptness.values(), default=0)
    apt = [each for each in windows if aptness[each.text] >= max(best * _CLOSELY_COVERED, _ON_TOPIC)]
    if any(names <= set(words(each.text)) for each in apt):
        return []
    others = (each for each in apt if names_in(each.text) - names - {"company"})
    return sorted(others, key=lambda each: (-aptness[each.text], len(each.text)))[:_JUDGED]


def _as_the_company(text: str, pieces: Sequence[Piece], is_dated: bool) -> str:
    """The sentence without the company's name and, unless `is_dated`, without a lone year or quarter."""
    periods = [each for each in pieces if each.part is Part.PERIOD]
    for at, piece in list(enumerate(pieces))[::-1]:
        if text.startswith("according to", piece.start) and at and pieces[at - 1].value == ",":
            text = text[: pieces[at - 1].start] + "."
        elif piece.part is Part.COMPANY:
            is_owner = text[piece.start : piece.stop + 1].rstrip().endswith(("'s", "’s", "'", "’"))
            name = "The company" if piece.start == 0 else "the company"
            text = text[: piece.start] + name + "'s" * is_owner + text[piece.stop :].lstrip("'’")
        elif not is_dated and periods == [piece] and piece.value.mention and not piece.value.mention.month:
            start = (
                pieces[at - 1].start
                if at and pieces[at - 1].value in ("in", "for", "during", "at")
                else piece.start
            )
            text = text[:start] + text[piece.stop :]
    return squeeze(text).lstrip(", ").replace(" .", ".")


def _windows(sentence: str, passages: Sequence[Passage]) -> Iterator[_Window]:
    for passage in passages:
        parts = split(passage.text)
        for text in (" ".join(parts[at : at + count]) for at in range(len(parts)) for count in (1, 2)):
            yield _Window(round(coverage(sentence, text), 2), text, passage)
