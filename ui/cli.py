"""The `tieout` command."""

import sys
from collections.abc import Sequence
from io import TextIOWrapper
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from ..assistant import Assistant
from ..assistant.answer import json_number
from ..core.errors import TieoutError
from ..core.evidence import Document
from . import evaluate, records, render, review
from .ask import added, ask
from .check import check
from .options import AsJson, Documents, LibraryFolder, Output
from .serve import ui

app = typer.Typer(
    help="Ask your filings questions, privately, with every figure tied to its page.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


@app.callback()
def shared(context: typer.Context, library: LibraryFolder = None, as_json: AsJson = False) -> None:
    # The two options may come before the command as well as after it.
    context.default_map = _for_every(context.command, {"library": library, "as_json": as_json})


def _for_every(command: object, defaults: dict[str, Any]) -> dict[str, Any]:
    return defaults | {
        name: _for_every(each, defaults) for name, each in getattr(command, "commands", {}).items()
    }


@app.command()
def add(
    paths: Annotated[list[Path], Argument(help="Files, or folders of them.")],
    company: Annotated[str | None, Option(help="Override the company read from the document.")] = None,
    ticker: Annotated[str | None, Option(help="Override the ticker.")] = None,
    form: Annotated[str | None, Option(help="Override the form, such as 10-K.")] = None,
    filed_on: Annotated[str | None, Option(metavar="YYYY-MM-DD", help="Override the filing date.")] = None,
    period_end: Annotated[
        str | None, Option(metavar="YYYY-MM-DD", help="Override the period's last day.")
    ] = None,
    library: LibraryFolder = None,
    as_json: AsJson = False,
) -> None:
    """Add documents to the library."""
    with Assistant(library) as assistant:
        overrides = {
            "company": company,
            "ticker": ticker,
            "form": form,
            "filed_on": filed_on,
            "period_end": period_end,
        }
        report = added(assistant, paths, **overrides)
    _show_documents(report.documents, as_json)
    raise typer.Exit(1 if report.failures else 0)


@app.command("list")
def list_documents(library: LibraryFolder = None, as_json: AsJson = False) -> None:
    """List the library's documents."""
    with Assistant(library) as assistant:
        documents = assistant.list()
    if not documents:
        render.warn("The library is empty. Add a filing with: tieout add FILE")
    _show_documents(documents, as_json)


@app.command()
def remove(names: list[str], library: LibraryFolder = None, as_json: AsJson = False) -> None:
    """Remove documents, by the names that `list` shows."""
    with Assistant(library) as assistant:
        removed = assistant.remove(names)
    if as_json:
        _show_documents(removed, as_json)
    render.warn(f"Removed {', '.join(each.name for each in removed)}.", "")


@app.command()
def search(
    query: str,
    doc: Documents = None,
    k: Annotated[int, Option("-k", min=1, help="How many passages.")] = 5,
    library: LibraryFolder = None,
    as_json: AsJson = False,
) -> None:
    """Find the passages that best match a query."""
    with Assistant(library) as assistant:
        passages = assistant.search(query, doc or (), k)
    if not passages:
        render.warn("Nothing in the library matches.")
    for passage in passages:
        records.emit(records.passage(passage)) if as_json else render.passage(passage)


@app.command()
def facts(
    name: str,
    page: Annotated[int | None, Option(min=1, help="Only this page's.")] = None,
    library: LibraryFolder = None,
    as_json: AsJson = False,
) -> None:
    """List every figure read from a document."""
    with Assistant(library) as assistant:
        found = [fact for fact in assistant.facts(name) if page in (None, fact.page)]
    if not as_json:
        return render.facts(found)
    for fact in found:
        records.emit(records.fact(fact))
    return None


@app.command()
def table(
    company: Annotated[list[str] | None, Option("--company", "-c", help="Repeatable. Default: all.")] = None,
    metric: Annotated[
        list[str] | None, Option("--metric", "-m", help="A line item, metric or formula. Repeatable.")
    ] = None,
    period: Annotated[
        list[str] | None, Option("--period", "-p", help="FY2023, Q2 2024, 2021-2023. Repeatable.")
    ] = None,
    statement: Annotated[
        str | None, Option("--statement", "-s", help="income, balance, cash flow, or a note table's title.")
    ] = None,
    output: Output = None,
    library: LibraryFolder = None,
    as_json: AsJson = False,
) -> None:
    """Tabulate companies by metrics by periods, or a whole statement across years."""
    if bool(metric) == bool(statement):
        raise typer.BadParameter("Give --metric or --statement, but not both.")
    with Assistant(library) as assistant:
        grid = assistant.grid(company or (), metric or (), period or (), statement)
        if output:
            assistant.export(grid, output)
    if as_json:
        for cell in grid.cells:
            records.emit(records.cell(cell))
    else:
        render.grid(grid)
    for warning in grid.warnings:
        render.warn(warning)


@app.command()
def calc(program: str, library: LibraryFolder = None, as_json: AsJson = False) -> None:
    """Run a program such as "subtract(120, 100), divide(#0, 100)" in exact decimals."""
    result = Assistant.calc(program)
    if as_json:
        records.emit({"value": result if isinstance(result, bool) else json_number(result)})
    else:
        print(("yes" if result else "no") if isinstance(result, bool) else f"{result:f}")


app.command()(ask)
app.command()(check)
app.add_typer(review.app, name="review")
app.command()(ui)
app.add_typer(evaluate.app, name="eval")


def _show_documents(documents: Sequence[Document], as_json: bool) -> None:
    if as_json:
        for document in documents:
            records.emit(records.document(document))
    elif documents:
        render.documents(documents)


def main() -> None:
    if isinstance(sys.stdout, TextIOWrapper):
        # A redirected console on Windows cannot hold every character that a filing has.
        sys.stdout.reconfigure(errors="replace")
    try:
        app()
    except TieoutError as error:
        render.warn(str(error), "red")
        sys.exit(1)
