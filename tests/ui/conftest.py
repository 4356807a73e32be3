"""Fixtures that drive the real app in a real browser."""

from pathlib import Path

import pytest

from tieout.evals import app_driver


class Tab:
    """A browser tab, with the few things that every test does in one."""

    def __init__(self, page):
        self.page = page
        self.cards = page.locator(".card")
        self.source = page.locator(".st-key-source")

    def shows(self, text, within=None):
        """Waits for the text, and then for the page to settle before the next click."""
        found = (within or self.page).get_by_text(text).filter(visible=True).first
        found.or_(self.page.get_by_test_id("stException")).first.wait_for()
        app_driver.wait_until_idle(self.page)
        assert not self.page.get_by_test_id("stException").count()

    def go_to(self, title, landmark):
        self.page.get_by_test_id("stTopNavLink").filter(has_text=title).click()
        self.shows(landmark)

    def click(self, name, within=None):
        (within or self.page).get_by_role("button", name=name).filter(visible=True).first.click()

    def type(self, label, text):
        field = self.page.get_by_label(label, exact=True)
        field.fill(text)
        field.press("Enter")

    def upload(self, *files):
        self.page.locator("input[type=file]").set_input_files(files)

    def send(self, question):
        box = app_driver.question_box(self.page)
        box.fill(question)
        box.press("Enter")

    def answer(self, question):
        turn = self.page.locator(".turn").filter(has=self.page.get_by_text(question, exact=True))
        self.shows("Steps", turn)
        return turn.locator(".card").last

    def ask(self, question):
        self.send(question)
        return self.answer(question)

    def download(self, name):
        with self.page.expect_download() as download:
            self.click(name)
        return Path(download.value.path()).read_bytes()


@pytest.fixture(scope="module")
def browser():
    if app_driver.find_chromium() is None:
        pytest.skip("needs Chromium on PATH")
    with app_driver.chromium() as launched:
        yield launched


@pytest.fixture
def visit(browser):
    """Opens tabs, and fails the test if one fetches anything from beyond this machine."""
    pages, fetched = [], []

    def opened(address):
        pages.append(browser.new_page())
        pages[-1].on("request", lambda request: fetched.append(request.url))
        pages[-1].goto(address)
        return Tab(pages[-1])

    yield opened
    for page in pages:
        page.close()
    assert [url for url in fetched if not url.startswith(("http://127.0.0.1:", "data:", "blob:"))] == []
