import pytest
from hypothesis import given
from hypothesis import strategies as st

from tieout.ingest.layout import Cell, Grid, GridRow, Page
from tieout.ingest.sentences import page_sentences, sentences


@pytest.mark.parametrize(
    "expected",
    [
        ["Sales rose 4.5% in the U.S. and Canada.", "Costs fell."],
        ["We bought Acme Inc.", "The price was $5 million."],
        ["Mr. J. Smith joined Acme Co. Ltd. in Jan. 2020."],
        ["He said “it was good.”", "2021 was better."],
    ],
)
def test_sentences_within_a_line(expected):
    text = " ".join(expected)
    assert [text[start:stop] for start, stop in sentences(text)] == expected


def test_wrapped_lines_join_but_headings_and_bullets_do_not():
    expected = [
        "Note 7. Debt",
        "The notes were issued at a discount and are guaranteed by Northern\nHoldings until they mature:",
        "• first in 2026",
        "• then in 2030",
    ]
    text = "\n".join(expected)
    assert [text[start:stop] for start, stop in sentences(text)] == expected


def test_grids_are_left_out():
    page = Page(
        1, "Before.\nSales 5\nAfter.", [Grid([GridRow([Cell("Sales", 0, 1), Cell("5", 1, 2)], 8, 15)])]
    )
    assert [page.text[start:stop] for start, stop in page_sentences(page)] == ["Before.", "After."]


@given(st.text(alphabet="aB1.,?” \n•(", max_size=80))
def test_spans_cover_the_text_once_and_in_order(text):
    assert "".join("".join(text[start:stop].split()) for start, stop in sentences(text)) == "".join(
        text.split()
    )
