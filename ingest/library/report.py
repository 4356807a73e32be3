"""What adding files gives back."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ...core.evidence import Document

Progress = Callable[[int, int, str], None]
"""Called in the caller's thread with the files done, the files in all, and the name of the last one done."""


class Failure(NamedTuple):
    path: Path
    message: str


@dataclass(frozen=True, slots=True)
class AddReport:
    documents: list[Document]
    """Added or already there, each once, in the order given."""
    failures: list[Failure]
