"""Finds which lines of a page belong to each table.

A table grows from its rows of figures, and only as wide as they are, so the text or table beside it on a
two-column page stays out.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from .glyphs import Glyphs
from .lines import COLUMN_GAP, Line, split_fully

# In line heights.
_WIDEST_BLANK = 4.2
_HEADING_LEADING = 3.5
_OUTDENT = 6
_GUTTER = 2

_INTRODUCTION = re.compile(r"(?:as follows|the following)(?: \([^)]*\))?:$")
_PROSE_WORDS = 9
_TITLE_LINES = 6


@dataclass(slots=True, eq=False)
class Region:
    left: float
    right: float
    figures_left: float
    lines: list[Line] = field(default_factory=list)
    """Top first."""
    titles: list[Line] = field(default_factory=list)
    """The short lines over the table. Designers often write them last."""
    under: Line | None = None
    """The line of running text, or of another table, that it stands directly under."""

    def holds(self, line: Line) -> bool:
        """A heading may be set out to the left of the rows, but not as far as the page's other column."""
        starts_within = self.left - _OUTDENT * line.height <= line.left < self.right + line.height
        return starts_within and line.right > self.left - _GUTTER * line.height

    def meets(self, line: Line) -> bool:
        return min(self.right, line.right) - max(self.left, line.left) > line.height


class RegionFinder:
    def __init__(self, glyphs: Glyphs, lines: list[Line]) -> None:
        self._glyphs = glyphs
        self._lines = sorted(lines, key=lambda line: -line.middle)
        self._depths = [-line.middle for line in self._lines]

    def find(self) -> Iterator[Region]:
        for index, line in enumerate(self._lines):
            if line.figures_left is None or line.taken or not (extent := self._row_extent(line)):
                continue
            region = Region(*extent, line.figures_left)
            last = self._grow_down(region, index)
            if last is not line or len(line.cells or ()) > 2:
                within = self._between(line.middle + 0.6 * line.height, last.middle - 0.7 * last.height)
                region.lines = [each for each in within if not each.taken and region.holds(each)]
                self._grow_up(region)
                for each in (*region.lines, *region.titles):
                    each.taken = True
                yield region

    def _between(self, top: float, bottom: float) -> list[Line]:
        return self._lines[bisect_left(self._depths, -top) : bisect_right(self._depths, -bottom)]

    def _row_extent(self, line: Line) -> tuple[float, float] | None:
        """A row's ends, taking in the label and figures written apart from it. None for a stray number."""
        if not line.is_figures_alone:
            return line.left, line.right
        level = self._between(line.middle + 0.7 * line.height, line.middle - 0.7 * line.height)
        level = sorted((each for each in level if not each.taken), key=lambda each: each.left)
        left, right = line.left, line.right
        for each in reversed([each for each in level if each.right < line.left]):
            if each.figures_left is None and line.left - each.right < COLUMN_GAP * each.height:
                return (left, right) if len(line.cells or ()) > 1 else None
            left = each.left
            if not each.is_figures_alone and any(map(str.islower, self._text(each)[3:])):
                break
        for each in (each for each in level if each.left > line.right):
            if not each.is_figures_alone:
                break
            right = each.right
        is_row = right - left > line.right - line.left or len(line.cells or ()) > 1
        return (left, right) if is_row else None

    def _grow_down(self, region: Region, first: int) -> Line:
        """Widens the region over the rows that follow, and gives the last of them."""
        last = previous = self._lines[first]
        beside: list[Line] = []
        crossings = 0
        for line in self._lines[first + 1 :]:
            if line.taken:
                continue
            if not (region.holds(line) or region.meets(line)):
                if self._is_prose(line) or (line.figures_left is not None and not line.is_figures_alone):
                    beside.append(line)
                continue
            if _is_far(previous, line):
                break
            if self._introduces_table(line):
                break
            if line.figures_left is None:
                if self._crosses(region, line):
                    crossings += 1
                    if crossings > 1 or self._ends_table(region, line):
                        break
            elif extent := self._row_extent(line):
                if not _widen(region, extent, line.figures_left, beside):
                    break
                last, crossings = line, 0
            elif previous is last and abs(line.right - last.right) < line.height:
                last = line
            previous = line
        return last

    def _grow_up(self, region: Region) -> None:
        """Takes in the column headings, and the row headings between them and the first figures."""
        above: list[Line] = []
        headed = 0
        previous = region.lines[0]
        for line in reversed(self._lines[: bisect_right(self._depths, -previous.middle)]):
            if not (region.holds(line) or region.meets(line)) or line in region.lines[:12]:
                continue
            if _is_far(line, previous) or len(above) - headed >= _TITLE_LINES * (1 if headed else 2):
                break
            if line.taken or self._crosses(region, line):
                region.under = line
                break
            above.append(line)
            rise = (line.middle - above[headed - 1].middle) / line.height if headed else 1
            if rise < 0.5 or (rise < _HEADING_LEADING and self._is_over_figures(region, line)):
                headed = len(above)
            previous = line
        headed = headed or min(len(above), 2)
        region.lines[:0] = reversed(above[:headed])
        region.titles = above[headed:][::-1]

    def _text(self, line: Line) -> str:
        return self._glyphs.text[line.start : line.stop]

    def _is_over_figures(self, region: Region, line: Line) -> bool:
        if line.right < region.figures_left - 2 * line.height:
            return False
        cell = max(split_fully(self._glyphs, line), key=lambda cell: cell.right)
        is_centred_over = cell.left + cell.right > 2 * region.figures_left - 4 * line.height
        return is_centred_over and cell.left > region.left + 4 * line.height

    def _is_prose(self, line: Line) -> bool:
        return (
            line.figures_left is None and self._glyphs.text.count(" ", line.start, line.stop) >= _PROSE_WORDS
        )

    def _crosses(self, region: Region, line: Line) -> bool:
        """Running text that starts among the labels and goes on over the figures."""
        if line.right < region.figures_left or line.left > region.left + _OUTDENT * line.height:
            return False
        if not self._is_prose(line):
            return False
        if self._text(line)[-1] in ".:":
            return True
        cells = split_fully(self._glyphs, line)
        return not any(
            after.left - before.right > line.height and before.right > line.left + 3 * line.height
            for before, after in pairwise(cells)
        )

    def _introduces_table(self, line: Line) -> bool:
        """Even a line too short to reach the figures."""
        return line.figures_left is None and _INTRODUCTION.search(self._text(line)) is not None

    def _ends_table(self, region: Region, line: Line) -> bool:
        return self._text(line)[-1] == "." or line.right > region.right - 2 * line.height


def _is_far(upper: Line, lower: Line) -> bool:
    return upper.middle - lower.middle > _WIDEST_BLANK * max(upper.height, lower.height)


def _widen(region: Region, extent: tuple[float, float], figures_left: float, beside: list[Line]) -> bool:
    """False, with the region unchanged, if the row reaches under the text that stands beside it."""
    left, right = min(region.left, extent[0]), max(region.right, extent[1])
    if beside and any(map(Region(left, right, figures_left).meets, beside)):
        return False
    region.left, region.right, region.figures_left = left, right, min(region.figures_left, figures_left)
    return True
