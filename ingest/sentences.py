"""Where sentences start and stop, in text whose lines are printed lines or whole paragraphs."""

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path

from .layout import Page

Span = tuple[int, int]

BULLETS = "•▪●◦■□►➢‣·∙–—*\uf0b7\uf0a7"
_WORDS = tomllib.loads(Path(__file__).with_name("sentences.toml").read_text(encoding="utf-8"))
_ABBREVIATIONS, _OPENERS, _JOINERS = (
    frozenset(_WORDS[name].split()) for name in ("abbreviations", "openers", "joiners")
)
_STOP = re.compile(r"[.?!][\"”’')]*\s+(?=[\"“(]?[A-Z\d$£€¥])")
_FIRST_WORD = re.compile(r"\w*")
_NARROWEST_COLUMN = 38
_FULL_LINE = 0.72


def sentences(text: str) -> list[Span]:
    """The span of each sentence, heading or list item, in order and without surrounding white space."""
    return [span for start, stop in paragraphs(text) for span in split_paragraph(text, start, stop)]


def page_sentences(page: Page) -> list[Span]:
    """The same for a page's text outside its grids. Spans count from the start of the page's text."""
    return [span for start, stop in page_paragraphs(page) for span in split_paragraph(page.text, start, stop)]


def page_paragraphs(page: Page) -> Iterator[Span]:
    start = 0
    for first, last in sorted((grid.rows[0].start, grid.rows[-1].stop) for grid in page.grids if grid.rows):
        yield from paragraphs(page.text, start, first)
        start = max(start, last)
    yield from paragraphs(page.text, start)


def paragraphs(text: str, start: int = 0, stop: int | None = None) -> Iterator[Span]:
    """Runs of lines that were broken only because the column was full."""
    lines = text[start:stop].split("\n")
    position, previous = start, ""
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        position += len(line) + 1
        if not _wraps(previous, line.strip(), following.strip()):
            yield start, position - 1
            start = position
        previous = line


def split_paragraph(text: str, start: int, stop: int) -> Iterator[Span]:
    for match in _STOP.finditer(text, start, stop):
        if _ends_sentence(text, start, match):
            yield from _trimmed(text, start, match.end())
            start = match.end()
    yield from _trimmed(text, start, stop)


def _wraps(previous: str, line: str, following: str) -> bool:
    if not line or not following or following[0] in BULLETS:
        return False
    if following[0].islower():
        return True
    if line[-1] in ".:":
        return line[-1] == "." and _is_abbreviation(line[line.rfind(" ") + 1 : -1])
    if line[-1] == "," or line[line.rfind(" ") + 1 :] in _JOINERS:
        return True
    width = max(len(following), min(len(previous), 2 * len(line)))
    return len(line) >= max(_NARROWEST_COLUMN, _FULL_LINE * width)


def _ends_sentence(text: str, start: int, stop_mark: re.Match[str]) -> bool:
    before = text[max(start, stop_mark.start() - 12) : stop_mark.start()].split()
    if not before:
        return False
    if stop_mark.start() - start < 9 and before[-1][0].isdigit():
        return False  # The number of "Note 7. Debt" or of a list item.
    if _is_abbreviation(before[-1]):
        opener = _FIRST_WORD.match(text, stop_mark.end())
        return opener is not None and opener[0] in _OPENERS
    return True


def _is_abbreviation(word: str) -> bool:
    word = word.lstrip('("“')
    is_initial = word[-1:].isalpha() and (len(word) == 1 or word[-2] == ".")
    return is_initial or word.lower() in _ABBREVIATIONS


def _trimmed(text: str, start: int, stop: int) -> Iterator[Span]:
    piece = text[start:stop]
    if body := piece.strip():
        start += len(piece) - len(piece.lstrip())
        yield start, start + len(body)
