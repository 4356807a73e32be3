"""Cuts a grid into blocks, each with one set of column headings, and finds each block's columns."""

import re
from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import takewhile

from ..layout import Cell
from .columns import Column, assign_headings, overlap
from .headings import read_heading, without_marks
from .rows import Row
from .vocabulary import statement_kinds, traits

_MARK = re.compile(r"\(\d\d?\)")
_REFERENCE = re.compile(r"(?:[Nn]otes? )?[A-Z]?\d\d?(?:[.,&/ ]+\d\d?|\.?\(?[a-z]{1,3}\)?)*|\W*|\(\w\)")
_MOST_COLUMNS = 200
_MOST_HEADING_ROWS = 30
_LONGEST_ASIDE = 45


@dataclass(slots=True, eq=False)
class Block:
    header: list[Row]
    body: list[Row]
    columns: list[Column] = field(default_factory=list)

    @property
    def top(self) -> Row:
        return (self.header or self.body)[0]

    @property
    def stub(self) -> str:
        """The heading of the labels' own column."""
        return " ".join(row.label for row in self.header if row.label)

    def take_in(self, other: "Block", by_count: bool) -> bool:
        """Appends another block's rows if its columns stand under these or, `by_count`, are as many."""
        places = [self._column_over(column) for column in other.columns]
        if by_count and len(other.columns) == len(self.columns):
            places = list(range(len(self.columns)))
        if -1 in places or len(set(places)) < len(places):
            return False
        for row in other.body:
            row.placed = {places[index]: figure for index, figure in row.placed.items()}
        self.body += other.body
        return True

    def _column_over(self, column: Column) -> int:
        over = [index for index, mine in enumerate(self.columns) if overlap(mine, column)]
        return over[0] if len(over) == 1 else -1


def find_blocks(rows: list[Row]) -> list[Block]:
    """Titles set inside the grid, over a block's headings, are left to be read from the page's text."""
    blocks: list[Block] = []
    waiting: list[Row] = []
    for row in rows:
        if not row.figures:
            waiting.append(row)
            continue
        if not blocks or (waiting and _starts_afresh(waiting, blocks[-1], row)):
            blocks.append(_open_block(waiting, row))
        elif waiting:
            blocks[-1].body += map(_as_row_heading, waiting)
        blocks[-1].body.append(row)
        waiting = []
    for block in blocks:
        _find_columns(block)
    return [block for block in blocks if block.columns]


def _open_block(rows: list[Row], first: Row) -> Block:
    rows = rows[-_MOST_HEADING_ROWS:]
    titles = [index for index, row in enumerate(rows) if _is_title(row, first)]
    headed = [index for index, row in enumerate(rows) if row.others and index not in titles]
    if headed:
        start = max((index for index in titles if index < headed[-1]), default=-1)
        headed = [index for index in headed if index > start or len(rows[index].others) > 1]
    while len(headed) > 1 and _is_row_heading(rows[headed[-1]], rows[headed[-2]]):
        headed.pop()
    if not headed:
        parents = takewhile(lambda row: not _is_front_matter(row.label), reversed(rows))
        return Block([], [_as_row_heading(row) for row in parents][::-1])
    header, body = rows[headed[0] : headed[-1] + 1], [_as_row_heading(row) for row in rows[headed[-1] + 1 :]]
    last = header[-1]
    if read_heading(last.label).words and (last.label.endswith(":") or "major_heading" in traits(last.label)):
        # The first row heading shares its line with the column headings.
        header[-1], body = replace(last, label=""), [replace(last, others=[]), *body]
    return Block(header, body)


def _is_front_matter(text: str) -> bool:
    return _names_table(text) or read_heading(text).note.scale is not None


def _names_table(text: str) -> bool:
    return "company_name" in traits(text) or bool(statement_kinds(text))


def _is_title(row: Row, first: Row) -> bool:
    """One cell that is centred on the whole table, not on its figures."""
    if row.stub or len(row.others) != 1 or not read_heading(row.others[0].text).words:
        return False
    cell, left, right = row.others[0], first.figures[0][0].left, first.figures[-1][0].right
    if cell.box is None or first.stub is None or len(first.figures) == 1:
        return bool(statement_kinds(cell.text))
    off_centre = abs(cell.left + cell.right - first.stub.left - right) / 2
    if _names_table(cell.text):
        return off_centre < 0.06 * (right - first.stub.left) or bool(statement_kinds(cell.text))
    return off_centre < 0.03 * (right - first.stub.left) and cell.left < left


def _is_row_heading(row: Row, above: Row) -> bool:
    """`ASSETS`, centred under the column headings."""
    if row.stub or len(row.others) > 1 or not row.others[0].text.isupper():
        return False
    return bool(read_heading(row.others[0].text).words) and row.others[0].left < above.others[0].left


def _as_row_heading(row: Row) -> Row:
    if row.stub is None and len(row.others) == 1:
        row.stub = row.others.pop()
        row.label = row.stub.text
    return row


