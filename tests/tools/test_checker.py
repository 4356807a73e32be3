from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tieout.assistant.checking import check
from tieout.core.quantities import write_quantity
from tieout.tools.checker.amounts import Fit
from tieout.tools.checker.entailment import amounts_in

PAIRS = {
    "digit": ("Harborlight's net sales were ${} million in 2024.", "4,820", "4,280"),
    "rounding": ("Harborlight booked ${} billion of revenue in FY24.", "4.8", "4.9"),
    "scale": ("Harborlight's 2024 net income came to $530 {}.", "million", "billion"),
    "currency": ("Harborlight's 2024 net income came to {}530 million.", "$", "€"),
    "period": ("In {}, Harborlight earned $2.19 a share.", "2023", "2024"),
    "year to date": ("Quillmoor's third-quarter fiscal 2025 sales were ${} million.", "600", "1,700"),
    "entity": ("{} had operating income of $730 million in fiscal 2024.", "Harborlight", "Quillmoor"),
    "line item": ("Harborlight closed 2024 with {} of $724 million.", "inventories", "receivables"),
    "segment": ("{} operating income at Harborlight grew 38.5% in 2024.", "Services", "Laboratory Systems"),
    "sign": ("Harborlight posted a net {} of $530 million in 2024.", "profit", "loss"),
    "direction": ("Harborlight's gross margin {} in 2024.", "improved", "contracted"),
    "growth": ("Harborlight's sales rose {}% to $4.82 billion in 2024.", "9.3", "10.3"),
    "change": ("Harborlight's R&D was up by ${} million in 2024.", "38", "48"),
    "points": ("Harborlight's gross margin widened {} basis points in 2024, to 43.0%.", "150", "250"),
    "prior": ("Harborlight's 2024 capex was $264 million, up from ${} million a year earlier.", "215", "188"),
    "compound": ("Harborlight's revenue grew at a {}% CAGR from 2022 to 2024.", "9.1", "19.0"),
    "share": ("Harborlight spent {}% of its 2024 revenue on research and development.", "8.0", "9.0"),
    "metric": ("Harborlight's current ratio stood at {}x at the end of 2024.", "1.9", "2.4"),
    "second figure": ("Harborlight earned $530 million in 2024 on sales of ${} billion.", "4.8", "5.8"),
    "respectively": ("HBLT earned $530m and $444m in {}, respectively.", "2024 and 2023", "2023 and 2024"),
    "comparison": ("Harborlight's 2024 operating cash flow {} its net income.", "exceeded", "trailed"),
    "over": ("Harborlight's total assets were over ${} billion at the end of 2024.", "5", "6"),
    "nearly": ("Harborlight's 2024 revenue was nearly ${} billion.", "5", "4"),
    "worked": ("Harborlight's 2024 free cash flow = $768m - $264m = ${} million.", "504", "540"),
    "less": ("Harborlight's 2024 cash from operations, less ${}m of capex, left FCF of $504m.", "264", "215"),
    "own periods": ("Harborlight swung from a ${}m profit in 2022 to a $530m profit in 2024.", "350", "444"),
    "afterthought": ("Harborlight's sales rose {}% in 2024, well above 2022's $4,050m.", "9", "19"),
    "aside": ("Harborlight thrived in 2024, earning ${}m after a $444m profit in 2023.", "530", "444"),
    "sized whole": ("R&D took 8% of Harborlight's ${}bn of 2024 revenue.", "4.8", "5.8"),
    "size after whole": ("Harborlight's 2024 R&D was 8% of revenue of ${}bn.", "4.8", "5.8"),
    "earlier share": ("R&D took 8.0% of Harborlight's 2024 sales, up from {}% a year earlier.", "7.9", "6.9"),
    "bare margin": ("Harborlight's 2024 operating income was $730m, a {}% margin.", "15.1", "17.1"),
    "cover": ("Harborlight's 2024 capex was covered {}x by operating cash flow.", "2.9", "3.9"),
    "rival": ("Harborlight beat out Quillmoor in FY24, with sales of $4.8bn vs ${}bn.", "1.9", "4.4"),
    "opening figure": ("At ${}bn, Harborlight's 2024 revenue was a record.", "4.8", "4.4"),
    "two levels": ("At $4.8bn, HBLT's 2024 sales were {} the FY22 level of $4,050m.", "above", "below"),
    "by a fraction": ("Harborlight's net income rose by {} in 2024.", "a fifth", "half"),
    "into": ("Harborlight turned 2024 net income of $530m into ${}m of operating cash flow.", "768", "635"),
    "unknown verb": ("Harborlight's 2024 R&D blew through ${}m.", "386", "348"),
    "another period's": ("Harborlight's restructuring tab came to ${} million in 2024.", "42.0", "18.0"),
    "place": ("Harborlight is headquartered in {}.", "Portland, Maine", "Austin, Texas"),
}  # fmt: skip


def status(desk, text):
    return desk.check(text).status


@pytest.mark.parametrize(("sentence", "right", "wrong"), PAIRS.values(), ids=PAIRS)
def test_one_error_turns_support_into_contradiction(desk, sentence, right, wrong):
    assert status(desk, sentence.format(right)) == "supported"
    assert status(desk, sentence.format(wrong)) == "contradicted"


def test_a_year_given_for_a_quarter_that_is_not_printed_is_contradicted(desk):
    (finding,) = desk.check("Harborlight's capex was $264 million in the fourth quarter of 2024.")
    assert finding.status == "contradicted" and "FY2024" in finding.reason


