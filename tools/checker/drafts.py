"""A draft's pages as the sentences and table cells to check, in order."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...core.period_mentions import find_periods
from ...core.quantities import PERCENT, SCALES, CellNumber, is_money, read_cell, write_quantity
from ...core.words import squeeze, tokens, words
from ...ingest.layout import Cell, Grid, Page
from ...ingest.sentences import page_sentences, split_paragraph
from .wording import ROLES

_SCALE_WORDS = {word: scale for word, scale in SCALES.items() if not word.endswith("s")}
_CHANGES = frozenset({"change", "growth", "yearly", "sequential", "up"})
_PER_SHARE = frozenset({"eps", "dps", "per"})


class Statement(NamedTuple):
    line: int
    """Counts through the draft's text as it was read, from 1."""
    text: str
    """As the draft has it."""
    said: str
    """As a sentence: a cell with its row's label and its column's heading."""
    row: str = ""
    """For a cell, its whole row."""


def statements(pages: Sequence[Page], is_wrapped: bool) -> Iterator[Statement]:
    """`is_wrapped` says that a sentence can run over a line's end, as in a PDF."""
    lines_before = 0
    for page in pages:
        spans = page_sentences(page) if is_wrapped else list(_line_sentences(page))
        found = [
            (start, text, text, "") for start, stop in spans for text in [squeeze(page.text[start:stop])]
        ]
        for grid in page.grids:
            found += _cells(grid, page.text)
        for start, text, said, row in sorted(found, key=lambda each: each[0]):
            yield Statement(lines_before + 1 + page.text.count("\n", 0, start), text, said, row)
        lines_before += page.text.count("\n") + 1


def _line_sentences(page: Page) -> Iterator[tuple[int, int]]:
    rows, start = {row.start for grid in page.grids for row in grid.rows}, 0
    for line in page.text.split("\n"):
        if start not in rows:
            yield from split_paragraph(page.text, start, start + len(line))
        start += len(line) + 1


def _figure(cell: Cell) -> CellNumber | None:
    figure = read_cell(cell.text) if any(map(str.isdigit, cell.text)) else None
    return None if figure is None or figure.is_year else figure


def _cells(grid: Grid, text: str) -> Iterator[tuple[int, str, str, str]]:
    caption = text[: grid.rows[0].start].rstrip().rpartition("\n")[2]
    depth = next((at for at, row in enumerate(grid.rows) if any(map(_figure, row.cells[1:]))), 0)
    headings = [cell for row in grid.rows[:depth] for cell in row.cells]
    left = min(cell.left for row in grid.rows for cell in row.cells)
    corner = " ".join(cell.text for cell in headings if cell.left == left)
    for row in grid.rows[depth:]:
        labels = [cell.text for cell in row.cells if not read_cell(cell.text) or cell == row.cells[0]]
        for cell in row.cells[1:]:
            figure = read_cell(cell.text)
            if figure is None or not any(map(str.isdigit, cell.text)):
                continue
            heading = " ".join(
                each.text for each in headings if each.left < cell.right and cell.left < each.right
            )
            label = " ".join(labels)
            written = _written(figure, [f"{label} {heading}", corner, caption])
            if _is_change(heading):
                periods = " and ".join([each.text for each in headings if find_periods(each.text)][-2:])
                written = (
                    f"{'+' * (figure.number > 0)}{written}{f' between {periods}' * (' and ' in periods)}"
                )
            yield (
                row.start,
                f"{label}, {heading}: {cell.text}" if heading else f"{label}: {cell.text}",
                f"{_bare(label)} {_bare(heading)} {written}",
                text[row.start : row.stop],
            )


def _is_change(heading: str) -> bool:
    said = tokens(heading)
    return any(ROLES.opening(said[at:])[0] in _CHANGES for at in range(len(said)))


def _bare(label: str) -> str:
    """Without its note of the unit, whose brackets would end the clause."""
    kept = [
        word for word in label.replace("(", " ").replace(")", " ").replace(",", " ").split() if word != "%"
    ]
    return " ".join(word for word in kept if word.lower().strip("$£€¥") not in (*SCALES, ""))


def _written(figure: CellNumber, notes: Sequence[str]) -> str:
    """The cell with the unit and scale that its headings give it. With no scale stated, any will do."""
    unit = figure.unit or (PERCENT if "%" in notes[0] else None)
    stated = (_SCALE_WORDS[word] for note in notes for word in words(note) if word in _SCALE_WORDS)
    is_amount = (unit is None or is_money(unit)) and _PER_SHARE.isdisjoint(words(notes[0]))
    scale = figure.scale if figure.scale is not None else next(stated, 0) if is_amount else 0
    places = -int(figure.number.as_tuple().exponent)
    if scale < 0:
        return f"{figure.number} {'bps' if unit == PERCENT else 'cents'}"
    unit = None if is_amount and not scale else unit
    return write_quantity(figure.number.scaleb(scale), unit, scale, places)
