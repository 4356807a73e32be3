from datetime import date

import pytest

from tieout.core.periods import FiscalCalendar
from tieout.ingest.identity import identify
from tieout.ingest.layout import Layout, Page


def identified(*pages):
    return identify(Layout([Page(number, text) for number, text in enumerate(pages, 1)]), "Acme_2001_10Q.pdf")


def cover(form, period, name="WREN & FINCH STORES, INC."):
    return (
        f"SECURITIES AND EXCHANGE COMMISSION\nWashington, D.C. 20549\nFORM {form}\n"
        f"For the {period}\n{name}\n(Exact name of registrant as specified in its charter)"
    )


def test_an_old_cover_inside_a_glossy_wrapper():
    document = identified(
        "Dear shareholders,\nIt was a good year.",
        cover("10-K", "fiscal year ended September 29, 2012"),
        "Our stock trades on Nasdaq under the symbol “WFS.” Sales at Wren & Finch rose.",
        "The registrant has duly caused this report to be signed this 20th day of November, 2012.",
    )
    assert (document.company, document.ticker, document.form) == ("Wren & Finch Stores, Inc.", "WFS", "10-K")
    assert (document.period_end, document.filed_on) == (date(2012, 9, 29), date(2012, 11, 20))
    assert document.calendar == FiscalCalendar(9)


@pytest.mark.parametrize(("year", "offset"), [(2022, -1), (2023, 0)])
def test_a_retailer_names_its_own_years(year, offset):
    text = f"Sales rose in fiscal {year} from fiscal {year - 1}. " * 6 + f"Fiscal {year + 1} will be harder."
    document = identified(cover("10-K", "fiscal year ended January 28, 2023"), text)
    assert document.calendar == FiscalCalendar(1, offset)


@pytest.mark.parametrize(
    "evidence",
    ["See our report for the year ended June 30, 2022.", "Balance at\nDecember 31, 2022 June 30, 2022"],
)
def test_a_quarterly_report_finds_its_year_end(evidence):
    document = identified(cover("10-Q", "quarterly period ended December 31, 2022"), evidence)
    assert document.calendar.locate(document.period_end) == (2023, 2)


def test_a_release_is_dated_by_its_quarter_and_not_its_outlook():
    document = identified(
        "Pellam Reports Second Quarter Fiscal 2024 Results\n"
        "DENVER, November 2, 2023 – Pellam Robotics Corp. (Nasdaq: PLMR) today announced results for "
        "the quarter ended September 30, 2023. Revenue was $5 million. "
        "It expects growth in the quarter ending December 31, 2023."
    )
    assert (document.company, document.ticker, document.form) == (
        "Pellam Robotics Corp.",
        "PLMR",
        "earnings release",
    )
    assert (document.period_end, document.filed_on) == (date(2023, 9, 30), date(2023, 11, 2))
    assert document.calendar == FiscalCalendar(3)


def test_a_foreign_report_is_named_by_its_auditor_and_not_its_subsidiary():
    document = identified(
        "Growing together\nAnnual Report 2023",
        "Gannet Mining Pty Ltd runs the mine. Gannet Mining Pty Ltd paid $4 million.",
        "Independent auditor's report to the members of\nStone and Gannet Resources Limited",
        "The statements for the year ended 30 June 2023 are presented in Australian dollars.\n"
        "Sales in the year ended 30 June 2022 were $9 million. ASX code: SGR",
    )
    assert (document.company, document.ticker) == ("Stone and Gannet Resources Limited", "SGR")
    assert (document.form, document.period_end, document.currency) == (
        "annual report",
        date(2023, 6, 30),
        "AUD",
    )


def test_a_subsidiarys_currency_is_not_a_us_filers():
    text = "Our Toronto unit's accounts are stated in Canadian dollars. Sales were $5 million."
    assert identified(cover("10-K", "fiscal year ended December 31, 2020"), text).currency == "USD"


def test_a_call_is_dated_only_if_it_names_itself():
    speech = "Thank you, operator. Good morning. I'll begin with sales, which beat the third quarter of 2019."
    titled = identified(f"Pellam Robotics Q3 2021 Earnings Call\n{speech}")
    assert (titled.company, titled.form, titled.period_end) == (
        "Pellam Robotics",
        "transcript",
        date(2021, 9, 30),
    )
    assert (identified(speech).form, identified(speech).period_end) == ("transcript", None)


def test_nothing_is_taken_from_the_file_name():
    document = identified("Notes from Tuesday's meeting about the budget.")
    assert (document.company, document.form, document.period_end, document.currency) == (None,) * 4
