"""Word documents, with tracked changes accepted. Pages are as Word last laid them out."""

from collections.abc import Iterator
from io import BytesIO

from lxml.etree import _Element

from ..layout import Cell, Layout
from .flow import Flow, clean, raised
from .office import opening
from .text import add_plain_text

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_DUPLICATE = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_MARKS = {f"{_W}tab": "\t", f"{_W}br": "\n", f"{_W}cr": "\n", f"{_W}noBreakHyphen": "-"}
_PAGE_BREAK = "\f"
_TWIPS_PER_POINT = 20
_POINTS_PER_SPACE = 2.5


def read_docx(data: bytes, name: str) -> Layout:
    import docx

    with opening(data, name, "Word .docx file"):
        body: _Element = docx.Document(BytesIO(data)).element.body
    for unseen in list(body.iter(_DUPLICATE, f"{_W}del", f"{_W}moveFrom")):
        unseen.clear()
    flow = Flow()
    paragraphs: list[str] = []
    for block in _blocks(body):
        if block.tag == f"{_W}p":
            starts_page = _is_on(block.find(f"{_W}pPr/{_W}pageBreakBefore"))
            paragraphs.append(_PAGE_BREAK * starts_page + _text(block))
            continue
        add_plain_text("\n".join(paragraphs), flow)
        flow.add_table(map(_cells, block.iter(f"{_W}tr")))
        # A page that ends inside a table still counts.
        paragraphs = [_PAGE_BREAK] if block.find(f".//{_W}lastRenderedPageBreak") is not None else []
    add_plain_text("\n".join(paragraphs), flow)
    return Layout(flow.pages())


def _blocks(parent: _Element) -> Iterator[_Element]:
    """Paragraphs and innermost tables, from within any content controls and layout tables."""
    for child in parent:
        if child.tag == f"{_W}p" or (child.tag == f"{_W}tbl" and child.find(f".//{_W}tbl") is None):
            yield child
        else:
            yield from _blocks(child)


def _text(paragraph: _Element) -> str:
    return "".join(map(_run_text, paragraph.iter(f"{_W}r")))


def _run_text(run: _Element) -> str:
    if _is_on(run.find(f"{_W}rPr/{_W}vanish")):
        return ""
    pieces: list[str] = []
    for part in run:
        if part.tag == f"{_W}lastRenderedPageBreak" or part.get(f"{_W}type") == "page":
            pieces.append(_PAGE_BREAK)
        else:
            pieces.append((part.text or "") if part.tag == f"{_W}t" else _MARKS.get(str(part.tag), ""))
    is_raised = run.find(f"{_W}rPr/{_W}vertAlign[@{_W}val='superscript']") is not None
    return raised("".join(pieces)) if is_raised else "".join(pieces)


def _cells(row: _Element) -> list[Cell]:
    cells: list[Cell] = []
    column = _number(row, f"{_W}trPr/{_W}gridBefore", "val")
    for cell in row.iter(f"{_W}tc"):
        text = " ".join(map(_text, cell.iter(f"{_W}p")))
        twips = sum(_number(cell, f"{_W}p/{_W}pPr/{_W}ind", side) for side in ("left", "start", "firstLine"))
        indent = twips / _TWIPS_PER_POINT + _POINTS_PER_SPACE * (len(text) - len(text.lstrip()))
        left, column = column, column + max(1, _number(cell, f"{_W}tcPr/{_W}gridSpan", "val"))
        cells.append(Cell(clean(text), left, column, indent))
    return cells


def _number(parent: _Element, path: str, attribute: str) -> int:
    element = parent.find(path)
    text = "" if element is None else element.get(f"{_W}{attribute}", "")
    return int(text) if text.isdecimal() else 0


def _is_on(setting: _Element | None) -> bool:
    return setting is not None and setting.get(f"{_W}val") not in ("0", "false", "off")