def _starts_afresh(rows: list[Row], block: Block, below: Row) -> bool:
    """Whether rows without figures, in the midst of a grid, are new column headings."""
    last = block.body[-1]
    edge = min(row.figures[0][0].left for row in (last, below))
    worded = [cell for row in block.body[-4:] if row.figures for cell in row.others]
    for row in (row for row in rows if row.others):
        cells = [cell for cell in row.others if cell.right > edge]
        if cells and row.stub and (stub := read_heading(row.label)).note.scale and not stub.words:
            return True
        if len(cells) == len(last.figures) == 1 and not row.stub and read_heading(cells[0].text).mentions:
            return True
        if len(cells) < 2:
            continue
        if any(row.others[-1].text == above.others[-1].text for above in block.header if above.others):
            return True
        if not all(any(overlap(cell, each) for each in worded) for cell in cells) and _reads_as_headings(
            row.label, cells
        ):
            return True
    return False


def _reads_as_headings(label: str, cells: list[Cell]) -> bool:
    """As against a row of ranges, such as `Volatility  20% - 25%  18% - 22%`."""
    stub = read_heading(label)
    if not stub.words or stub.note.scale:
        return True
    return all(
        read_heading(cell.text).mentions or (not cell.text[0].isdigit() and cell.text[0] not in "$£€(")
        for cell in cells
    )


def _find_columns(block: Block) -> None:
    rows = [row for row in block.body if row.figures]
    columns: list[Column] = []
    for left, right in sorted({cell[1:3] for row in rows for cell, _ in row.figures}):
        if columns and left < columns[-1].right - 0.9:
            columns[-1].right = max(right, columns[-1].right)
        else:
            columns.append(Column(left, right))
    if len(columns) > _MOST_COLUMNS:
        return
    _place(rows, columns)
    if merged := _merge_staggered(rows, columns, block.header):
        columns = merged
        _place(rows, columns)
    assign_headings(columns, [row.others for row in block.header if row.others])
    kept = [index for index in range(len(columns)) if _holds_amounts(index, columns, rows)]
    block.columns = [columns[index] for index in kept]
    for row in rows if len(kept) < len(columns) else ():
        row.placed = {new: row.placed[old] for new, old in enumerate(kept) if old in row.placed}
    if kept and any(row.others for row in block.body):
        _set_asides(block.body, block.columns[0].left)


def _set_asides(rows: list[Row], edge: float) -> None:
    """Words between the labels and the figures describe a row without being its label."""
    described = (row.others[0] for row in rows if row.stub and row.others and row.others[0].right <= edge)
    starts = Counter(round(cell.left) for cell in described)
    column = min((left for left, count in starts.items() if count > 2), default=edge)
    label = ""
    for row in rows:
        words = [cell.text for cell in row.others if cell.right <= edge]
        words = [text for text in words if not _REFERENCE.fullmatch(text)]
        row.others = [cell for cell in row.others if cell.right > edge]
        is_in_that_column = row.stub is not None and column - 2 < row.stub.left and column < edge
        if is_in_that_column and "total" not in traits(row.label):
            words.insert(0, row.label)
            row.label, row.stub = label if row.placed else "", None
        elif words and _REFERENCE.fullmatch(row.label):
            row.label = words.pop(0)
        label = row.label or label
        brief = (text for text in words if len(text) < _LONGEST_ASIDE and not text[0].islower())
        row.asides = tuple(map(without_marks, brief))


def _place(rows: list[Row], columns: list[Column]) -> None:
    lefts = [column.left for column in columns]
    for row in rows:
        row.placed = {bisect_right(lefts, figure[0].left) - 1: figure for figure in row.figures}


def _merge_staggered(rows: list[Row], columns: list[Column], header: list[Row]) -> list[Column] | None:
    """A centred dash or an offset percentage misses the figures above it, yet is in their column."""
    if any(len(row.placed) == len(columns) for row in rows):
        return None
    used = [{place for place, row in enumerate(rows) if index in row.placed} for index in range(len(columns))]
    headings = [cell for row in header for cell in row.others]
    merged, filled = [columns[0]], used[0]
    for column, places in zip(columns[1:], used[1:], strict=True):
        last = merged[-1]
        over_last = any(last.left < cell.right <= column.left for cell in headings)
        over_this = any(last.right <= cell.left < column.right for cell in headings)
        is_near = column.left - last.right < 0.6 * max(last.right - last.left, column.right - column.left)
        if is_near and not filled & places and not (over_last and over_this):
            last.right, filled = column.right, filled | places
        else:
            merged.append(column)
            filled = places
    return merged if len(merged) < len(columns) else None


def _holds_amounts(index: int, columns: list[Column], rows: list[Row]) -> bool:
    """Not note references, page numbers, years or footnote marks."""
    column = columns[index]
    figures = (row.placed[index] for row in rows if index in row.placed)
    cell, number = next(figures, (None, None))
    if cell is None or number is None:
        return False
    if column.texts and "note_column" in traits(column.texts[-1]):
        return not _REFERENCE.fullmatch(cell.text) and not cell.text.isdecimal()
    if cell.tag or (number.unit and not _REFERENCE.fullmatch(cell.text)):
        return True
    if number.is_year:
        return not all(number.is_year or not number.number for _, number in figures)
    if len(cell.text) > 4 or column.has_own_heading:
        return True
    texts = [cell.text, *(cell.text for cell, _ in figures)]
    if len(texts) < 0.7 * len(rows) and all(map(_MARK.fullmatch, texts)):
        return False
    is_first = index == 0 and len(columns) > 1 and (len(texts) < len(rows) or columns[1].has_own_heading)
    return not (is_first and all(text[0].isdigit() and _REFERENCE.fullmatch(text) for text in texts))
