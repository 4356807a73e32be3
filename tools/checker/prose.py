"""Claims in words, and quotations, held against the filings' own sentences."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ...core.evidence import Citation, Passage
from ...core.words import words
from ...ingest.library import Library
from ..linker import Company, Linker
from ..linker.timing import documents_for
from ..retriever import Retriever
from .assertions import Context
from .entailment import ENTAILED, coverage, holds_quote, objections, odds, split
from .findings import Check, Verdict

_PASSAGES, _JUDGED = 6, 2
_COVERED, _CLOSELY_COVERED = 0.55, 0.8
_REFUTED = 0.95


class _Window(NamedTuple):
    """One or two sentences of a passage."""

    coverage: float
    text: str
    passage: Passage

    @property
    def citation(self) -> Citation:
        return Citation(self.passage.document, self.passage.page, self.text)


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
                    return Check(quote, Verdict.SUPPORTED, f"Page {page} has these words.", (Citation(document.name, page, line),))
        return Check(quote, Verdict.UNVERIFIED, f"None of {company.owner} documents has these words.")

    def stated(self, sentence: str, bare: str, context: Context) -> Check:
        """`bare` is the sentence without its company and period, which a filing leaves unsaid."""
        company = context.company
        if company is None:
            return Check(sentence, Verdict.UNVERIFIED, "It is not clear which company is meant.")
        documents = documents_for(company, [context.when] if context.when else [], [])
        link = replace(self._linker.link(sentence, documents=[each.name for each in company.documents]), documents=tuple(documents))
        windows = sorted(_windows(bare, self._retriever.find(link, _PASSAGES)), key=lambda each: (-each.coverage, len(each.text)))
        near = [each for each in windows if each.coverage >= _COVERED]
        clean = (each for each in near if not any(objections(bare, each.text)))
        for window, _ in zip(clean, range(_JUDGED), strict=False):
            if odds(window.text, bare)[0] >= ENTAILED:
                return Check(sentence, Verdict.SUPPORTED, f"Page {window.passage.page} says so.", (window.citation,))
        if near and near[0].coverage >= _CLOSELY_COVERED and len(words(bare)) > 4 and odds(near[0].text, bare)[1] >= _REFUTED:
            return Check(sentence, Verdict.CONTRADICTED, f"Page {near[0].passage.page} says otherwise.", (near[0].citation,))
        return Check(sentence, Verdict.UNVERIFIED, "No passage clearly says so.", tuple(each.citation for each in near[:1]))


def _windows(sentence: str, passages: Sequence[Passage]) -> Iterator[_Window]:
    for passage in passages:
        parts = split(passage.text)
        for text in (" ".join(parts[at : at + count]) for at in range(len(parts)) for count in (1, 2)):
            yield _Window(round(coverage(sentence, text), 2), text, passage)
