"""An Excel workbook in which reported figures are inputs, and every result is a formula over them."""

import textwrap
from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import cache
from io import BytesIO
from typing import Any, NamedTuple

from xlsxwriter import Workbook

from ...core.evidence import Citation, Fact
from ...core.quantities import COUNT, PERCENT
from ...core.words import squeeze
from ...tools.figures.grid import Grid
from ..answer import Answer
from ..review.working import period_in_words
from .entries import Export, is_flagged, pages_cited, review_mark
from .formulas import reference, translate

_ANSWER_COLUMNS = {"Question": 48, "Result": 20, "Unit": 11, "Review": 22, "Answer": 70, "Sources": 40}
_INPUT_COLUMNS = {
    "Figure": 44, "Value": 20, "Unit": 11, "Period": 40, "Printed as": 12, "Review": 22,
    "Document": 32, "Page": 6, "Quote": 70,
}  # fmt: skip
_INPUT_BLUE, _FLAGGED_YELLOW = "#0000FF", "#FFF2CC"
_LINE_POINTS, _MOST_LINES = 15, 12


class Number(NamedTuple):
    """A numeric cell. All else is written as text, so nothing that a user or document says can be run."""

    value: Decimal | bool
    unit: str | None = None
    formula: str | None = None
    is_flagged: bool = False


Content = Number | str | int | None


def workbook(export: Export) -> bytes:
    buffer = BytesIO()
    with Workbook(buffer, {"in_memory": True}) as file:
        _Book(file).write(export)
    return buffer.getvalue()


