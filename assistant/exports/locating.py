"""Finds where a citation stands on its page."""

import threading
from contextlib import closing
from pathlib import Path

import pypdfium2

from ...core.evidence import Box, Citation

PDFIUM = threading.RLock()
"""PDFium is not thread-safe, even across documents. Hold this for every call to it."""

_END_CHARACTERS = 24


def span_of(quote: str, text: str) -> tuple[int, int] | None:
    """By letters and digits alone, since a reader mends spaces, hyphens and ligatures.

    Where the middle still differs, the quote's two ends are enough.
    """
    positions = [at for at, character in enumerate(text) if character.isalnum()]
    page, wanted = "".join(text[at] for at in positions), "".join(filter(str.isalnum, quote))
    start = page.find(wanted)
    stop = start + len(wanted)
    if start < 0:
        head, tail = wanted[:_END_CHARACTERS], wanted[-_END_CHARACTERS:]
        start = page.find(head)
        stop = page.find(tail, start, start + 2 * len(wanted)) + len(tail)
        if start < 0 or stop < len(tail):
            return None
    return (positions[start], positions[stop - 1] + 1) if wanted else None


def boxes_of(citation: Citation, source: Path) -> list[Box]:
    """The cell's box, or else one for each run of the quote in the PDF's text. Empty if it is not found."""
    if citation.box:
        return [citation.box]
    with PDFIUM, closing(pypdfium2.PdfDocument(source)) as pdf:
        text = pdf[citation.page - 1].get_textpage()
        # One by one, because the page's text as a whole leaves some characters out and so shifts the rest.
        codes = (pypdfium2.raw.FPDFText_GetUnicode(text.raw, at) for at in range(text.count_chars()))
        span = span_of(citation.quote, "".join(chr(min(code, 0x10FFFF)) for code in codes))
        runs = text.count_rects(span[0], span[1] - span[0]) if span else 0
        return [text.get_rect(at) for at in range(runs)]
