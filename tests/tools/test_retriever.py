from datetime import date

import pytest

from tieout.core.errors import InputError
from tieout.ingest.library import Library
from tieout.tools.linker import Linker
from tieout.tools.retriever import Retriever
from tieout.tools.retriever.retriever import MOST_DOCUMENTS

PADDING = "The board met regularly and reviewed the matters put before it by its committees. " * 3
REPORT = """\
# Annual Report

## Item 1. Business

We design and sell {product} through independent shops. {padding}

## Item 1A. Risk Factors

Environmental rules may raise our capital expenditures, and such capital expenditures are uncertain. {padding}

## Item 3. Legal Proceedings

A former distributor filed a complaint against us in a Delaware court and seeks damages. {padding}

## Item 7. Management's Discussion and Analysis

Revenue increased primarily due to higher prices for {product}. {padding}

## Item 8. Financial Statements

### Consolidated Statements of Cash Flows

(In millions)

| Year ended December 31, | {year} | {before} |
|---|---|---|
| Net income | $50 | $40 |
| Depreciation | 10 | 9 |
| Net cash provided by operating activities | 60 | 49 |
| Purchases of property and equipment | (17) | (12) |
| Net cash used in investing activities | (17) | (12) |
| Dividends paid | (5) | (4) |
| Net cash used in financing activities | (5) | (4) |
"""


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reports")
    with Library(tmp_path_factory.mktemp("library")) as opened:
        for company, product, year in [
            ("Brindlewick", "kettles", 2023),
            ("Brindlewick", "kettles", 2024),
            ("Ostrander", "bicycles", 2024),
        ]:
            file = folder / f"{company}-{year}.md"
            file.write_text(REPORT.format(product=product, year=year, before=year - 1, padding=PADDING))
            opened.add(file, overrides={"company": company, "form": "10-K", "period_end": date(year, 12, 31)})
        yield opened


@pytest.fixture(scope="module")
def retriever(library):
    return Retriever(library)


@pytest.mark.parametrize(
    ("query", "document", "words"),
    [
        ("Brindlewick capital expenditures in 2023", "Brindlewick-2023.md", "Purchases of property"),
        ("Why did Brindlewick's revenue rise in 2024?", "Brindlewick-2024.md", "higher prices"),
        ("Is Ostrander being sued?", "Ostrander-2024.md", "filed a complaint"),
        ("Who sells bicycles through shops?", "Ostrander-2024.md", "independent shops"),
    ],
)
def test_the_best_passage_is_from_the_right_document_and_place(library, retriever, query, document, words):
    best = retriever.search(query)[0]
    assert best.document == document
    assert words in best.text
    assert best.text in library.page_text(best.document, best.page)


def test_named_documents_bound_the_search(retriever):
    found = retriever.search("bicycles sold in shops", ["Brindlewick-2023.md"])
    assert {passage.document for passage in found} == {"Brindlewick-2023.md"}


def test_a_follow_up_keeps_its_subject(library, retriever):
    link = Linker(library).link("And in 2023?", ["What was Brindlewick's capex in 2024?"])
    [best] = retriever.find(link, 1)
    assert best.document == "Brindlewick-2023.md"
    assert "Purchases of property" in best.text


def test_results_depend_neither_on_k_nor_on_what_is_cached(library, retriever):
    many = retriever.search("board committees", k=50)
    assert [passage.score for passage in many] == sorted((passage.score for passage in many), reverse=True)
    with Library(library.path) as fresh:
        assert Retriever(fresh).search("board committees", k=3) == many[:3]


@pytest.mark.parametrize("query", ['court" OR NEAR(', "court* AND body:-", "court'); DROP TABLE pages;--"])
def test_a_query_is_only_ever_text(retriever, query):
    assert any("court" in passage.text for passage in retriever.search(query))


def test_nothing_is_found_for_words_that_mean_nothing(retriever):
    assert retriever.search("zzxqy") == []
    assert retriever.search("???") == []


def test_bad_requests_are_explained(retriever):
    with pytest.raises(InputError, match="empty"):
        retriever.search("  ")
    with pytest.raises(InputError, match="1 or more"):
        retriever.search("kettles", k=0)


def test_a_rare_word_is_found_among_more_documents_than_are_ranked(tmp_path):
    (notes := tmp_path / "notes").mkdir()
    for number in range(MOST_DOCUMENTS + 3):
        (notes / f"{number}.txt").write_text(f"We have a contract with supplier {number}.")
    (notes / "z.txt").write_text("We have a contract with Quuxcorp.")
    with Library(tmp_path / "library") as library:
        retriever = Retriever(library)
        assert retriever.search("contract with Quuxcorp") == []
        library.add(notes)
        assert retriever.search("contract with Quuxcorp")[0].document == "z.txt"
