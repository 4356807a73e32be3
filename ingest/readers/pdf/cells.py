"""Gathers a table's lines into rows of cells."""

import re
from collections.abc import Callable
from itertools import pairwise, takewhile

from ...layout import Cell
from .glyphs import Glyphs
from .lines import CELL_GAP, SUPERSCRIPT_HEIGHT, Line, split, split_fully
from .regions import Region
from .spelling import LINE_END_HYPHEN

_SUPERSCRIPT = re.compile(r"\(?\d\d?\)?(?:[, ]*\(?\d\d?\)?)*")
_LONGEST_WRAP = 160
_WIDEST_LETTER = 0.6

Respeller = Callable[[str], str]
Band = list[Line]


def region_rows(glyphs: Glyphs, region: Region, mend: Respeller | None) -> list[list[Cell]]:
    if _has_column_of_words(glyphs, region):
        for line in region.lines:
            if not line.is_figures_alone:
                line.cells, line.is_split = split(glyphs, line, line.start), True
    rows = [_row_cells(glyphs, band, region) for band in _join_wrapped_labels(_bands(region.lines), region)]
    if mend:
        rows = [[_mended(cell, mend) for cell in row] for row in rows]
    if place := glyphs.place:
        rows = [[cell._replace(box=cell.box and place(cell.box)) for cell in row] for row in rows]
    return [cells for row in rows if (cells := [cell for cell in row if cell.text])]


def _has_column_of_words(glyphs: Glyphs, region: Region) -> bool:
    """Seen from a heading between the labels' and the figures', or a label too wide for its letters."""
    for line in takewhile(lambda line: line.figures_left is None, region.lines):
        cells = split_fully(glyphs, line)
        if len(cells) > 1 and cells[1].right < region.figures_left - 2 * line.height:
            return True
    labels = (
        (line.cells[0], line.height) for line in region.lines if line.cells and line.figures_left is not None
    )
    return any(
        cell.right - cell.left > (_WIDEST_LETTER * len(cell.text) + 2) * height
        for cell, height in labels
        if len(cell.text) > 16
    )


def _mended(cell: Cell, mend: Respeller) -> Cell:
    text = mend(cell.text)
    return cell if text == cell.text else cell._replace(text=text.strip())


def _bands(lines: list[Line]) -> list[Band]:
    """Lines that stand level with each other."""
    bands: list[Band] = []
    lead = None
    for line in lines:
        if lead and lead.middle - line.middle < 0.42 * max(lead.height, line.height):
            bands[-1].append(line)
            lead = line if line.height > 1.2 * lead.height else lead
        else:
            bands.append([line])
            lead = line
    return bands


def _join_wrapped_labels(bands: list[Band], region: Region) -> list[Band]:
    """Figures set level with the top or middle of a wrapped label are written after all of its lines."""
    joined: list[Band] = []
    for band in bands:
        if not (joined and _is_label(band, region) and _is_written_before(band[0], joined[-1])):
            joined.append(band)
            continue
        if len(joined) > 1 and len(joined[-1]) == 1 and _is_label(joined[-2], region):
            joined[-2:] = [joined[-2] + joined[-1]]
        joined[-1] += band
    return joined


def _is_label(band: Band, region: Region) -> bool:
    return len(band) == 1 and band[0].figures_left is None and band[0].right < region.figures_left


def _is_written_before(label: Line, band: Band) -> bool:
    figures = next((line for line in band if line.is_figures_alone), None)
    if figures is None or figures.middle - label.middle > 2.4 * label.height:
        return False
    return label.start < figures.start < label.stop + _LONGEST_WRAP


def _row_cells(glyphs: Glyphs, band: Band, region: Region) -> list[Cell]:
    first = band[0]
    if len(band) == 1 and first.figures_left is not None and first.cells:
        return [cell for cell in first.cells if not _is_superscript(cell, first.height)]
    cells = [cell for line in band for cell in _line_cells(glyphs, line, region)]
    if len(band) == 1 and all(before.right < after.left for before, after in pairwise(cells)):
        return cells
    return _merge(cells, max(line.height for line in band))


def _line_cells(glyphs: Glyphs, line: Line, region: Region) -> list[Cell]:
    if line.cells is None and line.right < region.figures_left - 6 * line.height:
        return split(glyphs, line, line.stop)
    return split_fully(glyphs, line)


def _is_superscript(cell: Cell, height: float) -> bool:
    if cell.box is None or cell.box[3] - cell.box[1] > SUPERSCRIPT_HEIGHT * height:
        return False
    return _SUPERSCRIPT.fullmatch(cell.text) is not None


def _merge(cells: list[Cell], height: float) -> list[Cell]:
    """Cells that touch, or stand one over the other, become one. Two figures never do."""
    groups: list[list[Cell]] = []
    edge = 0.0
    for cell in sorted(cells, key=lambda cell: cell.left):
        if _is_superscript(cell, height):
            continue
        if (
            groups
            and cell.left - edge < CELL_GAP * height
            and not (cell.text[0] == "$" and cell.left >= edge - 1)
        ):
            groups[-1].append(cell)
            edge = max(edge, cell.right)
        else:
            groups.append([cell])
            edge = cell.right
    return [group[0] if len(group) == 1 else _as_one(group, height) for group in groups]


def _as_one(cells: list[Cell], height: float) -> Cell:
    lefts, bottoms, rights, tops = zip(*(cell.box for cell in cells if cell.box), strict=True)
    places = [(int((max(tops) - top) / height + 0.35), left) for top, left in zip(tops, lefts, strict=True)]
    ordered = [cells[index] for index in sorted(range(len(cells)), key=places.__getitem__)]
    text = " ".join(cell.text for cell in ordered).replace(f"{LINE_END_HYPHEN} ", LINE_END_HYPHEN)
    box = min(lefts), min(bottoms), max(rights), max(tops)
    return Cell(text, box[0], box[2], ordered[0].left, box)
