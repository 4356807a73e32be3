"""TAT-QA's exact match and F1: answers are compared as text, once numbers are rounded and scaled."""

import re
import string
from collections.abc import Sequence

from ..core.quantities import SCALES

_FACTORS = {"percent": 0.01, "hundred": 100} | {
    word: 10 ** SCALES[word] for word in ("thousand", "million", "billion")
}
_NOT_OF_A_NUMBER = str.maketrans("", "", "'\"\\$€£¥%(),[]")
_PUNCTUATION = str.maketrans("", "", string.punctuation)


def score(spans: Sequence[str], scale: str, gold: Sequence[str], gold_scale: str) -> tuple[bool, float]:
    """Exact match and F1. One number given with no scale may also be a percent written as a fraction."""
    expected = written(gold, gold_scale)
    attempts = [written(spans, scale)]
    if len(spans) == 1 and not scale and "%" not in spans[0] and (number := to_number(spans[0])) is not None:
        attempts.append(normalize(f"{number:.4f}"))
    return expected in attempts, max(_f1(attempt, expected) for attempt in attempts)


def written(spans: Sequence[str], scale: str) -> str:
    return normalize(" ".join(_scaled(span, scale) for span in sorted(spans)))


def to_number(text: str) -> float | None:
    """The protocol's own reading of a number, quirks included: `(5)` is negative but `(5,000)` is not."""
    words = text.translate(_NOT_OF_A_NUMBER).split()
    if not words or not re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)", words[0]):
        return None
    if len(words) > 1 and _factor(words[1]) == 1:
        return None
    scaled = re.search(r"[\d.]+\s?[a-zA-Z]+", text)
    sign = -1 if re.search(r"\([\d.\s]+\)", text) else 1
    percent = 0.01 if re.search(r"[\d.\s]+%", text) else 1
    return round(float(words[0]) * _factor(scaled[0] if scaled else "") * sign * percent, 4)


def normalize(text: str) -> str:
    words = []
    for word in text.lower().split():
        word = word if to_number(word) is not None else word.translate(_PUNCTUATION)
        number = to_number(word)
        words.append(word if number is None else str(number + 0.0))
    return " ".join(word for word in words if word not in ("", "a", "an", "the"))


def _factor(text: str) -> float:
    return next((factor for word, factor in _FACTORS.items() if word in text.lower()), 1)


def _scaled(span: str, scale: str) -> str:
    number = to_number(span)
    if number is None:
        return f"{span} {scale}"
    return f"{number if '%' in span else round(number, 2) * _factor(scale):.4f}"


def _f1(attempt: str, expected: str) -> float:
    ours, theirs = set(attempt.split()), set(expected.split())
    return round(2 * len(ours & theirs) / (len(ours) + len(theirs)), 2) if ours or theirs else 1.0
