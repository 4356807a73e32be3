"""Sets a page's lines out as text, with each table's lines gathered into rows of cells."""

import re
from collections.abc import Callable
from functools import partial

from ...layout import Cell, Grid, GridRow
from .glyphs import Glyphs
from .lines import CELL_GAP, Line, find_lines, may_hold_table, split
from .regions import Region, RegionFinder
from .spelling import LINE_END_HYPHEN, needs_respelling, respell

_SUPERSCRIPT = re.compile(r"\(?\d\d?\)?(?:[, ]*\(?\d\d?\)?)*")
_SUPERSCRIPT_HEIGHT = 0.8

Respeller = Callable[[str], str]


def lay_out(glyphs: Glyphs) -> tuple[str, list[Grid]]:
    mend: Respeller = partial(respell, page=glyphs.text) if needs_respelling(glyphs.text) else str
    if not may_hold_table(glyphs.text):
        return mend("\n".join(filter(None, map(str.strip, glyphs.text.split("\n"))))), []
    lines = find_lines(glyphs)
    regions = {_first_figures(region): region for region in RegionFinder(glyphs, lines).find()}
    parts: list[str] = []
    grids = []
    loose: list[Line] = []
    length = 0
    for line in lines:
        if not line.taken:
            loose.append(line)
        elif line in regions:
            if loose := loose + regions[line].titles:
                parts.append(mend(_running_text(glyphs.text, loose)))
                length += len(parts[-1]) + 1
                loose = []
            rows = []
            for cells in _rows(glyphs, regions[line], mend):
                parts.append(" ".join([cell.text for cell in cells]))
                rows.append(GridRow(cells, length, length + len(parts[-1])))
                length += len(parts[-1]) + 1
            grids.append(Grid(rows))
    if loose:
        parts.append(mend(_running_text(glyphs.text, loose)))
    return "\n".join(parts), grids


def _first_figures(region: Region) -> Line:
    return next((line for line in region.lines if line.figures_left is not None), region.lines[0])


def _running_text(text: str, lines: list[Line]) -> str:
    """Pieces of one printed line, as a raised footnote mark makes, are joined again."""
    pieces = [text[lines[0].start : lines[0].stop]]
    for before, line in zip(lines, lines[1:], strict=False):
        runs_on = abs(line.middle - before.middle) < 0.5 * before.height and line.left > before.right - 1
        pieces += [" " if runs_on else "\n", text[line.start : line.stop]]
    return "".join(pieces)


def _rows(glyphs: Glyphs, region: Region, mend: Respeller) -> list[list[Cell]]:
    bands = _join_wrapped_labels(_bands(region.lines), region)
    rows = [_row_cells(glyphs, band, region) for band in bands]
    if mend is not str:
        rows = [[cell._replace(text=mend(cell.text)) if len(cell.text) > 9 or not cell.text.isascii() or not cell.text.isprintable() else cell for cell in row] for row in rows]
    if place := glyphs.place:
        rows = [[cell._replace(box=cell.box and place(cell.box)) for cell in row] for row in rows]
    return rows


def _bands(lines: list[Line]) -> list[list[Line]]:
    """Lines that stand level with each other, given top first."""
    bands: list[list[Line]] = []
    lead = None
    for line in lines:
        if lead and lead.middle - line.middle < 0.42 * max(lead.height, line.height):
            bands[-1].append(line)
            lead = line if line.height > 1.2 * lead.height else lead
        else:
            bands.append([line])
            lead = line
    return bands


def _join_wrapped_labels(bands: list[list[Line]], region: Region) -> list[list[Line]]:
    """Figures set level with the top or middle of a wrapped label are written after all of its lines."""
    joined: list[list[Line]] = []
    for band in bands:
        if joined and _is_label(band, region) and (figures := _figures_alone(joined[-1])):
            line = band[0]
            if line.start < figures.start < line.stop + 120 and figures.middle - line.middle < 2.4 * line.height:
                if len(joined) > 1 and len(joined[-1]) == 1 and _is_label(joined[-2], region):
                    joined[-2:] = [joined[-2] + joined[-1]]
                joined[-1] += band
                continue
        joined.append(band)
    return joined


def _is_label(band: list[Line], region: Region) -> bool:
    return len(band) == 1 and band[0].figures_left is None and band[0].right < region.figures_left


def _figures_alone(band: list[Line]) -> Line | None:
    alone = [line for line in band if line.figures_left == line.left]
    return alone[0] if len(alone) == 1 else None


def _row_cells(glyphs: Glyphs, band: list[Line], region: Region) -> list[Cell]:
    height = max(line.height for line in band) if len(band) > 1 else band[0].height
    cells = _line_cells(glyphs, band[0], region)
    if len(band) > 1:
        cells = _merge([cell for line in band for cell in _line_cells(glyphs, line, region)], height)
    return [cell for cell in cells if len(cell.text) > 7 or not _is_superscript(cell, height)] or cells


def _line_cells(glyphs: Glyphs, line: Line, region: Region) -> list[Cell]:
    if line.figures_left is not None and line.cells:
        return line.cells
    return split(glyphs, line, line.stop if line.right < region.figures_left - 6 * line.height else line.start)


def _is_superscript(cell: Cell, height: float) -> bool:
    if cell.box is None or cell.box[3] - cell.box[1] > _SUPERSCRIPT_HEIGHT * height:
        return False
    return _SUPERSCRIPT.fullmatch(cell.text) is not None


def _merge(cells: list[Cell], height: float) -> list[Cell]:
    """Cells that touch, or stand one over the other, become one."""
    groups: list[list[Cell]] = []
    edge = 0.0
    for cell in sorted((cell for cell in cells if not _is_superscript(cell, height)), key=lambda cell: cell.left):
        if groups and cell.left - edge < CELL_GAP * height:
            groups[-1].append(cell)
            edge = max(edge, cell.right)
        else:
            groups.append([cell])
            edge = cell.right
    return [group[0] if len(group) == 1 else _as_one(group, height) for group in groups] or cells


def _as_one(cells: list[Cell], height: float) -> Cell:
    lefts, bottoms, rights, tops = zip(*(cell.box for cell in cells if cell.box), strict=True)
    depths = [int((max(tops) - top) / height + 0.35) for top in tops]
    ordered = [cell for _, _, cell in sorted(zip(depths, lefts, cells, strict=True), key=lambda each: each[:2])]
    text = " ".join(cell.text for cell in ordered).replace(f"{LINE_END_HYPHEN} ", LINE_END_HYPHEN)
    box = min(lefts), min(bottoms), max(rights), max(tops)
    return Cell(text, box[0], box[2], ordered[0].left, box)
