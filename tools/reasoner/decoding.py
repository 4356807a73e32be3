"""Run the network over a window and search for its likeliest answers."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...core.models.runtime import Network
from .shapes import SLOTS, Act, Shape
from .window import Window

BEAM = 10
MAX_PROPOSALS = 30
IMPOSSIBLE = -100.0
NEGLIGIBLE = np.log(1e-4)
"""A path this much less likely than the best answer so far is dropped."""


class Proposal(NamedTuple):
    log_chance: float
    shape: Shape
    places: tuple[int, ...]
    """Places among the window's items."""
    scale: int


class Decoding(NamedTuple):
    proposals: list[Proposal]
    absent: float
    """The chance that the page does not hold the answer."""
    relevance: np.ndarray
    """Each item's log odds of being used."""
    bounds: np.ndarray
    """Each token's scores for starting and for ending a quotation."""


class Decoder:
    def __init__(self, folder: Path, shapes: Sequence[Shape]) -> None:
        self._encoder, self._decoder = Network(folder / "encoder.onnx"), Network(folder / "decoder.onnx")
        self._shapes = shapes

    def decode(self, window: Window, acts: Collection[Act]) -> Decoding:
        """A beam search. Each step either points at one more item or ends the path with a shape."""
        relations, count = window.relations[None], len(window.items)
        read = self._encoder(
            tokens=window.tokens[None].astype(np.int64),
            spans=window.spans[None].astype(np.int64),
            features=window.features[None],
            relations=relations,
        )
        given = {"question": read["question"], "items": read["items"], "relations": relations}
        barred = np.array([0 if shape.act in acts else -np.inf for shape in self._shapes])
        paths: list[tuple[int, ...]] = [()]
        chances = np.zeros(1)
        proposals: list[Proposal] = []
        absent = 0.0
        while paths and len(paths[0]) <= len(SLOTS):
            step = self._decoder(**given, chosen=np.array([(*path, 0) for path in paths], np.int64))
            totals = step["moves"] + chances[:, None]
            if not paths[0]:
                absent = float(np.exp(totals[0, count + self._shapes.index(Shape(Act.NONE, 0))]))
            proposals += [
                Proposal(chance, self._shapes[shape], paths[path], int(step["scales"][path].argmax()))
                for path, shape, chance in _best(totals[:, count:] + barred, MAX_PROPOSALS, IMPOSSIBLE)
            ]
            floor = max((each.log_chance for each in proposals), default=IMPOSSIBLE) + NEGLIGIBLE
            grown = _best(totals[:, :count], BEAM, floor)
            paths = [(*paths[path], place) for path, place, _ in grown]
            chances = np.array([chance for *_, chance in grown])
        proposals.sort(key=lambda each: -each.log_chance)
        return Decoding(proposals[:MAX_PROPOSALS], absent, read["relevance"][0], read["bounds"][0])


def quoted(window: Window, place: int, bounds: np.ndarray) -> slice:
    """The likeliest stretch of a sentence, as characters of its line."""
    first, last = window.spans[place, 0]
    scores = bounds[first:last, 0, None] + bounds[None, first:last, 1]
    scores[np.tril_indices(last - first, -1)] = -np.inf
    start, stop = divmod(int(scores.argmax()), last - first)
    return slice(window.characters[first + start, 0], window.characters[first + stop, 1])


def _best(scores: np.ndarray, count: int, floor: float) -> list[tuple[int, int, float]]:
    """The row, column and value of the highest scores."""
    order = np.argsort(-scores, axis=None)[:count]
    found = [(*divmod(int(flat), scores.shape[1]), float(scores.flat[flat])) for flat in order]
    return [(row, column, score) for row, column, score in found if score > floor]
