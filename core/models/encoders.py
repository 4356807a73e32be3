"""The models that read a text, or a pair of texts, in one pass."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tokenizers import Encoding

from .runtime import Network, load_tokenizer


class _Bert:
    def __init__(self, folder: Path) -> None:
        self._tokenizer = load_tokenizer(folder)
        self._network = Network(folder / "model.onnx")

    def _run(self, tokens: Encoding) -> np.ndarray:
        ids, types = np.array([tokens.ids, tokens.type_ids], np.int64)
        return self._network(ids=ids, types=types)["output"]


class Encoder(_Bert):
    width = 384

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self._tokenizer.enable_truncation(256)

    def knows(self, word: str) -> bool:
        """Whether the word is common enough to be one token, which a typo or a ticker seldom is."""
        return self._tokenizer.token_to_id(word.lower()) is not None

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """One unit vector a text, from its first 256 tokens."""
        vectors = [self._run(self._tokenizer.encode(text)) for text in texts]
        return np.array(vectors, np.float32).reshape(-1, self.width)


class CrossEncoder(_Bert):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self._tokenizer.enable_truncation(512)

    def score(self, query: str, passages: Sequence[str]) -> np.ndarray:
        """One logit a passage, from about -11 (unrelated) to 11 (answers the query)."""
        scores = [self._run(self._tokenizer.encode(query, passage)).item() for passage in passages]
        return np.array(scores, np.float32)


class Window(NamedTuple):
    """For each token: its characters, its word, and the logits that an answer starts or ends there."""

    offsets: list[tuple[int, int]]
    words: list[int | None]
    starts: np.ndarray
    ends: np.ndarray


class SpanModel(_Bert):
    _QUESTION_TOKENS, _WINDOW_TOKENS, _OVERLAP = 64, 317, 96

    def windows(self, question: str, text: str) -> Iterator[Window]:
        """The whole text, in overlapping windows."""
        asked, tokens = (self._tokenizer.encode(each, add_special_tokens=False) for each in (question, text))
        asked.truncate(self._QUESTION_TOKENS, direction="left")
        tokens.truncate(self._WINDOW_TOKENS, stride=self._OVERLAP)
        opening, separator = (self._tokenizer.token_to_id(mark) for mark in ("[CLS]", "[SEP]"))
        before = [opening, *asked.ids, separator]
        for window in (tokens, *tokens.overflowing) if tokens.ids else ():
            ids = np.array([*before, *window.ids, separator], np.int64)
            logits = self._network(ids=ids, types=np.zeros_like(ids))["output"][len(before) : -1]
            yield Window(window.offsets, window.word_ids, logits[:, 0], logits[:, 1])
