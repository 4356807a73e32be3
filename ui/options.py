"""The options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

LibraryFolder = Annotated[
    Path | None,
    Option(
        "--library",
        metavar="DIR",
        help="The library's folder. Default: TIEOUT_LIBRARY, or your data directory.",
    ),
]
AsJson = Annotated[bool, Option("--json", help="Print JSON Lines and nothing else.")]
Documents = Annotated[
    list[str] | None, Option("--doc", metavar="NAME", help="Use only this document. Repeatable.")
]
Output = Annotated[
    Path | None,
    Option("--output", "-o", metavar="FILE", help="Also write a workbook (.xlsx) or the evidence (.pdf)."),
]
Llm = Annotated[
    str | None,
    Option("--llm", metavar="MODEL", help="Plan with your own LLM: a GGUF file, a URL or provider:model."),
]
