import os
import shutil
import sqlite3
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import date
from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tieout.core.errors import InputError, LibraryError
from tieout.core.evidence import Document, Fact, Statement, Table
from tieout.core.periods import Period
from tieout.ingest.layout import Page
from tieout.ingest.library import Library, contents, index, passages
from tieout.ingest.library.store import free_name
from tieout.ingest.library.vectors import static_vectors
from tieout.ingest.parse import parse
from tieout.ingest.parsed import ParsedDocument, Section


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"Annual report\n\n{text}\n", encoding="utf-8")
    return path


def files_under(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def library(tmp_path):
    with Library(tmp_path / "library") as opened:
        yield opened


def test_a_batch_keeps_its_order_and_survives_bad_files(library, tmp_path):
    inbox = tmp_path / "inbox"
    first = write(inbox / "a" / "report.txt", "We make kettles.")
    write(inbox / "b" / "report.txt", "We make toasters, and have done for a very long time.")
    write(inbox / "c" / "copy.txt", "We make kettles.")
    write(inbox / ".hidden" / "secret.txt", "Not wanted.")
    write(inbox / "photo.jpg", "Not a document.")
    broken = write(inbox / "d" / "broken.pdf", "Not a PDF.")
    twin = write(inbox / "e" / "broken.pdf", "Not a PDF.")
    (empty := tmp_path / "empty").mkdir()
    calls = []

    report = library.add([inbox, tmp_path / "absent.pdf", empty], progress=lambda *call: calls.append(call))

    assert [document.name for document in report.documents] == ["report.txt", "report-2.txt"]
    assert [failure.path for failure in report.failures] == [broken, twin, tmp_path / "absent.pdf", empty]
    assert all(failure.path.name in failure.message for failure in report.failures)
    assert [call[:2] for call in calls] == [(0, 3), (1, 3), (2, 3), (3, 3)]
    assert library.source("report.txt").read_bytes() == first.read_bytes()
    assert "toasters" in library.page_text("report-2.txt", 1)

    revision = library.revision
    again = library.add([inbox / "c", first], progress=lambda *call: calls.append(call))
    assert again.documents == [library.document("report.txt")]
    assert calls[-1] == (1, 1, "report.txt")
    assert library.revision == revision
    with pytest.raises(LibraryError, match="Did you mean report"):
        library.document("reprot.txt")
    with pytest.raises(LibraryError, match="no page 2"):
        library.page_text("report.txt", 2)


def test_overrides_are_kept_until_withdrawn(library, tmp_path):
    file = write(tmp_path / "report.txt", "We make kettles.")
    library.add(file, overrides={"company": "Kettleworks", "period_end": date(2024, 6, 30)})
    facts = library.facts("report.txt")
    assert library.facts("report.txt") is facts

    [again] = library.add(file, overrides={"ticker": "KTL", "company": None}).documents
    assert (again.company, again.ticker, again.period_end) == ("Kettleworks", "KTL", date(2024, 6, 30))

    file.unlink()
    updated = library.update("report.txt", ticker=None)
    assert (updated.company, updated.ticker) == ("Kettleworks", None)
    with pytest.raises(InputError, match="not a date"):
        library.update("report.txt", period_end="soon")
    assert library.documents() == [updated]
    assert len(list((library.path / "contents").iterdir())) == 1


def test_remove_leaves_no_trace_and_other_handles_see_it(library, tmp_path):
    secret = write(tmp_path / "zanzibar.txt", "The takeover of Quuxcorp is confidential.")
    library.add([secret, write(tmp_path / "kept.txt", "We make kettles.")], overrides={"ticker": "KTL"})
    with Library(library.path) as other:
        revision = other.revision
        with pytest.raises(LibraryError):
            library.remove(["zanzibar.txt", "absent.txt"])
        assert len(other.documents()) == 2

        assert [document.name for document in library.remove(["zanzibar.txt"])] == ["zanzibar.txt"]
        assert other.revision > revision
        assert [document.name for document in other.documents()] == ["kept.txt"]
    stored = b"".join(files_under(library.path).values()).lower()
    assert b"kettles" in stored
    assert b"quuxcorp" not in stored
    assert b"zanzibar" not in stored


def test_damage_is_repaired(library, tmp_path):
    file = write(tmp_path / "report.txt", "We make kettles.")
    library.add(file)
    stored = library.contents("report.txt")
    vectors = stored.folder / index.FILE
    sound = vectors.read_bytes()
    for damage in (
        vectors.unlink,
        lambda: vectors.write_bytes(b""),
        lambda: vectors.write_bytes(sound[::-1]),
    ):
        damage()
        assert index.load(stored).ntotal == len(stored.spans())
        assert vectors.read_bytes() == sound

    (stored.folder / contents.FILE).write_bytes(b"rubbish" * 1000)
    with pytest.raises(LibraryError, match="Add the file again"):
        library.page_text("report.txt", 1)
    library.add(file)
    assert "kettles" in library.page_text("report.txt", 1)

    if os.name == "posix":
        modes = {stat.S_IMODE(path.stat().st_mode) for path in [library.path, *library.path.rglob("*")]}
        assert modes == {0o600, 0o700}

    library.close()
    (library.path / "library.sqlite").unlink()
    with pytest.raises(LibraryError, match="your files are still under"):
        Library(library.path)


def test_threads_share_a_library(library, tmp_path):
    def add_and_read(number):
        [document] = library.add(write(tmp_path / str(number) / "report.txt", f"Plant {number}.")).documents
        return library.page_text(document.name, 1)

    with ThreadPoolExecutor() as threads:
        first, second = threads.map(add_and_read, [1, 2])
    assert "Plant 1" in first
    assert "Plant 2" in second


def test_a_newer_library_is_refused_untouched(library):
    library.close()
    with closing(sqlite3.connect(library.path / "library.sqlite")) as database:
        database.execute("PRAGMA user_version = 999")
    before = files_under(library.path)
    with pytest.raises(LibraryError, match="newer version"):
        Library(library.path)
    assert files_under(library.path) == before


def test_what_is_not_a_library_is_refused(tmp_path):
    with pytest.raises(LibraryError, match="cannot be used"):
        Library(write(tmp_path / "file.txt", "Not a folder."))
    with closing(sqlite3.connect(tmp_path / "library.sqlite")) as database:
        database.execute("CREATE TABLE books (title)")
    with pytest.raises(LibraryError, match="not a Tieout library"):
        Library(tmp_path)
    write(tmp_path / "library.sqlite", "Overwritten by something else.")
    with pytest.raises(LibraryError, match="is damaged"):
        Library(tmp_path)


def test_a_users_own_files_beside_the_library_are_left_alone(library):
    own = write(library.path / "contents" / "mine" / "notes.txt", "Keep me.")
    library.remove([])
    assert own.exists()


def test_listing_loads_no_heavy_library(tmp_path):
    script = (
        "import sys; from tieout.ingest.library import Library; Library().documents();"
        "print(*{'faiss', 'numpy', 'onnxruntime', 'pypdfium2'} & set(sys.modules))"
    )
    settings = os.environ | {"TIEOUT_LIBRARY": str(tmp_path / "chosen")}
    assert subprocess.check_output([sys.executable, "-c", script], env=settings).strip() == b""
    assert (tmp_path / "chosen" / "library.sqlite").exists()


def test_every_field_of_a_fact_comes_back_exactly(tmp_path):
    table = Table(0, 2, "Cash flows", "As follows:", "Item 8", Statement.CASH_FLOW)
    year = Period(date(2024, 1, 1), date(2024, 12, 31))
    full = Fact(
        "a.pdf", 2, "Capex", Decimal("-1234567890123456789.10"), "USD", 6, year, "(1)", "Capex (1)", table,
        3, 1, ("Investing",), ("Europe",), "Parent", (0.0, 2.5, 3.0, 4.0), "us-gaap:X", True, 0.6, True,
    )  # fmt: skip
    unset = [field for field, default in Fact._field_defaults.items() if getattr(full, field) == default]
    assert unset == ["corrected_by"], "corrections are kept in the register, not with the facts"
    bare = Fact("a.pdf", 1, "Staff", Decimal(5), "count", 0, None, "5", "We have 5 staff.")
    sections = [Section(1, 0, "Item 1")]
    parsed = ParsedDocument(
        Document("a.pdf", 2), [Page(1, "a\0b"), Page(2, "")], sections, [table], [full, bare]
    )
    (folder := tmp_path / "odd ?#% name").mkdir()
    contents.write(folder, parsed, passages.split(parsed))

    stored = contents.Contents(folder, "a.pdf")
    assert repr(stored.facts()) == repr((bare, full))
    assert (stored.tables(), stored.sections(), stored.page_text(1)) == ([table], sections, "a\0b")
    assert stored.counts(["b", 'a" OR "b', "NEAR(", "*", "", "heading:b", "\ud800"]) == [1, 0, 0, 0, 0, 0, 0]


@given(
    st.lists(st.sampled_from(["word ", "End. ", "\n", "End.\n", "x" * 700, " " * 700])), st.integers(0, 3000)
)
def test_passages_cover_the_page_once_and_stay_short(pieces, offset):
    text = "".join(pieces)
    parsed = ParsedDocument(Document("a.txt", 1), [Page(1, text)], [Section(1, offset, "Risks")], [], [])
    texts = [span.text(text) for span in passages.split(parsed)]
    assert "".join("".join(texts).split()) == "".join(text.split())
    assert all(0 < len(each) < passages.TARGET_LENGTH + 2 * passages.SHORTEST for each in texts)


def test_a_table_is_one_passage_with_the_line_that_introduces_it():
    rows = "".join(f"| Plant number {number} | {number},100 | {number},200 |\n" for number in range(1, 41))
    prose = "We make kettles. " * 45
    source = f"{prose}\n\nSales by plant (in $ millions):\n\n| | 2024 | 2023 |\n|-|-|-|\n{rows}\n{prose}"
    parsed = parse(source.encode(), "a.md")
    [table] = [span for span in passages.split(parsed) if span.table]
    text = table.text(parsed.pages[0].text)
    assert "Sales by plant" in text
    assert text.endswith("40,200")


def test_a_library_in_the_first_released_format_still_opens(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("library-format-1.zip"), tmp_path)
    with Library(tmp_path) as library:
        [document] = library.documents()
        assert (document.name, document.ticker, document.period_end) == (
            "kettles.md",
            "KTL",
            date(2024, 12, 31),
        )
        fact = next(fact for fact in library.facts(document.name) if fact.label == "Revenue")
        assert (fact.value, fact.period.end, fact.table.statement) == (
            120_000_000,
            date(2024, 12, 31),
            "income",
        )
        assert library.index(document.name).frequencies(["kettle"]).any()
        assert library.update(document.name).ticker == "KTL"


def test_a_taken_name_gets_a_number_before_its_whole_ending():
    assert free_name("k.html.gz", {"k.html.gz", "k-2.html.gz"}) == "k-3.html.gz"
    assert free_name("q1.2024.pdf", {"q1.2024.pdf"}) == "q1.2024-2.pdf"


def test_static_vectors_match_by_meaning():
    asked, near, far, unknown = static_vectors().encode(
        ["lawsuits", "The plaintiffs filed a complaint in court.", "Inventories are stated at cost.", "12 €"]
    )
    assert asked @ near > asked @ far + 0.2
    assert not unknown.any()
