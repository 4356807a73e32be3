"""Extractive question answering over any text."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...core.models import span_model
from ...core.models.encoders import Window
from ...core.models.instructed import softmax
from ...core.words import squeeze
from ...ingest.sentences import sentences

_LONGEST_ANSWER = 40


class Extract(NamedTuple):
    """`answer` is `text[start:stop]`."""

    answer: str
    start: int
    stop: int
    confidence: float
    """How sure the model is of this span, given that the text holds an answer at all."""
    sentence: str


def extract(question: str, text: str) -> Extract | None:
    """The stretch of the text that best answers the question; None if the text is blank."""
    best = max(_spans(question, text), default=None)
    if best is None:
        return None
    _, confidence, start, stop = best
    around = [text[first:last] for first, last in sentences(text) if first < stop and start < last]
    return Extract(text[start:stop], start, stop, confidence, squeeze(" ".join(around)))


def _spans(question: str, text: str) -> Iterator[tuple[float, float, int, int]]:
    """Each window's best span, led by its logit, which unlike a probability compares across windows."""
    for window in span_model().windows(question, text):
        chances = np.triu(np.tril(np.outer(softmax(window.starts), softmax(window.ends)), _LONGEST_ANSWER))
        first, last = divmod(int(chances.argmax()), len(chances))
        # Spans that share the best one's start or end are the same answer, cut a little differently.
        confidence = chances[first].sum() + chances[:, last].sum() - chances[first, last]
        logit = window.starts[first] + window.ends[last]
        yield float(logit), float(confidence), *_whole_words(window, first, last)


def _whole_words(window: Window, first: int, last: int) -> tuple[int, int]:
    words = window.words
    last = len(words) - 1 - words[::-1].index(words[last])
    return window.offsets[words.index(words[first])][0], window.offsets[last][1]
