"""An analyst's day, in Chromium."""

import json
import shutil
from io import BytesIO

import openpyxl
import psutil
import pypdf
import pytest
from PIL import Image
from playwright.sync_api import expect

from tieout.assistant import Assistant
from tieout.evals.app_driver import PATIENCE_MILLISECONDS, served
from tieout.ingest.sample import SAMPLE

WELCOME, LIBRARY = "Ask your filings", "Add filings"


@pytest.fixture(scope="module")
def library(desk, tmp_path_factory):
    return shutil.copytree(desk.library.path, tmp_path_factory.mktemp("app") / "library")


@pytest.fixture(scope="module")
def server(browser, library):
    with served(library) as running:
        yield running
    assert "Traceback" not in "".join(running.output)


def test_a_correction_survives_a_restart_and_is_exported(visit, tmp_path):
    (broken := tmp_path / "broken.pdf").write_bytes(SAMPLE.read_bytes()[:2000])
    with served(tmp_path / "library") as server:
        tab = visit(server.address)
        tab.shows("Add the sample report")
        tab.go_to("Library", LIBRARY)
        tab.upload(SAMPLE, broken)
        tab.shows(f"Added {SAMPLE.name}.")
        tab.shows("broken.pdf is cut short")

        tab.go_to("Ask", WELCOME)
        card = tab.ask("What was gross margin in 2024?")
        assert card.locator(".headline").inner_text() == "43.01%"
        tab.click("$4,820 million", card)
        tab.shows("$4,820 million", tab.source)
        assert all(each in tab.source.inner_text() for each in ("Harborlight", "Dec 31, 2024", "Millions"))
        mark = tab.source.locator("mark.cell")
        assert mark.bounding_box() == tab.source.get_by_title("$4,820 million").bounding_box()
        assert Image.open(BytesIO(mark.screenshot())).convert("L").getextrema()[0] < 110, "no ink under it"

        tab.click("Review", card)
        tab.shows("Correct it")
        tab.type("Reviewing as", "Ada")
        tab.page.get_by_placeholder("4,820 (millions)").fill("5,000")
        tab.page.keyboard.press("Enter")
        tab.shows("41.46%")
        tab.click("Save correction")
        tab.shows("Corrected by Ada")

    with served(tmp_path / "library") as server:
        tab = visit(server.address)
        tab.shows(WELCOME)
        tab.click("What was gross margin in 2024?")
        tab.shows("Stale: ask again")
        card = tab.ask("What was revenue in 2024?")
        assert card.locator(".headline").inner_text() == "$5,000 million"
        tab.shows("Corrected by Ada", tab.source)

        tab.click("Export", card)
        workbook = openpyxl.load_workbook(BytesIO(tab.download("Excel workbook")), data_only=True)
        cells = [cell for sheet in workbook for row in sheet.values for cell in row]
        assert {5_000, 5_000_000_000} & set(cells)
        assert any("Ada" in str(cell) for cell in cells)
        pages = pypdf.PdfReader(BytesIO(tab.download("Evidence PDF"))).pages
        assert any("4,820" in page.extract_text() and page.annotations for page in pages)


def test_five_tabs_asking_during_an_upload_lose_nothing(visit, server, library, tmp_path):
    expected = {
        "What was Harborlight's revenue in 2024?": "$4,820 million",
        "What was Harborlight's capex in 2024?": "$264 million",
        "What was Harborlight's gross margin in 2024?": "43.01%",
        "What was Quillmoor's revenue in fiscal 2025?": "$2,400 million",
        "What was Quillmoor's net income in fiscal 2025?": "$192 million",
    }
    tabs = {question: visit(server.address) for question in expected}
    uploader = visit(f"{server.address}/library")
    for tab in tabs.values():
        tab.shows(WELCOME)
    uploader.shows(LIBRARY)
    (minutes := tmp_path / "minutes.txt").write_text("The board met and adjourned early.\n\n" * 20_000)
    uploader.upload(minutes)
    # Holding the process that reads the file keeps the upload going, however fast the machine is.
    while not (readers := psutil.Process(server.pid).children()):
        assert not uploader.page.get_by_text("Added minutes.txt").count()
    readers[0].suspend()
    try:
        uploader.go_to("Review", "Reviewing as")
        for question, tab in tabs.items():
            tab.send(question)
        shown = {question: tab.answer(question).locator(".headline") for question, tab in tabs.items()}
        assert {question: each.inner_text() for question, each in shown.items()} == expected
    finally:
        readers[0].resume()
    uploader.go_to("Library", "Added minutes.txt.")
    with Assistant(library) as assistant:
        saved = {each.title: each.turns for each in assistant.conversations.all()}
        assert [saved[question] for question in expected] == [1] * 5
        assistant.remove("minutes.txt")


