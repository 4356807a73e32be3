"""`tieout eval`: each suite is a module of `evals`, imported only when it runs."""

from contextlib import nullcontext
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from ..assistant import Assistant
from ..ingest.library import Library
from . import records, render
from .evaluate_claims import COMMANDS
from .options import AsJson, LibraryFolder, Llm

app = typer.Typer(help="Measure accuracy or speed.", no_args_is_help=True, rich_markup_mode=None)
Data = Annotated[Path, Argument(exists=True)]
Misses = Annotated[bool, Option("--misses", help="List each miss.")]


def _run(suite: str, as_json: bool, *arguments: Any, **options: Any) -> None:
    result = import_module(f"..evals.{suite}", __package__).run(*arguments, **options)
    records.emit(result) if as_json else render.metrics(result)


@app.command()
def answers(
    data: Data,
    details: Annotated[bool, Option("--records", help="Add a record of each question.")] = False,
    replan: Annotated[bool, Option(help="Let the controller add tasks.")] = True,
    llm: Llm = None,
    library: LibraryFolder = None,
    as_json: AsJson = False,
) -> None:
    """Ask a file of questions of the library, and score the answers."""
    with Assistant(library, llm, replan, reviews=False) as assistant:
        _run("answers", as_json, data, assistant, details)


@app.command()
def linker(
    data: Data, misses: Misses = False, library: LibraryFolder = None, as_json: AsJson = False
) -> None:
    """Score the companies, periods, measures and numbers found in a file of labelled questions."""
    with Assistant(library) as assistant:
        _run("linker", as_json, data, assistant, misses)


@app.command()
def statements(library: LibraryFolder = None, as_json: AsJson = False) -> None:
    """Count the library's filings in which each of six headline figures is found."""
    with Assistant(library) as assistant:
        _run("statements", as_json, assistant)


@app.command()
def search(data: Data, library: LibraryFolder = None, as_json: AsJson = False) -> None:
    """Score retrieval. DATA holds filings/ and questions/; without --library a temporary one is built."""
    with Library(library) if library else nullcontext() as opened:
        _run("search", as_json, data, opened)


@app.command()
def routing(
    data: Data,
    baselines: Annotated[
        bool, Option(help="Also score a few-shot prompt and an embedding classifier.")
    ] = True,
    examples: Annotated[
        Path | None, Option(exists=True, help="What the embedding classifier learns from.")
    ] = None,
    llm: Llm = None,
    library: LibraryFolder = None,
    as_json: AsJson = False,
) -> None:
    """Score the planner's choice of tools."""
    _run("routing", as_json, data, library, llm, baselines, examples)


@app.command()
def identity(
    data: Data,
    key: Annotated[Path | None, Option(exists=True, help="Default: identity.jsonl in DATA.")] = None,
    as_json: AsJson = False,
) -> None:
    """Score the company, form and period read from files given random names."""
    _run("identity", as_json, data, key)


@app.command()
def tables(
    data: Data,
    printed: Annotated[
        Path | None, Option(metavar="DIR", help="Also score Chromium's PDFs, kept in DIR.")
    ] = None,
    misses: Misses = False,
    as_json: AsJson = False,
) -> None:
    """Score table reading against the filers' own inline XBRL tags."""
    _run("tables", as_json, data, printed, misses)


@app.command()
def finqa(data: Data, as_json: AsJson = False) -> None:
    """Score the reasoner, and the calculator, on a FinQA split."""
    _run("finqa", as_json, data)


@app.command()
def convfinqa(data: Data, as_json: AsJson = False) -> None:
    """Score the reasoner on ConvFinQA, by turn, on its own earlier answers."""
    _run("convfinqa", as_json, data)


@app.command()
def tatqa(data: Data, as_json: AsJson = False) -> None:
    """Score the reasoner on TAT-QA."""
    _run("tatqa", as_json, data)


@app.command()
def speed(
    data: Data,
    limit: Annotated[int | None, Option(min=1, help="Use only this many files.")] = None,
    as_json: AsJson = False,
) -> None:
    """Time Tieout beside the plain stack on a folder of PDFs. Needs the `evals` extra."""
    _run("speed", as_json, data, limit)


@app.command("app-speed")
def app_speed(data: Data, library: LibraryFolder = None, as_json: AsJson = False) -> None:
    """Time a question in the app beside the same call from Python. Needs the `evals` extra and Chromium."""
    _run("app_speed", as_json, data, library)


for command in COMMANDS:
    app.command()(command)
