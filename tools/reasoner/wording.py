"""Text as the stems and cues that the features compare."""

import re
import tomllib
from functools import lru_cache
from pathlib import Path

from ...core.dates import YEAR
from ...core.words import normal, tokens, words

STEM_LETTERS = 6

_WORDING = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
_YEAR = re.compile(rf"(?<![\d$.,]){YEAR}(?![\d%]|[.,]\d)")


def stem(word: str) -> str:
    """Crude on purpose: "amortized" and "amortization" meet, and so do many misspellings."""
    for ending in ("ing", "ed", "e"):
        if len(word) > len(ending) + 3 and word.endswith(ending):
            return word.removesuffix(ending)[:STEM_LETTERS]
    return word[:STEM_LETTERS]


_IGNORED = frozenset(map(normal, _WORDING["ignored"].split()))
WEAK = frozenset(stem(normal(word)) for word in _WORDING["weak"].split())
CUES = {
    place: {name: frozenset(map(normal, group.split())) for name, group in _WORDING[place].items()}
    for place in ("question", "label", "lead")
}


@lru_cache(maxsize=20_000)
def stems(text: str) -> tuple[str, ...]:
    return tuple(stem(word) for word in words(text) if word not in _IGNORED)


@lru_cache(maxsize=20_000)
def cues(place: str, text: str) -> tuple[bool, ...]:
    """For each group of words listed for this place, whether the text has one of them."""
    present = {token.word for token in tokens(text)}
    return tuple(not group.isdisjoint(present) for group in CUES[place].values())


def asked_for(question: str) -> str:
    """The kind of figure that the question's wording calls for: `percent`, `ratio`, `amount` or `any`."""
    said = _spaced(question)
    kinds = _WORDING["asked_for"].items()
    return next((kind for kind, phrases in kinds if any(_spaced(each) in said for each in phrases)), "any")


def _spaced(text: str) -> str:
    return f" {' '.join(token.word for token in tokens(text))} "


def find_years(text: str) -> list[re.Match[str]]:
    return list(_YEAR.finditer(text))


def years(text: str) -> list[int]:
    return [int(match[0]) for match in find_years(text)]
