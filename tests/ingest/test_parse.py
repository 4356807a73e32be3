import gzip
from dataclasses import replace
from datetime import date
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from tieout.core.errors import InputError
from tieout.core.evidence import Document, Statement
from tieout.core.periods import FiscalCalendar
from tieout.ingest.parse import SUFFIXES, parse
from tieout.ingest.readers.limits import MAX_OFFICE_XML_BYTES, MAX_PAGES, MAX_UNPACKED_BYTES
from tieout.ingest.sample import SAMPLE, SAMPLE_SOURCE


@pytest.fixture(scope="module")
def sample():
    return parse(SAMPLE.read_bytes(), "a.pdf")


def words(parsed):
    """Less the page's number, which only the PDF prints."""
    return [page.text.removeprefix(f"{page.number}\n").split() for page in parsed.pages]


def test_the_sample_is_identified_and_ties_out(sample):
    assert sample.document == Document(
        "a.pdf",
        10,
        "Harborlight Instruments, Inc.",
        "HBLT",
        "10-K",
        date(2025, 2, 20),
        date(2024, 12, 31),
        currency="USD",
    )
    statements = {table.statement for table in sample.tables}
    assert statements >= {Statement.INCOME, Statement.BALANCE, Statement.CASH_FLOW}


def test_the_sample_pdf_is_built_from_its_source(sample):
    source = parse(SAMPLE_SOURCE.read_bytes(), "a.md")
    assert words(source) == words(sample)


def test_every_quote_stands_on_its_page(sample):
    for fact in sample.facts:
        assert " ".join(fact.quote.split()) in " ".join(sample.pages[fact.page - 1].text.split())


@pytest.mark.parametrize("name", ["a.pdf.gz", "A.PDF", "download", "a.txt"])
def test_content_picks_the_reader(sample, name):
    parsed = parse(gzip.compress(SAMPLE.read_bytes()), name)
    assert replace(parsed.document, name="a.pdf") == sample.document


def test_a_folder_scan_takes_compressed_filings_but_no_other_archives():
    assert "q2.html.gz".endswith(SUFFIXES)
    assert not "backup.tar.gz".endswith(SUFFIXES)


def test_an_overridden_period_sets_the_calendar():
    overrides = {"company": "Other Co", "ticker": "oth", "form": "20f", "period_end": "2024-06-30"}
    document = parse(SAMPLE_SOURCE.read_bytes(), "a.md", overrides).document
    assert (document.company, document.ticker, document.form) == ("Other Co", "OTH", "20-F")
    assert document.calendar == FiscalCalendar(6)


@pytest.mark.parametrize("overrides", [{"form": "memo"}, {"period_end": "soon"}, {"pages": 3}])
def test_a_bad_override_is_named(overrides):
    with pytest.raises(InputError, match=r"memo|soon|pages"):
        parse(b"Some text.", "a.txt", overrides)


@pytest.mark.parametrize(
    ("data", "name", "cause"),
    [
        (b"", "a.pdf", "is empty"),
        (b" \n", "a.txt", "is empty"),
        (b"<html><body>Sign in</body></html>", "a.pdf", "not a PDF: it holds a web page"),
        (b"plain words", "a.pdf", "not a PDF"),
        (b"plain words", "a.pptx", "not a kind of file"),
        (b"plain words", "a.docx", "damaged"),
        (b"\xd0\xcf\x11\xe0 locked", "a.xlsx", "password"),
        (gzip.compress(b"<p>text</p>" * 99)[:30], "a.html.gz", "cut-short"),
        (b"<html><body><img src='scan.png'></body></html>", "a.html", "no usable text"),
        (bytes(range(256)) * 9, "a.txt", "not readable text"),
        (b"A page.\f" * (MAX_PAGES + 1), "a.txt", "5,000 pages"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_gets_one_line(data, name, cause):
    with pytest.raises(InputError, match=cause) as raised:
        parse(data, name)
    assert name in str(raised.value)
    assert "\n" not in str(raised.value)


def test_small_archives_of_huge_files_are_refused():
    megabyte = gzip.compress(b" " * 2**20)
    with pytest.raises(InputError, match="once unpacked, is over the limit"):
        parse(megabyte * (MAX_UNPACKED_BYTES // 2**20 + 1), "a.html.gz")
    packed = BytesIO()
    with ZipFile(packed, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("word/document.xml", b" " * (MAX_OFFICE_XML_BYTES + 1))
    with pytest.raises(InputError, match="over the limit"):
        parse(packed.getvalue(), "a.docx")
