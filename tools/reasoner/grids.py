"""Add a table, given as rows of printed cells, to a page."""

from collections.abc import Sequence
from dataclasses import replace

from ...core.quantities import read_cell
from ...core.words import squeeze
from .page import Item, Kind, Line, Page, figures_in
from .wording import years

Grid = Sequence[Sequence[str]]

SEPARATOR = " | "
MAX_HEADING_ROWS = 4


def add_table(page: Page, grid: Grid, caption: str = "", heading_rows: int | None = None) -> int:
    """The first column holds the labels. Returns the number that the table's items carry."""
    table = len(page.captions)
    page.captions.append(caption)
    width = max([1, *map(len, grid)])
    rows = [[squeeze(cell) for cell in row] + [""] * (width - len(row)) for row in grid]
    depth = _count_heading_rows(rows) if heading_rows is None else heading_rows
    headings = _column_headings(rows[:depth], width)
    parent = ""
    for index, row in enumerate(rows):
        if not any(row):
            continue
        page.lines.append(Line(SEPARATOR.join(filter(None, row)), index, table, index < depth))
        if index >= depth and not any(row[1:]):
            parent = row[0]
        place = Item(Kind.LABEL, len(page.lines) - 1, 0, 0, "", context=parent, table=table, row=index)
        page.items += _row_items(row, headings, place, is_heading=index < depth)
    return table


def _is_amount(text: str) -> bool:
    found = read_cell(text)
    return found is not None and not found.is_year and not any(map(str.isalpha, text))


def _count_heading_rows(rows: list[list[str]]) -> int:
    """Rows above the first amount, less the labels that only head the rows below them."""
    depth = next((index for index, row in enumerate(rows) if any(map(_is_amount, row[1:]))), 1)
    depth = min(depth, MAX_HEADING_ROWS, len(rows))
    while depth > 1 and not any(rows[depth - 1][1:]):
        depth -= 1
    return depth


def _column_headings(rows: list[list[str]], width: int) -> list[str]:
    """A heading that spans columns is printed once, so a blank takes the nearest one, left first."""
    parts: list[list[str]] = [[] for _ in range(width)]
    for row in rows:
        filled = [column for column in range(1, width) if row[column]]
        parts[0].append(row[0])
        for column in range(1, width) if filled else ():
            parts[column].append(row[min(filled, key=lambda each: abs(each - column))])
    return [squeeze(" ".join(each)) for each in parts]


def _row_items(row: list[str], headings: list[str], place: Item, is_heading: bool) -> list[Item]:
    items: list[Item] = []
    start = 0
    for column, text in enumerate(row):
        if not text:
            continue
        label = "" if is_heading else row[0]
        named = (
            years(headings[column] if column else "")[:1] or years(label)[-1:] or years(place.context)[-1:]
        )
        item = replace(
            place,
            start=start,
            stop=start + len(text),
            text=text,
            label=label,
            heading=headings[column],
            year=next(iter(named), None),
            column=column,
        )
        found = read_cell(text) if column and not is_heading else None
        if found:
            items.append(
                replace(item, kind=Kind.CELL, number=found.number, unit=found.unit, scale=found.scale or 0)
            )
        else:
            items += [item, *_figures_in_label(item)]
        start += len(text) + len(SEPARATOR)
    return items


def _figures_in_label(label: Item) -> list[Item]:
    """Such as the rate in "5.25% notes due 2030"; bare numbers there are footnote marks."""
    return [
        replace(
            each,
            start=label.start + each.start,
            stop=label.start + each.stop,
            table=label.table,
            row=label.row,
            column=label.column,
        )
        for each in figures_in(label.text, label.line)
        if each.unit or each.scale or abs(each.number or 0) > 9
    ]
