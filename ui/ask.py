"""`tieout ask`: one question, a chat, or a batch."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer
from typer import Argument, Option

from ..assistant import Answer, Assistant, Status, Step
from ..assistant.batch import ask_all
from ..assistant.exports.files import checked_suffix
from ..ingest.library import AddReport
from ..ingest.sample import SAMPLE
from . import records, render
from .options import AsJson, Documents, LibraryFolder, Llm, Output


def ask(
    question: Annotated[str | None, Argument(help="Leave it out to chat.")] = None,
    files: Annotated[list[Path] | None, Argument(help="Add these, and ask of them.")] = None,
    doc: Documents = None,
    batch: Annotated[
        Path | None, Option(metavar="FILE", help="JSON Lines of id, question, history, documents.")
    ] = None,
    sample: Annotated[bool, Option("--sample", help="Ask of the bundled sample report.")] = False,
    steps: Annotated[bool, Option("--steps", help="Show each step as it runs.")] = False,
    output: Output = None,
    llm: Llm = None,
    library: LibraryFolder = None,
    as_json: AsJson = False,
) -> None:
    """Answer a question, with the page for every figure."""
    if batch and (question or doc or sample):
        raise typer.BadParameter("--batch takes its questions, and their documents, from its file.")
    if question is None and not batch and not sys.stdin.isatty():
        raise typer.BadParameter("Give a question, or --batch FILE.")
    if output:
        checked_suffix(output)
    # Trying the sample leaves no fictional company among the user's own.
    is_trial = sample and not (files or doc or library)
    with (
        TemporaryDirectory() if is_trial else nullcontext(library) as folder,
        Assistant(folder, llm, reviews=not is_trial) as assistant,
    ):
        paths = [*(files or []), *[SAMPLE] * sample]
        report = added(assistant, paths) if paths else AddReport([], [])
        if report.failures and not report.documents:
            raise typer.Exit(1)
        if batch:
            answers, has_failed = _ask_batch(assistant, batch, as_json)
        else:
            scope = [*(doc or []), *(each.name for each in report.documents)]
            questions = iter(_prompt, "") if question is None else [question]
            on_step = render.step if steps else lambda _: None
            answers, has_failed = (
                list(_chat(assistant, questions, scope, on_step, as_json)),
                bool(report.failures),
            )
        if output and answers:
            assistant.export(answers, output)
    raise typer.Exit(int(has_failed))


def added(assistant: Assistant, paths: Sequence[Path], **overrides: str | None) -> AddReport:
    """Add files with a progress bar, and report each warning and failure."""
    with render.progress_bar() as progress:
        report = assistant.add(paths, progress, **overrides)
    for document in report.documents:
        for warning in document.warnings:
            render.warn(f"{document.name}: {warning}")
    for failure in report.failures:
        render.warn(failure.message, "red")
    return report


def _chat(
    assistant: Assistant,
    questions: Iterable[str],
    scope: list[str],
    on_step: Callable[[Step], None],
    as_json: bool,
) -> Iterator[Answer]:
    history: list[str] = []
    for question in questions:
        answer = assistant.ask(question, documents=scope, history=history, on_step=on_step)
        history.append(question)
        records.emit(answer.to_dict()) if as_json else render.answer(answer)
        if answer.status is Status.NEEDS_REVIEW and answer.standing.item and not as_json:
            render.warn(f"Review it with: tieout review show {answer.standing.item}", "dim")
        yield answer


def _ask_batch(assistant: Assistant, path: Path, as_json: bool) -> tuple[list[Answer], bool]:
    answers, has_failed = [], False
    for asked, answer, record in ask_all(assistant, path):
        answers.append(answer)
        has_failed |= "error" in record
        if as_json:
            records.emit(record)
        else:
            render.out.print(render.plain(f"\n{record['id']}. {asked.get('question', '')}", "italic"))
            render.answer(answer)
        if as_json and "error" in record:
            render.warn(record["error"], "red")
    return answers, has_failed


def _prompt() -> str:
    try:
        return render.err.input("\n[bold]Ask[/] [dim](Enter to leave)[/]: ").strip()
    except EOFError:
        return ""
