from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tieout.core.dates import find_dates, find_lengths
from tieout.core.quantities import find_quantities, read_cell, write_quantity

QUICK = settings(max_examples=200, deadline=None, derandomize=True)


@pytest.mark.parametrize(
    ("text", "number", "scale", "unit"),
    [
        ("$ (1,577)", "-1577", None, "USD"),
        ("($471)", "-471", None, "USD"),
        ("(3.2)%", "-3.2", 0, "percent"),
        ("−12 %", "-12", 0, "percent"),
        ("(24) bps", "-24", -2, "percent"),
        ("12.5p", "12.5", -2, "GBP/share"),
        ("£1.4m", "1.4", 6, "GBP"),
        ("310(a)(b)", "310", None, None),
        ("1,750 (2)", "1750", None, None),
        ("12,34,567", "1234567", None, None),
        ("△45", "-45", None, None),
        ("$ —", "0", None, "USD"),
        ("nil", "0", None, None),
    ],
)
def test_cells(text, number, scale, unit):
    assert read_cell(text)[:3] == (Decimal(number), scale, unit)


@pytest.mark.parametrize(
    "text", ["", "$", "$000", "£'000", "8, 35", "1-3 years", "2.1% - 3.0%", "10.1.2", "N/A"]
)
def test_cells_that_are_not_figures(text):
    assert read_cell(text) is None


def test_only_plain_four_digits_may_be_a_year():
    assert [read_cell(text).is_year for text in ("2023", "2023(1)", "2,023", "$2023", "(2023)")] == [
        1,
        1,
        0,
        0,
        0,
    ]


@QUICK
@given(st.decimals(-(10**12), 10**12, places=2), st.booleans())
def test_a_printed_cell_reads_back(number, decimal_comma):
    digits = f"{abs(number):,f}"
    digits = digits.translate(str.maketrans(",.", ".,")) if decimal_comma else digits
    assert read_cell(f"({digits})" if number < 0 else digits, decimal_comma).number == number


@QUICK
@given(st.text("0123456789,.()$£%-–— mpx*", max_size=14))
def test_any_cell_is_a_finite_figure_or_none(text):
    figure = read_cell(text)
    assert figure is None or figure.number.is_finite()


@QUICK
@given(st.integers(1, 10**6), st.sampled_from(["USD", "GBP", "CHF"]))
def test_a_written_amount_is_found_again(millions, unit):
    (found,) = find_quantities(f"It rose to {write_quantity(Decimal(millions).scaleb(6), unit)} in the end.")
    assert (found.value, found.unit) == (millions * 10**6, unit)


@QUICK
@given(
    st.dates(date(1980, 1, 1), date(2060, 1, 1)),
    st.sampled_from(["%B %d, %Y", "%d %b %Y", "%Y-%m-%d", "%m/%d/%Y"]),
)
def test_a_written_date_is_found_again(day, form):
    (found,) = find_dates(f"as of {day:{form}}")
    assert date(found.year, found.month, found.day) == day


def test_lengths_of_time():
    found = find_lengths("the fifty-three weeks and three months ended")
    assert [(each.months, each.weeks) for each in found] == [(12, 53), (3, None)]
