"""A question in the app beside the same call from Python, with a full library and a long conversation."""

import json
import shutil
import time
from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, NamedTuple

from ..assistant import Assistant
from ..assistant.batch import read_lines
from ..core.errors import InputError
from .app_driver import chromium, question_box, served, wait_until_idle

if TYPE_CHECKING:
    from playwright.sync_api import Page

TURNS = 200
WARM_UP = 12

# Timed inside the page, from the Enter key to the new answer's card, to leave out the driver's delays.
_START_WATCH = """(question) => {
    let pressed;
    addEventListener("keydown", (event) => { pressed = event.timeStamp; }, { once: true, capture: true });
    window.answered = new Promise((resolve) => {
        const watcher = new MutationObserver(() => {
            const card = [...document.querySelectorAll(".card")].at(-1);
            if (card?.parentElement.querySelector(".question").textContent !== question) return;
            watcher.disconnect();
            resolve([(performance.now() - pressed) / 1000, card.querySelector(":scope > p").textContent]);
        });
        watcher.observe(document.body, { childList: true, subtree: true });
    });
}"""


class Timing(NamedTuple):
    python: float
    app: float
    is_same_answer: bool


def run(data: Path, library: Path | None = None, count: int = 40) -> dict[str, Any]:
    """`data` holds filings/ and questions/. A `library` of those filings is copied, to save reading them.

    Each side answers the same warm-up questions, and then each timed question once, in turn. `ratio` is of
    the total times.
    """
    questions = _questions(data / "questions" / "analyst.jsonl", WARM_UP + count)
    warm_up = questions[:: len(questions) // WARM_UP or 1][:WARM_UP]
    with TemporaryDirectory() as folder:
        copy = Path(shutil.copytree(library, Path(folder, "library")) if library else folder)
        with Assistant(copy) as assistant:
            if not assistant.list():
                assistant.add(data / "filings")
            timings = list(_time_all(assistant, warm_up, [each for each in questions if each not in warm_up]))
            return {"documents": len(assistant.list()), "turns": TURNS} | _summary(timings)


def _questions(path: Path, count: int) -> list[str]:
    """Evenly spread over the file's kinds, from those that need no scope or history of their own."""
    lines = [json.loads(line) for line in read_lines(path) if line.strip()]
    plain = [each["question"] for each in lines if not (each.get("history") or each.get("documents"))]
    if not WARM_UP < count <= len(plain):
        raise InputError(f"{path} has questions to time from 1 to {len(plain) - WARM_UP}. Ask for that many.")
    return [plain[number * len(plain) // count] for number in range(count)]


def _time_all(assistant: Assistant, warm_up: Sequence[str], timed: Sequence[str]) -> Iterator[Timing]:
    saved = assistant.conversations
    conversation = saved.start()
    for answer in islice(cycle([assistant.ask(each) for each in warm_up]), TURNS - len(warm_up)):
        saved.append(conversation, answer)
    with served(assistant.library.path) as server, chromium() as browser:
        tab = browser.new_page()
        tab.goto(f"{server.address}/?conversation={conversation}")
        tab.locator(".card").first.wait_for()
        for question in warm_up:
            _ask_in_app(tab, question)
        for question in timed:
            history, started = saved.history(conversation), time.perf_counter()
            answer = assistant.ask(question, history=history)
            from_python = time.perf_counter() - started
            in_app, text = _ask_in_app(tab, question)
            yield Timing(from_python, in_app, answer.text.startswith(text))


def _ask_in_app(tab: "Page", question: str) -> tuple[float, str]:
    question_box(tab).fill(question)
    tab.evaluate(_START_WATCH, question)
    question_box(tab).press("Enter")
    seconds, text = tab.wait_for_function("window.answered").json_value()
    wait_until_idle(tab)
    return seconds, text


def _summary(timings: Sequence[Timing]) -> dict[str, Any]:
    return {
        "questions": len(timings),
        "same_answers": sum(each.is_same_answer for each in timings),
        "python_median_seconds": median(each.python for each in timings),
        "app_median_seconds": median(each.app for each in timings),
        "median_extra_seconds": median(each.app - each.python for each in timings),
        "median_ratio": median(each.app / each.python for each in timings),
        "ratio": sum(each.app for each in timings) / sum(each.python for each in timings),
    }
