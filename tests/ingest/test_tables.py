from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tieout.core.evidence import Document, Statement
from tieout.core.periods import FiscalCalendar, Period
from tieout.ingest.layout import Cell, Grid, GridRow, Page, Tag
from tieout.ingest.tables import find_restatements, read_tables

ANNUAL = Document("report", 1, form="10-K", period_end=date(2023, 12, 31))
FY23, FY22 = Period(date(2023, 1, 1), date(2023, 12, 31)), Period(date(2022, 1, 1), date(2022, 12, 31))
END23, END22 = Period(None, FY23.end), Period(None, FY22.end)


def page(source, number=1):
    """Lines with `|` are grid rows. A cell of `<` widens the one before, and spaces indent a label."""
    text, grids, in_grid = "", [], False
    for line in source.strip("\n").split("\n"):
        if "|" not in line:
            text, in_grid = text + line + "\n", False
            continue
        cells = []
        for column, part in enumerate(line.split("|")):
            if part.strip() == "<":
                cells[-1] = cells[-1]._replace(right=column + 1)
            elif part.strip():
                indent = 4 * (len(part) - len(part.lstrip())) if column == 0 else 0
                cells.append(Cell(part.strip(), column, column + 1, indent))
        if not in_grid:
            grids.append(Grid([]))
        row = " ".join(cell.text for cell in cells)
        grids[-1].rows.append(GridRow(cells, len(text), len(text) + len(row)))
        text, in_grid = text + row + "\n", True
    return Page(number, text, grids)


def read(*sources, document=ANNUAL):
    return read_tables([page(source, number) for number, source in enumerate(sources, 1)], document, [])


def facts(*sources, document=ANNUAL):
    return read(*sources, document=document)[1]


def row(found, label):
    return [fact for fact in found if fact.label == label]


INCOME = """
Consolidated Statements of Income
(In millions, except per share amounts)
| Year ended December 31, | <
| 2022 | 2023
Net sales (1) | $ 900 | $ 1,000
Cost of sales | 600 | 650
Gross profit | 300 | 350
Restructuring | — | (20)
Net income | $ 300 | $ 330
Earnings per share: |
  Diluted | $ 2.50 | $ 2.75
Weighted average shares: |
  Diluted | 120.0 | 120.0
"""
BALANCE = """
Consolidated Balance Sheets
(In millions)
| December 31, 2023 | December 31, 2022
ASSETS |
Current assets: |
  Cash | $ 100 | $ 90
  Receivables, net of allowances of $5 and $4 | 210 | 200
  Total current assets | 310 | 290
Goodwill | 400 | 400
| $ 710 | $ 690
LIABILITIES AND EQUITY |
Debt | 300 | 300
Retained earnings | 410 | 390
Total liabilities and equity | $ 710 | $ 690
"""


def test_a_statement_gives_each_figure_its_value_unit_and_period():
    found = facts(INCOME)
    assert [(fact.value, fact.period) for fact in row(found, "Net sales")] == [(900e6, FY22), (1e9, FY23)]
    assert [fact.value for fact in row(found, "Restructuring")] == [0, -20e6]
    assert {
        (fact.parents, fact.unit, fact.value) for fact in row(found, "Diluted") if fact.period == FY23
    } == {
        (("Earnings per share",), "USD/share", Decimal("2.75")),
        (("Weighted average shares",), "count", 120e6),
    }
    assert {fact.table.statement for fact in found} == {Statement.INCOME}


def test_rows_that_foot_are_totals_and_certain():
    found = facts(INCOME)
    assert {fact.label for fact in found if fact.is_total} == {"Gross profit", "Net income"}
    assert [fact.confidence for fact in row(found, "Cost of sales")] == [1, 1]
    assert max(fact.confidence for fact in row(found, "Diluted")) < 1


def test_an_unlabelled_total_is_named_for_its_heading():
    _, found, warnings = read(BALANCE)
    assert [(fact.value, fact.period) for fact in row(found, "Total assets")] == [
        (710e6, END23),
        (690e6, END22),
    ]
    assert row(found, "Cash")[0].parents == ("ASSETS", "Current assets")
    assert row(found, "Goodwill")[0].parents == ("ASSETS",)
    assert warnings == []


