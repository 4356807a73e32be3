"""Figures that can be clicked, and the words that say what each one is."""

from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from functools import partial

from ....core.evidence import Citation, Fact
from ....core.quantities import PERCENT, Quantity, find_quantities, write_quantity
from ....core.words import listed, squeeze
from .view import Element, Node, badge, el, link, table

Evidence = Fact | Citation
Opener = Callable[[Evidence], object]
_QUOTED_CHARACTERS = 160
_UNFOLDED_OPERANDS = 5
_SCALES = {-2: "Hundredths", 0: "Units", 3: "Thousands", 6: "Millions", 9: "Billions", 12: "Trillions"}


def row_name(fact: Fact) -> str:
    return ", ".join([fact.label, *fact.columns])


def period_name(fact: Fact) -> str:
    if fact.period is None:
        return "Not stated"
    end, months = f"{fact.period.end:%b} {fact.period.end.day}, {fact.period.end.year}", fact.period.months
    return f"At {end}" if not months else f"Year to {end}" if months == 12 else f"{months} months to {end}"


def scale_name(fact: Fact) -> str:
    return "Percent" if fact.unit == PERCENT else _SCALES.get(fact.scale, f"10^{fact.scale}")


def amount(fact: Fact) -> str:
    """In the scale that it was printed in, so that it reads like its cell."""
    return write_quantity(fact.value, fact.unit, max(fact.scale, 0))


def place(evidence: Evidence) -> str:
    return f"{evidence.document}, page {evidence.page}"


def linked(text: str, operands: Sequence[Fact], opener: Opener) -> Iterator[Node]:
    """The text, in which each figure that stands for exactly one operand opens that operand's page."""
    at = 0
    for quantity in find_quantities(text):
        meant = [fact for fact in operands if _stands_for(quantity, fact)]
        if len(meant) == 1:
            yield text[at : quantity.start]
            yield link(text[quantity.start : quantity.stop], partial(opener, meant[0]), title=place(meant[0]))
            at = quantity.stop
    yield text[at:]


def _stands_for(quantity: Quantity, fact: Fact) -> bool:
    """Signs aside, since a cost printed in brackets is given as positive. Millions are shown rounded."""
    gap = abs(abs(quantity.value) - abs(fact.value))
    rounding = Decimal("0.05").scaleb(quantity.scale) if quantity.scale > 0 else 0
    return fact.unit.startswith(quantity.unit or "") and gap <= rounding


def operand_table(operands: Sequence[Fact], opener: Opener) -> Element:
    """A long one starts folded. Documents are named once, underneath, to keep each row on a line."""
    rows = [
        [
            el("span", row_name(fact), " ", badge("Corrected", "good") if fact.corrected_by else None),
            el("span.whole", period_name(fact)),
            el("div.number", link(amount(fact), partial(opener, fact), title=place(fact))),
            el("div.number", str(fact.page), title=place(fact)),
        ]
        for fact in operands
    ]
    documents = listed(list(dict.fromkeys(fact.document for fact in operands)))
    drawn = el(
        "div.operands",
        table(["Line item", "Period", "Figure", "Page"], rows),
        el("p.muted", f"From {documents}"),
    )
    is_long = len(operands) > _UNFOLDED_OPERANDS
    return el("details", el("summary", f"The {len(operands)} figures used"), drawn) if is_long else drawn


def citation_list(citations: Sequence[Citation], opener: Opener) -> Iterator[Element]:
    """One line for a row, however many of its cells are cited."""
    rows: dict[Citation, Citation] = {}
    for citation in citations:
        rows.setdefault(citation._replace(box=None), citation)
    for citation in rows.values():
        quote = squeeze(citation.quote)
        short = quote[:_QUOTED_CHARACTERS] + "…" * (len(quote) > _QUOTED_CHARACTERS)
        yield el("p", link(place(citation), partial(opener, citation)), " ", el("span.muted", short))
