"""What Tieout typesets in an evidence PDF: the summary, a page of a file that is no PDF, and footers."""

import re
from collections.abc import Mapping, Sequence
from io import BytesIO
from itertools import groupby
from xml.sax.saxutils import escape

from reportlab.lib.colors import HexColor
from reportlab.lib.pagesizes import letter
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Flowable, Paragraph, SimpleDocTemplate

from ...core.evidence import Box, Citation
from ...core.words import squeeze
from ..answer import Answer
from .entries import Export, is_flagged, review_mark
from .locating import span_of

HIGHLIGHT = "ffe45c"
_BODY = ParagraphStyle("body", fontName="Helvetica", fontSize=9.5, leading=13, spaceAfter=3)
_TITLE = ParagraphStyle("title", _BODY, fontName="Helvetica-Bold", fontSize=16, leading=22)
_QUESTION = ParagraphStyle("question", _BODY, fontName="Helvetica-Bold", spaceBefore=12, keepWithNext=True)
_FLAG = ParagraphStyle("flag", _BODY, fontName="Helvetica-Bold", textColor=HexColor("#a15c00"))
_SOURCE = ParagraphStyle(
    "source", _BODY, fontSize=8.5, leading=11, leftIndent=14, textColor=HexColor("#444444")
)


def summary(export: Export, exhibits: Mapping[tuple[str, int], int]) -> BytesIO:
    notes = [export.summary, *(export.grid.warnings if export.grid else [])]
    story: list[Flowable] = [_text("Evidence", _TITLE), *(_text(note, _FLAG) for note in notes)]
    for number, answer in enumerate(export.answers, 1):
        story += [_text(f"{number}. {answer.question}", _QUESTION), *_described(answer, exhibits)]
    return _set(story)


def _described(answer: Answer, exhibits: Mapping[tuple[str, int], int]) -> list[Flowable]:
    sources = dict.fromkeys(
        f"Exhibit {exhibits[each[:2]]}, {each.document}, page {each.page}: {squeeze(each.quote)}"
        for each in answer.citations
    )
    return [
        _text(answer.text, _BODY),
        _text(review_mark(answer), _FLAG if is_flagged(answer) else _BODY),
        *(_text(line, _SOURCE) for line in [*filter(None, [answer.program]), *sources]),
    ]


def text_page(text: str, citations: Sequence[Citation]) -> BytesIO:
    spans = filter(None, (span_of(each.quote, text) for each in citations))
    marked = {at for span in spans for at in range(*span)}
    story: list[Flowable] = [_text("The page's text, as Tieout read it.", _FLAG)]
    for line in re.finditer(r"[^\n]+", text):
        runs = groupby(range(*line.span()), marked.__contains__)
        markup = (_run("".join(text[at] for at in run), is_marked) for is_marked, run in runs)
        story.append(Paragraph("".join(markup), _BODY))
    return _set(story)


def footer(text: str, page: Box) -> BytesIO:
    """A page that holds only this line, to be laid over one with these edges."""
    left, bottom, right, top = page
    canvas = Canvas(buffer := BytesIO(), pagesize=(right, top))
    size = min(8, 0.94 * (right - left) / canvas.stringWidth(text, "Helvetica", 1))
    canvas.setFillColor(f"#{HIGHLIGHT}")
    canvas.rect(left, bottom, right - left, 14, stroke=False, fill=True)
    canvas.setFillColor("black")
    canvas.setFont("Helvetica", size)
    canvas.drawCentredString((left + right) / 2, bottom + 4, text)
    canvas.save()
    return buffer


def _run(text: str, is_marked: bool) -> str:
    return f'<font backColor="#{HIGHLIGHT}">{_escaped(text)}</font>' if is_marked else _escaped(text)


def _text(text: str, style: ParagraphStyle) -> Paragraph:
    return Paragraph(_escaped(text), style)


def _escaped(text: str) -> str:
    return escape("".join(each if each.isprintable() else " " for each in text))


def _set(story: list[Flowable]) -> BytesIO:
    SimpleDocTemplate(buffer := BytesIO(), pagesize=letter).build(story)
    return buffer
