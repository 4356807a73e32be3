from datetime import date, datetime
from io import BytesIO

import docx
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tieout.core.errors import InputError
from tieout.ingest.parse import parse, read_layout
from tieout.ingest.readers.cell_formats import shown
from tieout.ingest.readers.flow import decode

TITLE = ["Müller Pumps Inc.", "Consolidated Statements of Income", "(In millions of dollars)"]
SPAN = "Year ended June 30,"
ROWS = [
    ["Net sales", "$ 4,820", "$ 4,410"],
    ["Interest expense", "(64)", "(58)"],
    ["Net income", "530", "444"],
]


def saved(book):
    target = BytesIO()
    book.save(target)
    return target.getvalue()


def word():
    document = docx.Document()
    for line in TITLE:
        document.add_paragraph(line)
    table = document.add_table(1, 3)
    table.cell(0, 1).merge(table.cell(0, 2)).text = SPAN
    for row in [["", "2024", "2023"], *ROWS]:
        for cell, text in zip(table.add_row().cells, row, strict=True):
            cell.text = text
    table.cell(2, 2).paragraphs[0].add_run("1").font.superscript = True
    return saved(document)


def excel():
    book = openpyxl.Workbook()
    sheet = book.active
    for row in [*([line] for line in TITLE), [None, SPAN], [None, 2024, 2023]]:
        sheet.append(row)
    sheet.merge_cells("B4:C4")
    for row in (["Net sales", 4820, 4410], ["Interest expense", -64, -58], [], ["Net income", 530.2, 444]):
        sheet.append(row)
        for cell in sheet[sheet.max_row][1:]:
            cell.number_format = "#,##0_);(#,##0)"
    sheet["XFD1048576"].number_format = "0"
    return saved(book)


def spaced():
    lines = [f"{SPAN:>49}", f"{'2024':>38}{'2023':>12}", f"{'-------':>38}{'-------':>12}"]
    return "\r\n".join([*TITLE, "", *lines, *(f"{a + ' ':.<26}{b:>12}{c:>12}" for a, b, c in ROWS)])


def delimited(mark, *rule):
    return "\n".join(
        [*(f"{line}\n" for line in TITLE), mark.join([SPAN, "2024", "2023"]), *rule, *map(mark.join, ROWS)]
    )


FILES = {
    "word.docx": word,
    "excel.xlsx": excel,
    "spaced.txt": lambda: spaced().encode("cp1252"),
    "tabs.txt": lambda: delimited("\t").encode("utf-16"),
    "pipes.txt": lambda: delimited(" | ").encode("utf-8-sig"),
    "pipes.md": lambda: delimited(" | ", "---|--:|--:").encode(),
    "fenced.md": lambda: f"```\n{spaced()}\n```".encode(),
    "preformatted.htm": lambda: f"<pre>{spaced()}</pre>".encode(),
}


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_facts(name):
    parsed = parse(FILES[name](), name)
    found = [(fact.label, fact.value / 10**6, fact.period.end, fact.period.months) for fact in parsed.facts]
    values = {"Net sales": (4820, 4410), "Interest expense": (-64, -58), "Net income": (530, 444)}
    assert found == [
        (label, value, date(year, 6, 30), 12)
        for label, pair in values.items()
        for value, year in zip(pair, (2024, 2023), strict=True)
    ]
    assert parsed.document.company == "Müller Pumps Inc."


def test_word_pages_and_hidden_text():
    document = docx.Document()
    document.add_paragraph("One").add_run("secret").font.hidden = True
    document.add_page_break()
    document.add_paragraph("Two")
    assert [page.text for page in read_layout(saved(document), "a.docx").pages] == ["One", "Two"]


def test_stacked_tables_hidden_sheets_and_unsaved_formulas():
    book = openpyxl.Workbook()
    for row in (
        ["Sales"],
        [None, 2024],
        ["Pumps", 5],
        [],
        ["Debt"],
        [None, 2024],
        ["Loan", 7],
        ["Total", "=B7"],
    ):
        book.active.append(row)
    book.create_sheet("Workings").append(["secret"])
    book["Workings"].sheet_state = "hidden"
    layout = read_layout(saved(book), "a.xlsx")
    (page,) = layout.pages
    assert [[row.cells[-1].text for row in grid.rows] for grid in page.grids] == [
        ["2024", "5"],
        ["2024", "7"],
    ]
    assert "no saved result" in layout.warnings[0]


@pytest.mark.parametrize(
    ("value", "number_format", "expected"),
    [
        (0.433, "0.0%", "43.3%"),
        (-1577.4, '_("$"* #,##0_);_("$"* \\(#,##0\\);_("$"* "-"??_);_(@_)', "$(1,577)"),
        (0, '#,##0;(#,##0);"-"??', "-"),
        (-5, "0;[Red]0", "-5"),
        (1234567, "#,##0,", "1,235"),
        (12.5, "[$€-407] #,##0.00", "€ 12.50"),
        (2024, '"FY"0', "FY2024"),
        (2.5, "0.0x", "2.5x"),
        (0.1 + 0.2, "General", "0.3"),
        (4000, "General", "4000"),
        (datetime(2024, 2, 1), "dd/mm/yyyy", "February 1, 2024"),
        (datetime(2024, 12, 1), "mmm-yy", "December 2024"),
    ],
)
def test_cells_read_as_they_are_shown(value, number_format, expected):
    assert shown(value, number_format) == expected


@given(st.text(alphabet="ab 1,.$()|\t\n\f-=<>#", max_size=120), st.sampled_from(["a.txt", "a.md", "a.htm"]))
def test_rows_know_their_place_in_any_text(text, name):
    try:
        pages = read_layout(text.encode(), name).pages
    except InputError:
        return
    for page in pages:
        for row in (row for grid in page.grids for row in grid.rows):
            assert page.text[row.start : row.stop] == " ".join(cell.text for cell in row.cells)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_short_text_keeps_its_currency_sign(encoding):
    text = "Net income came to €530 million."
    assert decode(text.encode(encoding), "note.txt") == text
