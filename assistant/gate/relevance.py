"""Whether a claim is about what was asked: that company, subject, row, period and statement."""

from collections.abc import Iterator
from datetime import timedelta

from ...core import formulas
from ...core.catalogue import Catalogue
from ...core.evidence import Claim
from ...core.periods import Period
from ...core.words import listed, words
from ...ingest.library import Library
from ...tools.figures.filing import is_same
from ...tools.figures.labels import could_be
from ...tools.figures.wording import choices, context, is_idle, stems
from ...tools.linker import Company, Link, Word
from ...tools.linker.timing import NEAR, resolve

_MEMORY = timedelta(days=5 * 366)
"""A filing says little of what happened longer ago than this."""


def another_company(claim: Claim, link: Link) -> Iterator[str]:
    allowed = {each.name for company in link.companies or link.candidates for each in company.documents}
    for name in {each.document for each in (*claim.citations, *claim.operands)} - allowed:
        yield f"The evidence found is in {name}, which is not what the question is about."


def another_era(claim: Claim, link: Link, library: Library) -> Iterator[str]:
    ends = [library.document(citation.document).period_end for citation in claim.citations]
    for _, period in _asked(link):
        is_quoted = any(str(period.end.year) in citation.quote for citation in claim.citations)
        if not is_quoted and all(end and end - period.end > _MEMORY for end in ends):
            yield f"Nothing in the library covers {period.end.year}. Add the filing for that year."


def another_subject(claim: Claim, link: Link, library: Library) -> Iterator[str]:
    """Pages that never mention what the question names are about something else."""
    unmet = [word for word in _unmet(claim, link) if word.narrows]
    pages = {citation[:2] for citation in claim.citations} if unmet else ()
    printed = stems(word for page in pages for word in words(library.page_text(*page)))
    absent = [word for word in unmet if not choices(word.word) & printed]
    if any(word.is_name for word in absent) or 0 < len(absent) == sum(w.narrows for w in link.leftover):
        yield f'The documents give no such figure or statement for "{" ".join(w.typed for w in absent)}".'


def ignored_words(claim: Claim, link: Link) -> Iterator[str]:
    """A question only partly understood is not answered as if it were a simpler one."""
    unmet = [word for word in _unmet(claim, link) if claim.operands or word.is_name]
    if ignored := dict.fromkeys(f'"{word.typed}"' for word in unmet):
        yield f"The answer takes no account of {listed(list(ignored))}."


def another_row(claim: Claim, link: Link, catalogue: Catalogue) -> Iterator[str]:
    """With no qualifier in the question, each operand must be a line item behind what was asked."""
    written = [*(measure.formula for measure in link.measures), *link.definitions.values()]
    terms = [term for formula in written for term in formulas.terms(formula)]
    keys = [term.key for term in terms if term.key and not term.qualifiers]
    if (
        link.leftover
        or "rank" in link.cues
        or (link.earlier and link.cues & {"gap", "share", "total"})
        or not 0 < len(keys) == len(terms)
    ):
        return
    entries = [entry for key in keys for entry in catalogue.ingredients(key)]
    may_be_printed_metric = not entries[0].is_line_item and len(claim.operands) <= max(len(link.periods), 2)
    for fact in () if may_be_printed_metric else claim.operands:
        if not (fact.corrected_by or could_be(fact, entries, catalogue.values())):
            yield f'"{fact.label}" may not be the row that the question means.'


def another_period(claim: Claim, link: Link) -> Iterator[str]:
    """Some operand must end with each period asked for, and a lone operand must be as long."""
    dated = [fact.period for fact in claim.operands if fact.period]
    row_years = {word for fact in claim.operands for word in words(" ".join([fact.label, *fact.columns]))}
    for company, period in _asked(link) if dated and len(link.companies) == 1 else ():
        name = company.calendar.name
        if str(period.end.year) in row_years:
            continue
        if not any(abs(each.end - period.end) < NEAR for each in dated):
            yield f"No figure used is for {name(period)}."
        elif len(claim.operands) == 1 and dated[0].start and period.start and not is_same(dated[0], period):
            yield f"The figure is for {name(dated[0])}, not {name(period)}."


def another_statement(claim: Claim, link: Link) -> Iterator[str]:
    used = {fact.table.statement for fact in claim.operands if fact.table}
    if link.statements and claim.operands and not used & link.statements:
        yield "The figure is not from the statement that the question names."


def _asked(link: Link) -> list[tuple[Company, Period]]:
    pairs = ((company, resolve(when, company)) for company in link.companies for when in link.periods)
    return [(company, period) for company, period in pairs if period]


def _unmet(claim: Claim, link: Link) -> list[Word]:
    quoted = stems(word for citation in claim.citations for word in words(citation.quote))
    evidence = quoted.union(*map(context, claim.operands))
    is_beside_others = len(link.leftover) > 1
    telling = (word for word in link.leftover if not (is_beside_others and is_idle(word.word)))
    return [w for w in telling if w.word not in claim.accounts_for and not choices(w.word) & evidence]