def test_a_balance_sheet_that_does_not_balance_is_reported_and_doubted():
    _, found, warnings = read(BALANCE.replace("410", "470").replace("equity | $ 710", "equity | $ 770"))
    assert warnings == ["Page 1: the balance sheet does not balance."]
    assert [fact.confidence < 0.7 for fact in row(found, "Total assets")] == [True, False]


def test_a_total_that_fails_in_one_column_is_reported():
    _, found, warnings = read(BALANCE.replace("| 200", "| 260"))
    assert "Total current assets" in warnings[0]
    assert [fact.confidence < 0.7 for fact in row(found, "Total current assets")] == [False, True]


def test_a_statement_continues_overleaf_without_its_headings():
    first, _, rest = BALANCE.partition("LIABILITIES")
    tables, found, _ = read(first, "LIABILITIES" + rest)
    assert len(tables) == 1
    assert [(fact.page, fact.value, fact.period) for fact in row(found, "Debt")] == [
        (2, 3e8, END23),
        (2, 3e8, END22),
    ]


def test_a_summary_that_borrows_a_statements_title_is_not_one():
    prose = "The business did well in the year and its customers were content. " * 12
    summary = INCOME.replace("Consolidated Statements of Income", "Income Statement")
    tables, _, _ = read(summary, prose, prose, prose, INCOME, BALANCE)
    assert [table.statement for table in tables] == [None, Statement.INCOME, Statement.BALANCE]


def test_a_second_registrants_statements_carry_its_name():
    sources = [
        f"{name}{each}" for name in ("Alder Holdings, Inc.", "Alder Power LLC") for each in (INCOME, BALANCE)
    ]
    found = facts(*sources, document=Document("report", 4, company="Alder Holdings, Inc."))
    assert {(fact.page, fact.entity, bool(fact.table.statement)) for fact in found} == {
        (1, None, True),
        (2, None, True),
        (3, "Alder Power LLC", False),
        (4, "Alder Power LLC", False),
    }


def test_quarters_year_to_date_and_changes_are_kept_apart():
    found = facts("""
Revenue by segment
| Three months ended June 30, | < | < | Six months ended June 30, | < | <
($ in thousands) | 2023 | 2022 | % Change | 2023 | 2022 | Increase (decrease)
Pumps | $ 110 | $ 100 | 10 | $ 215 | $ 195 | $ 20
""")
    assert [(fact.period.months, fact.period.end.year, fact.unit, fact.columns[-1:]) for fact in found] == [
        (3, 2023, "USD", ()),
        (3, 2022, "USD", ()),
        (3, 2023, "percent", ("% Change",)),
        (6, 2023, "USD", ()),
        (6, 2022, "USD", ()),
        (6, 2023, "USD", ("Change",)),
    ]
    assert found[0].table.title == "Revenue by segment"


def test_a_bare_year_ends_on_the_day_that_the_statements_print():
    retailer = Document("report", 2, period_end=date(2024, 2, 3), calendar=FiscalCalendar(1, -1))
    balance = BALANCE.replace("December 31, 2023", "February 3, 2024").replace(
        "December 31, 2022", "January 28, 2023"
    )
    found = facts(
        balance, "Rent expense was as follows (in millions):\n| 2023\nRent expense | $ 75", document=retailer
    )
    assert row(found, "Rent expense")[0].period == Period(date(2023, 1, 29), date(2024, 2, 3))


def test_a_roll_forward_dates_its_balances_and_the_movements_between():
    found = facts("""
Option activity was as follows:
| Shares (in thousands) | Weighted average exercise price
Outstanding at January 1, 2023 | 500 | $ 10.00
Granted | 70 | 12.50
Outstanding at December 31, 2023 | 570 | 10.31
Exercisable | 300 | 9.00
""")
    assert [(fact.value, fact.period) for fact in found[::2]] == [
        (5e5, END22),
        (7e4, FY23),
        (57e4, END23),
        (3e5, END23),
    ]
    assert {fact.unit for fact in found[1::2]} == {"USD/share"}


