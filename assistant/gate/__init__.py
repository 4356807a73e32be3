"""The one check that every claim passes, whichever tool or model made it."""

from collections.abc import Iterator, Sequence

from ...core.catalogue import Catalogue
from ...core.evidence import Claim, Fact
from ...ingest.library import Library
from ...tools.linker import Link
from ..answer import Answer, Status, fitted, refusal
from . import integrity, relevance

ANSWER_AT = 0.7
REVIEW_AT = 0.3
_MOST_WITH_A_DOUBT = 0.6


class Gate:
    def __init__(self, library: Library, catalogue: Catalogue) -> None:
        self._library, self._catalogue = library, catalogue

    def judge(self, claim: Claim, link: Link) -> Answer:
        """A broken claim is refused; one that may answer a different question needs review."""
        if fault := next(self._faults(claim, link), None):
            return refusal(fault)
        doubts = list(dict.fromkeys(self._doubts(claim, link)))
        if claim.confidence < ANSWER_AT and not doubts:
            doubts.append("The evidence is only a partial match for the question.")
        return Answer(
            Status.NEEDS_REVIEW if doubts else Status.ANSWERED,
            fitted(claim.text, doubts, [*_provenance(claim.operands), *claim.notes]),
            claim.value,
            claim.unit,
            claim.verdict,
            claim.program,
            claim.citations,
            operands=claim.operands,
            confidence=min(claim.confidence, _MOST_WITH_A_DOUBT) if doubts else claim.confidence,
            series=claim.series,
        )

    def _faults(self, claim: Claim, link: Link) -> Iterator[str]:
        yield from integrity.miscited(claim, self._library)
        yield from integrity.misread(claim)
        yield from integrity.miscomputed(claim, link.question)
        yield from relevance.another_company(claim, link)
        yield from relevance.another_era(claim, link, self._library)
        if claim.operands or claim.confidence < ANSWER_AT:
            yield from relevance.another_subject(claim, link, self._library)
        if claim.confidence < REVIEW_AT:
            yield "Nothing in the documents answers that with any confidence."

    def _doubts(self, claim: Claim, link: Link) -> Iterator[str]:
        yield from relevance.ignored_words(claim, link)
        yield from claim.doubts
        yield from link.doubts
        yield from relevance.another_row(claim, link, self._catalogue)
        yield from relevance.another_period(claim, link)
        yield from relevance.another_statement(claim, link)
        for fact in claim.operands:
            if fact.confidence < ANSWER_AT and not fact.corrected_by:
                yield f'"{fact.label}" on page {fact.page} does not tie out, or was read with a guess.'


def _provenance(operands: Sequence[Fact]) -> Iterator[str]:
    if any(fact.ocr for fact in operands):
        yield "Read by OCR."
    for fact in operands:
        if fact.corrected_by:
            yield f'"{fact.label}" is as corrected by {fact.corrected_by}.'
