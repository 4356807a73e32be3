"""The one check that every claim passes, whichever tool or model made it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import timedelta
from decimal import Decimal

from ..core import dsl, formulas
from ..core.catalogue import Catalogue
from ..core.errors import TieoutError
from ..core.evidence import Citation, Claim, Fact
from ..core.quantities import find_quantities
from ..core.words import listed, words
from ..ingest.library import Library
from ..tools.figures.filing import is_same
from ..tools.figures.labels import could_be
from ..tools.figures.wording import choices, context, is_idle, stems
from ..tools.linker import Link, Word
from ..tools.linker.timing import NEAR, resolve
from .answer import Answer, Status, fitted, refusal

ANSWER_AT = 0.7
REVIEW_AT = 0.3
_LARGEST_CONSTANT = 1000
_MEMORY = timedelta(days=5 * 366)
"""A filing says little of what happened longer ago than this."""


class Gate:
    def __init__(self, library: Library, catalogue: Catalogue) -> None:
        self._library, self._catalogue = library, catalogue

    def judge(self, claim: Claim, link: Link) -> Answer:
        """A broken claim is refused; one that may answer a different question needs review."""
        faults = [*self._broken(claim, link), *self._beside_the_point(claim, link)]
        if faults or claim.confidence < REVIEW_AT:
            return refusal(
                faults[0] if faults else "Nothing in the documents answers that with any confidence."
            )
        doubts = [
            *_unaccounted(claim, link),
            *claim.doubts,
            *link.doubts,
            *self._wrong_row(claim, link),
            *_wrong_period(claim, link),
            *_wrong_statement(claim, link),
            *_weak_readings(claim.operands),
        ]
        if claim.confidence < ANSWER_AT and not doubts:
            doubts.append("The evidence is only a partial match for the question.")
        notes = [*_provenance(claim.operands), *claim.notes]
        answer = Answer(
            Status.NEEDS_REVIEW if doubts else Status.ANSWERED,
            fitted(claim.text, list(dict.fromkeys(doubts)), notes),
            claim.value,
            claim.unit,
            claim.verdict,
            claim.program,
            claim.citations,
            operands=claim.operands,
            confidence=claim.confidence,
            series=claim.series,
        )
        return replace(answer, confidence=min(claim.confidence, ANSWER_AT - 0.1)) if doubts else answer

    def _broken(self, claim: Claim, link: Link) -> Iterator[str]:
        if not claim.citations:
            yield "No page supports an answer."
        allowed = {each.name for company in link.companies or link.candidates for each in company.documents}
        for citation in (*claim.citations, *(fact.citation for fact in claim.operands)):
            if citation.document not in allowed:
                yield f"The evidence found is in {citation.document}, which is not what the question is about."
            elif not self._is_on_page(citation):
                yield f"The quote found is not on page {citation.page} of {citation.document}."
        for fact in claim.operands:
            if not (fact.corrected_by or _is_as_printed(fact)):
                yield f'The figure held for "{fact.label}" is not the one printed on page {fact.page}.'
        yield from _miscomputed(claim, link)

    def _wrong_row(self, claim: Claim, link: Link) -> Iterator[str]:
        """With no qualifier in the question, each operand must be a line item behind what was asked."""
        terms = [term for measure in link.measures for term in formulas.terms(measure.formula)]
        defined = [term for formula in link.definitions.values() for term in formulas.terms(formula)]
        keys = [
            term.key for term in (*terms, *defined) if term.key in self._catalogue and not term.qualifiers
        ]
        if link.leftover or not terms or len(keys) < len(terms) + len(defined) or link.cues & {"rank"}:
            return
        entries = [entry for key in keys for entry in self._catalogue.ingredients(key or "")]
        is_reported_metric = len(claim.operands) <= max(len(link.periods), 2) and not entries[0].is_line_item
        for fact in () if is_reported_metric else claim.operands:
            if not fact.corrected_by and not could_be(fact, entries, self._catalogue.values()):
                yield f'"{fact.label}" may not be the row that the question means.'

    def _is_on_page(self, citation: Citation) -> bool:
        return "".join(citation.quote.split()) in "".join(self._page(citation).split())

    def _page(self, citation: Citation) -> str:
        return self._library.page_text(citation.document, citation.page)

    def _beside_the_point(self, claim: Claim, link: Link) -> Iterator[str]:
        """Evidence whose pages never mention what the question names is about something else."""
        pages = {citation[:2]: citation for citation in claim.citations}.values()
        unmet = [word for word in _unmet(claim, link) if word.narrows]
        said = stems(word for citation in pages for word in words(self._page(citation))) if unmet else set()
        absent = [word for word in unmet if not choices(word.word) & said]
        names = [word.typed for word in absent if word.is_name]
        is_figure = claim.operands or claim.confidence < ANSWER_AT
        if is_figure and (names or (absent and len(absent) == sum(word.narrows for word in link.leftover))):
            yield f'The documents give no such figure or statement for "{" ".join(names or [w.typed for w in absent])}".'
        ends = [self._library.document(citation.document).period_end for citation in pages]
        for period in (resolve(when, company) for company in link.companies for when in link.periods):
            if period and all(end and end - period.end > _MEMORY for end in ends):
                if not any(str(period.end.year) in citation.quote for citation in claim.citations):
                    yield f"Nothing in the library covers {period.end.year}. Add the filing for that year."


def _is_as_printed(fact: Fact) -> bool:
    printed = "".join(filter(str.isdigit, fact.printed)).strip("0")
    held = "".join(map(str, fact.value.as_tuple().digits)).strip("0")
    in_quote = "".join(fact.printed.split()) in "".join(fact.quote.split())
    return in_quote and (held == printed or not printed)


def _miscomputed(claim: Claim, link: Link) -> Iterator[str]:
    printed = {abs(fact.value) for fact in claim.operands}
    if claim.program is None:
        quoted = {abs(q.value) for each in claim.citations for q in find_quantities(each.quote)}
        if claim.value is not None and abs(claim.value) not in (printed or quoted):
            yield "The figure found is not in the evidence cited for it."
        return
    try:
        program = dsl.parse(claim.program)
        result = dsl.run(program)
    except TieoutError as error:
        yield f"The calculation failed. {error}"
        return
    if result != (claim.verdict if claim.value is None else claim.value):
        yield "The calculation does not give the result stated."
    given = printed | {abs(each.value) for each in find_quantities(link.question)}
    numbers = [each for step in program for each in step.arguments if isinstance(each, Decimal)]
    if any(
        abs(n) not in given and abs(n) > _LARGEST_CONSTANT and n.normalize().as_tuple().digits != (1,)
        for n in numbers
    ):
        yield "The calculation uses a number that is on no page."


def _unmet(claim: Claim, link: Link) -> list[Word]:
    evidence = frozenset().union(
        *map(context, claim.operands), *(stems(words(c.quote)) for c in claim.citations)
    )
    return [
        w
        for w in link.leftover
        if w.word not in claim.accounts_for
        and not (choices(w.word) & evidence or (is_idle(w.word) and len(link.leftover) > 1))
    ]


def _unaccounted(claim: Claim, link: Link) -> Iterator[str]:
    """A question only partly understood is not answered as if it were a simpler one."""
    ignored = [f'"{word.typed}"' for word in _unmet(claim, link)] if claim.operands else []
    if ignored:
        yield f"The answer takes no account of {listed(list(dict.fromkeys(ignored)))}."


def _wrong_period(claim: Claim, link: Link) -> Iterator[str]:
    """Each period asked for must be one that some operand ends with, and a lone operand must be as long."""
    for company in link.companies:
        names = {each.name for each in company.documents}
        dated = [fact.period for fact in claim.operands if fact.document in names and fact.period]
        for period in (resolve(when, company) for when in link.periods if dated):
            if period is None or any(str(period.end.year) in context(fact) for fact in claim.operands):
                continue
            ending = [each for each in dated if abs(each.end - period.end) < NEAR]
            if not ending and len(link.companies) == 1:
                yield f"No figure used is for {company.calendar.name(period)}."
            elif (
                len(claim.operands) == 1 and dated[0].start and period.start and not is_same(dated[0], period)
            ):
                yield f"The figure is for {company.calendar.name(dated[0])}, not {company.calendar.name(period)}."


def _wrong_statement(claim: Claim, link: Link) -> Iterator[str]:
    used = {fact.table.statement for fact in claim.operands if fact.table}
    if link.statements and claim.operands and not used & link.statements:
        yield "The figure is not from the statement that the question names."


def _provenance(operands: Sequence[Fact]) -> Iterator[str]:
    if any(fact.ocr for fact in operands):
        yield "Read by OCR."
    yield from (
        f'"{fact.label}" is as corrected by {fact.corrected_by}.' for fact in operands if fact.corrected_by
    )


def _weak_readings(operands: Sequence[Fact]) -> Iterator[str]:
    for fact in operands:
        if fact.confidence < ANSWER_AT and not fact.corrected_by:
            yield f'"{fact.label}" on page {fact.page} does not tie out, or its scale or period is a guess.'
