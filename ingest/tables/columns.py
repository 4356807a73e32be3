"""A table's columns, and which of them each heading spans."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ..layout import Cell
from .headings import read_heading, without_marks
from .scale_notes import NO_NOTE
from .vocabulary import traits

_ALIGNED = 2.5
"""In points."""


@dataclass(slots=True, eq=False)
class Column:
    left: float
    right: float
    texts: list[str] = field(default_factory=list)
    """Its headings, top first. Lines of one wrapped heading are joined."""
    spans: list[range] = field(default_factory=list)
    """The columns that each heading covers."""
    top: Cell | None = None
    """The highest heading so far."""
    centre: float | None = None
    """Of its own heading, which is a better guide than figures set flush right."""

    @property
    def has_own_heading(self) -> bool:
        return bool(self.spans) and len(self.spans[-1]) == 1

    @property
    def is_change(self) -> bool:
        return any("change" in traits(text) for text in self.texts)

    def put_over(self, cell: Cell, span: range) -> None:
        text = without_marks(cell.text)
        if not self.texts and len(span) == 1:
            self.centre = (cell.left + cell.right) / 2
        if self.spans and self.spans[0] == span and not _is_scale_note(cell):
            self.texts[0] = text + ("" if text.endswith("-") else " ") + self.texts[0]
        else:
            self.texts.insert(0, text)
            self.spans.insert(0, span)
        self.top = cell


class _Placed(NamedTuple):
    cell: Cell
    core: range
    """The columns that it stands over, or else the nearest."""


def overlap(first: Cell | Column, second: Cell | Column) -> bool:
    return first.left < second.right and second.left < first.right


def assign_headings(columns: list[Column], rows: list[list[Cell]]) -> None:
    """From the lowest row up, except that a note on scale comes last, as it covers the most columns."""

    def is_note(cells: list[Cell]) -> bool:
        return len(cells) < len(columns) and all(map(_is_scale_note, cells))

    upwards = _join_lines(rows)[::-1]
    for cells in sorted(upwards, key=is_note):
        if _are_in_step(cells, columns):
            placed = [_Placed(cell, range(index, index + 1)) for index, cell in enumerate(cells)]
        else:
            placed = [_Placed(cell, core) for cell in cells if (core := _core(cell, columns, len(cells)))]
        spans = _by_repetition(placed, columns) or _by_position(placed, columns)
        for (cell, _), span in zip(reversed(placed), reversed(spans), strict=True):
            for index in span:
                columns[index].put_over(cell, span)
    _spread_notes(columns)


def _spread_notes(columns: list[Column]) -> None:
    """Where scales differ by column, a dated column that was left without takes its neighbour's."""
    notes = [next((text for text in column.texts if read_heading(text).note.scale), "") for column in columns]
    if len({read_heading(text).note for text in notes if text}) < 2:
        return
    for index, column in enumerate(columns):
        is_dated = any(read_heading(text).mentions for text in column.texts)
        if is_dated and not notes[index] and not any(read_heading(text).words for text in column.texts):
            nearest = next(filter(None, (*notes[:index][::-1], *notes[index:])))
            if not read_heading(nearest).mentions:
                column.texts.insert(0, nearest)
                column.spans.insert(0, range(len(columns)))


def _is_scale_note(cell: Cell) -> bool:
    heading = read_heading(cell.text)
    return not (heading.words or heading.mentions) and (heading.note != NO_NOTE or "(" in cell.text)


def _are_in_step(cells: list[Cell], columns: list[Column]) -> bool:
    """One heading for each column, however far each stands from its figures."""
    if not 1 < len(cells) == len(columns):
        return False
    edges = [2 * columns[0].right - columns[1].right, *(column.right for column in columns)]
    return all(
        edges[index] < (cell.left + cell.right) / 2 <= edges[index + 1] for index, cell in enumerate(cells)
    )


def _join_lines(rows: list[list[Cell]]) -> list[list[Cell]]:
    """A line that breaks off, as `Thousands of` does, is moved down into the one that finishes it."""
    rows = [list(cells) for cells in rows]
    for depth, cells in enumerate(rows[:-1]):
        for cell in list(cells):
            for lower in rows[depth + 1 : depth + 3]:
                under = [at for at, each in enumerate(lower) if overlap(cell, each)]
                if len(under) == 1 and _breaks_off(cell, lower[under[0]]):
                    below = lower[under[0]]
                    text = cell.text + ("" if cell.text.endswith("-") else " ") + below.text
                    lower[under[0]] = below._replace(
                        text=text, left=min(cell.left, below.left), right=max(cell.right, below.right)
                    )
                    cells.remove(cell)
                if under:
                    break
    return rows


def _breaks_off(cell: Cell, below: Cell) -> bool:
    if cell.box is None or cell.right - cell.left > 3 * (below.right - below.left) + 30:
        return False
    runs_on = below.text[0] == "&" or (below.text[:2].islower() and bool(read_heading(below.text).words))
    return (
        runs_on or cell.text[-1] in "-&/" or ("unfinished" in traits(cell.text) and cell.text[-1].isalpha())
    )


def _share_under(cell: Cell, column: Column) -> float:
    """As a share of the narrower of the two; negative where they are apart."""
    narrower = min(column.right - column.left, cell.right - cell.left)
    return (min(cell.right, column.right) - max(cell.left, column.left)) / max(narrower, 0.01)