def test_a_follow_up_works_and_only_the_latest_turns_are_drawn(visit, server, library):
    with Assistant(library) as assistant:
        conversation, answer = assistant.conversations.start(), assistant.ask("Harborlight's capex in 2024")
        for _ in range(40):
            assistant.conversations.append(conversation, answer)
    tab = visit(f"{server.address}/?conversation={conversation}")
    tab.shows("36 more")
    tab.cards.first.scroll_into_view_if_needed()
    expect(tab.ask("Quillmoor's revenue in fiscal 2025")).to_be_in_viewport(timeout=PATIENCE_MILLISECONDS)
    assert tab.ask("and gross profit?").locator(".headline").inner_text() == "$720 million"
    tab.shows("720", tab.source.locator("mark.cell"))
    tab.ask("Harborlight's gross margin in 2022, 2023 and 2024")
    tab.page.get_by_test_id("stVegaLiteChart").get_by_text("FY2023").wait_for()
    assert tab.cards.count() <= 10
    tab.click("Rename or delete")
    tab.click("Delete for good")
    tab.shows(WELCOME)


def test_two_reviewers_cannot_overwrite_each_other_unawares(visit, server, library):
    tab = visit(server.address)
    tab.shows(WELCOME)
    tab.click("Review", tab.ask("What was Harborlight's operating income in 2024?"))
    tab.shows("Correct it")
    cited = tab.source.get_by_label("Page", exact=True).input_value()
    tab.type("Page", "1")
    tab.shows("page 1 of", tab.source)
    tab.click("Back")
    tab.shows(f"page {cited} of", tab.source)
    tab.source.get_by_title("Gross profit: $2,073 million").click()
    tab.click("Use $2,073 million instead")
    tab.shows("Once saved")
    with Assistant(library) as assistant:
        assistant.review.approve(assistant.review.queue()[-1].id, reviewer="Bo")
    tab.click("Save correction")
    tab.shows("Its last decision was Bo's")
    assert json.loads(tab.download("Eval set"))["reviewer"] == "Bo"
    tab.click("I have looked")
    tab.click("Undo")
    tab.shows("Undone.")
    tab.click("Reject")
    tab.shows("Rejected.")
    assert tab.page.locator(".st-key-log td:nth-child(3)").all_inner_texts() == ["reject", "undo", "approve"]


def test_compare_cites_each_cell_and_reruns_a_saved_list(visit, server):
    tab = visit(f"{server.address}/compare")
    tab.click("$4,820 million", tab.page.locator(".st-key-grid"))
    tab.shows("Dec 31, 2024", tab.source)
    tab.page.get_by_text("Statement", exact=True).click()
    tab.shows("Gross profit", tab.page.locator(".st-key-grid"))
    tab.page.get_by_text("Question lists").click()
    tab.shows("One question a line")
    tab.page.get_by_label("Name", exact=True).fill("Quarterly")
    tab.page.get_by_label("One question a line").fill(
        "Harborlight capex in 2024\nQuillmoor sales in fiscal 2025"
    )
    tab.click("Save list")
    tab.shows("Saved.")
    tab.click("Ask them all")
    tab.shows("$2,400 million")


def test_a_drafts_claims_are_coloured_and_open_their_evidence(visit, server):
    tab = visit(f"{server.address}/check")
    tab.shows("Text to check")
    draft = "Harborlight's net sales were $4,820 million in 2024. Capex was $999 million in 2024."
    tab.page.get_by_label("Text to check").fill(draft)
    tab.page.get_by_role("button", name="Check", exact=True).click()
    tab.shows("$264 million", tab.source)
    assert "$999 million" in tab.page.locator(".claim.bad").inner_text()
    tab.page.locator(".claim.good").click()
    tab.shows("$4,820 million", tab.source)


def test_markup_in_documents_and_questions_stays_text(visit, server, library, tmp_path):
    markup = "**b** $5 to $6 <img src=/leak> ![x](/leak) :red[x] :smile: www.example.invalid"
    (note := tmp_path / "__note__ $1 $2.txt").write_text(f"Notes of a call.\n\n{markup}\n")
    tab = visit(f"{server.address}/library")

    def is_text_in(place):
        tab.shows(markup, tab.page.locator(place))
        return not tab.page.locator('img[src*="leak"], .katex, a[href*="invalid"]').count()

    tab.shows(LIBRARY)
    tab.upload(note)
    tab.shows(f"Added {note.name}.")
    tab.click(note.name)
    tab.type("Company", markup)
    assert is_text_in(".st-key-documents")
    tab.go_to("Ask", WELCOME)
    (attached := tmp_path / "memo.txt").write_text("A memo about nothing much, to be asked of.\n")
    tab.upload(attached)
    tab.page.get_by_test_id("stChatInputSubmitButton").click(trial=True)
    tab.ask(markup)
    tab.shows("Asked of memo.txt")
    assert is_text_in(".st-key-thread") and is_text_in(".st-key-conversations")
    tab.go_to("Library", LIBRARY)
    tab.click(note.name)
    tab.click("Remove")
    tab.click("Remove for good")
    tab.shows(f"Removed {note.name}.")
    with Assistant(library) as assistant:
        assert note.name not in [each.name for each in assistant.list()]
