"""A figure's level in one period or several, and its average or total over them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise

from ...core.evidence import Claim, Point
from ...core.formulas import Call, Term, spans_time
from ...core.periods import Period
from ...core.quantities import PERCENT, RATIO, is_money, write_quantity
from ...core.words import capitalised, listed
from .figure import Figure, Missing, aggregate, merged, relative_change
from .movements import pair
from .request import USUAL_YEARS, Request, Subject


def figure(request: Request) -> Claim:
    subjects, sentences, series, figures = request.subjects(), [], [], []
    for subject in subjects:
        levels = _over_time(request, subject)
        name = f"{subject.company.owner} {request.name(subject, levels[-1][1])}"
        said = [f"{request.show(each)} {request.when(subject, period, each)}" for period, each in levels]
        sentences.append(f"{name} was {listed(said)}.")
        series += [Point(name, subject.company.calendar.name(p), each.value, each.unit) for p, each in levels]
        figures += levels
    if PERCENT in request.link.formats and is_money(figures[0][1].unit):
        raise Missing("The question asks for a percent, but not of what.")
    if len(figures) > 1:
        every = merged([each for _, each in figures])
        return request.claim(" ".join(sentences), every, subjects, has_value=False, series=series)
    period, found = figures[0]
    for note in _beside(request, subjects[0], period, found):
        found = found.noting(note)
    return request.claim(sentences[0], found, subjects)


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


def _beside(request: Request, subject: Subject, period: Period, found: Figure) -> Iterator[str]:
    """The company's own figure for a metric, and a line item's near namesake where that differs."""
    entry = request.entry(subject)
    if entry is None or subject.qualifiers or entry.key in request.link.definitions:
        return
    document = request.figures.library.document(found.operands[0].document)
    evaluation = request.figures.evaluation(subject.company, [document], request.basis)
    if not entry.is_line_item and found.steps:
        own = evaluation.printed(Term(entry.key), entry, period)
        if own and not own.doubts and own.confidence > 0.8:
            yield f"The company reports {request.show(own)} (page {own.operands[0].page})."
        lengths = {fact.period.months for fact in found.operands if fact.period}
        if 0 in lengths and lengths - {0, 12} and entry.unit in (PERCENT, RATIO):
            yield "It covers part of a year and is not annualised."
    with suppress(Missing):
        other = evaluation.value(Term(entry.mention), period) if entry.mention else found
        if other.value != found.value and not other.doubts:
            yield f"{capitalised(request.catalogue[entry.mention].name)} was {request.show(other)}."


def average(request: Request) -> Claim:
    subjects = request.subjects()
    subject, periods = subjects[0], request.series(subjects[0])
    if len(subjects) > 1 or len(periods) > 1:
        return _aggregated(request, subjects, "table_average", "average")
    entry = request.entry(subject)
    if entry is None or subject.qualifiers or not request.catalogue.is_balance(entry.key):
        raise Missing("The question does not say which periods to average over.")
    mean = request.find(subject, periods[0], lambda formula: Call("avg", formula))
    text = f"{subject.company.owner} average of opening and closing {entry.name} was {request.show(mean)}."
    return request.claim(text, mean, subjects)


def total(request: Request) -> Claim:
    if recalled := request.recalled(2):
        result = aggregate("table_sum", recalled)
        said = listed([request.show(each) for each in recalled])
        return request.claim(f"{said} come to {request.show(result)}.", result, request.subjects())
    return _aggregated(request, request.sides(), "table_sum", "total")


def _aggregated(request: Request, subjects: Sequence[Subject], operation: str, word: str) -> Claim:
    is_of_growth = "growth" in request.link.cues
    parts = [part for each in subjects for part in (_growths if is_of_growth else _levels)(request, each)]
    if len(parts) < 2:
        raise Missing(f"The question names only one figure to take the {word} of.")
    result = aggregate(operation, parts)
    whose = listed(list(dict.fromkeys(subject.company.owner for subject in subjects)))
    what = listed(list(dict.fromkeys(map(request.name, subjects)))) + " growth" * is_of_growth
    when = listed([subjects[0].company.calendar.name(period) for period in request.series(subjects[0])])
    each = listed([write_quantity(part.value, part.unit) for part in parts])
    text = f"The {word} of {whose} {what} for {when} was {request.show(result)}, from {each}."
    return request.claim(text, result, subjects)


def _levels(request: Request, subject: Subject) -> list[Figure]:
    return [request.level(subject, period) for period in request.series(subject)]


def _growths(request: Request, subject: Subject) -> list[Figure]:
    periods = request.series(subject)
    periods = periods if request.link.is_range else [periods[0].shifted(-12), *periods]
    return [relative_change(*pair(request, subject, *ends)) for ends in pairwise(periods)]
