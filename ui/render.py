"""Each result as people read it in a terminal. Text from documents goes in `Text`, so it is never markup."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from rich import box
from rich.console import Console
from rich.padding import Padding
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn
from rich.table import Table
from rich.text import Text

from ..assistant import Answer, Status, Step
from ..core.evidence import Document, Fact, Passage
from ..core.quantities import write_quantity
from ..core.words import squeeze
from ..ingest.library.report import Progress as Callback

if TYPE_CHECKING:
    from ..tools.figures.grid import Grid

out, err = Console(highlight=False), Console(stderr=True, highlight=False)
_HEADINGS = {Status.NEEDS_REVIEW: ("Needs review", "bold yellow"), Status.REFUSED: ("No answer", "bold red")}
_MOST_CITATIONS = 8


def plain(text: object, style: str = "") -> Text:
    """A document could otherwise smuggle terminal escape codes in."""
    return Text(re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "", "" if text is None else str(text)), style)


def warn(message: str, style: str = "yellow") -> None:
    err.print(plain(message, style), soft_wrap=True)


@contextmanager
def progress_bar() -> Iterator[Callback]:
    columns = (TextColumn("Reading"), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    with Progress(*columns, console=err, transient=True, disable=not err.is_terminal) as bar:
        task = bar.add_task("", total=None)
        yield lambda done, total, _: bar.update(task, completed=done, total=total)


def _table(headings: Sequence[str], rows: Sequence[Sequence[object]], numbers: Sequence[int] = ()) -> None:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for at, heading in enumerate(headings):
        table.add_column(plain(heading), justify="right" if at in numbers else "left", overflow="fold")
    for row in rows:
        table.add_row(*map(plain, row))
    (out if out.is_terminal else Console(width=240, highlight=False)).print(table)


def documents(listed: Sequence[Document]) -> None:
    rows = [(each.name, each.company, each.form, each.period_end, each.pages) for each in listed]
    _table(["Name", "Company", "Form", "Period end", "Pages"], rows, numbers=[4])


def step(each: Step) -> None:
    warn(f"{each.task} ({each.why}): {each.status}, {each.seconds:.2f} s", "dim")


def answer(each: Answer) -> None:
    if each.status in _HEADINGS:
        out.print(plain(*_HEADINGS[each.status]))
    out.print(plain(each.text, "bold" if each.status is Status.ANSWERED else ""), soft_wrap=True)
    if each.program:
        out.print(plain(f"  = {each.program}", "dim"), soft_wrap=True)
    sources = list(dict.fromkeys((c.document, c.page, squeeze(c.quote)) for c in each.citations))
    for document, page, quote in sources[:_MOST_CITATIONS]:
        shown = "" if quote in each.text else f": {quote[:200]}{'…' * (len(quote) > 200)}"
        out.print(Text.assemble(plain(f"  {document}, page {page}", "cyan"), plain(shown)), soft_wrap=True)
    if len(sources) > _MOST_CITATIONS:
        out.print(plain(f"  and {len(sources) - _MOST_CITATIONS} more; --json lists them all", "dim"))


def passage(each: Passage) -> None:
    out.print(
        Text.assemble(plain(f"{each.document}, page {each.page}", "cyan"), plain(f"  {each.section}", "dim"))
    )
    out.print(Padding(plain(each.text.strip()), (0, 0, 1, 2)))


def facts(listed: Sequence[Fact]) -> None:
    """Line by line, because laying thousands of rows out as one table takes seconds."""
    for each in listed:
        start, end = each.period or (None, None)
        label = " > ".join([*each.parents[-1:], each.label, *each.columns])
        period = f"{start} to {end}" if start else str(end or "")
        value = write_quantity(each.value, each.unit, max(each.scale, 0))
        print(plain(f"p.{each.page:<4} {label[:70]:<70} {value:>24}  {period}").plain)


def grid(table: "Grid") -> None:
    periods = list(dict.fromkeys(cell.period for cell in table.cells))
    rows: dict[tuple[str, str], dict[str, str]] = {}
    for cell in table.cells:
        shown = "-" if cell.value is None else write_quantity(cell.value, cell.unit) + "?" * cell.needs_review
        rows.setdefault((cell.company, cell.metric), {})[cell.period] = shown
    sources = {key: dict[str, set[int]]() for key in rows}
    for cell in table.cells:
        for citation in cell.citations:
            sources[cell.company, cell.metric].setdefault(citation.document, set()).add(citation.page)
    cited = {
        key: "; ".join(f"{name} p.{','.join(map(str, sorted(pages)))}" for name, pages in by_name.items())
        for key, by_name in sources.items()
    }
    body = [[*key, *(cells.get(period, "") for period in periods), cited[key]] for key, cells in rows.items()]
    _table(["Company", "Figure", *periods, "Sources"], body, numbers=range(2, 2 + len(periods)))
    flagged = (
        cell.text
        for cell in table.cells
        if cell.text and (cell.value is None or cell.needs_review or "restated" in cell.text)
    )
    for message in dict.fromkeys(flagged):
        warn(message)


def metrics(result: dict[str, Any]) -> None:
    out.print_json(data=result, default=str)
