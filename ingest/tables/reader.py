"""Reads every table of a document into facts."""

import re
from collections import Counter
from collections.abc import Iterator

from ...core.evidence import Document, Fact, Statement, Table
from ...core.period_mentions import PeriodMention
from ..layout import Page
from ..parsed import Section
from .headings import Column, read_heading
from .scale_notes import DOLLAR, NO_NOTE, ScaleNote, read_note
from .statements import PARENT_COMPANY, mark_statements
from .tables import Draft, draft_tables
from .tie_out import tie_out
from .timing import Clock, TableTiming, combine, fill, has_length, shared_part
from .units import TableUnits
from .vocabulary import traits

TIED, CLEAN, ASSUMED, DOUBTFUL = 1.0, 0.9, 0.75, 0.6

_BLANKET_NOTE = re.compile(r"\bin (?:millions|thousands)\b")
_BLANKET_WORDS = re.compile(r"(?i)tabular|tables|unless|except|all (?:dollar )?amounts")


def read_tables(
    pages: list[Page], document: Document, sections: list[Section]
) -> tuple[list[Table], list[Fact], list[str]]:
    """The document's tables, their facts, and a warning for each statement that does not tie out."""
    drafts = [draft for draft in draft_tables(pages, sections) if _holds_figures(draft)]
    mark_statements(drafts, document)
    warnings = [warning for draft in drafts for warning in tie_out(draft)]
    clock = Clock(document, _printed_periods(drafts))
    usual, is_declared = _usual_note(drafts, pages)
    currency = document.currency or (usual.currency or DOLLAR).replace(DOLLAR, "USD")
    tables, facts = [], []
    for number, draft in enumerate(drafts):
        table = Table(number, draft.page, draft.title, draft.caption, draft.section, draft.statement)
        timing = TableTiming(clock, draft.block.columns, draft.rows, *_stated_period(draft))
        units = TableUnits(draft.block.columns, draft.rows, draft.note, usual, table.title, currency, bool(draft.statement))
        tables.append(table)
        facts += _facts(document.name, table, draft, timing, units, is_declared)
    return tables, facts, warnings


def _holds_figures(draft: Draft) -> bool:
    """A list of contents or exhibits has numbers, but none that is an amount."""
    columns = draft.block.columns
    if any(read_heading(text).mention for column in columns for text in column.texts) or draft.note.scale:
        return True
    cells = [figure for row in draft.rows for figure in row.placed.values()]
    if any(number.unit or cell.tag or "," in cell.text for cell, number in cells):
        return True
    return len(columns) > 1 and all(column.texts for column in columns) or (len(columns) == 1 and columns[0].has_own_heading and "count" in traits(columns[0].texts[-1]))


def _printed_periods(drafts: list[Draft]) -> Iterator[PeriodMention]:
    for draft in drafts:
        if draft.statement or len(drafts) < 40:
            yield from (combine(map(read_heading, column.texts)) for column in draft.block.columns)
            yield from (mention for line in draft.around.period_lines for mention in line.mentions)
            if draft.statement == Statement.EQUITY:
                yield from (mention for row in draft.rows for mention in read_heading(row.label).mentions)
        else:
            yield from (mention for column in draft.block.columns for text in column.texts for mention in read_heading(text).mentions)


def _usual_note(drafts: list[Draft], pages: list[Page]) -> tuple[ScaleNote, bool]:
    """The scale of tables that state none, and whether that is the document's practice rather than a guess."""
    notes = [_whole_note(draft) for draft in drafts]
    of_statements = [note for note, draft in zip(notes, drafts, strict=True) if draft.statement]
    counts = Counter(note for note in of_statements or notes if note.scale)
    if not counts:
        return next((note for note in of_statements if note.currency), NO_NOTE), True
    usual = counts.most_common(1)[0][0]
    is_uniform = len({note.scale for note in notes if note.scale}) == 1
    return usual, is_uniform and sum(note.scale is None for note in notes) > 0.4 * len(notes) or _is_declared(usual, pages)


def _whole_note(draft: Draft) -> ScaleNote:
    note = draft.note
    for text in draft.block.columns[0].texts:
        note = read_heading(text).note.over(note)
    return note