def _core(cell: Cell, columns: list[Column], neighbours: int) -> range | None:
    """None for a heading over a column of words."""
    under = [index for index, column in enumerate(columns) if overlap(cell, column)]
    if len(under) > 1:
        under = [index for index in under if _share_under(cell, columns[index]) > 0.2] or under
    if under:
        return range(under[0], under[-1] + 1)
    gaps = [
        column.left - cell.right if column.left >= cell.right else 2 * (cell.left - column.right)
        for column in columns
    ]
    index = gaps.index(min(gaps))
    heading = read_heading(cell.text)
    if cell.box is None:
        is_near = gaps[index] <= 1 and bool(heading.mentions) and not heading.words
    else:
        height = min(cell.box[3] - cell.box[1], cell.box[2] - cell.box[0] + 4, 12)
        is_between = columns[0].left < cell.left < columns[-1].right and neighbours < len(columns)
        is_near = gaps[index] < (1.5 if heading.words else 6) * height or (
            is_between and bool(columns[index].texts)
        )
    return range(index, index + 1) if is_near and "note_column" not in traits(cell.text) else None


def _by_repetition(placed: list[_Placed], columns: list[Column]) -> list[range] | None:
    """Over `2023 2022 2023 2022`, two headings take a pair each, however they are aligned."""
    if not 1 < len(placed) < len(columns) or len({cell.text for cell, _ in placed}) < len(placed):
        return None
    starts, seen = [0], []
    for index, column in enumerate(columns):
        if column.texts and column.texts in seen:
            starts.append(index)
            seen = []
        seen.append(column.texts)
    spans = [range(start, stop) for start, stop in zip(starts, [*starts[1:], len(columns)], strict=True)]
    if len(spans) != len(placed) or len({len(span) for span in spans}) > 1:
        return None
    fits = all(core[0] in span and core[-1] in span for (_, core), span in zip(placed, spans, strict=True))
    return spans if fits else None


def _by_position(placed: list[_Placed], columns: list[Column]) -> list[range]:
    spans: list[range] = []
    for place, (cell, core) in enumerate(placed):
        if cell.box is not None and len(placed) < len(columns):
            if wrapped := _wrapped_span(cell, columns[core.start], len(placed)):
                core = wrapped
            elif _may_span(placed[place], placed, columns):
                first = min(spans[-1].stop, core.start) if spans else 0
                last = (
                    max(placed[place + 1].core.start, core.stop) if place + 1 < len(placed) else len(columns)
                )
                core = _widen(cell, core, range(first, last), columns)
        spans.append(core)
    return spans


def _wrapped_span(cell: Cell, column: Column, neighbours: int) -> range | None:
    """The span of the heading below, if this cell is an earlier line of it."""
    below = column.top
    if below is None or neighbours == 1 or len(column.spans[0]) == 1:
        return None
    off_centre = abs(cell.left + cell.right - below.left - below.right) / 2
    is_aligned = min(off_centre, abs(cell.right - below.right)) < _ALIGNED
    return (
        column.spans[0]
        if is_aligned and read_heading(cell.text).words and read_heading(below.text).words
        else None
    )


def _may_span(this: _Placed, row: list[_Placed], columns: list[Column]) -> bool:
    """As against being the upper line of one column's heading."""
    cell, column = this.cell, columns[this.core.start]
    if len(this.core) > 1:
        return True
    if column.top is None:
        return "change" in traits(cell.text) or (len(row) == 1 and not read_heading(cell.text).words)
    is_off_centre = not (overlap(cell, column.top))
    if is_off_centre or len(column.spans[0]) > 1:
        return True
    if not read_heading(cell.text).words or not read_heading(column.texts[0]).words:
        return True
    is_unique = sum(other.cell.text == cell.text for other in row) == 1
    return is_unique and sum(other.texts == column.texts for other in columns) > 1


def _widen(cell: Cell, core: range, room: range, columns: list[Column]) -> range:
    """The widest run of differently headed columns that the heading is centred over."""
    pitch = max(columns[-1].right - columns[0].right, 1) / max(len(columns) - 1, 1)
    best, best_score = core, float("-inf")
    for start in range(room.start, core.start + 1):
        seen = {tuple(column.texts) for column in columns[start : core.stop - 1]}
        for stop in range(core.stop, room.stop + 1):
            first, last = columns[start], columns[stop - 1]
            if last.texts and tuple(last.texts) in seen and stop - start > len(core):
                break
            seen.add(tuple(last.texts))
            cuts_a_span = (first.spans and first.spans[0].start < start) or (
                last.spans and last.spans[0].stop > stop
            )
            score = stop - start - 3.5 * _offset(cell, first, last) / pitch - 3 * bool(cuts_a_span)
            if score > best_score:
                best, best_score = range(start, stop), score
    return best


def _offset(cell: Cell, first: Column, last: Column) -> float:
    middle = cell.left + cell.right
    if first.centre is None or last.centre is None:
        return abs(first.left + last.right - middle) / 2
    return (
        abs(first.centre + last.centre - middle)
        + min(abs(first.centre + last.centre - middle), abs(first.left + last.right - middle))
    ) / 4


def find_translations(columns: list[Column]) -> list[int]:
    """The last columns, where they repeat the figures in a second currency."""
    headings = [[read_heading(text) for text in reversed(column.texts)] for column in columns]
    currencies = [
        next((each.note.currency for each in found if each.note.currency), None) for found in headings
    ]
    if len(set(currencies) - {None}) != 2 or not all(
        any(each.mentions for each in found) for found in headings
    ):
        return []
    return [
        index for index, each in enumerate(currencies) if currencies[0] and each not in (None, currencies[0])
    ]
