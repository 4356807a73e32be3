"""Judgements such as "is it capital-intensive?", by a rule of thumb that the answer states."""

import tomllib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple

from ...core import dsl
from ...core.evidence import Claim
from ...core.formulas import Term, terms
from ...core.periods import Period
from ...core.quantities import write_quantity
from ...core.words import listed, words
from ..linker import Company
from .figure import Figure, Missing, chained, merged, number
from .request import Request, Subject

_TABLE = tomllib.loads(Path(__file__).with_name("rules_of_thumb.toml").read_text("utf-8"))
_APPROVING = frozenset(words(_TABLE.pop("approving")))
_RULES = list(_TABLE.values())


class _Result(NamedTuple):
    figure: Figure
    passes: bool
    said: str


def judge(request: Request) -> Claim:
    link = request.link
    if len(link.companies) != 1 or any(word.is_name or word.word == "segment" for word in link.leftover):
        raise Missing("A judgement is made of one whole company at a time.")
    company, said = link.companies[0], set(words(link.plain))
    keys = {term.key for measure in link.measures for term in terms(measure.formula)}
    rule = _rule_for(said, keys)
    period = request.periods(Subject(company, None))[-1]
    tests = [test for test in rule["tests"] if test[0] in keys] or rule["tests"]
    results = list(_results(request, company, period, tests))
    if not results:
        raise Missing(f"{company.owner} documents lack the figures to judge whether it is {rule['says']}.")
    passed, found = sum(each.passes for each in results), merged([each.figure for each in results])
    if 0 < passed < len(results):
        found = found.doubting("The rules of thumb point different ways.")
    holds = 2 * passed > len(results)
    if said & _APPROVING and said.isdisjoint(words(rule["words"])):
        verdict = holds == rule.get("is_good", True)
    else:
        verdict = holds == said.isdisjoint(words(rule["opposite"]))
        if said.isdisjoint(words(f"{rule['words']} {rule['opposite']}")):
            found = found.doubting(f"The question was taken to ask whether it is {rule['says']}.")
    text = (
        f"{'Yes' if verdict else 'No'}. {company.name} is{'' if holds else ' not'} {rule['says']} on "
        f"{company.calendar.name(period)} figures: {listed([each.said for each in results])}."
    )
    claim = request.claim(text, found, [Subject(company, None)], has_value=False)
    return replace(claim, verdict=verdict, accounts_for=tuple(w.word for w in link.leftover))


def _rule_for(said: set[str], keys: set[str | None]) -> dict[str, Any]:
    worded = [rule for rule in _RULES if said.intersection(words(f"{rule['words']} {rule['opposite']}"))]
    measured = [
        rule for rule in _RULES if keys.intersection([*rule["measures"], *(t[0] for t in rule["tests"])])
    ]
    if not (worded or measured):
        raise Missing("Tieout has no rule of thumb for that judgement.")
    return [*worded, *sorted(measured, key=lambda rule: len(rule["tests"]))][0]


def _results(
    request: Request, company: Company, period: Period, tests: Sequence[list[Any]]
) -> Iterator[_Result]:
    for key, side, threshold in tests:
        with suppress(Missing):
            figure = request.figures.find(company, Term(key), period, request.basis)
            bound = number(Decimal(str(threshold)), figure.unit)
            passes = dsl.run(chained("greater", [figure, bound] if side == "above" else [bound, figure]))
            rule = f"rule of thumb: {side} {write_quantity(bound.value, bound.unit)}"
            yield _Result(
                figure, bool(passes), f"{request.catalogue[key].name} was {request.show(figure)} ({rule})"
            )
