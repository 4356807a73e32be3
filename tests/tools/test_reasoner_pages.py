from decimal import Decimal

import pytest

from tieout.core import dsl
from tieout.core.evidence import Fact
from tieout.tools.reasoner.grids import add_table
from tieout.tools.reasoner.page import Page, figures_in
from tieout.tools.reasoner.problem import Problem
from tieout.tools.reasoner.shapes import Act, Shape, carry_out
from tieout.tools.reasoner.units import Term, restate

SALES = [
    ["", "Year ended June 30,", ""],
    ["", "2031", "2030"],
    ["Regions:", "", ""],
    ["North", "$1,200", "(300)"],
    ["South", "—", "4.5%"],
]


def term(value, unit, scale=0, label="sales"):
    return Term.of(Fact("report", 1, label, Decimal(value).scaleb(scale), unit, scale, None, value, value))


def test_cells_know_their_label_year_sign_and_heading_row():
    page = Page()
    add_table(page, SALES)
    assert [(cell.label, cell.year, cell.number, cell.context) for cell in page.cells] == [
        ("North", 2031, 1200, "Regions:"),
        ("North", 2030, -300, "Regions:"),
        ("South", 2031, 0, "Regions:"),
        ("South", 2030, Decimal("4.5"), "Regions:"),
    ]
    assert all(page.lines[item.line].text[item.start : item.stop] == item.text for item in page.items)


@pytest.mark.parametrize(
    "sentence",
    [
        "At December 31, 2031 and 2030, accruals were $7 million and $9 million, respectively.",
        "Accruals were $7 million in 2031 and $9 million in 2030.",
    ],
)
def test_figures_in_prose_pair_with_their_years_and_dates_are_not_figures(sentence):
    assert [(item.number, item.year) for item in figures_in(sentence, 0)] == [(7, 2031), (9, 2030)]


def test_the_largest_figure_of_a_row_is_named_by_its_year():
    page = Page()
    add_table(page, SALES)
    north = next(item for item in page.items if item.text == "North")
    outcome = carry_out(Shape(Act.NAME, 1, "table_max"), [north], Problem.pose("Which year was best?", page))
    assert outcome.value == ("2031",)


def test_a_program_without_a_result_is_no_outcome():
    page = Page()
    add_table(page, SALES)
    by_zero = [page.cells[0], page.cells[2]]
    assert carry_out(Shape(Act.COMPUTE, 2, "divide a b"), by_zero, Problem.pose("What ratio?", page)) is None


@pytest.mark.parametrize(
    ("form", "terms", "value", "unit"),
    [
        ("multiply a 1000; divide #0 b", [term("2", "USD", 9), term("8000", "USD", 6)], 25, "percent"),
        ("divide a b; multiply #0 100", [term("1", "USD"), term("4", "USD")], 25, "percent"),
        ("multiply a b", [term("200", "EUR", 6), term("5", "percent")], 10_000_000, "EUR"),
        ("subtract a b", [term("7.5", "percent"), term("5", "percent")], 2.5, "percent"),
        ("divide a b", [term("90", "USD", 6), term("3", "count", 6, "shares bought")], 30, "USD/share"),
        ("multiply a b; divide #0 1000000", [term("2", "count", 3), term("5", "USD/share")], 10_000, "USD"),
        ("subtract a 100; divide #0 100", [term("142", "USD")], 42, "percent"),
        ("add a b; add #0 c; add #1 3; divide #2 2", [term(each, "USD") for each in "459"], 6, "USD"),
    ],
)
def test_programs_are_restated_in_base_units(form, terms, value, unit):
    restated = restate(Shape(Act.COMPUTE, len(terms), form), terms, as_percent=True)
    assert (dsl.run(restated.text), restated.unit) == (value, unit)


@pytest.mark.parametrize(
    ("form", "terms"),
    [
        ("add a b", [term("1", "USD"), term("1", "EUR")]),
        ("multiply a b", [term("2", "USD"), term("3", "USD")]),
        ("add a b; add #0 2", [term("4", "USD", 6), term("6", "USD", 6)]),
    ],
)
def test_a_program_whose_units_disagree_is_dropped(form, terms):
    assert restate(Shape(Act.COMPUTE, len(terms), form), terms, as_percent=True) is None
