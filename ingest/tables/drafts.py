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
from .scale_notes import ScaleNote
from .surroundings import Surroundings, find_subheading, read_surroundings, running_heads
from .vocabulary import statement_kinds, traits, words_of

_RUNNING_HEAD_LINES = 8
_FOOTER_LENGTH = 400
_LOOK_BACK = 5000


@dataclass(slots=True, eq=False)
class Draft:
    """A table whose layout is settled and whose figures are yet to be read."""

    block: Block
    around: Surroundings
    section: str
    heading: str
    caption: str
    note: ScaleNote
    follows: "Draft | None"
    """The table directly over it, here or on the page before, if no sentence stands between them."""
    statement: Statement | None = None
    entity: str | None = None

    @property
    def page(self) -> int:
        return self.block.top.page.number

    @property
    def is_first_on_page(self) -> bool:
        top = self.block.top
        first_grid = next(grid for grid in top.page.grids if grid.rows)
        return top.start < first_grid.rows[-1].stop and not (self.follows and self.follows.page == self.page)

    @property
    def rows(self) -> list[Row]:
        return self.block.body

    @property
    def title(self) -> str:
        """With the heading of the labels' column, which is often all that names a table."""
        stub = read_heading(self.block.stub).words
        if self.statement or len(stub) < 4 or stub.lower() in self.heading.lower():
            return self.heading
        return f"{self.heading}: {stub}" if self.heading else stub


def draft_tables(pages: list[Page], sections: list[Section]) -> list[Draft]:
    decimal_comma = uses_decimal_comma(pages)
    drafter = _Drafter(running_heads(pages), sections)
    overleaf = ""
    for page in pages:
        read_to = 0
        for grid in page.grids:
            for block in find_blocks(read_rows(page, grid, decimal_comma)):
                between = page.text[max(read_to, block.top.start - _LOOK_BACK) : block.top.start]
                drafter.add(block, _lines(between), None if read_to else _lines(overleaf))
                read_to = block.body[-1].stop
        is_stub_page = not read_to and len(page.text) < _FOOTER_LENGTH
        overleaf = f"{overleaf if is_stub_page else ''}\n{page.text[read_to:]}"[-_LOOK_BACK:]
    for draft in drafter.drafts:
        draft.block.body = outline(draft.rows)
    return drafter.drafts


def _lines(text: str) -> list[str]:
    return [line for line in map(str.strip, text.split("\n")) if line]


class _Drafter:
    def __init__(self, running: frozenset[str], sections: list[Section]) -> None:
        self.drafts: list[Draft] = []
        self._running, self._sections = running, sections
        self._starts = [(section.page, section.offset) for section in sections]
        self._subheading = ""

    def add(self, block: Block, lines: list[str], overleaf: list[str] | None) -> None:
        """`overleaf` is the text that ended the page before, if this block is the first on its own page."""
        around = read_surroundings(lines, self._running)
        is_bare = not around.caption and len(lines) <= (3 if overleaf is None else _RUNNING_HEAD_LINES)
        if overleaf and is_bare:
            around = self._with_start_overleaf(around, overleaf)
        last = self.drafts[-1] if self.drafts else None
        if last and block.top.page.number - last.rows[-1].page.number > 1:
            last = None
        is_next = is_bare and not around.caption and sum(map(len, overleaf or ())) < _FOOTER_LENGTH
        if last and is_next and _continue(last, block, around):
            return
        if last and is_next:
            _lend_periods(last.block, block)
        at = bisect_right(self._starts, (block.top.page.number, block.top.start))
        section = self._sections[at - 1] if at else Section(0, 0, "")
        if not (last and last.section == section.title):
            self._subheading = ""
        if overleaf and not around.titles and section.page != block.top.page.number:
            self._subheading = find_subheading(overleaf, self._running) or self._subheading
        self._subheading = around.subheading or self._subheading
        self.drafts.append(self._draft(block, around, section.title, last if is_next else None))

    def _with_start_overleaf(self, around: Surroundings, lines: list[str]) -> Surroundings:
        """A caption or a statement's title left at the foot of the page before, perhaps over a footer."""
        for stop in range(len(lines), max(0, len(lines) - 4), -1):
            if lines[stop - 1].endswith(":") or "in the table below" in lines[stop - 1]:
                before = read_surroundings(lines[:stop], self._running)
                return around._replace(caption=before.caption, note=around.note.over(before.note))
        before = read_surroundings(lines, self._running)
        if around.titles or not (before.note.scale or any(map(statement_kinds, before.titles))):
            return around
        return before._replace(
            note=around.note.over(before.note), period_lines=before.period_lines + around.period_lines
        )

    def _draft(self, block: Block, around: Surroundings, section: str, follows: Draft | None) -> Draft:
        note = read_heading(block.stub).note.over(around.note)
        for row in block.body[:2]:
            if not row.figures and not read_heading(row.label).words:
                note = read_heading(row.label).note.over(note)
        heading, caption = ": ".join(around.titles[-2:]), around.caption
        if len(around.titles) > 1 and (
            "unfinished" in traits(around.titles[-2]) or "joins" in traits(around.titles[-1])
        ):
            heading = " ".join(around.titles[-2:])
        if follows:
            is_same_page = follows.rows[-1].page is block.top.page
            note = note.over(follows.note) if is_same_page or not heading else note
            caption = follows.caption if not heading or (is_same_page and "tables" in follows.caption) else ""
            heading = heading or follows.heading
        named = (
            each
            for each in (heading, self._subheading, *section.split(" > ")[::-1])
            if read_heading(each).words
        )
        heading = next(named, "")
        return Draft(block, around, section, heading, caption, note, follows)


def _continue(last: Draft, block: Block, around: Surroundings) -> bool:
    """Appends the block to the table before it, if it is only more of that table's rows."""
    is_overleaf = block.top.page is not last.rows[-1].page
    has_same_title = not around.titles or _plain(around.titles[-1]) in map(_plain, last.around.titles)
    if not block.header:
        has_same_scale = around.note.scale in (None, last.note.scale)
        is_more = has_same_scale and (has_same_title or is_overleaf)
        return is_more and last.block.take_in(block, by_count=is_overleaf)
    headings = [[column.texts for column in each.columns] for each in (last.block, block)]
    is_headed_alike = headings[0] == headings[1] and block.stub in ("", last.block.stub)
    is_finished = last.caption and (around.titles or "total" in traits(last.rows[-1].label))
    is_more = is_overleaf and is_headed_alike and has_same_title and not is_finished
    return is_more and last.block.take_in(block, by_count=True)


def _lend_periods(last: Block, block: Block) -> None:
    """Per-share figures under a bare "Cents" stand in the columns of the statement above them."""
    headings = [" ".join(column.texts) for column in block.columns]
    is_bare = all("minor_unit" in traits(each) and not read_heading(each).mentions for each in headings)
    if is_bare and len(last.columns) == len(block.columns):
        for above, column in zip(last.columns, block.columns, strict=True):
            dated = [at for at, text in enumerate(above.texts) if read_heading(text).mentions]
            column.texts[:0] = [above.texts[at] for at in dated]
            column.spans[:0] = [above.spans[at] for at in dated]


def _plain(title: str) -> list[str]:
    return [word for word in words_of(title) if "continued" not in traits(word)]
