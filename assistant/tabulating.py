"""Builds the grid that `tieout table` asks for. Each computed cell passes the same gate as an answer."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..core.errors import InputError
from ..core.formulas import Term
from ..core.periods import Period
from ..core.words import listed
from ..tools.figures import Missing, movements, values
from ..tools.figures.grid import Cell, Grid, peer_warnings, stitched
from ..tools.figures.request import USUAL_YEARS, Subject
from ..tools.linker import Company, Link, Measure, When
from .answer import Status, refusal
from .toolbox import Toolbox

_SHAPES = {
    "growth": movements.growth,
    "change": movements.change,
    "cagr": movements.cagr,
    "average": values.average,
}


def tabulate(
    toolbox: Toolbox,
    companies: Sequence[str],
    metrics: Sequence[str],
    periods: Sequence[str],
    statement: str | None,
) -> Grid:
    if bool(metrics) == bool(statement):
        raise InputError("Give either metrics or one statement.")
    chosen = [_company(toolbox, name) for name in companies] or toolbox.linker.roster().companies
    if not chosen:
        raise InputError("The library is empty. Add a filing first, with `tieout add FILE`.")
    cells: list[Cell] = []
    for company in chosen:
        asked = _periods(toolbox, company, periods)
        if statement:
            cells += _statement(toolbox, company, statement, asked)
        cells += [cell for metric in metrics for cell in _row(toolbox, company, metric, asked)]
    return Grid(cells, peer_warnings(chosen, cells))


def _company(toolbox: Toolbox, name: str) -> Company:
    link = toolbox.linker.link(name)
    if len(link.companies) != 1 or link.leftover or "C1" not in link.slots:
        known = listed([each.name for each in link.candidates or toolbox.linker.roster().companies])
        raise InputError(f"{name!r} does not name one company in the library. It has: {known or 'none'}.")
    return link.companies[0]


def _periods(toolbox: Toolbox, company: Company, texts: Sequence[str]) -> list[Period]:
    found: list[Period] = []
    for text in texts or [f"last {USUAL_YEARS} years"]:
        link = toolbox.linker.link(text)
        if link.leftover or not (link.periods or link.years):
            raise InputError(f"{text!r} is not a period. Write FY2023, Q2 2024, 2021-2023 or TTM.")
        try:
            found += toolbox.request(link).series(Subject(company, None))
        except Missing as missing:
            raise InputError(str(missing)) from None
    return list(dict.fromkeys(found))


def _statement(toolbox: Toolbox, company: Company, title: str, periods: Sequence[Period]) -> list[Cell]:
    named = toolbox.linker.link(f"{title} statement").statements or toolbox.linker.link(title).statements
    try:
        return list(
            stitched(
                toolbox.figures,
                company,
                min(named, default=title.lower()),
                [company.flow_period(each) for each in periods],
            )
        )
    except Missing as missing:
        raise InputError(str(missing)) from None


def _row(toolbox: Toolbox, company: Company, metric: str, periods: Sequence[Period]) -> Iterator[Cell]:
    link = toolbox.linker.link(metric, documents=[each.name for each in company.documents])
    if metric in toolbox.linker.catalogue:
        link = Link(metric, companies=(company,), measures=(Measure(Term(metric), metric),))
    tool = next((tool for cue, tool in _SHAPES.items() if cue in link.cues), values.figure)
    for period in periods:
        dated = replace(link, periods=(When.of(period),))
        try:
            answer = toolbox.gate.judge(tool(toolbox.request(dated)), dated)
        except Missing as missing:
            answer = refusal(str(missing))
        yield Cell(
            company.name,
            metric,
            company.calendar.name(period),
            answer.value,
            answer.unit,
            answer.program,
            answer.citations,
            answer.text,
            needs_review=answer.status is Status.NEEDS_REVIEW,
            operands=answer.operands,
        )
