"""What-ifs: the user's own numbers, put in place of reported ones."""

from decimal import Decimal
from itertools import pairwise

from ...core import formulas
from ...core.catalogue import DAYS_IN_PERIOD, Catalogue
from ...core.formulas import Number
from .composing import Composition
from .spans import Kind

_SUPPOSING = ("at", "if", "assuming", "assume", "suppose", "with")


def assume(composed: Composition, catalogue: Catalogue) -> None:
    """Take "at a 25% tax rate", "if capex were $2 billion" or "a 360-day year" as a definition."""
    spans = composed.spans
    for span in spans:
        if span.kind is Kind.DAYS:
            composed.definitions[DAYS_IN_PERIOD] = Number(Decimal(span.value))
    if sum(span.kind is Kind.MEASURE for span in spans) < 2:
        return
    for pair in pairwise(span for span in spans if span.kind is not Kind.FILLER):
        values = {span.kind: span.value for span in pair}
        is_supposed = any(span.value in _SUPPOSING for span in spans if span.start < pair[0].start)
        if is_supposed and values.keys() == {Kind.MEASURE, Kind.NUMBER}:
            key, given = values[Kind.MEASURE].key, values[Kind.NUMBER]
            if key and given.unit:
                composed.definitions[key] = Number(given.value, given.unit, assumed=True)
                composed.assumed.append(key)
                composed.spans = [
                    each.turned(Kind.FILLER) if each in pair else each for each in composed.spans
                ]
                if not catalogue[key].is_line_item:
                    _recompute_from(key, composed, catalogue)


def _recompute_from(changed: str, composed: Composition, catalogue: Catalogue) -> None:
    """A line item that follows from an assumed rate is computed from it, not read from the page."""
    for entry in catalogue.values():
        if entry.what_if and entry.key not in composed.definitions:
            formula = formulas.parse(entry.what_if)
            if any(term.key == changed for term in formulas.terms(formula)):
                composed.definitions[entry.key] = formula
                _recompute_from(entry.key, composed, catalogue)
