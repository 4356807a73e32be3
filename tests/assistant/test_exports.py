import shutil
import subprocess
from dataclasses import replace
from decimal import Decimal
from io import BytesIO

import openpyxl
import pypdf
import pypdfium2
import pytest

from tieout.assistant import Answer, Status
from tieout.core import dsl
from tieout.core.errors import InputError
from tieout.core.evidence import Citation
from tieout.ingest.sample import SAMPLE

QUESTIONS = [
    "What was Harborlight's gross margin in 2024?",
    "What was Harborlight's capex in 2024?",
    "What was Harborlight's free cash flow in 2024?",
    "What was Harborlight's revenue CAGR from 2022 to 2024?",
    "What was Harborlight's cash conversion cycle in 2024?",
    "Did Harborlight's revenue grow in 2024?",
    "What were Quillmoor's net sales in Q4 FY2025?",
]
HOSTILE = ['=HYPERLINK("report.xlsx")', "@SUM(1)", "{=1+1}", "<r><t>x</r>", "<b>a\x07 & <img src='x'>"]


@pytest.fixture(scope="module")
def answers(desk):
    return [desk.ask(question) for question in QUESTIONS]


def column(book, sheet, letter, first_row):
    return [cell.value for cell in book[sheet][letter][first_row - 1 :]]


def results(answers):
    return [
        each.verdict if each.value is None else pytest.approx(float(each.value), 1e-12) for each in answers
    ]


def recalculated(folder, **books):
    """openpyxl drops the stored results as it saves, so these come from LibreOffice alone."""
    if not (office := shutil.which("soffice")):
        pytest.skip("needs LibreOffice Calc (soffice) to recalculate the workbooks")
    for name, book in books.items():
        book.save(folder / f"{name}.xlsx")
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = [office, profile, "--headless", "--convert-to", "xlsx", "--outdir", folder / "out"]
    subprocess.run([*command, *folder.glob("*.xlsx")], check=True, capture_output=True)
    return [openpyxl.load_workbook(folder / "out" / f"{name}.xlsx", data_only=True) for name in books]


def test_libreoffice_recalculates_workbooks_to_the_same_values(desk, answers, tmp_path):
    doubling = ", ".join(["exp(-2, 2)", *(f"add(#{n}, #{n})" for n in range(60)), "table_min(#60, 1e30)"])
    asked = [*answers, Answer(Status.ANSWERED, "", dsl.run(doubling), program=doubling)]
    grid = desk.grid(metrics=["revenue", "operating margin", "revenue growth"], periods="2023-2024")
    statement = desk.grid("Harborlight", statement="cash flow")
    books = {
        name: openpyxl.load_workbook(BytesIO(desk.workbook(each)))
        for name, each in {"asked": asked, "changed": asked, "grid": grid, "statement": statement}.items()
    }
    assert column(books["asked"], "Answers", "B", 4)[:2] == ["=(Inputs!B2/Inputs!B3)*100", "=(-Inputs!B4)"]
    books["changed"]["Inputs"]["B3"] = 5_000_000_000

    same, changed, *tables = recalculated(tmp_path, **books)
    assert column(same, "Answers", "B", 4) == results(asked)
    assert changed["Answers"]["B4"].value == pytest.approx(41.46)
    for book, each in zip(tables, (grid, statement), strict=True):
        rows = book["Table"].iter_rows(min_row=4 + len(each.warnings), min_col=4, values_only=True)
        expected = [float(cell.value) for cell in each.cells if cell.value is not None]
        assert [value for row in rows for value in row[:-1] if value is not None] == pytest.approx(expected)


