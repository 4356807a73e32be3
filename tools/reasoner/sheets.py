"""A real page as the reasoner's page, with the fact behind each of its figures."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import groupby, pairwise
from typing import NamedTuple

from ...core.evidence import Citation, Fact, Table
from ...core.periods import FiscalCalendar, Period
from ...core.quantities import COUNT, PERCENT, SCALES, is_money
from ...core.words import squeeze, words
from ...ingest.library import Library
from ...ingest.sentences import sentences
from .grids import SEPARATOR, Grid, add_table
from .page import Item, Kind, Page
from .wording import years

GIVEN = "the text given"
_QUARTERS = ("first", "second", "third", "fourth")
_LENGTHS = {3: "three months", 6: "six months", 9: "nine months"}


class Sheet(NamedTuple):
    document: str
    number: int
    page: Page
    facts: dict[Item, Fact]
    calendar: FiscalCalendar = FiscalCalendar()

    def cite(self, item: Item) -> Citation:
        """A row's label is cited by its row; a column's heading, by the column's first row."""
        for each in (item, *(self.page.cells_of(item) if item.kind == Kind.LABEL else ())):
            if each in self.facts:
                return self.facts[each].citation
        return Citation(self.document, self.number, item.text)


def library_sheet(library: Library, name: str, number: int, by_date: bool) -> Sheet:
    """Columns are headed by fiscal year, or, for a question that goes `by_date`, by their dates' years."""
    facts = [fact for fact in library.facts(name) if fact.page == number]
    sheet = Sheet(name, number, Page(), {}, library.document(name).calendar)
    cells = sorted((fact for fact in facts if fact.table), key=lambda fact: (fact.row, fact.column))
    for table in sorted({fact.table for fact in cells if fact.table}, key=lambda table: table.number):
        _add_facts(sheet, table, [fact for fact in cells if fact.table == table], by_date)
    rows = "\n".join({squeeze(fact.quote) for fact in cells})
    lines = library.page_text(name, number).split("\n")
    _add_prose(sheet, "\n".join("" if squeeze(line) in rows else line for line in lines), facts)
    return sheet


def given_sheet(text: str, table: Grid) -> Sheet:
    """The table's scale is the one that it or the text names, as in "in millions"."""
    sheet = Sheet(GIVEN, 1, Page(), {})
    _add_prose(sheet, text, [])
    add_table(sheet.page, table, sheet.page.lines[-1].text if sheet.page.lines else "")
    said = words(" ".join([*(cell for row in table for cell in row), text]))
    scale = next(
        (SCALES[word] for before, word in pairwise(said) if before == "in" and word in SCALES),
        0,
    )
    currency = next((cell.unit for cell in sheet.page.cells if cell.unit and is_money(cell.unit)), COUNT)
    for cell in sheet.page.cells:
        unit = cell.unit or currency
        is_unscaled = unit == PERCENT or "per" in words(f"{cell.label} {cell.heading}")
        fact = _new_fact(sheet, cell, cell.scale or (0 if is_unscaled else scale), unit)
        sheet.facts[cell] = fact._replace(quote=fact.quote.replace(SEPARATOR, " "), columns=(cell.heading,))
    return sheet


def _add_prose(sheet: Sheet, text: str, known: Sequence[Fact]) -> None:
    """The library's own fact for a figure is preferred, since it has the period."""
    sheet.page.add_sentences([squeeze(text[start:stop]) for start, stop in sentences(text)])
    held = {(squeeze(fact.quote), abs(fact.value)): fact for fact in known if not fact.table}
    for item in sheet.page.items:
        if item.kind == Kind.PROSE and item.table is None:
            fact = _new_fact(sheet, item, item.scale, item.unit or COUNT)
            sheet.facts[item] = held.get((fact.quote, abs(fact.value)), fact)


def _new_fact(sheet: Sheet, item: Item, scale: int, unit: str) -> Fact:
    value = (item.number or Decimal(0)).scaleb(scale)
    quote = sheet.page.lines[item.line].text
    return Fact(sheet.document, sheet.number, item.label, value, unit, scale, None, item.text, quote)


def _add_facts(sheet: Sheet, table: Table, facts: list[Fact], by_date: bool) -> None:
    """Lay one table's facts out again as a grid with one heading row."""
    columns = {column: place for place, column in enumerate(sorted({fact.column for fact in facts}), 1)}
    periods = {column: {fact.period for fact in facts if fact.column == column} for column in columns}
    rows_are_years = sum(bool(years(fact.label)) for fact in facts) > len(facts) / 2
    is_one_period = len({fact.period for fact in facts}) == 1
    headings = [""]
    for column in columns:
        top = next(fact for fact in facts if fact.column == column)
        is_dated = len(periods[column]) == 1 or len({each and each.end for each in periods[column]}) == 1
        period = top.period if is_dated and not (rows_are_years and is_one_period) else None
        headings.append(squeeze(" ".join([*top.columns, _write_period(period, sheet.calendar, by_date)])))
    grid, placed = [headings], {}
    for label, row in _rows(facts):
        cells = [label, *[""] * len(columns)]
        for fact in row:
            cells[columns[fact.column]] = _write_cell(fact)
            placed[len(grid), columns[fact.column]] = fact
        if row and not years(f"{label} {' '.join(headings)}") and not is_one_period:
            cells[0] += f" {_write_period(row[0].period, sheet.calendar, by_date)}"
        grid.append(cells)
    number = add_table(sheet.page, grid, f"{table.title}. {table.caption}", heading_rows=1)
    for item in sheet.page.items:
        if item.kind == Kind.CELL and item.table == number:
            sheet.facts[item] = placed[item.row, item.column]


def _rows(facts: list[Fact]) -> Iterator[tuple[str, list[Fact]]]:
    """Each row's label and facts, after a row without facts wherever the headings over them change."""
    parents: tuple[str, ...] = ()
    for _, group in groupby(facts, key=lambda fact: fact.row):
        row = list(group)
        if row[0].parents != parents:
            parents = row[0].parents
            yield " ".join(parents) or "-", []
        yield row[0].label or "Total" * row[0].is_total, row


def _write_cell(fact: Fact) -> str:
    digits = f"{fact.value.scaleb(-max(fact.scale, 0)):,f}"
    return f"{digits}%" if fact.unit == PERCENT else f"${digits}" if "$" in fact.printed else digits


def _write_period(period: Period | None, calendar: FiscalCalendar, by_date: bool) -> str:
    if period is None:
        return ""
    year, quarter = calendar.locate(period.end)
    length = _LENGTHS.get(period.months, "")
    if by_date:
        return f"{length} {period.end:%B} {period.end.day} {period.end.year}"
    is_quarter = period.months == 3 or (period.start is None and quarter < 4)
    return f"{_QUARTERS[quarter - 1]} quarter {year}" if is_quarter else f"{length} {year}"
