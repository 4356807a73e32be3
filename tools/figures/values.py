"""Questions that a figure answers: its level, its change or growth, an average, a total, a share, a gap."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from functools import partial
from itertools import pairwise

from ...core.evidence import Claim, Point
from ...core.formulas import At, Binary, Call, Term, spans_time, substitute
from ...core.periods import Period
from ...core.quantities import PERCENT, RATIO, write_quantity
from ...core.words import capitalised, listed
from .figure import Figure, Missing, aggregate, calculate, magnitude, merged, number, surest
from .request import Request, Shape, Subject

USUAL_YEARS = 3


def figure(request: Request) -> Claim:
    subjects = request.subjects()
    found = {subject: _over_time(request, subject) for subject in subjects}
    text = " ".join(_levels(request, subject, pairs) for subject, pairs in found.items())
    series = [
        Point(
            f"{subject.company.owner} {request.name(subject)}",
            subject.company.calendar.name(period),
            each.value,
            each.unit,
        )
        for subject, pairs in found.items()
        for period, each in pairs
    ]
    if len(series) == 1:
        return request.claim(text, _with_context(request, subjects[0], *found[subjects[0]][0]), subjects)
    every = merged([each for pairs in found.values() for _, each in pairs])
    return request.claim(text, every, subjects, has_value=False, series=series)


def _over_time(request: Request, subject: Subject) -> list[tuple[Period, Figure]]:
    periods = request.series(subject, USUAL_YEARS if "trend" in request.link.markers else 1)
    if subject.measure and spans_time(subject.measure.formula) and len(periods) == 2:
        periods = periods[-1:]
    try:
        return [(period, request.level(subject, period)) for period in periods]
    except Missing:
        for period in request.whenever(subject) if len(periods) == 1 else ():
            with suppress(Missing):
                return [(period, request.level(subject, period))]
        raise


def _levels(request: Request, subject: Subject, pairs: Sequence[tuple[Period, Figure]]) -> str:
    said = [f"{request.show(each)} {request.when(subject, period, each)}" for period, each in pairs]
    return f"{subject.company.owner} {request.name(subject, pairs[-1][1])} was {listed(said)}."


def _with_context(request: Request, subject: Subject, period: Period, found: Figure) -> Figure:
    """Add the company's own figure for a metric, and a line item's near namesake where that differs."""
    entry = request.entry(subject)
    if entry is None or subject.qualifiers or entry.key in request.link.definitions:
        return found
    documents = [each for each in subject.company.documents if each.name == found.operands[0].document]
    evaluation = request.figures.evaluation(subject.company, documents, request.basis)
    if not entry.is_line_item and found.steps:
        own = evaluation.printed(Term(entry.key), entry, period)
        if own and not own.doubts and own.confidence > 0.8:
            found = found.noting(f"The company reports {request.show(own)} (page {own.operands[0].page}).")
        kinds = {fact.period.months for fact in found.operands if fact.period}
        if 0 in kinds and any(0 < months < 12 for months in kinds) and entry.unit in (PERCENT, RATIO):
            found = found.noting("It covers part of a year and is not annualised.")
    if entry.mention:
        try:
            other = evaluation.value(Term(entry.mention), period)
        except Missing:
            return found
        if other.value != found.value and not other.doubts:
            name = capitalised(request.catalogue[entry.mention].name)
            found = found.noting(f"{name} was {request.show(other)}.")
    return found


def pair(request: Request, subject: Subject, first: Period, last: Period) -> tuple[Figure, Figure]:
    """The subject at two periods, from one filing if one has both, so that a restatement cannot fall between."""
    both = request.find(subject, last, lambda formula: Binary("-", At(formula, last), At(formula, first)))
    pinned = request.within({fact.document for fact in both.operands})
    earlier, later = pinned.level(subject, first), pinned.level(subject, last)
    later = replace(
        later, doubts=merged([later, both]).doubts, confidence=min(later.confidence, both.confidence)
    )
    if any(note.startswith("As restated") for note in both.notes):
        later = later.noting("Both figures are as restated in the later filing.")
    lengths = [{fact.period.months for fact in each.operands if fact.period} for each in (earlier, later)]
    if first.months != last.months and lengths[0] != lengths[1]:
        later = later.doubting("The two periods differ in length.")
    return earlier, later


def relative_change(earlier: Figure, later: Figure) -> Figure:
    growth = calculate("/", calculate("-", later, earlier), magnitude(earlier)).in_unit(PERCENT)
    return growth.noting("The base is negative; growth is on its size.") if earlier.value < 0 else growth


def movement(
    request: Request, subject: Subject, periods: Sequence[Period], earlier: Figure, later: Figure
) -> str:
    """ "Acme's revenue rose from $10 million for FY2023 to $12 million for FY2024"."""
    verb = (
        "rose" if later.value > earlier.value else "fell" if later.value < earlier.value else "was unchanged"
    )
    start, stop = (
        request.when(subject, p, each).split(" (")[0]
        for p, each in ((periods[0], earlier), (periods[-1], later))
    )
    plain = partial(write_quantity, places=request.link.places if later.unit == RATIO else None)
    name = f"{subject.company.owner} {request.name(subject, later)}"
    return f"{name} {verb} from {plain(earlier.value, earlier.unit)} {start} to {plain(later.value, later.unit)} {stop}"


def change(request: Request, is_relative: bool = False) -> Claim:
    subjects, formats = request.subjects(), request.link.formats
    texts, results = [], []
    for subject in subjects:
        periods = _ends(request, subject)
        earlier, later = pair(request, subject, periods[0], periods[-1])
        difference = calculate("-", later, earlier)
        if later.unit == PERCENT:
            result = difference
            size = (
                f"{abs(result.value) * 100:,.0f} basis points"
                if "points" in formats
                else f"{abs(result.value):.2f} points"
            )
        elif (is_relative or PERCENT in formats) and "absolute" not in formats:
            result = relative_change(earlier, later)
            size = request.show(result)
        else:
            result = difference
            size = request.show(result)
            size += (
                f" ({write_quantity(relative_change(earlier, later).value, PERCENT)})"
                if earlier.value > 0
                else ""
            )
        texts.append(f"{movement(request, subject, periods, earlier, later)}, a change of {size}.")
        results.append(result)
    return request.claim(" ".join(texts), merged(results), subjects, has_value=len(results) == 1)


growth = partial(change, is_relative=True)


def _ends(request: Request, subject: Subject, usual: int = 2) -> list[Period]:
    """ "Over three years" starts three years before the last."""
    is_single = len(request.periods(subject)) == 1
    return request.periods(
        subject, (request.link.years + 1 if request.link.years else usual) if is_single else 1
    )


def compound_growth(request: Request, subject: Subject) -> tuple[str, Figure]:
    periods = _ends(request, subject, USUAL_YEARS)
    earlier, later = pair(request, subject, periods[0], periods[-1])
    if earlier.value <= 0 or later.value < 0:
        raise Missing("A compound growth rate has no meaning from or to a figure below zero.", is_final=True)
    years = Decimal(round((periods[-1].end - periods[0].end).days / 91.3)) / 4
    factor = calculate("^", calculate("/", later, earlier), calculate("/", number(1), number(years)))
    rate = calculate("-", factor, number(1)).in_unit(PERCENT)
    said = movement(request, subject, periods, earlier, later)
    return f"{said}, a compound annual rate of {request.show(rate)} over {years.normalize():f} years.", rate


def cagr(request: Request) -> Claim:
    subjects = request.subjects()
    texts, rates = zip(*(compound_growth(request, subject) for subject in subjects), strict=True)
    return request.claim(" ".join(texts), merged(rates), subjects, has_value=len(rates) == 1)


def average(request: Request) -> Claim:
    subjects = request.subjects()
    subject, periods = subjects[0], request.series(subjects[0])
    if len(subjects) == len(periods) == 1:
        entry = request.entry(subject)
        if entry is None or subject.qualifiers or not request.catalogue.is_balance(entry.key):
            raise Missing("The question does not say which periods to average over.")
        mean = request.find(subject, periods[0], lambda formula: Call("avg", formula))
        text = (
            f"{subject.company.owner} average of opening and closing {entry.name} was {request.show(mean)}."
        )
        return request.claim(text, mean, subjects)
    return _aggregated(request, subjects, "table_average", "average")


def total(request: Request) -> Claim:
    return _aggregated(request, request.sides(), "table_sum", "total")


def _aggregated(request: Request, subjects: Sequence[Subject], operation: str, word: str) -> Claim:
    parts: list[Figure] = []
    for subject in subjects:
        periods = request.series(subject)
        if "growth" in request.link.cues:
            periods = periods if request.link.is_range else [periods[0].shifted(-12), *periods]
            parts += [relative_change(*pair(request, subject, *ends)) for ends in pairwise(periods)]
        else:
            parts += [request.level(subject, period) for period in periods]
    result = aggregate(operation, parts)
    names = [request.when(subjects[0], period).split(" (")[0][4:] for period in request.series(subjects[0])]
    what = listed(list(dict.fromkeys(request.name(subject) for subject in subjects)))
    what += " growth" * ("growth" in request.link.cues)
    whose = listed(list(dict.fromkeys(subject.company.owner for subject in subjects)))
    each = listed([write_quantity(part.value, part.unit) for part in parts])
    text = f"The {word} of {whose} {what} for {listed(names)} was {request.show(result)}, from {each}."
    return request.claim(text, result, subjects)


def share(request: Request, is_reversed: bool = False) -> Claim:
    subjects, link = request.subjects(), request.link
    period = request.periods(subjects[0])[-1]
    if (
        len(subjects) == 1
        and link.earlier
        and link.earlier.measures
        and link.earlier.measures != link.measures
    ):
        subjects.insert(0, replace(subjects[0], measure=link.earlier.measures[0]))
    if len(subjects) == 2:
        part, whole = subjects[::-1] if is_reversed else subjects
        result = calculate("/", request.level(part, period), request.level(whole, request.periods(whole)[-1]))
    elif len(subjects) == 1 and subjects[0].qualifiers and request.entry(subjects[0]):
        part, whole = subjects[0], replace(subjects[0], qualifiers=())
        result = share_of_whole(request, part, period)
    else:
        return figure(request)
    is_multiple = "times" in link.markers or (RATIO in link.formats and PERCENT not in link.formats)
    result = result.in_unit(RATIO if is_multiple else PERCENT)
    relation = "of" if result.unit == PERCENT else "times"
    name = request.name(
        replace(part, measure=None) if part.measure == whole.measure and part.qualifiers else part
    )
    text = f"{part.company.owner} {name} was {request.show(result)} {relation} {request.name(whole)}"
    return request.claim(f"{text} {request.when(part, period, result)}.", result, subjects)


def share_of_whole(request: Request, part: Subject, period: Period) -> Figure:
    """The words may name a part of the measure ("europe"), a figure of their own ("rent"), or a printed percent."""
    whole = Term(part.measure.key if part.measure else None)
    if not any(word.narrows for word in part.qualifiers):
        part = replace(part, qualifiers=tuple(word._replace(narrows=True) for word in part.qualifiers))
    shapes: list[Shape] = [
        lambda formula: Binary("/", formula, whole),
        lambda formula: Binary(
            "/", substitute(formula, lambda term: replace(term, key=None, unit="money")), whole
        ),
        lambda formula: substitute(formula, lambda term: replace(term, unit=PERCENT)),
    ]
    return surest(partial(request.find, part, period, shape) for shape in shapes)


def two_sides(request: Request) -> list[Subject] | None:
    """The two things that the question sets against each other, looking back a turn if it names one or none."""
    sides, earlier = request.sides(), request.link.earlier
    while len(sides) == 1 and earlier and len(request.periods(sides[0])) == 1:
        others = [replace(sides[0], measure=each) for each in earlier.measures if each != sides[0].measure]
        others += [replace(sides[0], company=each) for each in earlier.companies if each != sides[0].company]
        sides, earlier = [*others[:1], *sides], earlier.earlier
    return sides if len(sides) == 2 else None


def side_by_side(request: Request, sides: Sequence[Subject]) -> tuple[str, list[Figure]]:
    """Each side's figure. With a period for each side, each takes its own, in the order asked."""
    whens = request.link.periods
    own = (
        [request.at(when) for when in whens]
        if len(whens) == len(sides) and not request.link.is_range
        else None
    )
    said, figures = [], []
    for side, asked in zip(sides, own or [request] * len(sides), strict=True):
        if request.link.cues & {"growth", "cagr", "yearly"}:
            periods = _ends(request, side)
            is_compound = "cagr" in request.link.cues
            found = (
                compound_growth(request, side)[1]
                if is_compound
                else relative_change(*pair(request, side, periods[0], periods[-1]))
            )
            period, name = periods[-1], f"{request.name(side)} growth"
        else:
            period = asked.periods(side)[-1]
            found, name = request.level(side, period), request.name(side)
        said.append(
            f"{side.company.owner} {name} was {request.show(found)} {request.when(side, period, found).split(' (')[0]}"
        )
        figures.append(found)
    return "; ".join(said), figures


def gap(request: Request) -> Claim:
    if "times" in request.link.markers:
        return share(request)
    sides = two_sides(request)
    if sides is None and len(request.link.periods) < 2:
        raise Missing("The question does not name two things to set against each other.")
    if sides is None:
        return change(request)
    said, (first, second) = side_by_side(request, sides)
    is_relative = PERCENT in request.link.formats and first.unit != PERCENT
    result = relative_change(second, first) if is_relative else calculate("-", first, second)
    return request.claim(f"The difference is {request.show(result)}: {said}.", result, sides)
