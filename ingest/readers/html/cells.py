"""An HTML table's cells, placed in their columns."""

from collections.abc import Iterator

from lxml.etree import _Element, iterwalk
from lxml.html.defs import block_tags

from ...layout import Cell
from ..flow import clean, raised
from .styles import read_style
from .xbrl import NUMBER, Tags

BLOCKS = frozenset(
    {*block_tags, "br", "body", "section", "article", "header", "footer", "figure"} - {"ins", "del"}
)
_WIDEST_SPAN = 1000
_SPACE_WIDTH = 2.5


def table_rows(table: _Element, tags: Tags) -> Iterator[list[Cell]]:
    held: list[tuple[int, int, int]] = []
    for number, row in enumerate(table.iter("tr")):
        if read_style(row.get("style", "")).hidden:
            continue
        held = sorted(span for span in held if span[2] > number)
        from_above = tuple(held)
        cells: list[Cell] = []
        column = 0
        for element in row.iter("td", "th"):
            if read_style(element.get("style", "")).hidden:
                continue
            for left, right, _ in from_above:
                column = right if left <= column < right else column
            left, column = column, column + _span(element.get("colspan"))
            if rows := element.get("rowspan"):
                held.append((left, column, number + _span(rows)))
            if (len(element) or element.text) and (cell := _cell(element, left, column, tags)):
                cells.append(cell)
        yield cells


def _span(text: str | None) -> int:
    return min(max(int(text), 1), _WIDEST_SPAN) if text and len(text) < 9 and text.isdecimal() else 1


def _cell(cell: _Element, left: int, right: int, tags: Tags) -> Cell | None:
    pieces: list[str] = []
    numbers: list[_Element] = []
    indent, has_text, in_sup = 0.0, False, False
    walk = iterwalk(cell, events=("start", "end"))
    for event, element in walk:
        name = element.tag
        if name in BLOCKS and has_text:
            pieces.append(" ")
        if name == "sup":
            in_sup = event == "start"
        if event == "end":
            text = element.tail if element is not cell else None
        elif (style := read_style(element.get("style", ""))).hidden:
            walk.skip_subtree()
            continue
        else:
            text = raised(element.text or "") if in_sup or style.raised else element.text
            indent += 0 if has_text else style.indent
            if name == NUMBER:
                numbers.append(element)
        if text:
            pieces.append(text)
            has_text = has_text or not text.isspace()
    if not has_text:
        return None
    text = "".join(pieces)
    indent += _SPACE_WIDTH * text.count("\xa0", 0, len(text) - len(text.lstrip()))
    is_one_number = numbers and numbers[0] in (numbers[-1], *numbers[-1].iterancestors(NUMBER))
    return Cell(clean(text), left, right, indent, None, tags.read(numbers[0]) if is_one_number else None)
