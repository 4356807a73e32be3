"""Sets a page's lines out as text, with each table where it stands in the order of reading."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import groupby, pairwise

from ...layout import Grid, GridRow
from .cells import Respeller, region_rows
from .glyphs import Glyphs
from .lines import Line, find_lines, may_hold_table
from .regions import Region, RegionFinder
from .spelling import needs_respelling, respell


def lay_out(glyphs: Glyphs) -> tuple[str, list[Grid]]:
    mend: Respeller | None = partial(respell, page=glyphs.text) if needs_respelling(glyphs.text) else None
    if not may_hold_table(glyphs.text):
        text = "\n".join(filter(None, map(str.strip, glyphs.text.split("\n"))))
        return mend(text) if mend else text, []
    lines = find_lines(glyphs)
    ordered = _reading_order(lines, list(RegionFinder(glyphs, lines).find()))
    text, grids = "", []
    for kind, run in groupby(ordered, type):
        if kind is Line:
            prose = _running_text(glyphs.text, [each for each in run if isinstance(each, Line)])
            text += (mend(prose) if mend else prose) + "\n"
            continue
        for region in (each for each in run if isinstance(each, Region)):
            grids.append(Grid([]))
            for cells in region_rows(glyphs, region, mend):
                row = " ".join([cell.text for cell in cells])
                grids[-1].rows.append(GridRow(cells, len(text), len(text) + len(row)))
                text += row + "\n"
    return text.removesuffix("\n"), grids


def _reading_order(lines: list[Line], regions: list[Region]) -> Iterator[Line | Region]:
    """Text keeps the order it was written in, but a table follows whatever it stands under."""
    owners = {line: region for region in regions for line in (*region.titles, *region.lines)}
    after: dict[Line | Region, list[Region]] = defaultdict(list)
    for region in regions:
        over = region.under and owners.get(region.under, region.under)
        after[over or region.lines[-1]].append(region)
    for line in lines:
        if not line.taken:
            yield line
        waiting = after.get(line, [])[::-1] if after else []
        while waiting:
            region = waiting.pop()
            yield from region.titles
            yield region
            waiting += after.get(region, [])[::-1]


def _running_text(text: str, lines: list[Line]) -> str:
    """Pieces of one printed line, as a raised footnote mark makes, are joined again."""
    pieces = [text[lines[0].start : lines[0].stop]]
    for before, line in pairwise(lines):
        runs_on = abs(line.middle - before.middle) < 0.5 * before.height and line.left > before.right - 1
        pieces += [" " if runs_on else "\n", text[line.start : line.stop]]
    return "".join(pieces)
