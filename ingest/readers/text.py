"""Plain text, where a table is lines whose columns are held apart by spaces, tabs or pipes."""

import re
from itertools import groupby

from ..layout import Cell, Layout
from .flow import Flow, clean, decode
from .limits import MAX_TEXT_BYTES, check_size

_PAGE_BREAK = re.compile(r"\f|^<PAGE>.*$", re.M)
_RULE = re.compile(r"(?:[\s|+:]|[-=_─═]{2,}+|</?(?:TABLE|CAPTION|S|C|FN)>)++")
_LEADER = re.compile(r"(?:\. ?){3,}")
_CELL = re.compile(r"[$£€¥] *+[(\d—–-]\S*|\S+(?: (?![$£€¥] *[(\d]\S*(?:  |$))\S+)*")
_FIGURE_AT_END = re.compile(r"(?:  |\t|\|) *[-$£€¥( ]*(?:\d[\d,.]*[ )%x]*|[—–-]+)[ |]*$")
_TAIL = 60
_HEADING_LINES = 5
_LABEL_LINES = 4
_LONGEST_LABEL = 90
_POINTS_PER_SPACE = 5.0


def read_text(data: bytes, name: str) -> Layout:
    check_size(len(data), MAX_TEXT_BYTES, name)
    flow = Flow()
    add_plain_text(decode(data, name), flow)
    return Layout(flow.pages())


def add_plain_text(text: str, flow: Flow) -> None:
    for number, page in enumerate(_PAGE_BREAK.split(text)):
        if number:
            flow.break_page()
        lines = [_without_leaders(line.rstrip()) for line in page.splitlines() if not _RULE.fullmatch(line)]
        lines = [line for line in lines if line]
        tables = _table_numbers(lines)
        for table, group in groupby(zip(tables, lines, strict=True), key=lambda pair: pair[0]):
            block = [line for _, line in group]
            if table:
                flow.add_table(_rows(block))
            else:
                for line in block:
                    flow.add_line(line)


def _without_leaders(line: str) -> str:
    return _LEADER.sub(lambda dots: " " * len(dots[0]), line).replace("\xa0", " ")


def _table_numbers(lines: list[str]) -> list[int]:
    """For each line, the table that it belongs to, or 0. Labels between rows and headings above count."""
    numbers = [0] * len(lines)
    table, last = 0, -1
    for index, line in enumerate(lines):
        if not _FIGURE_AT_END.search(line[-_TAIL:]) or not _has_columns(line):
            continue
        between = lines[last + 1 : index]
        if not table or len(between) > _LABEL_LINES or any(map(_interrupts, between)):
            table += 1
            floor, last = max(last + 1, index - _HEADING_LINES), index - 1
            while last >= floor and _is_heading(lines, last):
                last -= 1
        numbers[last + 1 : index + 1] = [table] * (index - last)
        last = index
    return numbers


def _has_columns(line: str) -> bool:
    return any(gap in line.strip() for gap in ("  ", "\t", "|"))


def _interrupts(line: str) -> bool:
    return (
        len(line.strip()) > _LONGEST_LABEL or line.endswith(".") or line.lstrip().lower().startswith("(in ")
    )


def _is_heading(lines: list[str], index: int) -> bool:
    """A line set over the figures, or a label that stands between such a line and the first row."""
    line = lines[index]
    is_over_figures = _has_columns(line) or line.startswith(("\t", " " * 20))
    return not _interrupts(line) and (is_over_figures or (index > 0 and _has_columns(lines[index - 1])))


def _rows(lines: list[str]) -> list[list[Cell]]:
    for mark in "|\t":
        if 2 * sum(mark in line.strip() for line in lines) > len(lines) and not any(
            "\t\t\t" in line for line in lines
        ):
            return [delimited_cells(line.removeprefix("|").split(mark)) for line in lines]
    return [_spaced_cells(line.expandtabs()) for line in lines]


def delimited_cells(texts: list[str]) -> list[Cell]:
    return [Cell(clean(text), column, column + 1, _indent(text)) for column, text in enumerate(texts)]


def _spaced_cells(line: str) -> list[Cell]:
    cells = [Cell(clean(match[0]), *match.span()) for match in _CELL.finditer(line)]
    return [cells[0]._replace(indent=_indent(line)), *cells[1:]] if cells else []


def _indent(text: str) -> float:
    return _POINTS_PER_SPACE * (len(text) - len(text.lstrip()))
