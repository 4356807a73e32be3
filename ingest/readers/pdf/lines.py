"""Printed lines and their cells. Characters are located one call at a time, so as few as will do."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ....core.quantities import read_cell
from ...layout import Cell
from .glyphs import Glyphs
from .spelling import LINE_END_HYPHEN

# Distances are in line heights. A space is about a quarter of one.
CELL_GAP = 0.42
COLUMN_GAP = 0.8

_LINE = re.compile(rf"\S[^\n{LINE_END_HYPHEN}]*{LINE_END_HYPHEN}?")
_FIGURES = re.compile(r"[0-9—–-][)%]{0,2}(?: *$| +(?:[$£€¥(%] *)*[0-9—–-]| [)%] *$| +[Nn]/?[AaMm]\b|[pxc¢] *$)", re.M)
_FIRST_FIGURE = re.compile(r" (?:[$£€¥]|\(? ?[-−–+.]?[0-9]|[-−–—](?! ?[A-Za-z]))")
_WORD = re.compile(r"(?:[$£€¥] *(?=[-−–—(.0-9]))?[^ ]+")
_CURRENCY_SIGNS = "$£€¥"


@dataclass(slots=True, eq=False)
class Line:
    start: int
    stop: int
    left: float
    right: float
    middle: float
    height: float
    cells: list[Cell] | None = None
    """Set once the line has been measured for gaps."""
    figures_left: float | None = None
    """Where its figures begin, if it is a table's row of figures."""
    taken: bool = False


def may_hold_table(text: str) -> bool:
    found = _FIGURES.search(text)
    return found is not None and _FIGURES.search(text, found.end()) is not None


def find_lines(glyphs: Glyphs) -> list[Line]:
    """In the order they were written, which keeps each column of a page together."""
    text, locate = glyphs.text, glyphs.locate
    lines = []
    for match in _LINE.finditer(text):
        start = match.start()
        stop = start + len(match[0].rstrip())
        left, bottom, _, top = locate(start)
        _, last_bottom, right, last_top = locate(stop - 1)
        if last_top < (bottom + top) / 2 or last_bottom > top or right < left:
            lines.extend(_unwrap(glyphs, start, stop))
            continue
        if last_top - last_bottom > 1.2 * (top - bottom):
            bottom, top = last_bottom, last_top
        lines.append(Line(start, stop, left, right, (bottom + top) / 2, max(top - bottom, 1)))
    for line in lines:
        if _FIGURES.search(text, line.start, line.stop):
            _measure_figures(glyphs, line)
    return lines


def _unwrap(glyphs: Glyphs, start: int, stop: int) -> Iterator[Line]:
    """PDFium sometimes runs several printed lines together."""
    line = None
    for word in _WORD.finditer(glyphs.text, start, stop):
        left, bottom, _, top = glyphs.locate(word.start())
        right, middle = glyphs.locate(word.end() - 1)[2], (bottom + top) / 2
        if line and abs(middle - line.middle) < 0.6 * line.height and left > line.right - line.height:
            line.stop, line.right = word.end(), right
            continue
        if line:
            yield line
        line = Line(*word.span(), left, right, middle, max(top - bottom, 1))
    if line:
        yield line


def _measure_figures(glyphs: Glyphs, line: Line) -> None:
    """Gaps within the label are not looked for: only those from its first figure on."""
    first = _FIRST_FIGURE.search(glyphs.text, line.start, line.stop)
    opens_with_figure = not glyphs.text[line.start].isalpha()
    line.cells = split(glyphs, line, first.start() if first and not opens_with_figure else line.start)
    edge = line.left - line.height
    for place, cell in enumerate(line.cells):
        number = read_cell(cell.text) or (None if cell.text[0].isalpha() else read_cell(cell.text, True))
        if number and not number.is_year:
            is_last = place == len(line.cells) - 1
            if (cell.left - edge > COLUMN_GAP * line.height and (place or is_last)) or (
                not is_last and read_cell(line.cells[place + 1].text)
            ):
                line.figures_left = cell.left
                return
        edge = cell.right


def split(glyphs: Glyphs, line: Line, first: int) -> list[Cell]:
    """The line cut at each wide gap from the offset `first` on."""
    text, locate = glyphs.text, glyphs.locate
    gap = CELL_GAP * line.height
    start, left = line.start, line.left
    bottom, top = line.middle - line.height / 2, line.middle + line.height / 2
    stop = start + len(text[start:first].rstrip())
    right = locate(stop - 1)[2] if stop > start else line.right
    cells = []
    for word in _WORD.finditer(text, first, line.stop):
        word_start, word_stop = word.span()
        if word_start > start:
            word_left, word_bottom, _, word_top = locate(word_start)
            if word_left - right > gap or (cells and text[word_start] in _CURRENCY_SIGNS and text[stop - 1] in "0123456789)%—"):
                cells.append(Cell(text[start:stop], left, right, left, (left, bottom, right, top)))
                start, left, bottom, top = word_start, word_left, word_bottom, word_top
        stop = word_stop
        right = line.right if stop == line.stop else locate(stop - 1)[2]
    cells.append(Cell(text[start:stop], left, right, left, (left, bottom, right, top)))
    return cells
