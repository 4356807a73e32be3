"""The `tieout` command."""

import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer
from typer import Argument, Option

from ..assistant import Assistant
from ..assistant.answer import json_number
from ..assistant.batch import ask_all
from ..core.errors import TieoutError
from ..core.evidence import Document
from ..ingest.library import AddReport
from . import evaluate, records, render
from .options import AsJson, Documents, LibraryFolder, Llm

app = typer.Typer(
    help="Ask your filings questions, privately, with every figure tied to its page.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.add_typer(evaluate.app, name="eval")


@app.callback()
def shared(context: typer.Context, library: LibraryFolder = None, as_json: AsJson = False) -> None:
    # The two options may come before the command as well as after it.
    defaults = {"library": library, "as_json": as_json}
    suites = {each.callback.__name__: defaults for each in evaluate.app.registered_commands if each.callback}
    context.default_map = {context.invoked_subcommand or "": defaults | suites}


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
        report = _added(assistant, paths, overrides)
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
def ask(
    question: Annotated[str | None, Argument(help="Leave it out to chat.")] = None,
    files: Annotated[list[Path] | None, Argument(help="Add these, and ask of them.")] = None,
    doc: Documents = None,
    batch: Annotated[
        Path | None, Option(metavar="FILE", help="JSON Lines of id, question, history, documents.")
    ] = None,
    sample: Annotated[bool, Option("--sample", help="Ask of the bundled sample report.")] = False,
    steps: Annotated[bool, Option("--steps", help="Show each step as it runs.")] = False,
    llm: Llm = None,
    library: LibraryFolder = None,
    as_json: AsJson = False,
) -> None:
    """Answer a question, with the page for every figure."""
    if batch and (question or doc or sample):
        raise typer.BadParameter("--batch takes its questions, and their documents, from its file.")
    if question is None and not batch and not sys.stdin.isatty():
        raise typer.BadParameter("Give a question, or --batch FILE.")
    with _library_for(library, sample and not (files or doc)) as folder, Assistant(folder, llm) as assistant:
        if batch:
            raise typer.Exit(_ask_batch(assistant, batch, as_json))
        given = [*(files or []), *([_sample()] if sample else [])]
        report = _added(assistant, given, {}) if given else AddReport([], [])
        if report.failures and not report.documents:
            raise typer.Exit(1)
        scope = [*(doc or []), *(each.name for each in report.documents)]
        history: list[str] = []
        for asked in [question] if question is not None else iter(_prompt, ""):
            on_step = render.step if steps else lambda _: None
            answer = assistant.ask(asked, documents=scope, history=history, on_step=on_step)
            records.emit(answer.to_dict()) if as_json else render.answer(answer)
            history.append(asked)
    raise typer.Exit(1 if report.failures else 0)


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
    library: LibraryFolder = None,
    as_json: AsJson = False,
) -> None:
    """Tabulate companies by metrics by periods, or a whole statement across years."""
    if bool(metric) == bool(statement):
        raise typer.BadParameter("Give --metric or --statement, but not both.")
    with Assistant(library) as assistant:
        grid = assistant.grid(company or (), metric or (), period or (), statement)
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


def _added(assistant: Assistant, paths: Sequence[Path], overrides: dict[str, str | None]) -> AddReport:
    with render.progress_bar() as progress:
        report = assistant.add(paths, progress, **overrides)
    for document in report.documents:
        for warning in document.warnings:
            render.warn(f"{document.name}: {warning}")
    for failure in report.failures:
        render.warn(failure.message, "red")
    return report


def _show_documents(documents: Sequence[Document], as_json: bool) -> None:
    if as_json:
        for document in documents:
            records.emit(records.document(document))
    elif documents:
        render.documents(documents)


def _ask_batch(assistant: Assistant, path: Path, as_json: bool) -> int:
    failed = False
    for asked, answer, record in ask_all(assistant, path):
        failed |= "error" in record
        if as_json:
            records.emit(record)
            if "error" in record:
                render.warn(record["error"], "red")
        else:
            render.out.print(render.plain(f"\n{record['id']}. {asked.get('question', '')}", "italic"))
            render.answer(answer)
    return int(failed)


def _library_for(library: Path | None, is_sample_only: bool) -> AbstractContextManager[Path | str | None]:
    """Trying the sample leaves no fictional company among the user's own."""
    return TemporaryDirectory() if is_sample_only and library is None else nullcontext(library)


def _sample() -> Path:
    from ..ingest.sample import SAMPLE

    return SAMPLE


def _prompt() -> str:
    try:
        return render.err.input("\n[bold]Ask[/] [dim](Enter to leave)[/]: ").strip()
    except EOFError:
        return ""


def main() -> None:
    try:
        app()
    except TieoutError as error:
        render.warn(str(error), "red")
        sys.exit(1)
