"""Typesets the sample report's Markdown as the PDF that ships beside it: `python -m training.sample`."""

from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from reportlab.lib.enums import TA_CENTER
from reportlab.lib.pagesizes import LETTER
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Flowable, PageBreak, Paragraph, SimpleDocTemplate, Table

from tieout.ingest.sample import SAMPLE, SAMPLE_SOURCE

MARGIN = 60
WIDTH = LETTER[0] - 2 * MARGIN - 12
FIGURE_WIDTH = 70
BODY = ParagraphStyle("body", fontName="Times-Roman", fontSize=10, leading=12.5, spaceAfter=6)
HEADING = ParagraphStyle("heading", BODY, fontName="Times-Bold", spaceBefore=6, spaceAfter=3)
STYLES = {
    "p": BODY,
    "h1": ParagraphStyle("cover", HEADING, fontSize=14, leading=18, spaceBefore=24, alignment=TA_CENTER),
    "h2": ParagraphStyle("item", HEADING, fontSize=11, leading=14),
    "h3": HEADING,
}


def build(source: Path, target: Path) -> None:
    tree = SyntaxTreeNode(MarkdownIt().enable("table").parse(source.read_text(encoding="utf-8")))
    margins: dict[str, Any] = {f"{side}Margin": MARGIN for side in ("left", "right", "top", "bottom")}
    document = SimpleDocTemplate(str(target), pagesize=LETTER, invariant=True, **margins)
    document.build(list(_flowables(tree)), onLaterPages=_number_page)


def _flowables(tree: SyntaxTreeNode) -> Iterator[Flowable]:
    for node in tree.children:
        if node.type == "hr":
            yield PageBreak()
        elif node.type == "table":
            yield _table([row.children for part in node.children for row in part.children])
        else:
            yield Paragraph(escape(_text(node)), STYLES[node.tag])


def _table(rows: list[list[SyntaxTreeNode]]) -> Table:
    has_figures = "style" in rows[0][-1].attrs
    columns = len(rows[0]) - 1
    style: list[Any] = [
        ("FONT", (0, 0), (-1, -1), "Times-Roman", 9.5, 10),
        ("FONT", (0, 0), (-1, 0), "Times-Bold", 9.5, 10),
        ("LINEBELOW", (0, 0), (-1, 0), 0.5, "black"),
        ("ALIGN", (1, 0), (-1, -1), "RIGHT" if has_figures else "LEFT"),
    ]
    for number, (label, *_) in enumerate(rows):
        style.append(("LEFTPADDING", (0, number), (0, number), 12 * _text(label).count("\N{EM SPACE}")))
        if any(node.type == "strong" for node in label.walk()):
            style.append(("FONT", (0, number), (-1, number), "Times-Bold", 9.5, 10))
            style.append(("LINEABOVE", (1, number), (-1, number), 0.25, "black"))
    widths = [WIDTH - columns * FIGURE_WIDTH, *[FIGURE_WIDTH] * columns] if has_figures else None
    return Table([[_text(cell).strip() for cell in row] for row in rows], widths, style=style, spaceAfter=10)


def _text(node: SyntaxTreeNode) -> str:
    return "".join(each.content for each in node.walk() if each.type == "text")


def _number_page(canvas: Canvas, _: SimpleDocTemplate) -> None:
    canvas.setFont("Times-Roman", 9)
    canvas.drawCentredString(LETTER[0] / 2, MARGIN / 2, str(canvas.getPageNumber()))


if __name__ == "__main__":
    build(SAMPLE_SOURCE, SAMPLE)