def _is_declared(usual: ScaleNote, pages: list[Page]) -> bool:
    """As in "tabular amounts are in millions unless otherwise noted"."""
    for page in pages:
        if "abular" in page.text or "unless otherwise" in page.text:
            for match in _BLANKET_NOTE.finditer(page.text):
                near = page.text[max(0, match.start() - 80) : match.end() + 60]
                if _BLANKET_WORDS.search(near) and read_note(match[0])[0].scale == usual.scale:
                    return True
    return False


def _stated_period(draft: Draft) -> tuple[PeriodMention, bool | None]:
    """What the text around the figures says of their period, and whether they stand at a date."""
    stub = draft.block.stub
    near = fill(shared_part(read_heading(stub).mentions), shared_part([each for line in draft.around.period_lines for each in line.mentions]))
    if draft.statement:
        return (near if near.month or not draft.follows else _stated_period(draft.follows)[0]), draft.statement == Statement.BALANCE
    said = f"{stub} {' '.join(draft.around.titles[-1:])}"
    if has_length(near):
        return near, None if "as_of" in traits(said) else False
    if near.month and "as_of" in traits(said):
        return near, True
    caption = shared_part(read_heading(draft.caption).mentions)
    if near.month and caption.month != near.month:
        return near, None
    is_as_of = not has_length(caption) and (caption.month or "as_of" in traits(draft.caption))
    return fill(near, caption), True if is_as_of and "as_of" in traits(draft.caption) else None


def _column_words(column: Column, home: ScaleNote) -> tuple[str, ...]:
    """A column of changes always says so, so that it cannot pass for the level."""
    headings = [read_heading(text) for text in column.texts]
    compares = [sum(each.is_anchored for each in heading.mentions) > 1 for heading in headings]
    words = [text if both else heading.words for text, heading, both in zip(column.texts, headings, compares, strict=True)]
    words = [each for each in words if each]
    if any("change" in traits(each) for each in words) and not any("change" in each.lower() for each in words):
        words.append("Change")
    currencies = {heading.note.currency for heading in headings} - {None, DOLLAR}
    if currencies and home.currency not in (None, DOLLAR, *currencies):
        words.append("Convenience translation")
    return tuple(words)


def _column_entities(draft: Draft, words: list[tuple[str, ...]]) -> list[str | None]:
    """UK and Australian reports set the parent company's figures beside the group's."""
    found = [frozenset().union(*map(traits, each)) for each in words]
    if not any("group_column" in each for each in found):
        return [draft.entity] * len(words)
    for index, each in enumerate(words):
        words[index] = tuple(text for text in each if "group_column" not in traits(text)) if draft.statement else each
    return [PARENT_COMPANY if "company_column" in each else None for each in found]


def _facts(name: str, table: Table, draft: Draft, timing: TableTiming, units: TableUnits, is_declared: bool) -> list[Fact]:
    words = [_column_words(column, _whole_note(draft)) for column in draft.block.columns]
    entities = _column_entities(draft, words)
    facts = []
    for position, row in enumerate(draft.rows):
        if not row.placed:
            continue
        units.enter(row)
        periods, page = timing.periods(row), row.page
        quote, label = page.text[row.start : row.stop], row.label or table.title
        for column, (cell, number) in row.placed.items():
            unit, scale, is_guess = units.read(column, number)
            period, concept = periods[column], None
            if tag := cell.tag:
                unit, scale, period, concept = tag.unit, tag.scale, tag.period, tag.concept
                value, confidence = abs(tag.value).copy_sign(number.number), TIED
            else:
                value = number.number.scaleb(scale) if scale else number.number
                if column in row.untied and draft.statement or (is_guess and not is_declared):
                    confidence = DOUBTFUL
                else:
                    confidence = ASSUMED if timing.is_assumed else TIED if column in row.tied else CLEAN
            facts.append(
                Fact(
                    name, page.number, label, value, unit, scale, period, cell.text, quote, table, position, column,
                    row.parents, words[column], entities[column], cell.box, concept, row.is_total, confidence, page.ocr,
                )
            )  # fmt: skip
    return facts
