"""Gathers a document's blocks into tables, each with the text that stands over it."""

from bisect import bisect_right
from dataclasses import dataclass

from ...core.evidence import Statement
from ..layout import Page
from ..parsed import Section
from .blocks import Block, find_blocks
from .headings import read_heading
from .outline import outline
from .rows import Row, read_rows, uses_decimal_comma
from .scale_notes import NO_NOTE, ScaleNote
from .surroundings import Surroundings, read_surroundings

_RUNNING_HEAD_LINES = 7
_POINTS_OF_INDENT = 2.0


@dataclass(slots=True, eq=False)
class Draft:
    """A table whose layout is settled and whose figures are yet to be read."""

    block: Block
    around: Surroundings
    section: str
    follows: "Draft | None"
    """The table directly over it, if no title or sentence stands between them."""
    note: ScaleNote = NO_NOTE
    statement: Statement | None = None
    entity: str | None = None

    @property
    def page(self) -> int:
        return self.block.top.page.number

    @property
    def rows(self) -> list[Row]:
        return self.block.body

    @property
    def title(self) -> str:
        own = " ".join(self.around.titles[-2:]) if self.statement else ": ".join(self.around.titles[-2:])
        inherited = self.follows.title if self.follows else self.section.rpartition(" > ")[2]
        stub = read_heading(self.block.stub).words
        title = own or self.around.earlier_title or inherited
        if self.statement or len(stub) < 4 or stub.lower() in title.lower():
            return title
        return f"{title.partition(': ')[0] if not own else title}: {stub}" if title else stub

    @property
    def caption(self) -> str:
        return self.around.caption or (self.follows.caption if self.follows else "")


def draft_tables(pages: list[Page], sections: list[Section]) -> list[Draft]:
    decimal_comma = uses_decimal_comma(pages)
    starts = [(section.page, section.offset) for section in sections]
    drafts: list[Draft] = []
    left_over: list[str] = []
    for page in pages:
        read_to = 0
        for grid in page.grids:
            for block in find_blocks(read_rows(page, grid, decimal_comma)):
                top = (block.header or block.body)[0].start
                lines = _lines(page.text[read_to:top])
                at = bisect_right(starts, (page.number, top))
                _add(drafts, block, lines, left_over if not read_to else None, sections[at - 1].title if at else "")
                read_to = block.body[-1].stop
        left_over = _lines(page.text[max(read_to, len(page.text) - 1500) :])
    for draft in drafts:
        is_printed = any(row.stub.box for row in draft.rows[:3] if row.stub)
        draft.block.body = outline(draft.rows, _POINTS_OF_INDENT if is_printed else 0.01)
    return drafts


def _lines(text: str) -> list[str]:
    return [line for line in map(str.strip, text.split("\n")) if line]


def _add(drafts: list[Draft], block: Block, lines: list[str], page_before: list[str] | None, section: str) -> None:
    """`page_before` is the text that ended the last page, if this block is the first on its own."""
    around = read_surroundings(lines)
    last = drafts[-1] if drafts else None
    at_top = page_before is not None and len(lines) <= _RUNNING_HEAD_LINES and not around.caption
    if last and page_before is not None:
        is_next_page = last.rows[-1].page.number == block.top.page.number - 1
        if at_top and is_next_page and sum(map(len, page_before)) < 400 and _continues(last, block, around, page_before):
            last.block.body += block.body
            return
        if at_top and (introduction := _introduction(page_before)):
            around = around._replace(caption=introduction.caption, note=around.note.over(introduction.note), earlier_title=around.earlier_title or introduction.earlier_title)
    elif last and not block.header and len(lines) < 4 and _is_aligned(last.block, block) and not around.caption.endswith(":"):
        last.block.body += block.body
        return
    follows = last if page_before is None and not around.caption and len(lines) < 4 else None
    stub_note = read_heading(block.stub).note
    note = stub_note.over(around.note)
    for row in block.body[:2]:
        if not row.figures and not read_heading(row.label).words:
            note = read_heading(row.label).note.over(note)
    drafts.append(Draft(block, around, section, follows, note.over(follows.note) if follows else note))


def _introduction(lines: list[str]) -> Surroundings | None:
    """A caption left at the foot of the page before, perhaps over a page number and a footer."""
    for stop in range(len(lines), max(0, len(lines) - 4), -1):
        if lines[stop - 1].endswith(":"):
            return read_surroundings(lines[:stop])
    return None


def _is_aligned(first: Block, second: Block) -> bool:
    return len(first.columns) == len(second.columns) and all(
        a.left < b.right and b.left < a.right for a, b in zip(first.columns, second.columns, strict=True)
    )


def _continues(last: Draft, block: Block, around: Surroundings, page_before: list[str]) -> bool:
    if len(last.block.columns) != len(block.columns) or _introduction(page_before):
        return False
    if not block.header:
        return True
    if [column.texts for column in last.block.columns] != [column.texts for column in block.columns]:
        return False
    said = {title.lower() for title in last.around.titles}
    if around.continued:
        return any(title.lower().startswith(each[:25]) for title in around.titles for each in said) and not last.around.caption
    return all(title.lower() in said for title in around.titles) and not last.rows[-1].label.lower().startswith("total") or (bool(around.titles) and around.titles == last.around.titles and not last.around.caption)