@pytest.mark.parametrize(
    ("table", "place"),
    [
        ("| Leases\n2024 | $ 40\n2025 | 30\nThereafter | 20", lambda fact: fact.label),
        ("| 2024 | 2025 | Thereafter\nLeases | $ 40 | $ 30 | $ 20", lambda fact: fact.columns[0]),
    ],
)
def test_a_maturity_schedule_stands_at_its_date(table, place):
    found = facts(f"Payments due as of December 31, 2023 were as follows (in millions):\n{table}")
    assert [(place(fact), fact.period) for fact in found] == [
        ("2024", END23),
        ("2025", END23),
        ("Thereafter", END23),
    ]


def test_a_sub_heading_dates_the_rows_under_it():
    found = facts(
        "(in millions) | Pumps | Valves\nFiscal 2023 |\nRevenue | $ 7 | $ 8\nFiscal 2022 |\nRevenue | 5 | 6"
    )
    assert [(fact.columns, fact.period) for fact in found] == [
        (("Pumps",), FY23),
        (("Valves",), FY23),
        (("Pumps",), FY22),
        (("Valves",), FY22),
    ]


def test_a_segments_own_table_is_named_by_its_revenues():
    overview = "Revenues\n| 2023 | 2022\nPumps | $ 610 | $ 580\nValves | 390 | 320"
    tables, _, _ = read(
        overview, "Results of operations\n| 2023 | 2022\nRevenues | $ 390 | $ 320\nProfit | 41 | 30"
    )
    assert [table.title for table in tables] == ["Revenues", "Valves: Results of operations"]


def test_a_british_statement_with_notes_pence_and_the_parent_company():
    found = facts("""
Income statements
for the year ended 31 December 2023
| | Group | < | Company | <
| Note | 2023 £m | 2022 £m | 2023 £m | 2022 £m
Revenue | 3 | 41.5 | 39.0 | 1.0 | 2.0
Profit before tax | 4, 5 | 6.5 | 6.0 | 0.5 | 0.4
Profit for the year | | 5.0 | 4.5 | 0.4 | 0.3
Diluted earnings per share (pence) | 9 | 12.4 | 11.1 | |
""")
    assert [(fact.value, fact.unit, fact.entity, fact.columns) for fact in row(found, "Revenue")[::2]] == [
        (41.5e6, "GBP", None, ()),
        (1e6, "GBP", "parent company", ()),
    ]
    assert (found[-2].value, found[-2].unit, found[-2].period) == (Decimal("0.124"), "GBP/share", FY23)


def test_a_convenience_translation_says_so():
    found = facts(
        "| Millions of yen | < | Thousands of U.S. dollars\n| 2022 | 2023 | 2023\nRevenue | 900 | 950 | 7,100"
    )
    assert [(fact.value, fact.unit, fact.columns) for fact in found[1:]] == [
        (950e6, "JPY", ()),
        (7.1e6, "USD", ("Convenience translation",)),
    ]


def test_decimal_commas():
    found = facts(
        "EUR million | 2023 | 2022\nSales | 1.204,5 | 1 100,0\nCosts | -904,5 | -850,2\nEBIT | 300,0 | 249,8"
    )
    assert [fact.value for fact in found[:3]] == [1204.5e6, 1100e6, -904.5e6]


def test_a_percent_sign_holds_down_a_column_but_not_over_amounts():
    rates = facts("| 2023\nStatutory rate | 21.0 %\nState taxes | 3.1\nEffective rate | 24.1 %")
    mixed = facts(
        "(in millions) | 2023\nSales | $ 500\n% of total | 40 %\nCosts | 300\nReturn on plan assets | 9"
    )
    assert {fact.unit for fact in rates} == {"percent"}
    assert [fact.unit for fact in mixed] == ["USD", "percent", "USD", "USD"]
    assert mixed[1].parents == ("Sales",)


def test_an_unstated_scale_is_sure_only_where_a_statement_prints_the_same_figure():
    notes = [f"Its parts were as follows:\n| 2023\nTrade | $ {figure}" for figure in ("210", "9,876,543")]
    tied, guessed = row(facts(BALANCE, *notes), "Trade")
    assert (tied.value, tied.confidence) == (210e6, 0.9)
    assert (guessed.value, guessed.confidence < 0.7) == (9_876_543, True)


