"""Static vectors: a text is the sum of its distinct words, each looked up in a table that we ship."""

import string
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import numpy as np

MODEL = "filing-words-1"
"""New weights get a new name, and each document's index is then rebuilt when it is next searched."""

WEIGHTS = Path(__file__).with_name(f"{MODEL}.npz")
_LETTERS_ONLY = bytes(code if chr(code) in string.ascii_letters else 32 for code in range(256)).lower()


def words(text: str) -> list[bytes]:
    """Runs of letters in lower case. As bytes, because this is many times quicker than any tokenizer."""
    return text.encode("ascii", "replace").translate(_LETTERS_ONLY).split()


class StaticVectors:
    def __init__(self, file: Path) -> None:
        with np.load(file, allow_pickle=False) as weights:
            self._rows = {word: row for row, word in enumerate(weights["words"].tobytes().split())}
            # Sums of whole numbers come out the same in any order and on any machine.
            self._table = weights["directions"].astype(np.int16) * weights["lengths"][:, None]

    def encode(self, texts: Iterable[str]) -> np.ndarray:
        """A unit vector a text, or zeros for one with no known word."""
        sums = [self._sum(text) for text in texts]
        vectors = np.array(sums, np.float32).reshape(-1, self._table.shape[1])
        return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1)

    def _sum(self, text: str) -> np.ndarray:
        rows = set(map(self._rows.get, words(text)))
        rows.discard(None)
        return self._table.take(np.fromiter(rows, np.intp), axis=0).sum(axis=0, dtype=np.int32)


@cache
def static_vectors() -> StaticVectors:
    return StaticVectors(WEIGHTS)
