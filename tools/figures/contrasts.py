"""One thing against another: a share of a whole, or the gap between two companies, segments or measures."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from ...core.evidence import Claim
from ...core.formulas import Binary, Formula, Term, substitute
from ...core.periods import Period
from ...core.quantities import PERCENT, RATIO
from ...core.words import words
from ..linker import Link
from . import movements, values
from .figure import Figure, Missing, calculate, relative_change, surest
from .request import Request, Subject


def share(request: Request, order: str = "") -> Claim:
    """`order` is `reverse` if the question names the whole first."""
    subjects, link = request.subjects(), request.link
    period = request.periods(subjects[0])[-1]
    if len(subjects) == 1 and link.earlier and (not subjects[0].qualifiers or "that" in words(link.plain)):
        return _share_of_earlier(request, link.earlier, subjects[0])
    if len(subjects) == 2:
        part, whole = subjects[::-1] if order else subjects
        result = calculate("/", request.level(part, period), request.level(whole, request.periods(whole)[-1]))
        name = request.name(part)
    elif len(subjects) == 1 and subjects[0].qualifiers and request.entry(subjects[0]):
        part, whole = subjects[0], replace(subjects[0], qualifiers=())
        result, name = share_of_whole(request, part, period), request.name(replace(part, measure=None))
    else:
        return values.figure(request)
    return _share_claim(request, result, f"{part.company.owner} {name}", whole)


def _share_of_earlier(request: Request, earlier: Link, whole: Subject) -> Claim:
    """Divides the last turn's figure. A year that named that figure's row is not the whole's."""
    before = request.asking(earlier)
    whole = replace(
        whole, qualifiers=tuple(word for word in whole.qualifiers if word in request.link.leftover)
    )
    result = calculate("/", before.only_figure(), request.level(whole, request.periods(whole)[-1]))
    part = before.subjects()[0]
    return _share_claim(request, result, f"{part.company.owner} {before.name(part)}", whole)


def _share_claim(request: Request, result: Figure, part: str, whole: Subject) -> Claim:
    formats = request.link.formats
    is_multiple = "times" in request.link.markers or (RATIO in formats and PERCENT not in formats)
    result = result.in_unit(RATIO if is_multiple else PERCENT)
    size = f"{request.show(result)} {'of' if result.unit == PERCENT else 'times'} {request.name(whole)}"
    when = request.when(whole, request.periods(whole)[-1], result)
    return request.claim(f"{part} was {size} {when}.", result, [whole])


def share_of_whole(request: Request, part: Subject, period: Period) -> Figure:
    """The words may name a part of the measure ("europe"), another figure ("rent"), or a printed percent."""
    whole = Term(part.measure.key if part.measure else None)
    if not any(word.narrows for word in part.qualifiers):
        part = replace(part, qualifiers=tuple(word._replace(narrows=True) for word in part.qualifiers))

    def as_part(formula: Formula) -> Formula:
        return Binary("/", formula, whole)

    def as_own_figure(formula: Formula) -> Formula:
        return as_part(substitute(formula, lambda term: replace(term, key=None, text="", unit="money")))

    def as_printed(formula: Formula) -> Formula:
        return substitute(formula, lambda term: replace(term, unit=PERCENT))

    return surest(
        partial(request.find, part, period, shape) for shape in (as_part, as_own_figure, as_printed)
    )


def gap(request: Request) -> Claim:
    if "times" in request.link.markers:
        return share(request)
    if recalled := request.recalled(2):
        result, (first, second) = calculate("-", *recalled), map(request.show, recalled)
        return request.claim(f"{first} less {second} is {request.show(result)}.", result, request.subjects())
    sides = two_sides(request)
    if sides is None and len(request.link.periods) < 2:
        raise Missing("The question does not name two things to set against each other.")
    if sides is None:
        return movements.change(request)
    said, (first, second) = side_by_side(request, sides)
    is_relative = PERCENT in request.link.formats and first.unit != PERCENT
    result = relative_change(second, first) if is_relative else calculate("-", first, second)
    return request.claim(f"The difference is {request.show(result)}: {said}.", result, sides)


def two_sides(request: Request) -> list[Subject] | None:
    """The two things that the question sets against each other, looking back a turn if it names only one."""
    sides, earlier = request.sides(), request.link.earlier
    while len(sides) == 1 and earlier and len(request.periods(sides[0])) == 1:
        others = [replace(sides[0], measure=each) for each in earlier.measures if each != sides[0].measure]
        others += [replace(sides[0], company=each) for each in earlier.companies if each != sides[0].company]
        sides, earlier = [*others[:1], *sides], earlier.earlier
    return sides if len(sides) == 2 else None


def side_by_side(request: Request, sides: Sequence[Subject]) -> tuple[str, list[Figure]]:
    """Each side's figure. Given a period for each side, each takes its own, in the order asked."""
    link = request.link
    by = "cagr" if "cagr" in link.cues else "growth" if link.cues & {"growth", "yearly"} else ""
    has_own_periods = len(link.periods) == len(sides) and not (link.is_range or by)
    said, figures = [], []
    for at, side in enumerate(sides):
        asked = request.at(link.periods[at]) if has_own_periods else request
        figures.append(movements.measured(asked, side, by))
        said.append(asked.statement(side, asked.periods(side)[-1], figures[-1], by))
    is_one_split = len({(side.company, side.measure) for side in sides}) == 1
    if is_one_split and len({(fact.document, fact.page) for each in figures for fact in each.operands}) > 1:
        figures[0] = figures[0].doubting("The two figures come from different tables.")
    return "; ".join(said), figures
