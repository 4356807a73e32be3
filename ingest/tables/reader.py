"""Reads every table of a document into facts."""

from collections.abc import Iterator

from ...core.evidence import Document, Fact, Statement, Table
from ...core.period_mentions import PeriodMention
from ..layout import Page
from ..parsed import Section
from .clock import Clock, combine
from .drafts import Draft, draft_tables
from .facts import TableFacts
from .headings import read_heading
from .scale_notes import DOLLAR
from .scales import UsualScale, usual_note
from .segments import name_segments
from .statements import mark_statements
from .tie_out import tie_out
from .timing import TableTiming
from .units import TableUnits
from .vocabulary import traits


def read_tables(
    pages: list[Page], document: Document, sections: list[Section]
) -> tuple[list[Table], list[Fact], list[str]]:
    """The document's tables, their facts, and a warning for each statement that does not tie out."""
    drafts = [draft for draft in draft_tables(pages, sections) if _holds_figures(draft)]
    mark_statements(drafts, document, pages)
    name_segments(drafts)
    warnings = [warning for draft in drafts for warning in tie_out(draft)]
    clock = Clock(document, _printed_periods(drafts))
    currency = document.currency or (usual_note(drafts).currency or DOLLAR).replace(DOLLAR, "USD")
    usual = UsualScale(drafts, pages, currency)
    tables, facts = [], []
    for number, draft in enumerate(drafts):
        table = Table(number, draft.page, draft.title, draft.caption, draft.section, draft.statement)
        tables.append(table)
        facts += TableFacts(draft, TableTiming(clock, draft), TableUnits(draft, currency), usual).read(
            document.name, table
        )
    return tables, facts, warnings


def _holds_figures(draft: Draft) -> bool:
    """A list of contents or exhibits has numbers, but none that is an amount."""
    columns = draft.block.columns
    if draft.note.scale or any(read_heading(text).mentions for column in columns for text in column.texts):
        return True
    figures = (figure for row in draft.rows for figure in row.placed.values())
    if any(number.unit or cell.tag or "," in cell.text for cell, number in figures):
        return True
    if len(columns) == 1:
        return columns[0].has_own_heading and "count" in traits(columns[0].texts[-1])
    return all(column.texts for column in columns)


def _printed_periods(drafts: list[Draft]) -> Iterator[PeriodMention]:
    for draft in drafts:
        yield from (combine(tuple(column.texts)) for column in draft.block.columns)
        if draft.statement:
            yield from (mention for line in draft.around.period_lines for mention in line.mentions)
        if draft.statement == Statement.EQUITY:
            dates = (mention for row in draft.rows for mention in read_heading(row.label).mentions)
            yield from (mention for mention in dates if mention.day != 1)
