"""The checker's word lists."""

import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path

from ...core.words import Token, normal, spellings, tokens
from ..linker import vocabulary

_TABLE = tomllib.loads(Path(__file__).with_name("wording.toml").read_text("utf-8"))


class Phrasebook:
    """Phrases by name. The longest wins, and of equals the first listed."""

    def __init__(self, patterns: Mapping[str, Sequence[str]]) -> None:
        self._names: dict[tuple[str, ...], str] = {}
        for name, listed in patterns.items():
            for phrase in (phrase for pattern in listed for phrase in spellings(pattern)):
                self._names.setdefault(tuple(token.word for token in tokens(phrase)), name)
        self._longest = max(map(len, self._names))

    def opening(self, said: Sequence[Token]) -> tuple[str, int]:
        """The name of the phrase that these tokens start with and its length; ("", 0) if there is none."""
        return self._first([said[:count] for count in range(min(self._longest, len(said)), 0, -1)])

    def closing(self, said: Sequence[Token]) -> tuple[str, int]:
        return self._first([said[-count:] for count in range(min(self._longest, len(said)), 0, -1)])

    def _first(self, runs: Sequence[Sequence[Token]]) -> tuple[str, int]:
        keys = (tuple(token.word for token in run) for run in runs)
        return next(((self._names[key], len(key)) for key in keys if key in self._names), ("", 0))


def _word_set(text: str) -> frozenset[str]:
    return frozenset(map(normal, text.split()))


def _roles() -> dict[str, list[str]]:
    roles = _TABLE["roles"]
    ambiguous = {"higher", "lower", "gain", "contract"}
    return roles | {
        "up": [*roles["up"], *vocabulary.UP - ambiguous],
        "down": [*roles["down"], *vocabulary.DOWN - ambiguous],
    }


HEDGES, UNITS = Phrasebook(_TABLE["hedges"]), Phrasebook(_TABLE["units"])
FRACTIONS, MULTIPLES = Phrasebook(_TABLE["fractions"]), Phrasebook(_TABLE["multiples"])
ROLES = Phrasebook(_roles())
_WORDS = {name: _word_set(text) for name, text in _TABLE["words"].items()}
BURDENS, COMPARATIVES, EARLIER = _WORDS["burdens"], _WORDS["comparatives"], _WORDS["earlier"]
EXACT, GOVERNING, NEGATIVE = _WORDS["exact"], _WORDS["governing"], _WORDS["negative"]
OPENING, PACE, POSITIVE = _WORDS["opening"], _WORDS["pace"], _WORDS["positive"]
BASIS, CAUSING, FLOWING = _WORDS["basis"], _WORDS["causing"], _WORDS["flowing"]
RATES, TELLING, WHOLE = _WORDS["rates"], _WORDS["telling"], _WORDS["whole"]
COVERING, GATHERING = _WORDS["covering"], _WORDS["gathering"]
PARTS, SUPERLATIVES = _WORDS["parts"], _WORDS["superlatives"]
IMPLIED = {word: key for key, text in _TABLE["implied"].items() for word in _word_set(text)}
NARROWING = vocabulary.NARROWING | _WORDS["narrowing"]
GROWTH_OF: dict[str, str] = _TABLE["growth_of"]
PER_SHARE: dict[str, str] = _TABLE["per_share"]
ALSO_MEANS: dict[str, list[str]] = _TABLE["also_means"]
