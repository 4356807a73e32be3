from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tieout.core.evidence import Document
from tieout.ingest.layout import Page
from tieout.ingest.prose import read_prose
from tieout.ingest.sections import find_sections

DOCUMENT = Document("a", 1, currency="USD")


def facts(text, document=DOCUMENT):
    pages = [Page(1, text)]
    return read_prose(pages, document, find_sections(pages))


def read(text):
    return [
        (fact.printed, fact.label.lower(), fact.period and DOCUMENT.calendar.name(fact.period))
        for fact in facts(text)
    ]


CASES = {
    "Rent was $3 million, $2 million and $1 million in 2022, 2021 and 2020, respectively.": [
        ("$3 million", "rent", "FY2022"),
        ("$2 million", "rent", "FY2021"),
        ("$1 million", "rent", "FY2020"),
    ],
    "At June 30, 2023 and 2022, deposits were $8 million and $7 million.": [
        ("$8 million", "deposits", "June 30, 2023"),
        ("$7 million", "deposits", "June 30, 2022"),
    ],
    "Fees were $1 million and $2 million for the three and six months ended June 30, 2023.": [
        ("$1 million", "fees", "Q2 FY2023"),
        ("$2 million", "fees", "the 6 months ended June 30, 2023"),
    ],
    "Sales increased $5 million, or 4%, to $130 million in 2024 from $125 million in 2023.": [
        ("$5 million", "increase in sales", "FY2024"),
        ("4%", "increase in sales", "FY2024"),
        ("$130 million", "sales", "FY2024"),
        ("$125 million", "sales", "FY2023"),
    ],
    "Sales of $90 million fell by $10 million in 2024.": [
        ("$90 million", "sales", "FY2024"),
        ("$10 million", "decrease in sales", "FY2024"),
    ],
    "In 2024, margin was 43%, compared with 41%.": [
        ("43%", "margin", "FY2024"),
        ("41%", "prior margin", None),
    ],
    "Wages were $4 million higher in 2024.": [("$4 million", "increase in wages", "FY2024")],
    "Turnover was £31.7m (2021: £21.7m).": [
        ("£31.7m", "turnover", "FY2022"),
        ("£21.7m", "turnover", "FY2021"),
    ],
    "We had 14,200 employees as of December 31, 2024.": [("14,200", "employees", "December 31, 2024")],
    "Rent and wages were $3 million and $9 million, respectively, in 2022.": [],
    "See Note 7 and page 12 for the 2021 plan, adopted on March 3, 2021.": [],
}


@pytest.mark.parametrize("sentence", CASES)
def test_labels_and_periods(sentence):
    assert read(sentence) == CASES[sentence]


def test_the_cause_of_a_change_is_no_level():
    _, cause = facts("Costs rose 9%, driven by $30 million of advertising.")
    assert cause.label.startswith("change from")


def test_a_maturity_is_no_period():
    (fact,) = facts("We have a $750 million facility that expires in 2028.")
    assert fact.period is None


def test_a_range_shares_its_scale():
    low, high = facts("We expect revenue of $67 to $70 billion in 2025.")
    assert (low.value, high.value) == (67 * 10**9, 70 * 10**9)
    assert "expect" in low.label


def test_units_and_signs():
    (loss,) = facts("Diluted earnings per share were ($0.12).", Document("a", 1, currency="CAD"))
    assert (loss.value, loss.unit) == (Decimal("-0.12"), "CAD/share")
    (sales,) = facts("Sales were 1.2 billion yen.")
    assert (sales.value, sales.unit) == (12 * 10**8, "JPY")


def test_bare_amounts_take_the_scale_that_heads_the_notes_or_are_doubted():
    body = "Note 1. Pensions\nPension expense was $1,480 in 2018."
    (scaled,) = facts(f"Notes to Financial Statements\n(Dollars in millions)\n{body}")
    assert (scaled.value, scaled.parents) == (1480 * 10**6, ("Note 1. Pensions",))
    assert facts(body)[0].confidence < 0.7
    price = facts(f"Notes to Financial Statements\n(Dollars in millions)\n{body} Units cost $37.25.")[-1]
    assert price.value == Decimal("37.25")


PIECES = (
    "sales rose to from by and , ( ) $5 $6.5 million 4% - in 2023 June 30 2021: fiscal or were shares 12 ."
)


@given(st.lists(st.sampled_from(PIECES.split()), max_size=16))
def test_any_sentence_gives_figures_that_stand_in_it(words):
    text = " ".join(words)
    assert all(fact.printed in fact.quote and fact.quote in text and fact.label for fact in facts(text))
