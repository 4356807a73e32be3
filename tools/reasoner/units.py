"""Restate a program over printed figures as one over base units, and work out the unit of its result.

The data sets' programs juggle thousands and percents by hand. Facts carry their scale and unit, so
those steps are dropped, and a program whose units do not agree is no answer.
"""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from ...core.evidence import Fact
from ...core.quantities import COUNT, PERCENT, RATIO, is_money, is_per_share
from ...core.words import words
from .shapes import SLOTS, Act, Shape, steps_of

CONSTANT, FRACTION, VERDICT = "constant", "fraction", "verdict"
_RESCALINGS = frozenset(str(10**power) for power in (2, 3, 4, 5, 6, 9))
_INDEX_BASE = "100"
_SLIPPED_MEAN = re.compile(r"add (#\d) ([2-6]); divide #\d 2$")
"""Many of FinQA's gold averages add the count and halve, where dividing by the count was meant."""


class Term(NamedTuple):
    """A number or a nested DSL call, with its unit and the facts in it."""

    text: str
    unit: str
    facts: tuple[Fact, ...] = ()

    @classmethod
    def of(cls, fact: Fact, signless: bool = False) -> "Term":
        return cls(f"{abs(fact.value) if signless else fact.value:f}", fact.unit, (fact,))

    @classmethod
    def given(cls, value: Decimal, unit: str | None) -> "Term":
        return cls(f"{value:f}", unit or CONSTANT)


def restate(shape: Shape, terms: Sequence[Term], as_percent: bool) -> Term | None:
    """A quotient of like units comes out as a percent or as a ratio, as asked."""
    if shape.act == Act.LOOK_UP:
        return terms[0]
    if shape.act == Act.AGGREGATE:
        return _call(shape.form, terms, terms[0].unit) if len({term.unit for term in terms}) == 1 else None
    known: dict[str, Term | None] = dict(zip(SLOTS, terms, strict=False))
    steps = steps_of(_SLIPPED_MEAN.sub(r"divide \1 \2", shape.form))
    is_index = any(step[::2] == ("subtract", _INDEX_BASE) for step in steps)
    result = None
    for index, (operation, *names) in enumerate(steps):
        left, right = (known.get(name, Term(name, CONSTANT)) for name in names)
        if left is None or right is None:
            return None
        if is_index and (operation, names[1]) == ("divide", _INDEX_BASE):
            result = _call(operation, [left, right], FRACTION)
        elif operation in ("multiply", "divide") and names[1] in _RESCALINGS:
            result = left
        else:
            result = _combine(operation, left, right)
        known[f"#{index}"] = result
    if result is None or result.unit != FRACTION:
        return result
    return (
        _call("multiply", [result, Term("100", CONSTANT)], PERCENT)
        if as_percent
        else result._replace(unit=RATIO)
    )


def _call(operation: str, terms: Sequence[Term], unit: str) -> Term:
    facts = tuple(dict.fromkeys(fact for term in terms for fact in term.facts))
    return Term(f"{operation}({', '.join(term.text for term in terms)})", unit, facts)


def _combine(operation: str, left: Term, right: Term) -> Term | None:
    if _is_rate_of(operation, left, right):
        left = _as_fraction(left)
    if _is_rate_of(operation, right, left):
        right = _as_fraction(right)
    rules = {"multiply": _product, "divide": _quotient, "exp": _power}
    unit = rules.get(operation, _common)(left, right)
    return _call(operation, [left, right], VERDICT if operation == "greater" else unit) if unit else None


def _is_rate_of(operation: str, term: Term, other: Term) -> bool:
    """A percent that scales an amount, or is added to 1, must be a fraction first."""
    if term.unit != PERCENT or other.unit == PERCENT:
        return False
    return other.unit != CONSTANT or (operation in ("add", "subtract") and other.text == "1")


def _as_fraction(term: Term) -> Term:
    return _call("divide", [term, Term("100", CONSTANT)], FRACTION)


def _common(left: Term, right: Term) -> str | None:
    """A bare number can only be set against a figure that is printed without a scale."""
    if left.unit == right.unit:
        return left.unit
    for constant, other in ((left, right), (right, left)):
        if constant.unit == CONSTANT and (
            other.unit == FRACTION or not any(fact.scale for fact in other.facts)
        ):
            return other.unit
    return None


def _product(left: Term, right: Term) -> str | None:
    for factor, other in ((right, left), (left, right)):
        if factor.unit in (CONSTANT, FRACTION, RATIO):
            return other.unit
        if factor.unit == COUNT and (is_money(other.unit) or is_per_share(other.unit)):
            return other.unit[:3]
    return None


def _quotient(left: Term, right: Term) -> str | None:
    if left.unit == right.unit:
        return FRACTION
    if right.unit in (CONSTANT, FRACTION, RATIO):
        return left.unit
    if is_money(left.unit) and right.unit == COUNT:
        of_shares = any("share" in words(" ".join([fact.label, *fact.columns])) for fact in right.facts)
        return f"{left.unit}/share" if of_shares else left.unit
    return COUNT if right.unit == f"{left.unit}/share" else None


def _power(left: Term, right: Term) -> str | None:
    return FRACTION if left.unit == FRACTION and right.unit in (CONSTANT, FRACTION) else None
