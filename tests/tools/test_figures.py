"""The figure tools, each run as the controller would run it, and passed through the gate."""

from decimal import Decimal

import pytest

from tieout.assistant import Assistant, Status, Task
from tieout.core import dsl
from tieout.ingest.sample import SAMPLE
from tieout.tools.figures import Missing

MILLION = 10**6


def run(assistant, task, question):
    link = assistant.tools.linker.link(question)
    tool, *options = task.split()
    return assistant.tools.gate.judge(assistant.tools.run(Task(tool, tuple(options)), link), link)


@pytest.mark.parametrize(
    ("task", "question", "value", "unit"),
    [
        ("figure", "HBLT capex 2024", 264 * MILLION, "USD"),
        ("figure", "HBLT EPS 2023", 2.19, "USD/share"),
        ("figure", "HBLT sales in China, 2023", 485 * MILLION, "USD"),
        ("figure", "HBLT advertising costs in 2023", 28 * MILLION, "USD"),
        ("figure", "HBLT debt maturing in 2026", 200 * MILLION, "USD"),
        ("figure", "HBLT gross margin 2024", 100 * 2073 / 4820, "percent"),
        ("figure", "HBLT Services operating margin 2024", 100 * 180 / 820, "percent"),
        ("figure", "HBLT ROE 2024", 100 * 530 / 2301.5, "percent"),
        ("figure", "HBLT 2024 ROE on ending equity", 100 * 530 / 2401, "percent"),
        ("figure", "HBLT DSO 2024, using a 360-day year", 360 * 664 / 4820, "days"),
        ("figure", "HBLT net debt at the end of 2024", 902 * MILLION, "USD"),
        (
            "figure",
            "Define FCF as CFO - capex - SBC. What was HBLT's FCF margin in 2024?",
            100 * 449 / 4820,
            "percent",
        ),
        ("figure", "HBLT 2024 net income at a 25% tax rate", 510 * MILLION, "USD"),
        ("change", "HBLT gross margin change in 2024, in bps", 100 * (2073 / 4820 - 1830 / 4410), "percent"),
        ("growth", "HBLT revenue growth in 2024", 100 * 410 / 4410, "percent"),
        ("cagr", "HBLT revenue CAGR 2022 to 2024", 100 * ((4820 / 4050) ** 0.5 - 1), "percent"),
        (
            "average",
            "HBLT 2022 - 2024 average capex as a % of sales",
            100 * (264 / 4820 + 215 / 4410 + 188 / 4050) / 3,
            "percent",
        ),
        ("total", "HBLT cumulative buybacks, 2022 to 2024", 490 * MILLION, "USD"),
        ("share", "Europe's share of HBLT's 2024 sales", 25, "percent"),
        ("share", "HBLT advertising as a % of sales in 2024", 100 * 31 / 4820, "percent"),
        ("rank max", "Which HBLT segment had the highest sales in 2024?", 2410 * MILLION, "USD"),
        ("rank min growth", "Which HBLT region shrank fastest in 2024?", -100 * 51 / 485, "percent"),
        ("rank min", "Which year from 2022 to 2024 had HBLT's lowest capex?", 188 * MILLION, "USD"),
        ("figure", "QMRS sales for the quarter ended January 25, 2025", 700 * MILLION, "USD"),
        ("figure", "QMRS TTM sales through October 26, 2024", 2200 * MILLION, "USD"),
        ("figure", "QMRS income tax expense for the year ended January 2025", 48 * MILLION, "USD"),
    ],
)
def test_a_figure_is_right_cited_and_reproducible(desk, task, question, value, unit):
    answer = run(desk, task, question)
    assert (answer.status, answer.unit) == (Status.ANSWERED, unit), answer.text
    assert float(answer.value) == pytest.approx(value)
    assert answer.citations
    assert answer.program is None or dsl.run(answer.program) == answer.value


@pytest.mark.parametrize(
    ("task", "question", "verdict"),
    [
        ("compare better", "Did HBLT's DSO improve in 2024?", True),
        ("compare lower", "Did HBLT's inventory fall in 2024?", False),
        ("compare higher", "Did HBLT's revenue grow more than 10% in 2024?", False),
        ("compare higher", "Did HBLT's operating cash flow cover its capex in 2024?", True),
        ("compare higher", "Did any HBLT segment account for more than 60% of sales in 2024?", False),
        ("compare any", "Did HBLT have restructuring charges in 2023?", False),
        ("compare negative", "Did HBLT turn a profit in 2024?", True),
        ("compare any", "Did HBLT make a net loss in 2024?", False),
        ("compare stable", "Has HBLT's gross margin been stable?", True),
        ("judge", "Is HBLT highly leveraged?", False),
        ("judge", "Is HBLT's debt to equity healthy?", True),
    ],
)
def test_figures_settle_a_yes_or_no(desk, task, question, verdict):
    answer = run(desk, task, question)
    assert (answer.status, answer.verdict) == (Status.ANSWERED, verdict), answer.text


def test_a_restated_figure_is_shown_with_the_original_which_can_be_asked_for(desk):
    restated = run(desk, "figure", "QMRS sales for the year ended January 2024")
    assert (restated.value, restated.citations[0].document) == (1900 * MILLION, "q-2025.md")
    assert "first reported $2,000 million" in restated.text
    assert (
        run(desk, "figure", "QMRS sales for the year ended January 2024, as originally reported").value
        == 2000 * MILLION
    )


