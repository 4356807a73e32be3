"""The Compare page: companies by metrics by periods, or a statement across years, with every cell cited."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import partial
from typing import Any

import streamlit as st

from ....core.evidence import Point
from ....core.period_mentions import find_periods
from ....core.periods import FiscalCalendar
from ....core.quantities import write_quantity
from ....tools.figures.grid import Cell, Grid
from ..desk import Desk, kept
from ..widgets.answers import working
from ..widgets.charts import chart
from ..widgets.exports import export_dialog
from ..widgets.sample import offer_sample
from ..widgets.source import Source
from ..widgets.view import Element, el, link, notice, reported, show, show_messages
from . import question_lists

_VIEWS = ("Metrics", "Statement", "Question lists")
_USUAL_METRICS = ("revenue", "operating_margin", "free_cash_flow")
_STATEMENTS = ("income", "balance", "cash flow")
_YEARS_OFFERED = 10
_one = partial(st.selectbox, persist_state="session")
_several = partial(st.multiselect, persist_state="session")


@dataclass
class Board:
    request: dict[str, Any] = field(default_factory=dict)
    """The arguments for `Assistant.grid`."""
    grid: Grid | None = None
    revision: int = -1
    """Of the library when the grid was built, so that a new filing or a correction rebuilds it."""
    chosen: Cell | None = None
    source: Source = field(default_factory=Source)

    def choose(self, cell: Cell | None) -> None:
        self.chosen = cell
        self.source.open(next(iter([*cell.operands, *cell.citations]), None) if cell else None)


def page(desk: Desk) -> None:
    if not desk.assistant.list():
        return offer_sample(desk)
    with st.sidebar:
        view = st.radio("Compare by", _VIEWS, key="compare_view", persist_state="session")
    if view == _VIEWS[-1]:
        return question_lists.page(desk)
    board = kept(f"board-{view}", Board)
    with st.sidebar:
        request = _statement_request(desk) if view == "Statement" else _metrics_request(desk)
        periods = _periods(desk)
    if not all(request.values()):
        st.info("Choose a company and a metric on the left.")
        return None
    left, right = st.columns([6, 5], gap="medium")
    with left:
        _rebuild(desk, board, request | {"periods": periods})
        show_messages()
        if board.grid:
            _results(desk, board, board.grid)
    with right, st.container(key="source"):
        board.source.draw(desk.assistant.library)
    return None


def _company_names(desk: Desk) -> list[str]:
    return [each.name for each in desk.assistant.tools.linker.roster().companies]


def _metrics_request(desk: Desk) -> dict[str, Any]:
    catalogue, companies = desk.assistant.tools.linker.catalogue, _company_names(desk)
    names = sorted({entry.name for entry in catalogue.values() if entry.linked}, key=str.lower)
    usual = [catalogue[key].name for key in _USUAL_METRICS]
    return {
        "companies": _several("Companies", companies, companies[:1], key="companies"),
        "metrics": _several(
            "Metrics, or your own formula", names, usual, key="metrics", accept_new_options=True
        ),
    }


def _statement_request(desk: Desk) -> dict[str, Any]:
    return {
        "companies": _one("Company", _company_names(desk), key="company"),
        "statement": _one(
            "Statement, or a note table's title", _STATEMENTS, key="statement", accept_new_options=True
        ),
    }


def _periods(desk: Desk) -> list[str]:
    years = [each.calendar.locate(each.period_end)[0] for each in desk.assistant.list() if each.period_end]
    latest = max(years, default=date.today().year)
    choices = [*(f"FY{latest - back}" for back in range(_YEARS_OFFERED)), "TTM"]
    return _several(
        "Periods, or type one: Q2 2024",
        choices,
        key="periods",
        placeholder="The last 3 years",
        accept_new_options=True,
    )


def _rebuild(desk: Desk, board: Board, request: dict[str, Any]) -> None:
    revision = desk.assistant.library.revision
    if board.grid and (board.request, board.revision) == (request, revision):
        return
    board.grid = None
    board.choose(None)
    with st.spinner("Finding and checking each figure"), reported():
        board.grid = desk.assistant.grid(**request)
        board.request, board.revision = request, revision
        board.choose(next((cell for cell in board.grid.cells if cell.value is not None), None))


def _results(desk: Desk, board: Board, grid: Grid) -> None:
    periods = sorted({cell.period for cell in grid.cells}, key=_in_time)
    warnings = (notice(each, "doubt") for each in grid.warnings)
    show("grid", el("div.scroll.steady.short", _table(board, grid.cells, periods)), *warnings)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("Click a figure for its working and its page. Amber ones need review.", width="stretch")
        if st.button("Export", icon=":material/download:"):
            export_dialog(desk.assistant, grid)
    if cell := board.chosen:
        _chart([each for each in grid.cells if each.metric == cell.metric])
        title = el("strong", f"{cell.company}: {cell.metric}, {cell.period}")
        worked = working(cell.text, cell.program, cell.operands, cell.citations, board.source.open)
        show("cell", el("article.card.stack", title, *worked))


def _chart(cells: Sequence[Cell]) -> None:
    points = [
        Point(f"{c.company}: {c.metric}", c.period, c.value, c.unit) for c in cells if c.value is not None
    ]
    chart(sorted(points, key=lambda point: _in_time(point.period)))


def _in_time(name: str) -> tuple[date, str]:
    """Companies' latest years differ, so the order in which periods first appear will not do."""
    periods = (mention.resolve(FiscalCalendar()) for mention in find_periods(name))
    return max((each.end for each in periods if each), default=date.max), name


def _table(board: Board, cells: Sequence[Cell], periods: Sequence[str]) -> Element:
    companies: dict[str, dict[str, dict[str, Cell]]] = {}
    for cell in cells:
        companies.setdefault(cell.company, {}).setdefault(cell.metric, {})[cell.period] = cell
    rows = []
    for company, metrics in companies.items():
        rows.append(el("tr", el("th.group", company, colspan=str(len(periods) + 1))))
        rows += [
            el("tr", el("td", metric), *(_cell(board, row.get(each)) for each in periods))
            for metric, row in metrics.items()
        ]
    heading = el("tr", el("th"), *(el("th.number", each) for each in periods))
    return el("table", el("thead", heading), el("tbody", *rows))


def _cell(board: Board, cell: Cell | None) -> Element:
    if cell is None or (cell.value is None and not cell.text):
        return el("td")
    said = "n/a" if cell.value is None else write_quantity(cell.value, cell.unit) + "?" * cell.needs_review
    kind = "td.number" + ".doubt" * cell.needs_review + ".chosen" * (cell == board.chosen)
    return el(kind, link(said, partial(board.choose, cell), title=cell.text))
