"""Sorts each grid row's cells into its label, its figures and the rest."""

import re
from dataclasses import dataclass, field

from ...core.quantities import CURRENCIES, FOOTNOTE_MARK, CellNumber, read_cell
from ..layout import Cell, Grid, GridRow, Page
from .headings import read_heading
from .vocabulary import traits

Figure = tuple[Cell, CellNumber]
_ReadCell = tuple[Cell, CellNumber | None]

_BLANK = re.compile(rf"(?:n/?[am]|n\.[am]\.?|\$)?\s*%?\s*(?:{FOOTNOTE_MARK}[\s,]*)*", re.I)
_TERM = re.compile(r"[-+(]?\d+\)? ?(?:years?|months|days|bps?|basis points)", re.I)
_DIGIT = re.compile(r"\(\d\)|[1-3]")
_CLOSERS = frozenset([")", "%", ")%", "%)", ") %", "pts", "bps", "x", "p", "years", "million", "billion"])
_COMMA_DECIMAL = re.compile(r"\d,\d\d?\)?\s?%?$|\d\.\d{3}\.\d{3}")
_POINT_DECIMAL = re.compile(r"\d\.\d\d?\)?\s?%?$|\d,\d{3},\d{3}")


@dataclass(slots=True, eq=False)
class Row:
    page: Page
    start: int
    stop: int
    stub: Cell | None
    """The cell that holds its label."""
    figures: list[Figure]
    others: list[Cell]
    """Words among the figures; in a row of headings, everything over them."""
    label: str = ""
    placed: dict[int, Figure] = field(default_factory=dict)
    """Its figures by column."""
    asides: tuple[str, ...] = ()
    """What stands in columns of words between its label and its figures."""
    parents: tuple[str, ...] = ()
    is_total: bool = False
    tied: frozenset[int] = frozenset()
    """The columns in which it is part of a sum that foots."""
    untied: frozenset[int] = frozenset()
    """The columns in which it fails to foot, though it does in others."""

    @property
    def indent(self) -> float:
        return self.stub.indent if self.stub else 0


def uses_decimal_comma(pages: list[Page]) -> bool:
    sample = [
        row.cells[-1].text for page in pages for grid in page.grids for row in grid.rows[-3:] if row.cells
    ]
    commas = sum(1 for text in sample if _COMMA_DECIMAL.search(text))
    return commas > 1 and commas > 2 * sum(1 for text in sample if _POINT_DECIMAL.search(text))


def read_rows(page: Page, grid: Grid, decimal_comma: bool) -> list[Row]:
    """Empty if the grid has no figures."""
    source = [row for row in grid.rows if row.cells]
    if source and _is_page_footer(source[-1]):
        source.pop()
    read = [_read_cells(row.cells, decimal_comma) for row in source]
    edges = [edge for cells in read if (edge := _figures_edge(cells)) is not None]
    if not edges:
        return []
    edge = min(edges)
    margin = min(row.cells[0].left for row in source)
    margin += (edge - margin) / 4
    rows = []
    is_top = True
    for row, cells in zip(source, read, strict=True):
        is_stub = _has_stub(cells, edge, margin)
        stub = cells[0][0] if is_stub else None
        figures, others = _sort_cells(cells[is_stub:], stub, is_top)
        rows.append(Row(page, row.start, row.stop, stub, figures, others, stub.text if stub else ""))
        is_top = is_top and not figures
    return rows


def _has_stub(cells: list[_ReadCell], edge: float, margin: float) -> bool:
    """`edge` is where the figures begin. A column's heading may stand wholly to the left of it."""
    first, number = cells[0]
    if first.left <= margin:
        return first.right <= edge or (number is None and first.left < edge)
    if first.right > edge:
        return False
    return any(each and not each.is_year for _, each in cells[1:]) or (
        len(cells) == 1 and bool(read_heading(first.text).words)
    )


def _is_page_footer(row: GridRow) -> bool:
    return row.cells[-1].text.isdecimal() and any(
        "footer" in traits(cell.text) for cell in row.cells[:-1][:3]
    )


def _read_cells(cells: list[Cell], decimal_comma: bool) -> list[_ReadCell]:
    """A currency sign, closing bracket or percent sign set in a cell of its own rejoins its figure."""
    read: list[_ReadCell] = []
    last = last_number = None
    for cell in cells:
        number = read_cell(cell.text, decimal_comma)
        if cell.tag and (number is None or number.is_year) and (read or len(cell.text) < 12):
            number = CellNumber(number.number if number else cell.tag.value.scaleb(-cell.tag.scale))
        if last and last_number and not number and cell.text in _CLOSERS and not last_number.is_year:
            cell = last._replace(text=f"{last.text}{' ' * cell.text.isalpha()}{cell.text}")
            number = read_cell(cell.text, decimal_comma) or last_number
            read.pop()
        elif last and number and not last_number and len(last.text) < 4 and last.text.lower() in CURRENCIES:
            cell = cell._replace(text=last.text + cell.text)
            number = read_cell(cell.text, decimal_comma) or number
            read.pop()
        read.append((cell, number))
        last, last_number = cell, number
    return read


def _figures_edge(cells: list[_ReadCell]) -> float | None:
    for place, (cell, number) in enumerate(cells):
        if number and not number.is_year and (place or "," in cell.text or cell.text[0] in "$£€¥"):
            return cell.left
    return None


def _sort_cells(cells: list[_ReadCell], stub: Cell | None, is_top: bool) -> tuple[list[Figure], list[Cell]]:
    figures = [(cell, number) for cell, number in cells if number]
    if not figures or _are_years(figures, stub) or (is_top and _are_headings(figures, stub, len(cells))):
        return [], [cell for cell, _ in cells if cell.text in "$%" or not _BLANK.fullmatch(cell.text)]
    return figures, [cell for cell, number in cells if not number] if len(figures) < len(cells) else []


def _are_years(figures: list[Figure], stub: Cell | None) -> bool:
    """Perhaps with footnote marks, or the dashes of a range, between them."""
    if not any(number.is_year for _, number in figures):
        return False
    return all(
        number.is_year or _DIGIT.fullmatch(cell.text) or not (stub or number.number)
        for cell, number in figures
    )


def _are_headings(figures: list[Figure], stub: Cell | None, cells: int) -> bool:
    """Numbers that head a table: terms, rate shocks, model numbers, the ends of `Level 1`, footnote marks."""
    texts = [cell.text for cell, _ in figures]
    if any(cell.tag for cell, _ in figures):
        return False
    if any(_TERM.fullmatch(text) for text in texts):
        return True
    if all(map(_DIGIT.fullmatch, texts)) and (texts[:3] == ["1", "2", "3"] or 2 * len(texts) < cells):
        return True
    return stub is None and all(text.rstrip("*").isdecimal() for text in texts)
