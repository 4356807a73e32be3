"""Pages from formats that flow: a run of paragraphs, tables and page breaks, with no geometry."""

import logging
import re
import unicodedata
from collections.abc import Iterable, Sequence

from bs4.dammit import UnicodeDammit

from ...core.errors import InputError
from ...core.quantities import CURRENCIES
from ..layout import Cell, Grid, GridRow, Page

_Table = list[list[Cell]]
_INVISIBLE = ("\u200b", "\u200c", "\u200d", "\u2060", "\ufeff", "\xad")
_PREFIXES = frozenset(
    {"(", *(sign + bracket for sign in CURRENCIES if not sign.isalpha() for bracket in ("", "(", " ("))}
)
_SUFFIXES = frozenset({")", "%", ")%", "%)", ") %", "x", "bp", "bps", ")bps", "pts", ")pts"})
_FOOTNOTE_MARK = re.compile(r"\s*(?:\d\d?|[a-z])(?:,\s?(?:\d\d?|[a-z]))*\s*")
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # Its warning would double our error.
_CONTROLS = re.compile(r"[\0\x1b](?:(?<=\x1b)\[[\d;]*m)?")
_FULL_WIDTH = re.compile("[\uff01-\uff5e\uffe5]+")
_TRAILING_MINUS = re.compile(r"\d[\d,.]*(?<!^\d{4})-")
_PAGE_LENGTH = 5000
_LONGEST_MARKED_PAGE = 30_000
_LONGEST_FIGURE = 40
_LONGEST_HEADING = 200


class Flow:
    """Collects a document's blocks in reading order."""

    def __init__(self) -> None:
        self._sheets: list[list[str | _Table]] = [[]]

    def add_line(self, text: str) -> None:
        if line := clean(text):
            self._sheets[-1].append(line)

    def add_table(self, rows: Iterable[Sequence[Cell]]) -> None:
        """Cells must be clean. A table with no figures only lays out text, and is added as lines."""
        table = [cells for row in rows if (cells := _join_signs([cell for cell in row if cell.text]))]
        if _has_figures(table):
            self._sheets[-1].append(table)
        else:
            self._sheets[-1].extend(map(_row_text, table))

    def break_page(self) -> None:
        if self._sheets[-1]:
            self._sheets.append([])

    def pages(self) -> list[Page]:
        """The marked pages. Text with no marks is cut into pages, so that a citation stays easy to find."""
        sheets = [sheet for sheet in self._sheets if sheet]
        limit = _PAGE_LENGTH if len(sheets) == 1 else _LONGEST_MARKED_PAGE
        parts = (part for sheet in sheets for part in _cut(sheet, limit))
        return [_page(number, blocks) for number, blocks in enumerate(parts, 1)]


def decode(data: bytes, name: str) -> str:
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    text = decoded.unicode_markup
    if text is None or decoded.contains_replacement_characters:
        raise InputError(f"{name} is not readable text. Save it as UTF-8.")
    return _CONTROLS.sub("", text)


def clean(text: str) -> str:
    if not text.isascii():
        for mark in _INVISIBLE:
            text = text.replace(mark, "")
        text = _FULL_WIDTH.sub(lambda wide: unicodedata.normalize("NFKC", wide[0]), text)
    return " ".join(text.split())


def raised(text: str) -> str:
    """A raised footnote mark is put in brackets, so that it cannot pass for a number's last digit."""
    return f" ({text.strip()})" if _FOOTNOTE_MARK.fullmatch(text) else text


def _join_signs(cells: list[Cell]) -> list[Cell]:
    """Typesetters give "$", ")" and "%" cells of their own, and ledgers put the minus last."""
    joined: list[Cell] = []
    for cell in cells:
        last = joined[-1] if joined else None
        if last and last.text.lower() in _PREFIXES and _is_figure(cell.text):
            joined[-1] = cell._replace(text=last.text + cell.text, left=last.left)
        elif last and cell.text in _SUFFIXES and cell.left - last.right < 2 and _is_figure(last.text):
            joined[-1] = last._replace(text=last.text + cell.text, right=cell.right)
        elif cell.text[-1] == "-" and _TRAILING_MINUS.fullmatch(cell.text):
            joined.append(cell._replace(text=f"-{cell.text[:-1]}"))
        else:
            joined.append(cell)
    return joined


def _is_figure(text: str) -> bool:
    return text.lstrip("$£€¥( ")[:1] in "0123456789.-–—−" and "%" not in text


def _has_figures(table: _Table) -> bool:
    return len(table) > 1 and any(
        len(cell.text) <= _LONGEST_FIGURE and any(map(str.isdigit, cell.text))
        for row in table
        for cell in row[1:]
    )


def _row_text(cells: list[Cell]) -> str:
    return " ".join(cell.text for cell in cells)


def _cut(blocks: list[str | _Table], limit: int) -> Iterable[list[str | _Table]]:
    """Cuts fall after a table or a sentence, so that a table keeps its title and its scale."""
    start = length = 0
    for index, block in enumerate(blocks[:-1], 1):
        length += len(block) if isinstance(block, str) else sum(len(_row_text(row)) for row in block)
        is_heading = isinstance(block, str) and len(block) < _LONGEST_HEADING and block[-1] != "."
        if length > 2 * limit or (length > limit and not is_heading and isinstance(blocks[index], str)):
            yield blocks[start:index]
            start, length = index, 0
    yield blocks[start:]


def _page(number: int, blocks: list[str | _Table]) -> Page:
    lines: list[str] = []
    grids: list[Grid] = []
    offset = 0
    for block in blocks:
        if isinstance(block, str):
            lines.append(block)
            offset += len(block) + 1
            continue
        grids.append(Grid([]))
        for cells in block:
            lines.append(_row_text(cells))
            grids[-1].rows.append(GridRow(cells, offset, offset + len(lines[-1])))
            offset += len(lines[-1]) + 1
    return Page(number, "\n".join(lines), grids)
