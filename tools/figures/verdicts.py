"""Yes/no questions that figures settle: comparisons, and judgements by a stated rule of thumb."""

import tomllib
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from pathlib import Path

from ...core import dsl
from ...core.evidence import Claim
from ...core.formulas import Term, terms
from ...core.quantities import PERCENT, write_quantity
from ...core.words import listed, words
from . import ranking, values
from .breakdowns import is_kind_of_part
from .figure import Figure, Missing, aggregate, calculate, chained, magnitude, merged, number, unit_of
from .request import Request, Subject

_RULES = tomllib.loads(Path(__file__).with_name("rules_of_thumb.toml").read_text("utf-8"))
_STEADY_POINTS, _STEADY_PERCENT = Decimal(2), Decimal(10)


def compare(request: Request, test: str) -> Claim:
    subject, link = request.subjects()[0], request.link
    if test in ("better", "worse"):
        entry = request.entry(subject)
        test = "higher" if (test == "better") != bool(entry and entry.lower_is_better) else "lower"
    if test == "stable":
        return _stability(request, subject)
    if "share" in link.cues and link.numbers and subject.qualifiers:
        return _concentration(request, test, subject)
    sides = values.two_sides(request) if len(request.sides()) > 1 or not link.numbers else None
    is_movement = bool(link.cues & {"growth", "change", "yearly"})
    if sides and test in ("higher", "lower") and (len(request.sides()) > 1 or "gap" in link.cues):
        said, (left, right) = values.side_by_side(request, sides)
        return _verdict(request, test, left, right, said, sides)
    if len(request.subjects()) > 1:
        raise Missing("The question compares more things than one yes or no can answer.")
    if not is_movement and (link.numbers or test in ("positive", "negative", "any")):
        period = request.periods(subject)[-1]
        level = request.level(subject, period)
        said = f"{subject.company.owner} {request.name(subject, level)} was {request.show(level)} {request.when(subject, period, level)}"
        test = {"positive": "higher", "negative": "lower", "any": "changed"}.get(test, test)
        return _verdict(request, test, level, _threshold(request, level), said, [subject])
    periods = request.periods(subject, 2)
    earlier, later = values.pair(request, subject, periods[0], periods[-1])
    said = values.movement(request, subject, periods, earlier, later)
    test = {"positive": "higher", "negative": "lower", "any": "changed"}.get(test, test)
    if (
        subject.measure
        and {"loss", "deficit"} & set(words(subject.measure.text))
        and link.direction
        and earlier.value < 0
    ):
        test = "lower" if link.direction > 0 else "higher"  # A loss that narrows is a profit that rises.
    if link.numbers:
        is_relative = link.numbers[0].unit == PERCENT and later.unit != PERCENT
        moved = values.relative_change(earlier, later) if is_relative else calculate("-", later, earlier)
        bound = _threshold(request, moved)
        said += f", a change of {request.show(moved)}"
        if link.direction < 0:
            return _verdict(
                request,
                "higher" if "less" in words(link.question) else "lower",
                moved,
                number(-abs(bound.value), bound.unit),
                said,
                [subject],
            )
        return _verdict(request, test, moved, bound, said, [subject])
    if (
        len(link.periods) == 2
        and "gap" in link.cues
        and request.at(link.periods[0]).periods(subject)[0] == periods[0]
    ):
        earlier, later = later, earlier  # "Was 2021 higher than 2022?"
    return _verdict(request, test, later, earlier, said, [subject])


def _concentration(request: Request, test: str, subject: Subject) -> Claim:
    """Whether a part, or any segment, is more than some share of the whole."""
    period, whole = request.periods(subject)[-1], replace(subject, qualifiers=())
    kinds = [word.word for word in subject.qualifiers if is_kind_of_part(word.word)]
    if kinds and all(word.word in kinds or not word.narrows for word in subject.qualifiers):
        parts = ranking.parts(request, subject, kinds).items()
        name, part = (min if test == "lower" else max)(parts, key=lambda pair: pair[1].value)
        share = calculate("/", part, request.level(whole, period)).in_unit(PERCENT)
    else:
        name, share = (
            request.name(replace(subject, measure=None)),
            values.share_of_whole(request, subject, period),
        )
        kinds = []
    said = f"{name} was {request.show(share)} of {subject.company.owner} {request.name(whole)} {request.when(subject, period, share)}"
    return replace(
        _verdict(request, test, share, _threshold(request, share), said, [subject]), accounts_for=tuple(kinds)
    )


