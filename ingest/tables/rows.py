"""Sorts each grid row's cells into its label, its figures and the rest."""

import re
from dataclasses import dataclass, field
from decimal import Decimal

from ...core.quantities import CURRENCIES, FOOTNOTE_MARK, CellNumber, read_cell
from ..layout import Cell, Grid, Page

Figure = tuple[Cell, CellNumber]

_BLANK = re.compile(rf"(?:n/?[am]|n\.[am]\.?|\$)?\s*%?\s*(?:{FOOTNOTE_MARK}[\s,]*)*", re.I)
_TRAILING_MARKS = re.compile(rf"(?:[\s,]*{FOOTNOTE_MARK}|(?<=[a-z]{{3}}|[a-z]{{2}}\))\d(?:,\d)*|\s*\((?:[Ss]ee )?[Nn]otes? [\dA-Z][^()]{{0,14}}\))+(?=:?$)")
_MARK_ENDINGS = frozenset(")]*†‡§#^¹²³⁴⁵⁶⁷⁸⁹0123456789")
_CLOSERS = frozenset([")", "%", ")%", "%)", ") %", "pts", "bps", "x", "p"])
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
    parents: tuple[str, ...] = ()
    is_total: bool = False
    tied: set[int] = field(default_factory=set)
    """The columns in which it is part of a sum that foots."""
    untied: set[int] = field(default_factory=set)

    @property
    def indent(self) -> float:
        return self.stub.indent if self.stub else 0


def uses_decimal_comma(pages: list[Page]) -> bool:
    sample = [row.cells[-1].text for page in pages for grid in page.grids for row in grid.rows[-3:] if row.cells]
    commas = sum(1 for text in sample if _COMMA_DECIMAL.search(text))
    return commas > 1 and commas > 2 * sum(1 for text in sample if _POINT_DECIMAL.search(text))


def without_marks(label: str) -> str:
    """`Net sales (1):` is `Net sales`."""
    label = label.rstrip(": ")
    if label[-1:] in _MARK_ENDINGS:
        label = label[:-24] + _TRAILING_MARKS.sub("", label[-24:]) or label
    return label.strip(":•· ")


def read_rows(page: Page, grid: Grid, decimal_comma: bool) -> list[Row]:
    """Empty if the grid has no figures."""
    source = [row for row in grid.rows if row.cells]
    read = [_read_cells(row.cells, decimal_comma) for row in source]
    edges = [edge for cells in read if (edge := _figures_edge(cells)) is not None]
    if not edges:
        return []
    edge = min(edges)
    margin = min(row.cells[0].left for row in source)
    margin += (edge - margin) / 4
    return [_sort_cells(page, row.start, row.stop, cells, edge, margin) for row, cells in zip(source, read, strict=True)]


def _read_cells(cells: list[Cell], decimal_comma: bool) -> list[tuple[Cell, CellNumber | None]]:
    """A currency sign, closing bracket or percent sign set in a cell of its own rejoins its figure."""
    read: list[tuple[Cell, CellNumber | None]] = []
    for cell in cells:
        number = read_cell(cell.text, decimal_comma)
        if cell.tag and (number is None or number.is_year):
            number = CellNumber(number.number if number else Decimal(cell.tag.value).scaleb(-cell.tag.scale))
        if read:
            last, last_number = read[-1]
            if number is None and cell.text in _CLOSERS and last_number and not last_number.is_year:
                joined = last._replace(text=last.text + cell.text)
                read[-1] = joined, read_cell(joined.text, decimal_comma) or last_number
                continue
            if number and not last_number and len(last.text) < 4 and last.text.lower() in CURRENCIES:
                joined = cell._replace(text=last.text + cell.text)
                read[-1] = joined, read_cell(joined.text, decimal_comma) or number
                continue
        read.append((cell, number))
    return read


def _figures_edge(cells: list[tuple[Cell, CellNumber | None]]) -> float | None:
    for place, (cell, number) in enumerate(cells):
        if number and not number.is_year and (place or "," in cell.text or cell.text[0] in "$£€¥"):
            return cell.left
    return None


def _sort_cells(
    page: Page, start: int, stop: int, cells: list[tuple[Cell, CellNumber | None]], edge: float, margin: float
) -> Row:
    first, number = cells[0]
    is_stub = first.right <= edge or (number is None and first.left <= margin and first.left < edge)
    stub, rest = (first, cells[1:]) if is_stub else (None, cells)
    figures = [(cell, number) for cell, number in rest if number]
    if figures and _are_headings(figures, stub):
        figures = []
    if not figures:
        others = [cell for cell, _ in rest if cell.text in "$%" or not _BLANK.fullmatch(cell.text)]
    else:
        others = [cell for cell, number in rest if not number] if len(figures) < len(rest) else []
    return Row(page, start, stop, stub, figures, others, stub.text if stub else "")


def _are_headings(figures: list[Figure], stub: Cell | None) -> bool:
    """Years, perhaps with footnote marks or the dashes of a range between them."""
    years = False
    for cell, number in figures:
        if number.is_year:
            years = True
        elif not _BLANK.fullmatch(cell.text) and (stub or number.number):
            return False
    return years