def test_a_workbook_has_sources_and_stored_results_and_keeps_text_as_text(desk, answers):
    stored = openpyxl.load_workbook(BytesIO(desk.workbook(answers)), data_only=True)
    assert column(stored, "Answers", "B", 4) == results(answers)
    name, value, *_, document, page, quote = (cell.value for cell in stored["Inputs"][2])
    assert (name, value, document, page) == ("Gross profit", 2_073_000_000, SAMPLE.name, 5)
    assert "2,073" in quote

    fact = answers[0].operands[0]
    hostile = [
        replace(answers[0], question=text, text=text, operands=(fact._replace(label=text, quote=text),))
        for text in HOSTILE
    ]
    book = openpyxl.load_workbook(BytesIO(desk.workbook(hostile)))
    formulas = {cell.coordinate for sheet in book for row in sheet for cell in row if cell.data_type == "f"}
    assert formulas == {f"B{row}" for row in range(4, 4 + len(HOSTILE))}
    assert [text.strip() for text in column(book, "Answers", "A", 4)[:4]] == HOSTILE[:4]
    assert "<img src='x'>" in pypdf.PdfReader(BytesIO(desk.evidence_pdf(hostile))).pages[0].extract_text()


def test_every_export_shows_what_is_unreviewed(own):
    questions = [
        "Goodwill in 2024?",
        "Revenue in 2024?",
        "What was return on assets in 2022?",
        "Capex?",
    ]
    asked, grid = [own.ask(each) for each in questions], own.grid(metrics="revenue", periods="2023-2024")
    own.review.approve(own.review.send(asked[0]).id, reviewer="Ann")
    own.review.correct(own.review.send(asked[1]).id, {0: Decimal(1)}, reviewer="Ann")

    marks = ["Approved by Ann", "Stale: ask again", "Needs review", "Not reviewed"]
    book = openpyxl.load_workbook(BytesIO(own.workbook(asked)))
    assert column(book, "Answers", "D", 4) == marks
    assert book["Answers"]["A1"].value.startswith("3 of 4 results have not been reviewed")
    summary = pypdf.PdfReader(BytesIO(own.evidence_pdf(asked))).pages[0].extract_text()
    assert all(text in summary for text in [*marks, "3 of 4"])
    assert openpyxl.load_workbook(BytesIO(own.workbook(grid)))["Table"]["F4"].value == "FY2024"


def test_the_evidence_pdf_highlights_cells_and_quotes_of_an_encrypted_source(own, tmp_path):
    writer = pypdf.PdfWriter(clone_from=SAMPLE)
    writer.encrypt("", "owner", algorithm="AES-256")
    writer.write(locked := tmp_path / "locked.pdf")
    margin = own.ask("What was gross margin in 2024?", locked)
    quote = max(own.library.page_text("locked.pdf", 2).splitlines(), key=len)[:60].rpartition(" ")[0]
    quoted = Answer(Status.ANSWERED, quote, citations=(Citation("locked.pdf", 2, quote),))

    path = own.export([margin, quoted], tmp_path / "evidence.pdf")
    summary, *exhibits = pypdf.PdfReader(path).pages
    assert "Exhibit 1, locked.pdf, page 5" in summary.extract_text()
    with pypdfium2.PdfDocument(path) as pdf:
        highlighted = [
            [pdf[number].get_textpage().get_text_bounded(*note["/Rect"]).strip() for note in page.annotations]
            for number, page in enumerate(exhibits, 1)
        ]
    assert highlighted[0] == ["2,073", "$4,820"]
    assert " ".join(highlighted[1]).split() == quote.split()


def test_a_source_that_is_no_pdf_is_shown_as_its_text(desk, answers):
    pages = pypdf.PdfReader(BytesIO(desk.evidence_pdf(answers[-1]))).pages
    assert len(pages) == 3
    assert all(text in pages[1].extract_text() for text in ("Net sales", "Exhibit 1: q-", "Not reviewed: 1"))


def test_an_export_that_cannot_be_made_says_why(desk, answers, tmp_path):
    for given, path, message in [
        (answers, "answers.csv", "must end in"),
        (answers, "absent/answers.xlsx", "cannot be written"),
        ([], "answers.pdf", "nothing to export"),
        (["text"], "answers.pdf", "Export answers"),
    ]:
        with pytest.raises(InputError, match=message):
            desk.export(given, tmp_path / path)
    assert list(tmp_path.iterdir()) == []
