"""Markdown, with pipe tables. A rule (`---`) ends a page."""

from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token

from ..layout import Cell, Layout
from .flow import Flow, decode
from .html import add_html
from .limits import MAX_TEXT_BYTES, check_size
from .text import add_plain_text, delimited_cells


def read_markdown(data: bytes, name: str) -> Layout:
    check_size(len(data), MAX_TEXT_BYTES, name)
    flow = Flow()
    tokens = iter(MarkdownIt("commonmark").enable("table").parse(decode(data, name)))
    for token in tokens:
        if token.type == "table_open":
            flow.add_table(list(_rows(tokens)))
        elif token.type == "inline":
            _add_paragraph(_plain(token), flow)
        elif token.type in ("fence", "code_block"):
            add_plain_text(token.content, flow)
        elif token.type == "html_block" and not token.content.startswith("<!"):
            add_html(token.content, name, flow)
        elif token.type == "hr":
            flow.break_page()
    return Layout(flow.pages())


def _add_paragraph(text: str, flow: Flow) -> None:
    if "  " in text or "|" in text or "\t" in text:
        add_plain_text(text, flow)
    else:
        for line in text.split("\r"):
            flow.add_line(line)


def _rows(tokens: Iterator[Token]) -> Iterator[list[Cell]]:
    texts: list[str] = []
    for token in tokens:
        if token.type == "table_close":
            return
        if token.type == "inline":
            texts.append(_plain(token))
        elif token.type == "tr_close":
            yield delimited_cells(texts)
            texts = []


def _plain(inline: Token) -> str:
    """The words without their markup. A break that the writer asked for is a carriage return."""
    marks = {"softbreak": "\n", "hardbreak": "\r", "image": ""}
    tags = {"<sup>": " (", "</sup>": ")", "<br>": "\r", "<br/>": "\r", "<br />": "\r"}
    return "".join(
        tags.get(token.content, "") if token.type == "html_inline" else marks.get(token.type, token.content)
        for token in inline.children or []
    )
