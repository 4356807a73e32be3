from decimal import Decimal

import pytest

from tieout.core.words import squeeze
from tieout.ingest.library import Library
from tieout.tools.reader import Reader, extract
from tieout.tools.retriever import Retriever

ANSWERED, FLAGGED = 0.7, 0.3

REPORT = """
UNITED STATES SECURITIES AND EXCHANGE COMMISSION
FORM 10-K
For the fiscal year ended December 31, 2023
Quillon Pumps, Inc.
(Exact name of registrant as specified in its charter)
Indicate by check mark whether the registrant is a shell company.
Yes ☐ No ☒
Item 1. Business
We are a leading maker of industrial pumps for mines and water utilities.
We have two reportable segments. Our segments are: Mining Systems and Municipal Water.
Our corporate headquarters is located in Duluth, Minnesota.
As of December 31, 2023, we employed 4,120 people.
No customer accounted for more than 10% of our revenue in 2023.
We hedge our foreign currency exposure with forward contracts.
Item 1A. Risk Factors
A strike at our foundry could halt production for months.
If steel prices rise, our gross margin may decline due to fixed-price contracts.
Item 1B. Unresolved Staff Comments
None.
Item 7. Management's Discussion and Analysis
Consolidated Results
Revenue increased 8% in 2023 compared to 2022, primarily due to higher prices for spare parts.
Revenue decreased 3% in 2022 compared to 2021, primarily due to a flood at a port.
Gross margin decreased to 31.0% in 2023. The decrease was primarily due to:
• higher copper costs;
• overtime at the foundry; and
• a weaker peso.
Interest expense increased in 2023 due to a new term loan.
Mining Systems
Operating income decreased 5% in 2023 due to warranty claims.
Municipal Water
Operating income increased 9% in 2023 due to new desalination orders.
Liquidity and Capital Resources
On March 3, 2023, we acquired Brackwater Valves for $48.5 million in cash.
On June 9, 2021, we acquired Tellick Seals for $12.0 million in cash.
We did not repurchase any shares in 2023.
Dividends are recognized when payment is declared.
We expect capital expenditures in 2024 to be between $60 million and $70 million.
"""


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reader")
    paragraphs = "".join(f"<p>{line}</p>" for line in REPORT.strip().splitlines())
    (folder / "report.html").write_text(
        f'<html><meta charset="utf-8"><body>{paragraphs}</body></html>', "utf-8"
    )
    with Library(folder / "library") as opened:
        opened.add(folder / "report.html")
        yield opened


@pytest.fixture(scope="module")
def ask(library):
    reader, retriever = Reader(library), Retriever(library)

    def asked(method, question, **options):
        claim = getattr(reader, method)(question, retriever.search(question), **options)
        for citation in claim.citations if claim else ():
            assert citation.quote in squeeze(library.page_text(citation.document, citation.page))
        return claim

    return asked


def test_extraction_finds_an_answer_beyond_the_first_window():
    text = "The yard was quiet that week. " * 120 + "The kiln was built by Orsolya Varga. It still runs."
    found = extract("Who built the kiln?", text)
    assert found.answer == text[found.start : found.stop] == "Orsolya Varga"
    assert found.sentence == "The kiln was built by Orsolya Varga."
    assert found.confidence > 0.8


def test_extraction_from_blank_text_gives_nothing():
    assert extract("Who built the kiln?", " \n") is None


@pytest.mark.parametrize(
    ("method", "question", "wanted", "unwanted"),
    [
        ("read", "Where is Quillon headquartered?", "Duluth", "employed 4,120 people. No"),
        ("read", "What are Quillon's segments?", "Municipal Water", "Duluth"),
        ("read", "What industry is Quillon in?", "industrial pumps", "strike"),
        ("read", "What acquisitions did Quillon make in 2023?", "Brackwater", "Tellick"),
        ("read", "What is Quillon's capex guidance for 2024?", "$60 million and $70 million", "Brackwater"),
        ("explain", "Why did Quillon's sales grow in 2023?", "spare parts", "flood"),
        ("explain", "What drove Quillon's revenue in 2022?", "flood", "spare parts"),
        ("explain", "Why did Quillon's gross margin fall in 2023?", "a weaker peso", "steel"),
        ("explain", "Why did Municipal Water operating income change in 2023?", "desalination", "warranty"),
    ],
)
def test_quotes_the_sentences_that_answer(ask, method, question, wanted, unwanted):
    claim = ask(method, question)
    assert wanted in claim.text
    assert unwanted not in claim.text
    assert claim.confidence >= ANSWERED
    assert not claim.doubts


@pytest.mark.parametrize(
    ("question", "value", "unit"),
    [
        ("How much did Quillon pay for Brackwater Valves?", Decimal(48_500_000), "USD"),
        ("How many employees did Quillon have at the end of 2023?", Decimal(4120), "count"),
        ("How much capex does Quillon expect in 2024?", None, None),
    ],
)
def test_a_value_is_set_only_for_one_plain_figure(ask, question, value, unit):
    claim = ask("read", question)
    assert (claim.value, claim.unit, claim.program) == (value, unit, None)


@pytest.mark.parametrize(
    ("method", "question"),
    [
        ("read", "How much did Quillon pay for Halloran Motors?"),
        ("read", "How many stores does Quillon have in Portugal?"),
        ("explain", "Why did Quillon's interest expense fall in 2023?"),
        ("explain", "Why did Quillon close its Duluth plant?"),
        ("verify", "Did Quillon acquire Halloran Motors?"),
    ],
)
def test_a_false_premise_is_refused(ask, method, question):
    claim = ask(method, question)
    assert claim is None or claim.confidence < FLAGGED


@pytest.mark.parametrize(
    ("method", "question"),
    [
        ("read", "How much did Quillon pay for Tellick Seals in 2023?"),
        ("explain", "Why did Quillon's operating income fall in 2023?"),
        ("verify", "Did a strike halt production at Quillon's foundry?"),
        ("verify", "Did Quillon pay dividends in 2023?"),
    ],
)
def test_another_year_a_segment_a_risk_or_a_policy_is_no_answer(ask, method, question):
    claim = ask(method, question)
    assert claim.confidence < ANSWERED
    assert claim.doubts


@pytest.mark.parametrize(
    ("question", "verdict"),
    [
        ("Does Quillon hedge its FX exposure?", True),
        ("Did Quillon acquire Brackwater Valves in 2023?", True),
        ("Did Quillon repurchase shares in 2023?", False),
        ("Did any customer account for more than 10% of Quillon's revenue in 2023?", False),
        ("Is Quillon a shell company?", False),
        ("Does Quillon have unresolved staff comments?", False),
    ],
)
def test_yes_or_no_comes_with_its_reason(ask, question, verdict):
    claim = ask("verify", question)
    assert claim.verdict is verdict
    assert claim.text.startswith("Yes. “" if verdict else "No. “")
    assert claim.confidence >= ANSWERED


@pytest.mark.parametrize("limit", [40, 90, 140])
def test_an_explanation_keeps_to_its_limit(ask, limit):
    claim = ask("explain", "Why did Quillon's gross margin fall in 2023?", limit=limit)
    assert 0 < len(claim.text) <= limit


def test_no_passages_give_no_claim(library):
    reader = Reader(library)
    assert [method("Why?", []) for method in (reader.read, reader.explain, reader.verify)] == [None] * 3
