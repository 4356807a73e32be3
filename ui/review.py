"""`tieout review`: the queue, and decisions on it."""

import getpass
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from ..assistant import Assistant
from ..core.errors import InputError
from ..core.evidence import Fact
from . import records, render, review_render
from .options import AsJson, Documents, LibraryFolder

if TYPE_CHECKING:
    from ..assistant.review import Item, Review

app = typer.Typer(help="Review doubtful answers. Alone, it lists the queue.", rich_markup_mode=None)

Id = Annotated[int, Argument(min=1, metavar="ID", help="The item's number in the queue.")]
Note = Annotated[str, Option(help="Why, for the log.")]
Reviewer = Annotated[
    str | None, Option(metavar="NAME", envvar="TIEOUT_REVIEWER", help="Default: your login name.")
]
Version = Annotated[int | None, Option(help="The version you saw. Needed once someone else has decided.")]
Page = Annotated[int | None, Option(min=1, help="Choose from this page, not the operand's own.")]
Source = Annotated[str | None, Option("--doc", metavar="NAME", help="Choose from this document's --page.")]


@app.callback(invoke_without_command=True)
def queue(
    context: typer.Context,
    everything: Annotated[bool, Option("--all", help="Include settled items.")] = False,
    library: LibraryFolder = None,
    as_json: AsJson = False,
) -> None:
    if context.invoked_subcommand:
        context.default_map = {context.invoked_subcommand: {"library": library, "as_json": as_json}}
        return
    with Assistant(library) as assistant:
        review_render.queue(assistant.review.queue(everything), as_json)


@app.command()
def show(number: Id, library: LibraryFolder = None, as_json: AsJson = False) -> None:
    """Show an item with its evidence and operands."""
    _on_item(library, as_json, lambda review: review.item(number))


@app.command()
def send(
    question: str, doc: Documents = None, library: LibraryFolder = None, as_json: AsJson = False
) -> None:
    """Ask a question and queue its answer, doubtful or not."""
    with Assistant(library) as assistant:
        review_render.item(assistant.review.send(assistant.ask(question, documents=doc or ())), as_json)


@app.command()
def choices(
    number: Id,
    operand: Annotated[int, Argument(min=0, help="As `show` numbers it.")] = 0,
    page: Page = None,
    doc: Source = None,
    library: LibraryFolder = None,
    as_json: AsJson = False,
) -> None:
    """List the cells that `correct --pick` can put in an operand's place."""
    with Assistant(library) as assistant:
        review_render.numbered(assistant.review.choices(number, operand, page, doc), "Choice", as_json)


def _add_decision(action: str, summary: str) -> None:
    @app.command(action, help=summary)
    def decide(
        number: Id,
        note: Note = "",
        reviewer: Reviewer = None,
        version: Version = None,
        library: LibraryFolder = None,
        as_json: AsJson = False,
    ) -> None:
        signed = {"reviewer": _name(reviewer), "version": version}
        _on_item(library, as_json, lambda review: getattr(review, action)(number, note, **signed))


_add_decision("approve", "Accept an answer as it stands.")
_add_decision("reject", "Refuse the question from now on, rather than give this answer.")
_add_decision("undo", "Take back an item's latest decision, with its corrections.")


@app.command()
def correct(
    number: Id,
    edits: Annotated[
        list[str] | None,
        Option("--set", metavar="OPERAND=VALUE", help='As in "0=4,900 million". Repeatable.'),
    ] = None,
    picks: Annotated[
        list[str] | None,
        Option("--pick", metavar="OPERAND=CHOICE", help="Use a cell from `choices`. Repeatable."),
    ] = None,
    page: Page = None,
    doc: Source = None,
    everywhere: Annotated[
        bool | None,
        Option("--everywhere/--only-here", help="Whether a picked cell serves other questions too."),
    ] = None,
    program: Annotated[str | None, Option(help="Compute the answer with this program.")] = None,
    value: Annotated[str | None, Option(help="Give the figure outright.")] = None,
    unit: Annotated[str | None, Option(help="The result's unit, if it changes.")] = None,
    verdict: Annotated[bool | None, Option("--yes/--no", help="Give the verdict outright.")] = None,
    text: Annotated[str | None, Option(help="Word the answer yourself.")] = None,
    note: Note = "",
    reviewer: Reviewer = None,
    version: Version = None,
    library: LibraryFolder = None,
    as_json: AsJson = False,
) -> None:
    """Change an operand or the program, and recompute."""
    edited, picked = _pairs(edits or [], "--set"), _pairs(picks or [], "--pick")

    def decide(review: "Review") -> "Item":
        cells = {at: _chosen(review.choices(number, at, page, doc), choice) for at, choice in picked.items()}
        return review.correct(
            number, edited | cells, program=program, value=value, unit=unit, verdict=verdict, text=text,
            everywhere=everywhere, note=note, reviewer=_name(reviewer), version=version,
        )  # fmt: skip

    _on_item(library, as_json, decide)


@app.command()
def log(
    number: Annotated[int | None, Argument(min=1, metavar="[ID]", help="Only this item's.")] = None,
    library: LibraryFolder = None,
    as_json: AsJson = False,
) -> None:
    """List the decisions: who, when, before and after."""
    with Assistant(library) as assistant:
        review_render.log(assistant.review.log(number), as_json)


@app.command()
def export(file: Path, library: LibraryFolder = None, as_json: AsJson = False) -> None:
    """Write the approved and corrected answers as questions for `tieout eval answers`."""
    with Assistant(library) as assistant:
        counts = {
            "questions": assistant.review.export_eval_set(file),
            "unreviewed": len(assistant.review.queue()),
        }
    _report(
        counts, as_json, f"Wrote {counts['questions']} to {file}. Still unreviewed: {counts['unreviewed']}."
    )


@app.command()
def purge(library: LibraryFolder = None, as_json: AsJson = False) -> None:
    """Forget, for good, the corrections and decisions about documents that have been removed."""
    with Assistant(library) as assistant:
        count = assistant.review.purge()
    _report({"decisions": count}, as_json, f"Decisions forgotten: {count}.")


def _report(record: dict[str, Any], as_json: bool, sentence: str) -> None:
    records.emit(record) if as_json else render.out.print(render.plain(sentence), soft_wrap=True)


def _on_item(library: Path | None, as_json: bool, act: Callable[["Review"], "Item"]) -> None:
    with Assistant(library) as assistant:
        review_render.item(act(assistant.review), as_json)


def _name(reviewer: str | None) -> str:
    try:
        return reviewer or getpass.getuser()
    except (KeyError, OSError, ImportError):
        raise InputError("Your login name is unknown. Give --reviewer NAME.") from None


def _pairs(given: Sequence[str], option: str) -> dict[int, str]:
    pairs = [each.partition("=")[::2] for each in given]
    if not all(_is_index(operand) and rest for operand, rest in pairs):
        raise typer.BadParameter(
            f"Write {option} as the operand's number, = and what replaces it, as in 0=12."
        )
    return {int(operand): rest for operand, rest in pairs}


def _chosen(facts: Sequence[Fact], choice: str) -> Fact:
    if not (_is_index(choice) and int(choice) < len(facts)):
        raise InputError(
            f"There is no choice {choice!r}. `tieout review choices` lists the {len(facts)} there are."
        )
    return facts[int(choice)]


def _is_index(text: str) -> bool:
    return text.isdecimal() and len(text) < 10
