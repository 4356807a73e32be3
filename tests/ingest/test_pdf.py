import re
from datetime import date
from io import BytesIO

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from pypdf import PdfWriter
from reportlab.pdfgen.canvas import Canvas

from tieout.core.errors import InputError
from tieout.core.evidence import Document, Statement
from tieout.ingest.parse import parse
from tieout.ingest.readers.pdf import read_pdf
from tieout.ingest.readers.pdf.glyphs import _regrouped, word_glyphs
from tieout.ingest.readers.pdf.grids import lay_out
from tieout.ingest.readers.pdf.spelling import is_legible, respell
from tieout.ingest.tables import read_tables

ROWS = [("", "2023", "2022"), ("Pumps", "1,200", "(900)"), ("Valves", "–", "75"), ("Total", "1,200", "(825)")]
CELLS = [[text for text in row if text] for row in ROWS]
SENTENCE = "Demand for our products rose in every one of the regions"


def pdf(marks, turn=0):
    """Each mark is text, x, y and an alignment, drawn in the order given."""
    file = BytesIO()
    canvas = Canvas(file, pagesize=(800, 800))
    canvas.translate(400, 400)
    canvas.rotate(turn)
    canvas.translate(-400, -400)
    canvas.setFont("Helvetica", 9)
    draw = {"<": canvas.drawString, ">": canvas.drawRightString, "^": canvas.drawCentredString}
    for text, x, y, alignment in marks:
        draw[alignment](x, y, text)
    canvas.save()
    return file.getvalue()


def table(rows=ROWS, left=50, top=700, label=160, pitch=55):
    return [
        (
            text,
            left + (label + pitch * (column - 1) if column else 0),
            top - 13 * depth,
            ">" if column else "<",
        )
        for depth, row in enumerate(rows)
        for column, text in enumerate(row)
        if text
    ]


def only_page(data):
    (page,) = read_pdf(data, "a.pdf").pages
    return page


def cells(grid):
    return [[cell.text for cell in row.cells] for row in grid.rows]


def facts(marks):
    return read_tables([only_page(pdf(marks))], Document("a.pdf", 1, period_end=date(2023, 12, 31)), [])[1]


def test_a_table_becomes_a_grid_whose_rows_stand_in_the_text():
    page = only_page(pdf(table()))
    (grid,) = page.grids
    assert cells(grid) == CELLS
    assert [page.text[row.start : row.stop] for row in grid.rows] == [" ".join(row) for row in CELLS]
    left, bottom, right, top = grid.rows[1].cells[1].box
    assert left < right == pytest.approx(210, abs=1) and bottom < 687 < top


def test_a_table_written_a_column_at_a_time():
    (grid,) = only_page(pdf(sorted(table(), key=lambda mark: mark[1]))).grids
    assert cells(grid) == CELLS


@pytest.mark.parametrize("turn", [90, 180, 270])
def test_a_turned_table_is_boxed_where_it_is_drawn(turn):
    (grid,) = only_page(pdf(table(), turn)).grids
    assert cells(grid) == CELLS
    left, bottom, right, top = grid.rows[1].cells[1].box
    x, y = {90: (110, 200), 180: (600, 110), 270: (690, 600)}[turn]
    assert left < x < right and bottom < y < top


def test_text_beside_a_table_stays_out_of_it():
    page = only_page(pdf([(SENTENCE, 50, 713 - 13 * depth, "<") for depth in range(6)] + table(left=320)))
    assert [cells(grid) for grid in page.grids] == [CELLS]
    assert "\n".join([SENTENCE] * 6) in page.text


def test_tables_side_by_side_are_separate():
    assert [cells(grid) for grid in only_page(pdf(table() + table(left=320))).grids] == [CELLS, CELLS]


def test_a_title_written_last_is_read_before_its_table():
    (fact, *_) = facts([*table(), ("Sales by product (in thousands)", 50, 720, "<")])
    assert (fact.table.title, fact.value) == ("Sales by product", 1_200_000)


def test_centred_headings_span_their_columns():
    rows = [("", *["Sales", "Costs", "Profit"] * 2), ("Pumps", "$ 9", "$ 5", "$ 4", "$ 8", "$ 6", "$ 2")]
    found = facts([("2023", 252, 713, "^"), ("2022", 417, 713, "^"), *table(rows)])
    assert [(fact.period.end.year, *fact.columns) for fact in found] == [
        (year, name) for year in (2023, 2022) for name in ("Sales", "Costs", "Profit")
    ]


@pytest.mark.parametrize("figures_y", [674, 668, 663])
def test_a_wrapped_label_is_joined_wherever_its_figures_stand(figures_y):
    label = [("Share of the results of all our", 50, 674, "<"), ("associates", 50, 663, "<")]
    figures = [("31", 210, figures_y, ">"), ("28", 265, figures_y, ">")]
    found = facts([*table(ROWS[:2]), *label, *figures, *table(ROWS[2:], top=650)])
    assert [fact.label for fact in found[::2]] == [
        "Pumps",
        "Share of the results of all our associates",
        "Valves",
        "Total",
    ]


def test_a_column_of_descriptions_is_no_part_of_the_label():
    rows = [("Product", "2023"), ("Alpha", "$ 1,200"), ("Beta", "300"), ("Gamma", "90")]
    marks = table(rows, label=400) + [
        (text, 200, 700 - 13 * at, "<") for at, text in enumerate(["Use", *["Mining"] * 3])
    ]
    found = facts(sorted(marks, key=lambda mark: (-mark[2], mark[1])))
    assert [(fact.label, fact.parents) for fact in found] == [
        (name, ("Mining",)) for name in ("Alpha", "Beta", "Gamma")
    ]