def _threshold(request: Request, figure: Figure) -> Figure:
    if not request.link.numbers:
        return number(0)
    given = request.link.numbers[0]
    return number(given.value, given.unit if given.unit == PERCENT else None).in_unit(figure.unit)


def _verdict(
    request: Request, test: str, left: Figure, right: Figure, said: str, subjects: Sequence[Subject]
) -> Claim:
    unit_of("-", left.unit, right.unit)
    if test == "changed":
        operands = [magnitude(calculate("-", left, right)), number(0)]
    else:
        operands = [left, right] if test == "higher" else [right, left]
    program = chained("greater", operands)
    verdict = bool(dsl.run(program))
    claim = request.claim(
        f"{'Yes' if verdict else 'No'}. {said}.", merged([left, right]), subjects, has_value=False
    )
    return replace(claim, verdict=verdict, program=dsl.write(program))


def _stability(request: Request, subject: Subject) -> Claim:
    periods = request.series(subject, values.USUAL_YEARS)
    levels = [request.level(subject, period) for period in periods]
    is_rate = levels[0].unit == PERCENT
    steps = zip(levels, levels[1:], strict=False)
    moves = [magnitude(calculate("-", b, a) if is_rate else values.relative_change(a, b)) for a, b in steps]
    bound = (
        request.link.numbers[0].value
        if request.link.numbers
        else _STEADY_POINTS
        if is_rate
        else _STEADY_PERCENT
    )
    widest = aggregate("table_max", moves)
    said = (
        f"{subject.company.owner} {request.name(subject)} was {listed([request.show(each) for each in levels])} "
        f"in the {len(levels)} periods to {subject.company.calendar.name(periods[-1])}; the largest move, "
        f"{widest.value:.1f}{' points' if is_rate else '%'}, is held against {bound}"
    )
    return _verdict(request, "lower", widest, number(bound), said, [subject])


def judge(request: Request) -> Claim:
    link = request.link
    if len(link.companies) != 1:
        raise Missing("A judgement is made of one company at a time.")
    said = set(words(link.plain))
    keys = {term.key for measure in link.measures for term in terms(measure.formula)}
    for wanted in (said, keys):
        for rule in _RULES.values():
            is_reversed = not wanted.isdisjoint(words(rule["opposite"]))
            if is_reversed or not wanted.isdisjoint(
                [*words(rule["words"]), *rule["words"].split()]
                if wanted is keys
                else [w for each in rule["words"].split() if "_" not in each for w in words(each)]
            ):
                named = [test for test in rule["tests"] if test[0] in keys]
                return _judged(request, rule["says"], named or rule["tests"], is_reversed)
    raise Missing("Tieout has no rule of thumb for that judgement.")


def _judged(request: Request, says: str, tests: Sequence[tuple[str, str, float]], is_reversed: bool) -> Claim:
    company = request.link.companies[0]
    period = request.periods(Subject(company, None))[-1]
    figures, passes, said = [], [], []
    for key, side, threshold in tests:
        try:
            figure = request.figures.find(company, Term(key), period, request.basis)
        except Missing:
            continue
        bound = number(Decimal(str(threshold)), figure.unit)
        passes.append(
            bool(dsl.run(chained("greater", [figure, bound] if side == "above" else [bound, figure])))
        )
        rule = f"{side} {write_quantity(bound.value, bound.unit)}"
        said.append(f"{request.catalogue[key].name} was {request.show(figure)} (rule of thumb: {rule})")
        figures.append(figure)
    if not figures:
        raise Missing(f"{company.owner} documents lack the figures to judge whether it is {says}.")
    holds, found = 2 * sum(passes) > len(passes), merged(figures)
    if len(set(passes)) > 1:
        found = found.doubting("The rules of thumb point different ways.")
    verdict = holds != is_reversed
    text = f"{'Yes' if verdict else 'No'}. {company.name} is{'' if holds else ' not'} {says} on {company.calendar.name(period)} figures: {listed(said)}."
    claim = request.claim(text, found, [Subject(company, None)], has_value=False)
    return replace(
        claim,
        verdict=verdict,
        accounts_for=tuple(w.word for w in request.link.leftover if not w.typed[0].isupper()),
    )
