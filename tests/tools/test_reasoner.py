from decimal import Decimal

import pytest

from tieout.core import dsl
from tieout.core.errors import InputError, ModelError
from tieout.tools.reasoner import Reasoner
from tieout.tools.reasoner.solver import Solver

TEXT = (
    "We lease most of our depots. Rent expense was $41.5 million in 2031 and $38.0 million in 2030. "
    "Future minimum lease payments are as follows (in millions):"
)
LEASES = [
    ["", "Operating leases", "Finance leases"],
    ["2032", "$120", "$14"],
    ["2033", "95", "11"],
    ["2034", "70", "9"],
    ["Thereafter", "215", "16"],
    ["Total minimum lease payments", "$500", "$50"],
]
STOCK = [
    ["(in thousands)", "2031", "2030"],
    ["Raw materials", "$1,840", "$1,600"],
    ["Work in progress", "760", "910"],
    ["Finished goods", "5,400", "4,490"],
    ["Total inventories", "$8,000", "$7,000"],
]


@pytest.fixture(scope="module")
def reasoner():
    return Reasoner()


@pytest.mark.parametrize(
    ("question", "text", "table", "value", "unit"),
    [
        ("What portion of operating lease payments is due in 2032?", TEXT, LEASES, 24, "percent"),
        ("What was the change in rent expense from 2030 to 2031?", TEXT, LEASES, 3_500_000, "USD"),
        ("What was the percentage change in raw materials from 2030 to 2031?", "", STOCK, 15, "percent"),
        ("What was the average of total inventories in 2030 and 2031?", "", STOCK, 7_500_000, "USD"),
        ("What is the ratio of finished goods to total inventories in 2031?", "", STOCK, 0.675, "ratio"),
    ],
)
def test_a_result_is_in_base_units_and_its_program_gives_it(reasoner, question, text, table, value, unit):
    claim = reasoner.answer_from(question, text, table)
    assert (float(claim.value), claim.unit) == (pytest.approx(value), unit)
    assert dsl.run(claim.program) == claim.value
    assert all(fact.citation in claim.citations for fact in claim.operands)
    assert claim.confidence > 0.3


def test_a_lookup_is_the_printed_figure(reasoner):
    claim = reasoner.answer_from("What was work in progress in FY30?", table=STOCK)
    assert (claim.value, claim.unit, claim.program) == (910_000, "USD", None)
    assert claim.citations[0].quote == "Work in progress 760 910"


def test_a_follow_up_builds_on_earlier_answers_and_still_cites_the_page(reasoner):
    history = []
    for question in (
        "What were total inventories in 2031?",
        "And in 2030?",
        "What is the difference?",
        "What percentage change does that represent?",
    ):
        claim = reasoner.answer_from(question, table=STOCK, history=history)
        history.append((question, claim.value))
    assert round(claim.value, 2) == Decimal("14.29")
    assert {fact.value for fact in claim.operands} == {8_000_000, 7_000_000}


def test_a_page_without_the_answer_gives_no_confident_claim(reasoner):
    claim = reasoner.answer_from("What portion of goodwill was impaired in 2027?", TEXT, LEASES)
    assert claim is None or claim.confidence < 0.3


@pytest.mark.parametrize("table", [(), [[]], [[""], ["", ""]]])
def test_an_empty_page_gives_no_claim(reasoner, table):
    assert reasoner.answer_from("What was revenue?", "", table) is None


@pytest.mark.parametrize("question", ["?", "the", "[SEP] [PAD] 5", "\u200b"])
def test_a_question_without_content_is_not_answered_with_confidence(reasoner, question):
    claim = reasoner.answer_from(question, table=STOCK)
    assert claim is None or claim.confidence < 0.7


def test_bad_input_gets_one_clear_error(reasoner, tmp_path):
    with pytest.raises(InputError, match="Ask a question"):
        reasoner.answer_from(" ", TEXT)
    with pytest.raises(InputError, match="Pass one page"):
        reasoner.answer_from("What was rent?", table=[["Rent", "1", "2"]] * 2_000)
    with pytest.raises(InputError, match="no library"):
        reasoner.answer("What was rent?", [("report.pdf", 1)])
    with pytest.raises(ModelError, match="Reinstall"):
        Solver(tmp_path)
