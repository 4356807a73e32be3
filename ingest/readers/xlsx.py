"""Excel workbooks: a page for each visible sheet, with formulas' saved results."""

import re
import warnings
from collections.abc import Iterator
from io import BytesIO
from itertools import groupby
from typing import Any

from ...core.dates import YEAR
from ...core.quantities import read_cell
from ..layout import Cell, Layout
from .cell_formats import shown
from .flow import Flow, clean
from .office import opening

_UNCALCULATED = re.compile(rb"</f>(?:<v ?/>|<v></v>)?</c>")
_EMPTY_TEXT_RESULT = re.compile(rb't="str"[^>]*><f[^<]*</f><v ?(?:/>|></v>)')
_NAMES_PERIOD = re.compile(r"\d\d|ended", re.I)
_POINTS_PER_LEVEL = 9.0
_LONGEST_CORNER = 40


def read_xlsx(data: bytes, name: str) -> Layout:
    import openpyxl

    with opening(data, name, "Excel .xlsx file") as archive, warnings.catch_warnings(action="ignore"):
        workbook = openpyxl.load_workbook(BytesIO(data), data_only=True, keep_links=False)
        sheets = (archive.read(part) for part in archive.namelist() if part.startswith("xl/worksheets/sheet"))
        lacks_results = any(_UNCALCULATED.search(_EMPTY_TEXT_RESULT.sub(b"", sheet)) for sheet in sheets)
    flow = Flow()
    for sheet in workbook.worksheets:
        rows = list(_rows(sheet)) if sheet.sheet_state == "visible" else []
        if rows:
            flow.break_page()
            flow.add_line(sheet.title)
            _add_rows(rows, flow)
    advice = "Some formulas have no saved result and were left out. Open the workbook in Excel and save it."
    return Layout(flow.pages(), [advice] if lacks_results else [])


def _rows(sheet: Any) -> Iterator[list[Cell]]:
    ends = {(merged.min_row, merged.min_col): merged.max_col for merged in sheet.merged_cells.ranges}
    # `iter_rows` would create every cell up to the farthest one that was ever formatted.
    filled = sorted((place, cell) for place, cell in sheet._cells.items() if cell.value is not None)
    for _, row in groupby(filled, key=lambda each: each[0][0]):
        cells: list[Cell] = []
        for place, cell in row:
            text = shown(cell.value, cell.number_format)
            levels = cell.alignment.indent + (len(text) - len(text.lstrip())) / 2
            if text := clean(text):
                cells.append(Cell(text, place[1] - 1, ends.get(place, place[1]), _POINTS_PER_LEVEL * levels))
        if cells:
            yield cells


def _add_rows(rows: list[list[Cell]], flow: Flow) -> None:
    """A sheet may stack several tables. Column headings after figures start the next one."""
    margin = min(row[0].left for row in rows)
    table: list[list[Cell]] = []
    labels: list[list[Cell]] = []
    has_figures = False
    for row in rows:
        if len(row) == 1 and row[0].left == margin:
            labels.append(row)
            continue
        is_heading = _is_heading(row)
        if not table or (is_heading and has_figures):
            flow.add_table(table)
            if is_heading and len(row) > 1 and len(row[0].text) > _LONGEST_CORNER:
                labels, row = [*labels, row[:1]], row[1:]
            _add_lines(labels, flow)
            table, labels, has_figures = [], [], False
        table += [*labels, row]
        labels = []
        has_figures = has_figures or not is_heading
    flow.add_table(table)
    _add_lines(labels, flow)


def _add_lines(rows: list[list[Cell]], flow: Flow) -> None:
    for (cell,) in rows:
        flow.add_line(cell.text)


def _is_heading(row: list[Cell]) -> bool:
    """Its cells name periods, and none is a figure."""
    texts = [cell.text for cell in row[1:] or row]
    has_figure = any(read_cell(text) and not re.fullmatch(YEAR, text) for text in texts)
    return not has_figure and any(map(_NAMES_PERIOD.search, texts))
