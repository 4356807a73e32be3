"""Matches wording that the vocabulary does not list to the catalogue, by learned similarity."""

from functools import cache
from pathlib import Path

import numpy as np

from ...core.models import encoder

WEIGHTS = Path(__file__).with_name("meanings.npz")
UNLISTED = "unlisted"
LIKELY = 0.6


def meaning_of(phrase: str) -> tuple[str, float] | None:
    """The likeliest catalogue key and its probability; None if the phrase may well name something else."""
    keys, weights, bias = _model()
    scores = weights @ encoder().encode([phrase])[0] + bias
    key, probability = str(keys[scores.argmax()]), float(1 / np.exp(scores - scores.max()).sum())
    return (key, probability) if key != UNLISTED and probability >= LIKELY else None


@cache
def _model() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    with np.load(WEIGHTS) as stored:
        return stored["keys"], stored["weights"].astype(np.float32), stored["bias"]
