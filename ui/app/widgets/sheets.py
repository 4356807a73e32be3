"""One page with its evidence marked: a picture for a PDF, and the page's text for any other format."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import lru_cache, partial
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

import pypdfium2 as pdfium

from ....assistant.exports.locating import PDFIUM, boxes_of, span_of
from ....core.errors import LibraryError
from ....core.evidence import Box, Fact
from ....ingest.library import Library
from .figures import Evidence, Opener, amount, row_name
from .view import Element, Node, el

_PIXELS = 1800
"""Along the page's longer side."""
_MARGIN = 1.5


class Picture(NamedTuple):
    jpeg: bytes
    width: int
    height: int
    bounds: Box
    rotation: int


def sheet(
    library: Library, name: str, page: int, marked: Evidence | None, facts: Sequence[Fact], opener: Opener
) -> Element:
    """`facts` are the page's; a click on one opens it."""
    source = library.source(name)
    if source.suffix != ".pdf":
        return el("div.prose", *_marked_text(library.page_text(name, page), marked, facts, opener))
    picture = _picture(source, page)
    boxes = boxes_of(marked.citation if isinstance(marked, Fact) else marked, source) if marked else []
    kind = "mark.focus" + ".cell" * bool(marked and marked.box)
    marks = [el(kind, style=_position(box, picture, _MARGIN if len(boxes) == 1 else 0)) for box in boxes]
    cells = [
        el(
            "button",
            action=partial(opener, fact),
            style=_position(fact.box, picture, _MARGIN),
            title=_title(fact),
        )
        for fact in facts
        if fact.box
    ]
    image = el("img", src=picture.jpeg, alt=f"Page {page} of {name}")
    return el("div.sheet", image, *marks, *cells, style=f"aspect-ratio: {picture.width} / {picture.height}")


def _title(fact: Fact) -> str:
    return f"{row_name(fact)}: {amount(fact)}"


@lru_cache(maxsize=32)
def _picture(source: Path, number: int) -> Picture:
    """A stored file never changes under its path."""
    try:
        with PDFIUM, closing(pdfium.PdfDocument(source)) as pdf, closing(pdf[number - 1]) as page:
            with closing(page.render(_PIXELS / max(page.get_size()))) as bitmap:
                image = bitmap.to_pil().convert("RGB")
            bounds, rotation = page.get_bbox(), page.get_rotation()
    except (pdfium.PdfiumError, OSError) as error:
        raise LibraryError("The library's copy of the file is damaged. Add the file again.") from error
    image.save(encoded := BytesIO(), "JPEG", quality=80)
    return Picture(encoded.getvalue(), image.width, image.height, bounds, rotation)


def _position(box: Box, picture: Picture, margin: float) -> str:
    """A box in the page's own points, as its distances from the picture's four edges."""
    left, bottom, right, top = picture.bounds
    insets = [
        (top - box[3] - margin) / (top - bottom),
        (right - box[2] - margin) / (right - left),
        (box[1] - bottom - margin) / (top - bottom),
        (box[0] - left - margin) / (right - left),
    ]
    turns = picture.rotation // 90
    return "inset: " + " ".join(f"{insets[side - turns]:.2%}" for side in range(4))


def _marked_text(text: str, marked: Evidence | None, facts: Sequence[Fact], opener: Opener) -> Iterator[Node]:
    at = 0
    for start, stop, quote in _rows(text, marked, facts):
        if start >= at:
            yield text[at:start]
            row = sorted((fact for fact in facts if fact.quote == quote), key=lambda fact: fact.column)
            is_marked = marked is not None and marked.quote == quote
            yield el("mark.focus" if is_marked else "span", *_cells(text[start:stop], row, marked, opener))
            at = stop
    yield text[at:]


def _rows(text: str, marked: Evidence | None, facts: Sequence[Fact]) -> list[tuple[int, int, str]]:
    """Where the marked quote and each table row stand. A row is sought whole, to keep its last bracket."""
    rows = {fact.quote for fact in facts if fact.table}
    spans = {row: (start, start + len(row)) for row in rows if (start := text.find(row)) >= 0}
    if marked and marked.quote not in spans and (span := span_of(marked.quote, text)):
        spans[marked.quote] = span
    return sorted((*span, quote) for quote, span in spans.items())


def _cells(row: str, facts: Sequence[Fact], marked: Evidence | None, opener: Opener) -> Iterator[Node]:
    """Cells are sought from the right, because a label may hold the same digits."""
    pieces: list[Node] = []
    stop = len(row)
    for fact in facts[::-1]:
        if (start := row.rfind(fact.printed, 0, stop)) >= 0:
            cell = el("button.link", fact.printed, action=partial(opener, fact), title=_title(fact))
            pieces += [
                row[start + len(fact.printed) : stop],
                el("mark.cell", cell) if fact == marked else cell,
            ]
            stop = start
    yield from [row[:stop], *pieces[::-1]]
