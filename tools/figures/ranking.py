"""Which is the largest, the smallest or the fastest-growing: among companies, measures, years or segments."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from ...core.evidence import Claim, Point
from ...core.formulas import Term
from ...core.periods import Period
from ...core.words import listed, words
from ..linker import Measure, When
from .breakdowns import Breakdown, breakdowns, is_kind_of_part
from .figure import Figure, Missing, calculate, merged, relative_change, unit_of
from .lookup import query_for
from .movements import measured
from .request import USUAL_YEARS, Request, Subject
from .wording import is_idle

_REVENUE = Measure(Term("revenue"), "revenue")
_SHOWN = 5
_AS_GOOD = 0.03


def rank(request: Request, extreme: str, by: str = "") -> Claim:
    """`extreme` is `max` or `min`; `by` is `growth`, `change`, or nothing for the level."""
    kinds = [word.word for word in request.link.leftover if is_kind_of_part(word.word)]
    if (
        kinds
        and not request.link.measures
        and all(w.word in kinds or is_idle(w.word) for w in request.link.leftover)
    ):
        request = request.asking(replace(request.link, measures=(_REVENUE,)))
    by = "cagr" if "cagr" in request.link.cues else by
    subjects, entrants = request.subjects(), _entrants(request, kinds, by)
    ranked = sorted(entrants.items(), key=lambda pair: pair[1].value, reverse=extreme == "max")
    (winner, best), rest = ranked[0], ranked[1:]
    for _, figure in rest:
        unit_of("-", best.unit, figure.unit)
    named = tuple(
        word for word in subjects[0].qualifiers if word.word not in kinds and not subjects[0].measure
    )
    what = (
        request.name(replace(subjects[0], qualifiers=named)) if len(request.link.measures) < 2 else "figure"
    )
    what = f"{what} {by}".strip()
    text = f"{winner} had the {'highest' if extreme == 'max' else 'lowest'} {what}: {request.show(best)}."
    series = [Point(what, name, figure.value, figure.unit) for name, figure in ranked]
    claim = request.claim(text, merged([figure for _, figure in ranked]), subjects, series=series)
    others = listed([f"{name} {request.show(figure)}" for name, figure in rest[:_SHOWN]])
    return replace(claim, notes=(f"Against {others}.", *claim.notes), accounts_for=tuple(kinds))


def _entrants(request: Request, kinds: Sequence[str], by: str) -> dict[str, Figure]:
    subjects = request.subjects()
    sides = subjects if kinds else request.sides()
    if len(sides) > 1:
        return _among(request, sides, by)
    subject = subjects[0]
    if not kinds and (len(request.series(subject)) > 2 or "year" in words(request.link.plain)[:3]):
        periods = request.series(subject, USUAL_YEARS)
        return {
            subject.company.calendar.name(p): measured(request.at(When.of(p)), subject, by) for p in periods
        }
    return parts(request, subject, kinds, by)


def _among(request: Request, sides: Sequence[Subject], by: str) -> dict[str, Figure]:
    """A side whose figure is missing is left out, and the ranking is then in doubt."""
    found, lacking = {}, {}
    for side in sides:
        try:
            found[_side_name(request, side, sides)] = measured(request, side, by)
        except Missing as missing:
            lacking[_side_name(request, side, sides)] = missing
    if len(found) < 2:
        raise next(iter(lacking.values()), Missing("The question names only one thing to rank."))
    doubt = f"There is no figure for {listed(list(lacking))}."
    return {name: figure.doubting(doubt) if lacking else figure for name, figure in found.items()}


def _side_name(request: Request, side: Subject, sides: Sequence[Subject]) -> str:
    """Only what tells it from the others."""
    companies_differ = len({each.company for each in sides}) > 1
    names_differ = len(set(map(request.name, sides))) > 1
    return " ".join([side.company.name] * companies_differ + [request.name(side)] * names_differ)


def parts(request: Request, subject: Subject, kinds: Sequence[str], by: str = "") -> dict[str, Figure]:
    """Each segment's, region's or product's figure; or `by` its growth or change."""
    found = [(each, figures) for each, figures in _splits(request, subject, kinds, by) if len(figures) > 1]
    if not found:
        raise Missing(
            f"No table in {subject.company.owner} documents splits {request.name(subject)} that way."
        )
    segments = _segment_names(request, subject, kinds) if len(found) > 1 else set()
    found = [pair for pair in found if segments & set(map(words, pair[1]))] or found
    best, figures = max(found, key=lambda pair: round(pair[0].score, 2))
    names = set(map(words, figures))
    for other, _ in found:
        if other.score > best.score - _AS_GOOD and names.isdisjoint(map(words, other.parts)):
            doubt = f"Another table splits it differently, into {listed(list(other.parts)[:3])}."
            return {name: figure.doubting(doubt) for name, figure in figures.items()}
    return figures


def _segment_names(request: Request, subject: Subject, kinds: Sequence[str]) -> set[tuple[str, ...]]:
    """The parts that revenue is split into. Another figure's split is among tables that name some of them."""
    if not kinds or (subject.measure and subject.measure.key == _REVENUE.key):
        return set()
    splits = _splits(request, Subject(subject.company, _REVENUE), kinds, "")
    best = max((each for each, _ in splits), key=lambda each: each.score, default=None)
    return set(map(words, best.parts)) if best else set()


def _splits(
    request: Request, subject: Subject, kinds: Sequence[str], by: str
) -> Iterator[tuple[Breakdown, dict[str, Figure]]]:
    periods = request.periods(subject, 2)
    first, last = (subject.company.flow_period(period) for period in (periods[0], periods[-1]))
    qualifiers = [word.word for word in subject.qualifiers if word.narrows and word.word not in kinds]
    query = query_for(request.entry(subject), qualifiers)
    whole = None if qualifiers else _whole(request, subject, last)
    for document in (each for each in request.link.documents if each in subject.company.documents):
        filing = request.figures.filing(document)
        before = (
            {each.key: each.parts for each in breakdowns(query, kinds, filing, first, None)} if by else {}
        )
        for each in breakdowns(query, kinds, filing, last, whole):
            figures = {name: Figure.of(fact, confidence=each.score) for name, fact in each.parts.items()}
            bases = {name: Figure.of(fact) for name, fact in before.get(each.key, {}).items() if fact.value}
            moved = {name: _moved(bases[name], figures[name], by) for name in figures if name in bases}
            yield each, moved if by else figures


def _whole(request: Request, subject: Subject, period: Period) -> Decimal | None:
    try:
        return request.find(replace(subject, qualifiers=()), period).value if subject.measure else None
    except Missing:
        return None


def _moved(earlier: Figure, later: Figure, by: str) -> Figure:
    return calculate("-", later, earlier) if by == "change" else relative_change(earlier, later)
