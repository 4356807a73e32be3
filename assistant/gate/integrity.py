"""Whether a claim holds together: its quotes are on their pages, and its value follows from them."""

import re
from collections.abc import Iterator
from decimal import Decimal

from ...core import dsl
from ...core.errors import ProgramError
from ...core.evidence import Claim, Fact
from ...core.quantities import find_quantities
from ...ingest.library import Library

_FOOTNOTE_MARKS = re.compile(r"(?<=[\d)%])(?:\s?\(\w\w?\))+$")
_LARGEST_CONSTANT = 1000


def miscited(claim: Claim, library: Library) -> Iterator[str]:
    if not claim.citations:
        yield "No page supports an answer."
    for document, page, quote, _ in dict.fromkeys([*claim.citations, *(f.citation for f in claim.operands)]):
        if not _holds(library.page_text(document, page), quote):
            yield f"The quote found is not on page {page} of {document}."


def misread(claim: Claim) -> Iterator[str]:
    for fact in claim.operands:
        if not (fact.corrected_by or _is_as_printed(fact)):
            yield f'The figure held for "{fact.label}" is not the one printed on page {fact.page}.'


def miscomputed(claim: Claim, question: str) -> Iterator[str]:
    sizes = {abs(fact.value) for fact in claim.operands}
    if claim.program is None:
        quoted = {abs(each.value) for citation in claim.citations for each in find_quantities(citation.quote)}
        if claim.value is not None and abs(claim.value) not in (sizes or quoted):
            yield "The figure found is not in the evidence cited for it."
        return
    try:
        program = dsl.parse(claim.program)
        result = dsl.run(program)
    except ProgramError as error:
        yield f"The calculation failed. {error}"
        return
    if result != (claim.verdict if claim.value is None else claim.value):
        yield "The calculation does not give the result stated."
    used = {abs(each) for step in program for each in step.arguments if isinstance(each, Decimal)}
    if not all(map(_is_constant, used - sizes - {abs(each.value) for each in find_quantities(question)})):
        yield "The calculation uses a number that is on no page."


def _holds(text: str, quote: str) -> bool:
    return "".join(quote.split()) in "".join(text.split())


def _is_as_printed(fact: Fact) -> bool:
    """The digits, with a decimal point where the page has some mark, times the scale, must give the value."""
    groups = re.findall(r"\d+", _FOOTNOTE_MARKS.sub("", fact.printed))
    whole, unscaled = Decimal("".join(groups) or 0), abs(fact.value).scaleb(-fact.scale)
    readings = (whole, whole.scaleb(-len(groups[-1]))) if groups else (unscaled,)
    return unscaled in readings and _holds(fact.quote, fact.printed)


def _is_constant(number: Decimal) -> bool:
    return number <= _LARGEST_CONSTANT or number.normalize().as_tuple().digits == (1,)