def test_columns_that_cannot_be_told_apart_are_doubted():
    assert all(
        fact.confidence < 0.7 for fact in facts("(in millions)\nSales | $ 500 | $ 400\nCosts | 70 | 60")
    )


def test_a_list_of_contents_has_no_facts():
    assert facts("| Page\nBusiness | 3\nRisk factors | 12\nProperties | 20") == []


def test_a_tag_settles_everything_but_the_sign():
    tagged = page("| 2023\nPurchases of equipment | (12)")
    cells = tagged.grids[0].rows[1].cells
    cells[1] = cells[1]._replace(tag=Tag("us-gaap:Payments", Decimal(12000), "EUR", 3, FY22))
    (fact,) = read_tables([tagged], ANNUAL, [])[1]
    assert (fact.value, fact.unit, fact.period, fact.concept) == (-12000, "EUR", FY22, "us-gaap:Payments")


def test_restatements_are_differences_beyond_rounding_and_sign():
    later = INCOME.replace("$ 900", "$ 880").replace("| 600", "| (600.4)")
    assert [
        (each.original.value, each.restated.value) for each in find_restatements(facts(INCOME), facts(later))
    ] == [(900e6, 880e6)]


CELLS = (
    "||<|2023|2022|$|%|(1)|—|$ 1,204|(35)|4.5 %|0.25|Total|Note|and|June 30,|Three months ended|(in millions)"
    "|Balance at January 1, 2023|Assets:|per share|7|Consolidated Balance Sheets|Total assets|% Change"
    "|July 1 to July 21|Thereafter|2031|£m"
)


@settings(max_examples=300, deadline=None, derandomize=True)
@given(
    st.lists(
        st.lists(st.lists(st.sampled_from(CELLS.split("|")), min_size=2, max_size=5), max_size=7),
        min_size=1,
        max_size=2,
    )
)
def test_any_grid_is_read_and_its_facts_are_quoted_from_their_page(tables):
    def line(cells):
        return "|".join(
            cell if cell != "<" or set(cells[:at]) - {"", "<"} else "" for at, cell in enumerate(cells)
        )

    pages = [page("\n".join(map(line, rows)), number) for number, rows in enumerate(tables, 1)]
    for fact in read_tables(pages, ANNUAL, [])[1]:
        assert fact.quote in pages[fact.page - 1].text
        assert fact.printed.replace(" ", "") in fact.quote.replace(" ", "")


def test_bare_quarter_ends_in_rows_are_quarters():
    source = """
Cash flows for the quarterly periods were as follows (in thousands):
|Operations|Total
2023:
March 31|10|11
June 30|20|21
September 30|30|31
December 31|40|41
Total|100|104
"""
    facts = read_tables([page(source)], ANNUAL, [])[1]
    periods = {fact.printed: fact.period for fact in facts}
    assert (periods["20"], periods["100"]) == (Period(date(2023, 4, 1), date(2023, 6, 30)), FY23)


def test_per_share_figures_under_cents_keep_the_statements_years():
    source = """
Consolidated statement of profit or loss
|2023|2022
Revenue|$900|$800
Expenses|(500)|(450)
Profit for the year|400|350
|Cents|Cents
Basic earnings per share|4.10|3.60
Diluted earnings per share|4.00|3.50
"""
    (fact,) = (fact for fact in read_tables([page(source)], ANNUAL, [])[1] if fact.printed == "3.50")
    assert (fact.value, fact.period, fact.table.statement) == (Decimal("0.035"), FY22, Statement.INCOME)


def test_a_scale_on_some_rows_is_not_the_other_rows():
    source = """
(in thousands)|2023|2022
Orders (in thousands)|1,460|1,300
Average order value|$73.15|$61.43
"""
    values = {fact.printed: fact.value for fact in read_tables([page(source)], ANNUAL, [])[1]}
    assert (values["1,460"], values["$73.15"]) == (1_460_000, Decimal("73.15"))