def test_growth_takes_both_years_from_one_filing(desk):
    assert run(desk, "growth", "QMRS EPS growth in the year ended January 2024").value == 25


def test_growth_across_a_stock_split_needs_review(desk):
    answer = run(desk, "growth", "QMRS EPS growth from January 2023 to January 2025")
    assert answer.status is Status.NEEDS_REVIEW
    assert "restated between them" in answer.text


def test_a_derived_quarter_shows_its_derivation(desk):
    answer = run(desk, "figure", "QMRS sales for the quarter ended January 25, 2025")
    assert answer.program == "subtract(2400000000, 1700000000)"
    assert "less the 9 months ended October 26, 2024" in answer.text


def test_a_metric_shows_its_definition_the_companys_own_figure_and_what_is_missing(desk):
    assert "Defined as operating cash flow - capital expenditure" in run(desk, "figure", "HBLT FCF 2024").text
    assert "The company reports $504 million" in run(desk, "figure", "HBLT FCF 2024").text
    assert "no short-term investments" in run(desk, "figure", "HBLT quick ratio 2024").text


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        ("HBLT revenue 2012", "Add the filing for FY2012"),
        ("HBLT revenue 2027", "Add the filing for FY2027"),
        ("HBLT Q3 2024 revenue", "no revenue for Q3 FY2024"),
        ("HBLT revenue in Brazil in 2024", "no brazil revenue"),
        ("QMRS R&D", "no research and development"),
        ("HBLT 2024 revenue plus gross margin", "no meaning"),
        ("Zenith revenue 2024", "names no company"),
    ],
)
def test_what_is_missing_is_named(desk, question, cause):
    with pytest.raises(Missing, match=f"(?i){cause}"):
        run(desk, "figure", question)


BANK = """# Fenwick Bank plc

Annual Report and Accounts for the year ended 31 December 2024

### Consolidated income statement

| Year ended 31 December | 2024 £m | 2023 £m |
|---|---|---|
| Interest income | 900 | 800 |
| Interest expense | (400) | (350) |
| Net interest income | 500 | 450 |
| Non-interest income | 100 | 90 |
| Operating expenses | (300) | (280) |
| Profit before tax | 300 | 260 |
| Taxation | (75) | (65) |
| Profit for the year | 225 | 195 |

### Consolidated balance sheet

| At 31 December | 2024 £m | 2023 £m |
|---|---|---|
| Cash | 1,000 | 900 |
| Loans to customers | 9,000 | 8,100 |
| Total assets | 10,000 | 9,000 |
| Customer deposits | 9,000 | 8,200 |
| Total liabilities | 9,000 | 8,200 |
| Total equity | 1,000 | 800 |
| Total liabilities and equity | 10,000 | 9,000 |
"""


def test_banks_currencies_and_a_firms_own_metric(tmp_path):
    (tmp_path / "bank.md").write_text(BANK, encoding="utf-8")
    with Assistant(tmp_path / "library") as assistant:
        assistant.add([tmp_path / "bank.md", SAMPLE])
        own = '[spread_share]\nformula = "net_interest_income / interest_income"\nunit = "percent"\n'
        (tmp_path / "library" / "catalogue.toml").write_text(own)
        assert run(assistant, "figure", "Fenwick spread share 2023").value == Decimal("56.25")
        assert run(assistant, "figure", "Fenwick effective tax rate 2024").value == 25
        with pytest.raises(Missing, match="does not apply to a bank"):
            run(assistant, "figure", "Fenwick gross margin 2024")
        with pytest.raises(Missing, match="GBP and USD"):
            run(assistant, "gap", "difference in 2024 net income between Fenwick and HBLT")
        assert "GBP and USD" in assistant.grid(metrics="net income", periods="2024").warnings[0]


GROUP = """# Tarn Group Limited

Annual Report for the year ended 30 June 2024

### Consolidated statement of profit or loss and other comprehensive income

| Year ended 30 June | 2024 A$'000 | 2023 A$'000 |
|---|---|---|
| Revenue | 900 | 800 |
| Cost of sales, including freight | (500) | (450) |
| Profit before tax | 400 | 350 |
| Income tax expense | (100) | (90) |
| Profit for the year | 300 | 260 |
| Other comprehensive income | 10 | 5 |
| Total comprehensive income | 310 | 265 |
| Profit for the year is attributable to: | | |
| &emsp;Non-controlling interests | 120 | 100 |
| &emsp;Owners of Tarn Group Limited | 180 | 160 |
| | 300 | 260 |
| Total comprehensive income is attributable to: | | |
| &emsp;Non-controlling interests | 120 | 100 |
| &emsp;Owners of Tarn Group Limited | 190 | 165 |
| Earnings per share, basic and diluted: | | |
| &emsp;Basic | 1.80 | 1.60 |
| &emsp;Diluted | 1.75 | 1.55 |
"""


def test_rows_that_are_worded_alike_are_told_apart(tmp_path):
    (tmp_path / "group.md").write_text(GROUP, encoding="utf-8")
    with Assistant(tmp_path / "library") as assistant:
        assistant.add(tmp_path / "group.md")
        answers = [run(assistant, "figure", f"FY24 {item}") for item in ("net income", "EPS", "COGS")]
    assert [(each.status, each.value) for each in answers] == [
        (Status.ANSWERED, value) for value in (180_000, Decimal("1.75"), 500_000)
    ]
