"""The `tieout eval` commands that measure the checker, and the report on any suite's result."""

from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from ..assistant import Assistant
from ..evals import report as reports
from . import records, render
from .options import AsJson, LibraryFolder, Llm

Data = Annotated[Path, Argument(exists=True, dir_okay=False)]
Limit = Annotated[int | None, Option(min=1, help="Score a seeded sample of this many.")]
Report = Annotated[Path | None, Option("--report", metavar="FILE", help="Also write an HTML report.")]


def _score(suite: str, report: Path | None, as_json: bool, *arguments: Any) -> None:
    result = import_module(f"..evals.{suite}", __package__).run(*arguments)
    if as_json:
        records.emit(result)
    else:
        render.metrics({name: value for name, value in result.items() if name != "records"})
    if report:
        reports.write(result, report)


def claims(data: Data, report: Report = None, library: LibraryFolder = None, as_json: AsJson = False) -> None:
    """Check a file of sentences known to be true or false: JSON Lines of id, text, truth, error."""
    with Assistant(library) as assistant:
        _score("claims", report, as_json, data, assistant)


def graded(
    data: Data,
    limit: Limit = None,
    report: Report = None,
    llm: Llm = None,
    library: LibraryFolder = None,
    as_json: AsJson = False,
) -> None:
    """Audit other models' answers, and score the audit against people's grades."""
    with Assistant(library, llm) as assistant:
        _score("graded", report, as_json, data, assistant, limit)


def findver(
    data: Data,
    limit: Limit = None,
    report: Report = None,
    library: LibraryFolder = None,
    as_json: AsJson = False,
) -> None:
    """Score the check of prose against given evidence on FinDVer."""
    with Assistant(library) as assistant:
        _score("findver", report, as_json, data, assistant, limit)


def hallucination(
    data: Annotated[
        Path | None, Argument(exists=True, dir_okay=False, help="Your own questions, as for ask --batch.")
    ] = None,
    limit: Annotated[int, Option(min=1, help="How many of the library's figures to make cases from.")] = 20,
    report: Report = None,
    llm: Llm = None,
    library: LibraryFolder = None,
    as_json: AsJson = False,
) -> None:
    """Plant errors, ask the unanswerable and alter documents, all from the library's own figures."""
    with Assistant(library, llm) as assistant:
        _score("hallucination", report, as_json, data, assistant, limit, partial(Assistant, llm=llm))


def report(
    result: Data,
    baseline: Annotated[Path | None, Argument(exists=True, help="An earlier result to compare with.")] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Default: RESULT as .html.")
    ] = None,
) -> None:
    """Turn any suite's --json output into an HTML report."""
    target = output or result.with_suffix(".html")
    reports.write(reports.read_result(result), target, reports.read_result(baseline) if baseline else None)
    render.warn(f"Wrote {target}.", "")


COMMANDS = (claims, graded, findver, hallucination, report)
