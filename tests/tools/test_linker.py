import pytest
from hypothesis import given
from hypothesis import strategies as st

from tieout.core.errors import InputError


@pytest.fixture
def link(desk):
    return desk.tools.linker.link


@pytest.mark.parametrize(
    "name",
    [
        "Harborlight Instruments, Inc.",
        "harborlight's",
        "Harborlight Instruments, Inc.'s",
        "HBLT",
        "hblt",
        "Harbor Light",
        "Harborlihgt",
    ],
)
def test_a_company_is_found_however_it_is_named(link, name):
    found = link(f"{name} revenue")
    assert [each.tickers for each in found.companies] == [["HBLT"]]
    assert not found.leftover


@pytest.mark.parametrize(
    ("wording", "key"),
    [
        ("top line", "revenue"),
        ("How much cash did HBLT generate from its operations", "operating_cash_flow"),
        ("how much cash went on capex", "capex"),
        ("net PP&E", "ppe"),
        ("recievables", "receivables"),
        ("debt/equity", "debt_to_equity"),
        ("what did HBLT earn", "net_income"),
    ],
)
def test_a_measure_is_found_with_nothing_left_over(link, wording, key):
    found = link(f"{wording} in 2024")
    assert ([each.key for each in found.measures], found.leftover) == ([key], ())


def test_unlisted_wording_is_matched_by_meaning(desk, link):
    guess = desk.tools.linker.guess(link("HBLT uncollected customer invoices"))
    assert guess.key == "receivables"
    assert 0.6 <= guess.confidence < 1


@pytest.mark.parametrize(
    ("wording", "word"),
    [
        ("revenue in China", "china"),
        ("adjusted EBITDA", "adjusted"),
        ("non-GAAP operating income", "nongaap"),
        ("other revenue", "other"),
        ("inventory sales", "inventory"),
        ("time charter revenue", "time"),
        ("EBITDAR", "ebitdar"),
        ("revenue. Please leave out services.", "leave"),
    ],
)
def test_a_qualifier_is_left_over(link, wording, word):
    assert word in [each.word for each in link(f"HBLT 2024 {wording}").leftover]


def test_role_play_and_formatting_are_set_aside(link):
    found = link(
        "You are an equities analyst. What was HBLT's FY24 capex? Give it in billions, to two decimal places."
    )
    assert (found.masked, found.leftover) == ("What was C1's P1 M1?", ())
    assert (found.formats, found.places) == ({"9"}, 2)


@pytest.mark.parametrize(
    ("wording", "formula"),
    [
        (
            "(cash + AR) / current liabilities",
            "(cash and cash equivalents + accounts receivable) / total current liabilities",
        ),
        ("CFO minus capex divided by sales", "(operating cash flow - capital expenditure) / revenue"),
        (
            "the sum of capex and dividends paid, over CFO",
            "(capital expenditure + dividends paid) / operating cash flow",
        ),
        ("365 * average inventory / COGS", "365 × average inventory / cost of sales"),
        ("2024 sales divided by 2023 total assets", "2024 revenue / 2023 total assets"),
        ("capex as a % of revenue from 2022 to 2024", "capital expenditure / revenue"),
        ("EBIT taxed at 21%", "operating income × (1 - 21%)"),
    ],
)
def test_a_formula_is_read_in_words_or_symbols(desk, link, wording, formula):
    (measure,) = link(f"HBLT: {wording}").measures
    assert desk.tools.linker.catalogue.said(measure.formula) == formula


def test_a_follow_up_keeps_what_it_does_not_change(link):
    found = link("same for Quillmoor", ["HBLT inventory in 2023", "and the year after?"])
    assert (found.companies[0].tickers, found.measures[0].key) == (["QMRS"], "inventory")
    assert (found.periods[0].mention.year, found.periods[0].back) == (2023, -12)


@pytest.mark.parametrize("wording", ["quarterly revenue in 2024", "revenue in each quarter of 2024"])
def test_quarterly_is_not_taken_for_the_year(link, wording):
    assert [when.mention.quarter for when in link(f"HBLT {wording}").periods] == [1, 2, 3, 4]


def test_the_search_scope_is_the_periods_own_filing(link):
    assert [each.name for each in link("QMRS sales in the quarter ended October 2024").documents] == [
        "q-2025q3.md"
    ]


def test_a_question_past_the_limit_is_refused(link):
    with pytest.raises(InputError, match="the limit is 4,000"):
        link("revenue " * 600)


WORDS = [
    "HBLT",
    "revenue",
    "capex",
    "ROE",
    "2024",
    "Q3",
    "prior",
    "year",
    "average",
    "of",
    "(",
    ")",
    "/",
    "-",
    "+",
    "%",
    "as",
    "a",
    "sum",
    "and",
    ",",
    ".",
    "?",
    "=",
    "365",
    "25%",
    "at",
    "if",
    "define",
    "europe",
]


@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=14).map(" ".join) | st.text(max_size=40))
def test_any_question_links_and_no_unknown_word_is_lost(desk, text):
    found = desk.tools.linker.link(text)
    assert all(0 <= span.start <= span.stop <= len(found.question) for span in found.spans)
    if text.endswith("revenue europe"):
        assert "europe" in str(found)
