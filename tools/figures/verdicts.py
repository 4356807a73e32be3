"""Yes/no questions that a comparison of figures settles."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from ...core import dsl
from ...core.evidence import Claim
from ...core.quantities import PERCENT
from ...core.words import listed, words
from . import contrasts, movements, ranking
from .breakdowns import is_kind_of_part
from .figure import (
    Figure,
    Missing,
    aggregate,
    calculate,
    chained,
    magnitude,
    merged,
    number,
    relative_change,
    unit_of,
)
from .request import USUAL_YEARS, Request, Subject

_AGAINST_ZERO = {"positive": "higher", "negative": "lower", "any": "changed"}
PROFITS = ("net_income", "operating_income", "pretax_income")
_BELOW_ZERO = frozenset(words("loss lose lost losing negative deficit red unprofitable"))
_STEADY_POINTS, _STEADY_PERCENT = Decimal(2), Decimal(10)


class _Comparison(NamedTuple):
    left: Figure
    test: str
    """`higher`, `lower` or `changed`."""
    right: Figure
    said: str
    accounts_for: Sequence[str] = ()


def compare(request: Request, test: str) -> Claim:
    sides = request.sides()
    left, test, right, said, accounts_for = _comparison(request, sides, test)
    unit_of("-", left.unit, right.unit)
    if test == "changed":
        program = chained("greater", [magnitude(calculate("-", left, right)), number(0)])
    else:
        program = chained("greater", [left, right] if test == "higher" else [right, left])
    verdict = bool(dsl.run(program))
    text = f"{'Yes' if verdict else 'No'}. {said}."
    claim = request.claim(text, merged([left, right]), sides, has_value=False)
    return replace(claim, verdict=verdict, program=dsl.write(program), accounts_for=tuple(accounts_for))


def _comparison(request: Request, sides: Sequence[Subject], asked: str) -> _Comparison:
    subject, link = request.subjects()[0], request.link
    test = _AGAINST_ZERO.get(asked, asked)
    if test in ("better", "worse"):
        entry = request.entry(subject)
        test = "higher" if (test == "better") != bool(entry and entry.lower_is_better) else "lower"
    if test == "stable":
        return _stability(request, subject)
    if "share" in link.cues and link.numbers and subject.qualifiers:
        return _concentration(request, subject, test)
    looks_back = "gap" in link.cues and not link.numbers
    if (len(sides) > 1 or looks_back) and (both := contrasts.two_sides(request)):
        said, (left, right) = contrasts.side_by_side(request, both)
        return _Comparison(left, test, right, said)
    if len(request.subjects()) > 1:
        raise Missing("The question compares more things than one yes or no can answer.")
    if link.cues & {"growth", "change", "yearly"} or not (link.numbers or asked in _AGAINST_ZERO):
        return _over_time(request, subject, test)
    period = request.periods(subject)[-1]
    level = request.level(subject, period)
    if not link.numbers and subject.measure and subject.measure.key in PROFITS:
        # "Did it turn a profit?" and "did it make a loss?" each say which side of zero they mean.
        test = "higher" if _BELOW_ZERO.isdisjoint(words(link.plain)) else "lower"
    return _Comparison(level, test, _threshold(request, level), request.statement(subject, period, level))


def _over_time(request: Request, subject: Subject, test: str) -> _Comparison:
    link, moved = request.link, movements.as_asked(request, subject)
    if test == "changed" and link.direction:
        test = "higher" if link.direction > 0 else "lower"
    is_loss = subject.measure is not None and not {"loss", "deficit"}.isdisjoint(words(subject.measure.text))
    if is_loss and link.direction and moved.earlier.value < 0:
        test = "lower" if link.direction > 0 else "higher"  # A loss that narrows is a profit that rises.
    if link.numbers:
        size = moved.growth if link.numbers[0].unit == PERCENT != moved.later.unit else moved.change
        bound, said = _threshold(request, size), f"{moved.said}, a change of {request.show(size)}"
        if link.direction < 0:
            bound, test = (
                number(-abs(bound.value), bound.unit),
                "higher" if "less" in words(link.plain) else "lower",
            )
        return _Comparison(size, test, bound, said)
    # "Was 2021 higher than 2022?" puts the earlier year first.
    named_first = request.at(link.periods[0]).periods(subject)[0] if len(link.periods) == 2 else None
    if "gap" in link.cues and named_first == moved.first:
        return _Comparison(moved.earlier, test, moved.later, moved.said)
    return _Comparison(moved.later, test, moved.earlier, moved.said)


def _concentration(request: Request, subject: Subject, test: str) -> _Comparison:
    """Whether a part, or any segment, is more than some share of the whole."""
    period, whole = request.periods(subject)[-1], replace(subject, qualifiers=())
    kinds = [word.word for word in subject.qualifiers if is_kind_of_part(word.word)]
    if kinds and all(word.word in kinds or not word.narrows for word in subject.qualifiers):
        parts = ranking.parts(request, subject, kinds)
        name = (min if test == "lower" else max)(parts, key=lambda each: parts[each].value)
        share = calculate("/", parts[name], request.level(whole, period)).in_unit(PERCENT)
    else:
        name, kinds = request.name(replace(subject, measure=None)), []
        share = contrasts.share_of_whole(request, subject, period)
    of_what = f"{subject.company.owner} {request.name(whole)} {request.when(subject, period, share)}"
    return _Comparison(
        share, test, _threshold(request, share), f"{name} was {request.show(share)} of {of_what}", kinds
    )


def _stability(request: Request, subject: Subject) -> _Comparison:
    periods = request.series(subject, USUAL_YEARS)
    levels = [request.level(subject, period) for period in periods]
    is_rate = levels[0].unit == PERCENT
    moves = [calculate("-", b, a) if is_rate else relative_change(a, b) for a, b in pairwise(levels)]
    widest = aggregate("table_max", [magnitude(move) for move in moves])
    usual = _STEADY_POINTS if is_rate else _STEADY_PERCENT
    bound = next((given.value for given in request.link.numbers), usual)
    shown = listed([request.show(each) for each in levels])
    said = (
        f"{subject.company.owner} {request.name(subject)} was {shown} "
        f"in the {len(levels)} periods to {subject.company.calendar.name(periods[-1])}; the largest move, "
        f"{widest.value:.1f}{' points' if is_rate else '%'}, is held against {bound}"
    )
    return _Comparison(widest, "lower", number(bound), said)


def _threshold(request: Request, figure: Figure) -> Figure:
    if not request.link.numbers:
        return number(0)
    given = request.link.numbers[0]
    return number(given.value, given.unit if given.unit == PERCENT else None).in_unit(figure.unit)
