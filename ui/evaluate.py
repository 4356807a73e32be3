"""`tieout eval`: each suite is a module of `evals`, imported only when it runs."""

from importlib import import_module
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from ..assistant import Assistant
from . import records, render
from .options import AsJson, LibraryFolder, Llm

app = typer.Typer(help="Measure accuracy or speed.", no_args_is_help=True, rich_markup_mode=None)
Data = Annotated[Path, Argument(exists=True)]
Misses = Annotated[bool, Option("--misses", help="List each miss.")]
SUITES = ("answers", "search", "linker", "routing", "identity", "tables", "statements", "finqa", "convfinqa", "tatqa", "speed")


def _run(suite: str, as_json: bool, *arguments: Any, **options: Any) -> None:
    result = import_module(f"..evals.{suite}", __package__).run(*arguments, **options)
    records.emit(result) if as_json else render.metrics(result)


@app.command()
def answers(
    data: Data,
    misses: Misses = False,
    replan: Annotated[bool, Option(help="Let the controller add tasks.")] = True,
    llm: Llm = None,
    library: LibraryFolder = None,
    as_json: AsJson = False,
) -> None:
    """Ask a file of questions of the library, and score the answers."""
    with Assistant(library, llm, replan) as assistant:
        _run("answers", as_json, data, assistant, misses)