@pytest.mark.parametrize("lines_beside", [0, 6])
def test_loose_words_from_ocr_make_the_same_grid(lines_beside):
    prose = [
        (word[0], 20 + 5 * word.start(), 713 - 13 * depth, "<")
        for depth in range(lines_beside)
        for word in re.finditer(r"\S+", SENTENCE)
    ]
    words = [
        (text, (x - 5 * len(text) * (side == ">"), y, x + 5 * len(text) * (side == "<"), y + 10))
        for text, x, y, side in reversed(prose + table(left=340))
    ]
    text, grids = lay_out(word_glyphs(words))
    assert [cells(grid) for grid in grids] == [CELLS]
    assert text.startswith(f"{SENTENCE}\n" * lines_beside)


@pytest.mark.parametrize(
    ("broken", "whole"),
    [
        ("Gross pro\ufb01t", "Gross profit"),
        ("net fi nance costs and cash fl ows", "net finance costs and cash flows"),
        ("Sanofi and others", "Sanofi and others"),
        ("the manage\ufffement", "the management"),
        ("long\ufffeterm debt", "long-term debt"),
        ("share\ufffebased pay", "share-based pay"),
    ],
)
def test_broken_words_are_mended(broken, whole):
    assert respell(broken, broken) == whole


def test_garbage_is_told_from_text():
    assert is_legible(SENTENCE * 9) and is_legible("1,200 (900) 75 " * 40)
    assert not is_legible("+,-,./,0 ?@AB?CB > D@A?ACB\n" * 40)
    assert not is_legible("\x04\x05\x06 \x0b\x0c\x0e" * 40)
    assert not is_legible("'HPDQG IRU SURGXFWV UrVH LQ HYHuB UHJLrQ fRZWK vKDUHV qXPEHU wKH rWKHu " * 9)


def encrypted(password):
    writer = PdfWriter(clone_from=BytesIO(pdf(table())))
    writer.encrypt(password, "owner")
    file = BytesIO()
    writer.write(file)
    return file.getvalue()


def test_an_empty_password_just_works():
    assert "Pumps" in only_page(encrypted("")).text


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"", "is empty"),
        (b"<html>Sign in</html>", "is not a PDF"),
        (pdf(table())[:700], "is cut short"),
        (encrypted("secret"), "is locked"),
    ],
    ids=["empty", "not a PDF", "truncated", "locked"],
)
def test_bad_input_gets_one_clear_line(data, reason):
    with pytest.raises(InputError, match=rf"^a\.pdf {reason}[^\n]*$"):
        read_pdf(data, "a.pdf")


def test_a_blank_page_is_no_cause_for_warning():
    layout = read_pdf(pdf([(" ", 50, 50, "<")]), "a.pdf")
    assert (layout.pages[0].text, layout.warnings) == ("", [])


def test_a_photograph_is_reported_and_not_read():
    file = BytesIO()
    Image.linear_gradient("L").save(file, "PDF")
    layout = read_pdf(file.getvalue(), "a.pdf")
    assert (layout.pages[0].text, layout.pages[0].ocr) == ("", False)
    assert layout.warnings[0].startswith("No usable text on page 1.")


TEXTS = [
    "Total",
    "2023",
    "$",
    "(1)",
    "–",
    "1,204",
    "$ 35",
    "4.5 %",
    "and",
    SENTENCE,
    "(in millions)",
    "June 30,",
    "7 8",
]
MARKS = st.tuples(
    st.sampled_from(TEXTS),
    st.integers(1, 12).map((30).__mul__),
    st.integers(120, 135).map((5).__mul__),
    st.sampled_from("<>"),
)


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.lists(MARKS, min_size=1, max_size=30))
def test_any_scatter_of_text_is_read_and_every_row_stands_in_it(marks):
    page = only_page(pdf(marks))
    for row in (row for grid in page.grids for row in grid.rows):
        assert page.text[row.start : row.stop] == " ".join(cell.text for cell in row.cells)
    assert all(fact.quote in page.text for fact in read_tables([page], Document("a.pdf", 1), [])[1])


def test_a_real_filings_statements_are_found_and_tie_out(shared):
    parsed = parse((shared / "filings" / "3M_2018_10K.pdf").read_bytes(), "a.pdf")
    assert {table.statement for table in parsed.tables} == {None, *Statement}
    assert parsed.document.warnings == ()
    cash_flows = [fact for fact in parsed.facts if fact.table and fact.table.statement == Statement.CASH_FLOW]
    capex = next(fact for fact in cash_flows if fact.label.startswith("Purchases of property"))
    assert (capex.page, capex.period.end.year, capex.confidence, capex.value < 0) == (60, 2018, 1, True)


def test_letters_that_come_one_to_a_line_are_put_back_into_words():
    text = "\r\n".join("Netsales1,200")
    lefts = [0, 5, 10, 18, 23, 28, 33, 38, 100, 105, 110, 115, 120]
    words = _regrouped(text, lambda at: (lefts[at // 3], 0, lefts[at // 3] + 5, 10))
    assert words == [("Net", (0, 0, 15, 10)), ("sales", (18, 0, 43, 10)), ("1,200", (100, 0, 125, 10))]


def test_a_sideways_stamp_stays_out_of_the_rows():
    file = BytesIO()
    canvas = Canvas(file, pagesize=(800, 800))
    canvas.setFont("Helvetica", 9)
    for text, x, y, alignment in table():
        (canvas.drawString if alignment == "<" else canvas.drawRightString)(x, y, text)
    canvas.rotate(90)
    canvas.setFont("Helvetica", 24)
    canvas.drawString(640, -40, "Copy")
    canvas.save()
    (grid,) = only_page(file.getvalue()).grids
    assert cells(grid) == CELLS
