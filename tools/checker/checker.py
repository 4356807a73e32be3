"""Ties out each claim of a text."""

from collections.abc import Sequence

from ...ingest.library import Library
from ..figures import Figures
from ..linker import Linker
from .entailment import is_entailed, split


class Checker:
    def __init__(self, library: Library, linker: Linker, figures: Figures) -> None:
        self._library, self._linker, self._figures = library, linker, figures

    def follows(self, text: str, evidence: Sequence[str]) -> bool:
        """Whether every figure and sentence of the text is supported by this evidence alone."""
        said = split(text)
        return bool(said and evidence) and all(is_entailed(sentence, evidence) for sentence in said)