class _Book:
    def __init__(self, file: Workbook) -> None:
        self._file = file
        self._format = cache(lambda **settings: file.add_format({"valign": "top", **settings}))
        self._inputs: list[list[Content]] = []
        self._workings: list[list[Content]] = []
        self._addresses: dict[Fact, str] = {}

    def write(self, export: Export) -> None:
        results = [self._result(each) for each in export.answers]
        if export.grid:
            self._table(export.grid, results, [export.summary, *export.grid.warnings])
        rows: list[list[Content]] = [
            [each.question, result, each.unit, review_mark(each), each.text, pages_cited(each.citations)]
            for each, result in zip(export.answers, results, strict=True)
        ]
        self._sheet("Details" if export.grid else "Answers", _ANSWER_COLUMNS, rows, [export.summary])
        self._sheet("Inputs", _INPUT_COLUMNS, self._inputs)
        if self._workings:
            self._sheet("Workings", {"Step of": 48, "Result": 24}, self._workings)

    def _result(self, answer: Answer) -> Number | None:
        figures = [fact.value for fact in answer.operands]
        addresses = [self._input(fact) for fact in answer.operands]
        value = answer.verdict if answer.value is None else answer.value
        if value is None:
            return None
        formula = None
        if answer.program:
            formula = translate(
                answer.program, figures, addresses, lambda *step: self._working(answer, *step)
            )
        elif isinstance(value, Decimal):
            same = (
                reference(value, *each)
                for each in zip(figures, addresses, strict=True)
                if abs(each[0]) == abs(value)
            )
            formula = f"={next(same, None) or self._stated(answer, value)}"
        return Number(value, answer.unit, formula, is_flagged(answer))

    def _input(self, fact: Fact) -> str:
        if fact not in self._addresses:
            name = " > ".join([*fact.parents[-1:], fact.label, *fact.columns])
            reading = "Read by OCR" if fact.ocr else "As read"
            mark = f"Corrected by {fact.corrected_by}" if fact.corrected_by else reading
            figure = [
                name,
                Number(fact.value, fact.unit),
                fact.unit,
                period_in_words(fact.period),
                fact.printed,
            ]
            self._addresses[fact] = self._appended(figure, mark, fact.citation)
        return self._addresses[fact]

    def _stated(self, answer: Answer, value: Decimal) -> str:
        """A figure that a sentence or a reviewer gives, and no cell."""
        figure = [answer.question, Number(value, answer.unit), answer.unit, None, None]
        return self._appended(figure, review_mark(answer), next(iter(answer.citations), None))

    def _appended(self, figure: Sequence[Content], mark: str, source: Citation | None) -> str:
        cited = [source.document, source.page, squeeze(source.quote)] if source else []
        self._inputs.append([*figure, mark, *cited])
        return f"Inputs!B{len(self._inputs) + 1}"

    def _working(self, answer: Answer, formula: str, value: Decimal | bool) -> str:
        self._workings.append([answer.question, Number(value, None, formula)])
        return f"Workings!B{len(self._workings) + 1}"

    def _table(self, grid: Grid, results: Sequence[Number | None], notes: Sequence[str]) -> None:
        periods = list(dict.fromkeys(cell.period for cell in grid.cells))
        lines: dict[tuple[str, str], dict[str, Number]] = {}
        for cell, result in zip(grid.cells, results, strict=True):
            lines.setdefault((cell.company, cell.metric), {}).update({cell.period: result} if result else {})
        rows: list[list[Content]] = [
            [
                *names,
                ", ".join(dict.fromkeys(each.unit or "" for each in line.values())),
                *map(line.get, periods),
                ", ".join(period for period, each in line.items() if each.is_flagged),
            ]
            for names, line in lines.items()
        ]
        columns = {"Company": 32, "Figure": 44, "Unit": 11, **dict.fromkeys(periods, 20), "Needs review": 22}
        self._sheet("Table", columns, rows, notes)

    def _sheet(
        self, name: str, columns: dict[str, int], rows: Sequence[Sequence[Content]], notes: Sequence[str] = ()
    ) -> None:
        sheet = self._file.add_worksheet(name)
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        for at, note in enumerate(notes):
            sheet.write_string(at, 0, _plain(note), self._format(italic=True))
        top = len(notes) + bool(notes)
        sheet.freeze_panes(top + 1, 0)
        for at, (heading, width) in enumerate(columns.items()):
            align = (
                "right"
                if any(isinstance(cell, Number | int) for row in rows for cell in row[at : at + 1])
                else "left"
            )
            sheet.set_column(at, at, width)
            sheet.write_string(top, at, _plain(heading), self._format(bold=True, bottom=1, align=align))
        for number, row in enumerate(rows, top + 1):
            sheet.set_row(number, _height(row, columns.values()))
            for at, content in enumerate(row):
                self._cell(sheet, number, at, content)

    def _cell(self, sheet: Any, row: int, column: int, content: Content) -> None:
        if isinstance(content, str):
            sheet.write_string(row, column, _plain(content), self._format(text_wrap=True))
        elif isinstance(content, int):
            sheet.write_number(row, column, content, self._format())
        elif content is not None:
            value = content.value if isinstance(content.value, bool) else float(content.value)
            style = self._format(**_style(content))
            if content.formula:
                # The stored result is what a preview or Protected View shows, since neither calculates.
                sheet.write_formula(row, column, content.formula, style, value)
            else:
                sheet.write(row, column, value, style)


def _style(number: Number) -> dict[str, str]:
    style = {"bg_color": _FLAGGED_YELLOW} if number.is_flagged else {}
    if isinstance(number.value, bool):
        return style
    digits = _digits(number.value, number.unit)
    colour = {} if number.formula else {"font_color": _INPUT_BLUE}
    return style | colour | {"num_format": f"{digits}_);({digits})"}


def _digits(value: Decimal, unit: str | None) -> str:
    if unit == PERCENT:
        return '0.00"%"'
    if abs(value) >= 10_000 or unit == COUNT:
        return "#,##0"
    return "0.0000" if 0 < abs(value) < 1 else "#,##0.00"


def _height(row: Sequence[Content], widths: Iterable[int]) -> int:
    """Not every spreadsheet program fits a row to its wrapped text."""
    texts = [(text, width) for text, width in zip(row, widths, strict=False) if isinstance(text, str)]
    lines = max((len(textwrap.wrap(text, width)) for text, width in texts), default=1)
    return _LINE_POINTS * min(max(lines, 1), _MOST_LINES)


def _plain(text: str) -> str:
    """XlsxWriter takes a string that ends with this tag for its own markup, and would not escape it."""
    return f"{text} " if text.endswith("</r>") else text
