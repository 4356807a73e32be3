"""Reads every table of a document into facts."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from ...core.evidence import Document, Fact, Statement, Table
from ...core.period_mentions import PeriodMention
from ...core.quantities import COUNT
from ..layout import Page
from ..parsed import Section
from .clock import Clock, combine
from .column_names import name_columns
from .confidence import ASSUMED, CLEAN, DOUBTFUL, TIED
from .drafts import Draft, draft_tables
from .headings import read_heading
from .rows import Row
from .scale_notes import DOLLAR
from .scales import Inferred, UsualScale, usual_note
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
    warnings = [warning for draft in drafts for warning in tie_out(draft)]
    clock = Clock(document, _printed_periods(drafts))
    document = replace(
        document, currency=document.currency or (usual_note(drafts).currency or DOLLAR).replace(DOLLAR, "USD")
    )
    usual = UsualScale(drafts, pages, document.currency or "")
    readers = [_TableReader(number, draft, document, clock, usual) for number, draft in enumerate(drafts)]
    return (
        [reader.table for reader in readers],
        [fact for reader in readers for fact in reader.facts()],
        warnings,
    )


def _holds_figures(draft: Draft) -> bool:
    """A list of contents or exhibits has numbers, but none that is an amount."""
    columns = draft.block.columns
    if draft.note.scale or any(read_heading(text).mentions for column in columns for text in column.texts):
        return any(row.placed for row in draft.rows)
    if any(
        number.unit or cell.tag or "," in cell.text
        for row in draft.rows
        for cell, number in row.placed.values()
    ):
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


class _TableReader:
    def __init__(
        self, number: int, draft: Draft, document: Document, clock: Clock, usual: UsualScale
    ) -> None:
        self.table = Table(number, draft.page, draft.title, draft.caption, draft.section, draft.statement)
        self._draft, self._name, self._usual = draft, document.name, usual
        self._timing = TableTiming(clock, draft)
        self._units = TableUnits(draft, document.currency or "")
        self._inferred: dict[bool, Inferred] = {}
        self._columns, self._entities = name_columns(draft, self._timing.columns)
        self._ceilings = self._confidence_ceilings()

    def _confidence_ceilings(self) -> list[float]:
        """Where two columns of one row cannot be told apart, their headings were misread or are missing."""
        keys = list(zip(self._columns, self._entities, self._timing.columns, strict=True))
        ceilings = [ASSUMED if self._timing.is_assumed else TIED] * len(keys)
        for row in self._draft.rows if len(set(keys)) < len(keys) else ():
            first: dict[object, int] = {}
            for (column, (_, number)), (unit, _) in zip(
                row.placed.items(), self._units.measures(row), strict=True
            ):
                twin = first.setdefault((keys[column], unit), column) if number.number else column
                if twin != column:
                    ceilings[twin] = ceilings[column] = DOUBTFUL
        return ceilings

    def _infer_scale(self, of_shares: bool) -> Inferred:
        if of_shares not in self._inferred:
            self._inferred[of_shares] = self._usual.infer(self._draft, self._units, of_shares)
        return self._inferred[of_shares]

    def facts(self) -> Iterator[Fact]:
        for position, row in enumerate(self._draft.rows):
            if row.placed:
                yield from self._row_facts(position, row)

    def _row_facts(self, position: int, row: Row) -> list[Fact]:
        page, table, periods = row.page, self.table, self._timing.periods(row)
        quote, label = page.text[row.start : row.stop], row.label or table.title
        parents = row.parents + row.asides
        facts = []
        for (column, (cell, number)), (unit, scale) in zip(
            row.placed.items(), self._units.measures(row), strict=True
        ):
            period, concept, most = periods[column], None, self._ceilings[column]
            if scale is None:
                inferred = self._infer_scale(unit == COUNT)
                scale, most = inferred.scale, min(most, inferred.confidence)
            value = number.number.scaleb(scale) if scale else number.number
            confidence = (
                DOUBTFUL if column in row.untied else min(most, TIED if column in row.tied else CLEAN)
            )
            if tag := cell.tag:
                unit, scale, period, concept, confidence = tag.unit, tag.scale, tag.period, tag.concept, TIED
                value = abs(tag.value).copy_sign(number.number) if tag.value else Decimal(0)
            facts.append(
                Fact(
                    self._name, page.number, label, value, unit, scale, period, cell.text, quote, table, position,
                    column, parents, self._columns[column], self._entities[column], cell.box, concept,
                    row.is_total, confidence, page.ocr,
                )
            )  # fmt: skip
        return facts
