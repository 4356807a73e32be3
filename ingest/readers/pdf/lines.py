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
SUPERSCRIPT_HEIGHT = 0.8

_LINE = re.compile(rf"\S[^\n{LINE_END_HYPHEN}]*{LINE_END_HYPHEN}?")
_FIGURES = re.compile(
    r"[0-9—–-][)%]{0,2}(?: *$| +(?:[$£€¥(%] *)*[0-9—–-]| [)%] *$| +[Nn]/?[AaMm]\b|[pxc¢] *$)", re.M
)
_FIRST_FIGURE = re.compile(
    r" (?:[-−–(]? ?(?:[A-Z]{1,2}\$|[$£€¥])|\(? ?[-−–+.△▲]?[0-9]|N/?[AM]\b|[-−–—](?! ?[A-Za-z]))"
)
_WORD = re.compile(r"(?:[$£€¥] *(?=[-−–—(.0-9]))?[^ ][^ $]*(?:(?<![0-9)%])\$[^ $]*)*")
_RAISED_MARK = re.compile(r"(?:\(\w\w?\),? ?)+|\d\d?")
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
    is_split: bool = False
    taken: bool = False

    @property
    def is_figures_alone(self) -> bool:
        return self.figures_left == self.left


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
    for piece in _level_pieces(glyphs, start, stop):
        if (
            line
            and abs(piece.middle - line.middle) < 0.6 * line.height
            and piece.left > line.right - line.height
        ):
            line.stop, line.right = piece.stop, piece.right
            continue
        if line:
            yield line
        line = piece
    if line:
        yield line


def _level_pieces(glyphs: Glyphs, start: int, stop: int) -> Iterator[Line]:
    """Words, or the characters of a word that itself runs from one line to another."""
    for word in _WORD.finditer(glyphs.text, start, stop):
        first, last = glyphs.locate(word.start()), glyphs.locate(word.end() - 1)
        if last[3] > first[1] and last[1] < first[3]:
            spans = [(*word.span(), (*first[:2], last[2], first[3]))]
        else:
            spans = [(at, at + 1, glyphs.locate(at)) for at in range(*word.span()) if glyphs.text[at] != " "]
        for begin, end, (left, bottom, right, top) in spans:
            yield Line(begin, end, left, right, (bottom + top) / 2, max(top - bottom, 1))


def _measure_figures(glyphs: Glyphs, line: Line) -> None:
    """Gaps within the label are not looked for: only those from its first figure on."""
    first = _FIRST_FIGURE.search(glyphs.text, line.start, line.stop)
    has_label = first is not None and glyphs.text[line.start].isalpha()
    cells = line.cells = split(glyphs, line, first.start() if first and has_label else line.start)
    if len(cells) > 1 and _RAISED_MARK.fullmatch(cells[0].text):
        _, bottom, _, top = glyphs.locate(line.start)
        if top - bottom < SUPERSCRIPT_HEIGHT * line.height:
            del cells[0]
            line.left = cells[0].left
    for place, cell in enumerate(cells):
        if not _is_amount(cell.text):
            continue
        is_apart = cell.left - cells[place - 1].right > COLUMN_GAP * line.height if place else len(cells) == 1
        if is_apart or any(_is_amount(after.text) for after in cells[place + 1 : place + 3]):
            line.figures_left = cell.left
            return


def _is_amount(text: str) -> bool:
    if text[:4].isalpha():
        return False
    number = read_cell(text) or read_cell(text, True)
    return number is not None and not number.is_year


def _opens_column(glyphs: Glyphs, word: re.Match[str], before: str, height: float) -> bool:
    """A column's currency sign may stand hard against the cell before, and far from its own digits."""
    if before.upper() in ("N/A", "NA", "NM", "%") or read_cell(before):
        return True
    digits = word.start() + word[0].rfind(" ") + 1
    return (
        digits > word.start()
        and glyphs.locate(digits)[0] - glyphs.locate(word.start())[2] > COLUMN_GAP * height
    )


def split(glyphs: Glyphs, line: Line, first: int) -> list[Cell]:
    """The line cut at each wide gap, or step back, from the offset `first` on."""
    text, locate, height = glyphs.text, glyphs.locate, line.height
    start, left = line.start, line.left
    bottom, top = line.middle - height / 2, line.middle + height / 2
    stop = start + len(text[start:first].rstrip())
    right = locate(stop - 1)[2] if start < stop < line.stop else line.right
    cells: list[Cell] = []
    for word in _WORD.finditer(text, first, line.stop):
        word_start, word_stop = word.span()
        if word_start > start:
            word_left, word_bottom, _, word_top = locate(word_start)
            if not -height < word_left - right < CELL_GAP * height or (
                text[word_start] in _CURRENCY_SIGNS and _opens_column(glyphs, word, text[start:stop], height)
            ):
                cells.append(Cell(text[start:stop], left, right, left, (left, bottom, right, top)))
                start, left, bottom, top = word_start, word_left, word_bottom, word_top
        stop = word_stop
        right = line.right if stop == line.stop else locate(stop - 1)[2]
    cells.append(Cell(text[start:stop], left, right, left, (left, bottom, right, top)))
    return cells


def split_fully(glyphs: Glyphs, line: Line) -> list[Cell]:
    """Every gap in a line of headings counts. A row of figures keeps the cells it has."""
    if line.cells is None or not (line.is_split or line.figures_left is not None):
        line.cells, line.is_split = split(glyphs, line, line.start), True
    return line.cells