def test_raising_the_dividend_speaks_of_the_rate_not_the_total(desk):
    (finding,) = desk.check("Harborlight raised its dividend in 2024.")
    assert "$0.80" in finding.reason


def test_a_contradiction_gives_the_right_figure_and_its_page(desk):
    (finding,) = desk.check("Harborlight's 2024 capex was $246 million.")
    assert finding.checks[0].value == 264_000_000
    assert "$264 million" in finding.reason
    citation = finding.citations[0]
    assert "264" in citation.quote and "264" in desk.library.page_text(citation.document, citation.page)


@pytest.mark.parametrize("sales", ["2,000", "1,900"])
def test_both_the_original_and_the_restated_figure_stand(desk, sales):
    (finding,) = desk.check(f"Quillmoor's fiscal 2024 sales were ${sales} million.")
    assert finding.status == "supported"
    assert "q-2024.md" in finding.reason


@pytest.mark.parametrize(
    "sentence",
    [
        "Zentavia's revenue was $4,820 million in 2024.",
        "Harborlight's submarine revenue was $4,820 million in 2024.",
        "Harborlight's revenue was $4,820 million in 2031.",
        "We expect Harborlight's 2024 revenue to be $5 billion.",
        "Harborlight's revenue did not rise in 2024.",
        "Harborlight's 2024 gross profit was $2.0 billion.",
        "Excluding currency, Harborlight's sales rose 12% in 2024.",
        "Harborlight raised prices in 2024, which lifted gross margin by 0.7 points.",
        "Harborlight paid $310 million in cash for lawyers in 2024.",
        "Harborlight's adjusted diluted EPS was $2.65 in 2024.",
        "Harborlight shipped 310 million sensors in 2024.",
        "Aldermoor Scientific is Harborlight's largest competitor.",
        "Harborlight is the best-run company in its industry.",
        'Harborlight said that "demand has never been stronger".',
    ],
)
def test_what_cannot_be_settled_is_unverified(desk, sentence):
    assert status(desk, sentence) == "unverified"


@pytest.mark.parametrize(
    "sentence",
    [
        "Harborlight had about 14,200 employees at the end of 2024.",
        "Harborlight depends on a single supplier in Taiwan for photodiode arrays.",
        'Harborlight says it competes "on accuracy, reliability".',
    ],
)
def test_prose_and_quotes_are_held_against_the_text(desk, sentence):
    (finding,) = desk.check(sentence)
    assert finding.status == "supported" and finding.citations


def test_company_and_period_carry_over_from_headings_and_sentences(desk):
    draft = (
        "# Harborlight, 2023\n\nSales were $4,410 million. Net income was $530 million.\n\n"
        "Quillmoor's fiscal 2025 sales were $2.4 billion. Net income was $192 million."
    )
    assert [each.status for each in desk.check(draft)] == [
        "supported",
        "contradicted",
        "supported",
        "supported",
    ]


def test_each_cell_of_a_table_is_a_claim(desk):
    draft = """## Harborlight

| $ millions | 2024 | 2023 | Change |
|---|---|---|---|
| Revenue | 4,820 | 4,140 | 9.3% |
| Diluted EPS | $2.65 | $2.19 | (21%) |
"""
    wrong = [(each.line, each.text) for each in desk.check(draft) if each.status != "supported"]
    assert wrong == [(5, "Revenue, 2023: 4,140"), (6, "Diluted EPS, Change: (21%)")]


EVIDENCE = [
    "Acme's revenue rose from $1,000 million for FY2023 to $1,284 million for FY2024, a change of 28.4%.",
    "The increase was driven by higher prices and new customers in Europe.",
]


@pytest.mark.parametrize(
    ("text", "follows"),
    [
        (
            "Acme's revenue grew 28.4% to $1.28 billion in FY2024. Revenue rose because of higher prices.",
            True,
        ),
        (
            "Acme's revenue grew 28.4% to $1.28 billion in FY2024. Revenue rose because of an acquisition.",
            False,
        ),
        ("Acme's revenue grew 24.8% in FY2024.", False),
        ("Acme's revenue fell 28.4% in FY2024.", False),
        ("Acme's revenue was $1,000 million in FY2024.", False),
        ("Acme's net income was $1,284 million in FY2024.", False),
        ("The increase was driven by new customers in Asia.", False),
        ("", False),
    ],
)
def test_prose_follows_only_from_evidence_for_all_of_it(desk, text, follows):
    assert desk.tools.checker.follows(text, EVIDENCE) is follows


@given(st.integers(10**9, 10**12), st.sampled_from([6, 9]), st.integers(1, 3))
def test_a_rounded_figure_fits_its_value_and_no_other_scale(value, scale, places):
    (amount,) = amounts_in(f"It was {write_quantity(Decimal(value), 'USD', scale, places)}.")
    assert amount.fit(Decimal(value)) is Fit.RIGHT
    assert amount.fit(Decimal(value * 1000)) is amount.fit(Decimal(value) / 1000) is Fit.WRONG


JUMBLE = (
    "revenue|rose|to|from|$5 million|10%|of|in|2024|Q3|Harborlight|than|higher|and|,|(|respectively|"
    "a year earlier|net loss|doubled|0|twice|CAGR|as a percentage of|Services|cash|earned|as|versus"
)


@given(st.lists(st.sampled_from(JUMBLE.split("|")), min_size=1, max_size=9))
def test_any_jumble_of_claim_words_is_read_without_failing(desk, said):
    findings = check(desk.tools, "Harborlight\n\n" + " ".join(said), figures_only=True)
    assert all(each.reason for each in findings)
