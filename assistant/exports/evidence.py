"""A PDF of the results, followed by each cited page with its figures highlighted."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from io import BytesIO

from pypdf import PageObject, PdfReader, PdfWriter
from pypdf.annotations import Highlight
from pypdf.errors import PyPdfError
from pypdf.generic import ArrayObject, FloatObject

from ...core.evidence import Box, Citation
from ...ingest.library import Library
from . import typesetting
from .entries import Export
from .locating import boxes_of

_LEFT_BEHIND = ("/Annots", "/AA", "/B")
"""A page's links would bring the rest of its document along, and its actions could run in the viewer."""


def evidence_pdf(export: Export, library: Library) -> bytes:
    cited: dict[tuple[str, int], list[Citation]] = {}
    for citation in dict.fromkeys(each for answer in export.answers for each in answer.citations):
        cited.setdefault(citation[:2], []).append(citation)
    exhibits = {place: number for number, place in enumerate(cited, 1)}
    binder = _Binder(library)
    binder.writer.append(typesetting.summary(export, exhibits), "Summary")
    for place, citations in cited.items():
        binder.add(
            f"Exhibit {exhibits[place]}: {place[0]}, page {place[1]}", _reviews(export, place), citations
        )
    binder.writer.write(buffer := BytesIO())
    return buffer.getvalue()


def _reviews(export: Export, place: tuple[str, int]) -> str:
    """On the page itself, since one page may be printed or passed on alone."""
    resting = [each for each in export.answers if any(citation[:2] == place for citation in each.citations)]
    waiting = sum(not each.is_accepted for each in resting)
    return f"Not reviewed: {waiting} of {len(resting)} results that cite it."


class _Binder:
    def __init__(self, library: Library) -> None:
        self.writer, self._library = PdfWriter(), library
        self._reader = cache(lambda name: PdfReader(library.source(name)))

    def add(self, title: str, remark: str, citations: Sequence[Citation]) -> None:
        pages = self._original(citations) or self._as_text(citations)
        self.writer.add_outline_item(title=title, page_number=pages[0])
        for page in pages:
            left, bottom, right, top = map(float, page.cropbox)
            footer = typesetting.footer(f"{title}. {remark}", (left, bottom, right, top))
            page.merge_page(PdfReader(footer).pages[0])
            page.compress_content_streams()

    def _original(self, citations: Sequence[Citation]) -> list[PageObject]:
        """Nothing, if the file is no PDF or pypdf cannot read it."""
        name, number = citations[0][:2]
        source = self._library.source(name)
        if source.suffix == ".pdf":
            with suppress(PyPdfError, IndexError):
                page = self.writer.add_page(self._reader(name).pages[number - 1], _LEFT_BEHIND)
                for box in (box for citation in citations for box in boxes_of(citation, source)):
                    self.writer.add_annotation(page, _highlight(box))
                return [page]
        return []

    def _as_text(self, citations: Sequence[Citation]) -> list[PageObject]:
        text = self._library.page_text(*citations[0][:2])
        return [
            self.writer.add_page(page) for page in PdfReader(typesetting.text_page(text, citations)).pages
        ]


def _highlight(box: Box) -> Highlight:
    left, bottom, right, top = box[0] - 1, box[1] - 1, box[2] + 1, box[3] + 1
    corners = ArrayObject(map(FloatObject, (left, top, right, top, left, bottom, right, bottom)))
    return Highlight(
        rect=(left, bottom, right, top),
        quad_points=corners,
        highlight_color=typesetting.HIGHLIGHT,
        printing=True,
    )
