"""`tieout check`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.padding import Padding
from rich.text import Text
from typer import Argument, Option

from ..assistant import Assistant
from . import records
from .options import AsJson, Documents, LibraryFolder, Llm
from .render import out, plain, warn

if TYPE_CHECKING:
    from ..tools.checker import Finding

_COLOURS = {"supported": "green", "contradicted": "bold red", "unverified": "yellow"}
_MOST_PAGES = 4


def check(
    draft: Annotated[Path, Argument(help="A Markdown, text, Word or PDF file.")],
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Write an annotated .html or .docx copy.")
    ] = None,
    strict: Annotated[
        bool, Option("--strict", help="Exit with status 1 if a claim is contradicted.")
    ] = False,
    question: Annotated[str | None, Option(help="Audit the draft as an answer to this question.")] = None,
    doc: Documents = None,
    llm: Llm = None,
    library: LibraryFolder = None,
    as_json: AsJson = False,
) -> None:
    """Tie each claim of a draft to its page in the filings."""
    from ..assistant.annotating import annotate, check_target

    if output:
        check_target(output, draft)
    with Assistant(library, llm) as assistant:
        tieout = assistant.check(draft, question=question, documents=doc or ())
    for finding, record in zip(tieout, tieout.to_dicts(), strict=True):
        records.emit(record) if as_json else _show(finding)
    warn(f"{tieout}." if len(tieout) else f"{draft.name} makes no claim that can be checked.", "bold")
    if output:
        annotate(tieout, output)
        warn(f"Wrote {output}.", "")
    raise typer.Exit(1 if strict and tieout.status == "contradicted" else 0)


def _show(finding: "Finding") -> None:
    status = plain(f"{finding.status:<13}", _COLOURS[finding.status])
    out.print(
        Text.assemble(plain(f"{finding.line:>4}  ", "dim"), status, plain(finding.text)), soft_wrap=True
    )
    pages = list(dict.fromkeys(f"{each.document}, page {each.page}" for each in finding.citations))
    out.print(
        Padding(
            Text.assemble(
                plain(f"{finding.reason} ", "dim" * (finding.status == "supported")),
                plain("; ".join(pages[:_MOST_PAGES]), "cyan"),
            ),
            (0, 0, 0, 6),
            expand=False,
        )
    )
