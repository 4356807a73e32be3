"""Which is the largest, the smallest or the fastest-growing: among companies, measures, years or segments."""

from collections.abc import Sequence
from dataclasses import replace

from ...core.evidence import Claim
from ...core.formulas import Term
from ...core.periods import Period
from ...core.words import listed, words
from ..linker import Measure
from . import values
from .breakdowns import Breakdown, breakdowns, is_kind_of_part
from .figure import Figure, Missing, calculate, merged
from .lookup import query_for
from .request import Request, Subject

_SHOWN = 5


def rank(request: Request, extreme: str, by: str = "") -> Claim:
    link = request.link
    if not link.measures:
        link = replace(link, measures=(Measure(Term("revenue"), "revenue"),))
        is_of_parts = any(is_kind_of_part(word.word) for word in link.leftover)
        request = request.asking(link) if is_of_parts else request
    sides = request.sides() if len(request.subjects()) > 1 else request.subjects()
    kinds = [word.word for word in link.leftover if is_kind_of_part(word.word)]
    if len(sides) > 1:
        entrants = {_side_name(request, side, sides): _measured(request, side, by) for side in sides}
    elif not kinds and (
        len(periods := request.series(sides[0])) > 2 or "year" in link.masked.lower().split()[:3]
    ):
        periods = periods if len(periods) > 1 else request.series(sides[0], values.USUAL_YEARS)
        entrants = {sides[0].company.calendar.name(p): _measured(request, sides[0], by, p) for p in periods}
    elif not kinds and len(request.sides()) > 1:
        sides = request.sides()
        entrants = {request.name(side): _measured(request, side, by) for side in sides}
    else:
        entrants = parts(request, sides[0], kinds, by)
    for figure in entrants.values():
        calculate("-", figure, next(iter(entrants.values())))  # Refuses figures in different currencies.
    (winner, best), *rest = sorted(entrants.items(), key=lambda pair: pair[1].value, reverse=extreme == "max")
    what = " ".join(
        filter(
            None, [request.name(replace(sides[0], qualifiers=())) if len(link.measures) < 2 else "figure", by]
        )
    )
    others = listed([f"{name} {request.show(figure)}" for name, figure in rest[:_SHOWN]])
    text = f"{winner} had the {'highest' if extreme == 'max' else 'lowest'} {what}: {request.show(best)}."
    claim = request.claim(text, merged([best, *(figure for _, figure in rest)]), sides)
    return replace(claim, notes=(f"Against {others}.", *claim.notes), accounts_for=tuple(kinds))


def _side_name(request: Request, side: Subject, sides: Sequence[Subject]) -> str:
    names = [side.company.name] * (len({each.company for each in sides}) > 1)
    return " ".join(names + [request.name(side)] * (len({each.measure for each in sides}) > 1))


def _measured(request: Request, subject: Subject, by: str, period: Period | None = None) -> Figure:
    if "cagr" in request.link.cues:
        return values.compound_growth(request, subject)[1]
    periods = [period.shifted(-12), period] if period else request.periods(subject, 2)
    if not by:
        return request.level(subject, periods[-1])
    return _moved(*values.pair(request, subject, periods[0], periods[-1]), by)


def _moved(earlier: Figure, later: Figure, by: str) -> Figure:
    return values.relative_change(earlier, later) if by == "growth" else calculate("-", later, earlier)


def parts(request: Request, subject: Subject, kinds: Sequence[str], by: str = "") -> dict[str, Figure]:
    """Each segment's, region's or product's figure; or `by` its growth or change."""
    entry, periods = request.entry(subject), request.periods(subject, 2)
    first, last = (subject.company.flow_period(period) for period in (periods[0], periods[-1]))
    qualifiers = [word.word for word in subject.qualifiers if word.narrows and word.word not in kinds]
    query = query_for(entry, qualifiers)
    try:
        whole = None if qualifiers or not entry else request.find(replace(subject, qualifiers=()), last).value
    except Missing:
        whole = None
    found: list[tuple[Breakdown, dict[str, Figure]]] = []
    for document in (each for each in request.link.documents if each in subject.company.documents):
        filing = request.figures.filing(document)
        before = (
            {each.key: each.parts for each in breakdowns(query, kinds, filing, first, None)} if by else {}
        )
        for each in breakdowns(query, kinds, filing, last, whole):
            figures = {name: Figure.of(fact, confidence=each.score) for name, fact in each.parts.items()}
            if by:
                bases = {name: fact for name, fact in before.get(each.key, {}).items() if fact.value}
                figures = {n: _moved(Figure.of(bases[n]), f, by) for n, f in figures.items() if n in bases}
            found += [(each, figures)] * (len(figures) > 1)
    if not found:
        raise Missing(
            f"No table in {subject.company.owner} documents splits {request.name(subject)} that way."
        )
    best, figures = max(found, key=lambda pair: round(pair[0].score, 2))
    names = {words(name) for name in figures}
    rivals = [
        each
        for each, _ in found
        if each.score > best.score - 0.03 and names.isdisjoint(map(words, each.parts))
    ]
    if rivals:
        doubt = f"Another table splits it differently, into {listed(list(rivals[0].parts)[:3])}."
        return {name: figure.doubting(doubt) for name, figure in figures.items()}
    return figures
