"""HTML as filed on EDGAR, with or without inline XBRL. Nothing that a page links to is fetched."""

from lxml.etree import HTMLParser, _Element, fromstring, iterwalk

from ....core.errors import InputError
from ...layout import Layout
from ..flow import Flow, decode, raised
from ..text import add_plain_text
from .cells import BLOCKS, table_rows
from .styles import read_style
from .xbrl import Tags

__all__ = ["add_html", "parse_html", "read_html"]

_UNSEEN = frozenset({"head", "title", "script", "style", "template", "svg", "ix:header"})
_EDGAR_ENVELOPE = frozenset({"type", "sequence", "filename", "description"})


def read_html(data: bytes, name: str) -> Layout:
    flow = Flow()
    declared = add_html(decode(data, name), name, flow)
    return Layout(flow.pages(), declared=declared)


def add_html(markup: str, name: str, flow: Flow) -> dict[str, str]:
    """Adds the markup's blocks to the flow, and returns what its tags declare."""
    root = parse_html(markup, name)
    tags = Tags(root)
    _add_blocks(root, tags, flow)
    return tags.declared


def parse_html(markup: str, name: str) -> _Element:
    # Old filings leave hundreds of <font> tags open, which nests deeper than the default limit allows.
    parser = HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    # What follows </html> would be dropped, and a full submission has one after each exhibit.
    markup = markup.replace("</html>", "").replace("</HTML>", "")
    root = fromstring(markup.encode(), parser)
    if root is None or parser.error_log.filter_from_fatals():
        raise InputError(f"{name} is HTML that cannot be read to its end. Print it to PDF and add that.")
    return root


def _add_blocks(root: _Element, tags: Tags, flow: Flow) -> None:
    line: list[str] = []
    walk = iterwalk(root, events=("start", "end"))
    for event, element in walk:
        name, style = element.tag, read_style(element.get("style", ""))
        breaks = style.breaks_before if event == "start" else style.breaks_after
        if breaks or (name in BLOCKS and not style.inline):
            flow.add_line("".join(line))
            line.clear()
        if breaks:
            flow.break_page()
        if event == "end":
            line.append(element.tail or "")
        elif style.hidden or name in _UNSEEN or _add_whole(element, flow, tags):
            walk.skip_subtree()
        elif name not in _EDGAR_ENVELOPE:
            text = element.text or ""
            line.append(raised(text) if name == "sup" or style.raised else text)
    flow.add_line("".join(line))


def _add_whole(element: _Element, flow: Flow, tags: Tags) -> bool:
    """Adds preformatted text, or a table. One of a single column, or with tables inside, is a frame."""
    if element.tag == "pre":
        add_plain_text("".join(map(str, element.itertext())), flow)
        return True
    if element.tag != "table" or element.find(".//table") is not None:
        return False
    rows = list(table_rows(element, tags))
    if all(len(row) < 2 for row in rows):
        return False
    for caption in element.iter("caption"):
        flow.add_line("".join(map(str, caption.itertext())))
    flow.add_table(rows)
    return True
