"""Finds which lines of a page belong to each table.

A table grows from its rows of figures, and only as wide as they are, so the text or table beside it on a
two-column page stays out.
"""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field

from .glyphs import Glyphs
from .lines import COLUMN_GAP, Line, split

# In line heights.
_WIDEST_BLANK = 4.2
_OUTDENT = 6
_PROSE_WORDS = 9
_TITLE_LINES = 6


@dataclass(slots=True)
class Region:
    left: float
    right: float
    figures_left: float
    lines: list[Line] = field(default_factory=list)
    titles: list[Line] = field(default_factory=list)
    """The short lines over the table, top first. Designers often write them last."""

    def holds(self, line: Line) -> bool:
        return self.left - _OUTDENT * line.height <= line.left < self.right + line.height

    def meets(self, line: Line) -> bool:
        return min(self.right, line.right) - max(self.left, line.left) > line.height


class RegionFinder:
    def __init__(self, glyphs: Glyphs, lines: list[Line]) -> None:
        self._glyphs = glyphs
        self._lines = sorted(lines, key=lambda line: -line.middle)
        self._depths = [-line.middle for line in self._lines]

    def find(self) -> list[Region]:
        regions = []
        for index, line in enumerate(self._lines):
            if line.figures_left is not None and not line.taken:
                region = self._grow_down(index)
                if region:
                    self._grow_up(region)
                    regions.append(region)
        return regions

    def _between(self, top: float, bottom: float) -> list[Line]:
        return self._lines[bisect_left(self._depths, -top) : bisect_right(self._depths, -bottom)]

    def _row_extent(self, line: Line) -> tuple[float, float] | None:
        """A row's ends, taking in the label and figures written apart from it. None for a stray number."""
        if line.figures_left != line.left:
            return line.left, line.right
        level = self._between(line.middle + 0.7 * line.height, line.middle - 0.7 * line.height)
        level = sorted((each for each in level if not each.taken), key=lambda each: each.left)
        left, right = line.left, line.right
        for each in reversed([each for each in level if each.right < line.left]):
            left = each.left
            if each.figures_left != each.left and each.stop - each.start > 4:
                if each.figures_left is None and line.left - each.right < COLUMN_GAP * each.height:
                    return (left, right) if len(line.cells or ()) > 1 else None
                break
        for each in (each for each in level if each.left > line.right):
            if each.figures_left != each.left:
                break
            right = each.right
        return (left, right) if (left, right) != (line.left, line.right) or len(line.cells or ()) > 1 else None

    def _grow_down(self, index: int) -> Region | None:
        first = last = previous = self._lines[index]
        extent = self._row_extent(first)
        if extent is None:
            return None
        region = Region(*extent, first.figures_left or first.left)
        beside: list[Line] = []
        crossings = 0
        for line in self._lines[index + 1 :]:
            if line.taken:
                continue
            if not region.holds(line) and not region.meets(line):
                if self._is_prose(line) or (line.figures_left or line.left) > line.left:
                    beside.append(line)
                continue
            if previous.middle - line.middle > _WIDEST_BLANK * max(line.height, previous.height):
                break
            extent = None if line.figures_left is None else self._row_extent(line)
            if extent:
                wider = Region(min(region.left, extent[0]), max(region.right, extent[1]), 0)
                if any(map(wider.meets, beside)):
                    break
                region.left, region.right = wider.left, wider.right
                region.figures_left = min(region.figures_left, line.figures_left or line.left)
                last, crossings = line, 0
            elif line.figures_left is not None:
                if previous is last and abs(line.right - last.right) < line.height:
                    last = line
            elif self._crosses(region, line):
                crossings += 1
                if crossings > 1 or self._ends_table(region, line):
                    break
            previous = line
        return self._claim(region, first, last)

    def _claim(self, region: Region, first: Line, last: Line) -> Region | None:
        if first is last and len(first.cells or ()) < 3:
            return None
        within = self._between(first.middle + 0.6 * first.height, last.middle - 0.7 * last.height)
        region.lines = [line for line in within if not line.taken and region.holds(line)]
        for line in region.lines:
            line.taken = True
        return region if region.lines else None

    def _grow_up(self, region: Region) -> None:
        """Takes in the column headings, and the row headings between them and the first figures."""
        above: list[Line] = []
        headed = 0
        previous = region.lines[0]
        for line in reversed(self._lines[: bisect_right(self._depths, -previous.middle)]):
            if line in region.lines[:8] or not (region.holds(line) or region.meets(line)):
                continue
            too_far = line.middle - previous.middle > _WIDEST_BLANK * max(line.height, previous.height)
            if line.taken or too_far or len(above) - headed >= _TITLE_LINES or self._crosses(region, line):
                break
            above.append(line)
            cell = self._cells(line)[-1]
            near = not headed or line.middle - above[headed - 1].middle < 2.6 * line.height
            if near and cell.left + cell.right > 2 * region.figures_left - 4 * line.height and cell.left > region.left + 4 * line.height:
                headed = len(above)
            elif headed and abs(line.middle - above[headed - 1].middle) < 0.5 * line.height:
                headed = len(above)
            previous = line
        headed = headed or min(len(above), 2)
        region.lines[:0] = reversed(above[:headed])
        region.titles = [line for line in reversed(above[headed:]) if self._is_title(line, previous=region.lines[0])]
        for line in (*above[:headed], *region.titles):
            line.taken = True

    def _is_title(self, line: Line, previous: Line) -> bool:
        """Only those written after the table need moving."""
        return line.start > previous.start and not self._is_prose(line)

    def _cells(self, line: Line):  # noqa: ANN202
        if line.cells is None or (line.figures_left is None and len(line.cells[0].text) > 8):
            line.cells = split(self._glyphs, line, line.start)
        return line.cells

    def _is_prose(self, line: Line) -> bool:
        return line.figures_left is None and self._glyphs.text.count(" ", line.start, line.stop) >= _PROSE_WORDS

    def _crosses(self, region: Region, line: Line) -> bool:
        """Running text that starts among the labels and goes on over the figures."""
        if line.right < region.figures_left or line.left > region.left + _OUTDENT * line.height:
            return False
        if not self._is_prose(line):
            return False
        # A row of headings has blank stretches, so its characters cover more than their usual width.
        if line.right - line.left < 0.44 * line.height * (line.stop - line.start):
            return True
        cells = self._cells(line)
        return len(cells) == 1 or max(b.left - a.right for a, b in zip(cells, cells[1:], strict=False)) < line.height or cells[0].right > (region.figures_left + region.right) / 2

    def _ends_table(self, region: Region, line: Line) -> bool:
        return self._glyphs.text[line.stop - 1] == "." or line.right > region.right - 2 * line.height
