"""Runs `tieout ui` and a headless Chromium, for the app's timing and its tests."""

import re
import shutil
import subprocess
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING, NamedTuple

from ..core.errors import InputError

if TYPE_CHECKING:
    from playwright.sync_api import BrowserContext, Locator, Page

PATIENCE_MILLISECONDS = 300_000
"""Enough for a first question, which fetches models, on a busy machine."""
_BROWSERS = ("chromium", "chromium-browser", "google-chrome")
_QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]


class Server(NamedTuple):
    address: str
    pid: int
    output: list[str]
    """The lines that it has printed since its address."""


def find_chromium() -> str | None:
    return next(filter(None, map(shutil.which, _BROWSERS)), None)


@contextmanager
def chromium() -> Iterator["BrowserContext"]:
    """One window, whose tabs share a cache."""
    from playwright.sync_api import sync_playwright

    if (path := find_chromium()) is None:
        raise InputError(f"No browser was found. Put one of {', '.join(_BROWSERS)} on PATH.")
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=path, args=_QUIET) as browser,
    ):
        window = browser.new_context(viewport={"width": 1440, "height": 900})
        window.set_default_timeout(PATIENCE_MILLISECONDS)
        yield window


@contextmanager
def served(library: Path, *options: str, cwd: Path | None = None) -> Iterator[Server]:
    """On any free port, unless `options` name one."""
    tieout = Path(sysconfig.get_path("scripts"), "tieout")
    command = [tieout, "ui", "--library", library, "--port", "0", *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, cwd=cwd) as process:
        try:
            lines, output = iter(process.stderr or ()), []
            for line in lines:
                if found := re.search(r"Tieout is at (\S+)", line):
                    Thread(target=output.extend, args=[lines], daemon=True).start()
                    yield Server(found[1], process.pid, output)
                    return
                output.append(line)
            raise InputError(f"The app did not start. {''.join(output[-3:]).strip()}")
        finally:
            process.kill()


def wait_until_idle(tab: "Page") -> None:
    tab.locator("[data-testid=stApp][data-test-script-state=notRunning]").wait_for()


def question_box(tab: "Page") -> "Locator":
    return tab.get_by_test_id("stChatInputTextArea")
