"""Ratios that a sentence leaves unnamed, between things that it has already spoken of."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...core.quantities import PERCENT, RATIO, is_money
from ..figures.request import Subject
from .assertions import Assertion, Role
from .pieces import Part, Piece, Run, measure_of
from .wording import COVERING, NARROWING


def with_ratios(assertions: Sequence[Assertion], pieces: Run) -> Iterator[Assertion]:
    for at, each in enumerate(assertions):
        figure = next((piece for piece in pieces.of(Part.AMOUNT) if piece.value == each.amount), None)
        if figure is None or each.role is not Role.LEVEL or not each.subjects:
            yield each
        elif figure.value.unit == PERCENT and _is_bare_margin(pieces, figure):
            yield _margin(each, assertions[:at])
        elif figure.value.unit == RATIO and pieces.says(COVERING):
            yield _cover(each, pieces)
        else:
            yield each


def _is_bare_margin(pieces: Run, figure: Piece) -> bool:
    """ "A 20% margin" or "a margin of 20%", with no word to say which."""
    leading = [each.value for each in pieces.before(figure)[-3:]]
    return pieces.after(figure).head(1).says(["margin"]) or leading == ["a", "margin", "of"]


def _margin(assertion: Assertion, earlier: Sequence[Assertion]) -> Assertion:
    """The profit last given, over the same segment's revenue."""
    for each in reversed(earlier):
        subject = next(iter(each.subjects), None)
        is_sum = each.amount and is_money(each.amount.unit) and each.role is Role.LEVEL
        if is_sum and subject and subject.measure and subject.measure.key != "revenue":
            segment = tuple(w for w in subject.qualifiers if w.narrows and w.word not in NARROWING)
            sales = Subject(subject.company, measure_of("revenue", "revenue"), segment)
            return replace(assertion, subjects=(subject,), whole=sales, is_negative=each.is_negative)
    return assertion


def _cover(assertion: Assertion, pieces: Run) -> Assertion:
    """ "Cash flow covered the dividend 4x", or "the dividend was covered 4x by cash flow"."""
    measures = pieces.of(Part.MEASURE)
    if len(measures) != 2 or any(word.narrows for word in assertion.subjects[0].qualifiers):
        return assertion
    is_passive = pieces.after(measures[0]).before(measures[1]).of(Part.BY)
    company = assertion.subjects[0].company
    over, under = (Subject(company, each.value) for each in (measures[::-1] if is_passive else measures))
    return replace(assertion, subjects=(over,), whole=under)
