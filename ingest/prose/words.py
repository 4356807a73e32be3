"""The word lists in `words.toml`, as sets."""

import tomllib
from pathlib import Path

_LISTS = tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))


def _words(name: str) -> frozenset[str]:
    return frozenset(_LISTS[name].split())


FILLERS = _words("hedges") | _words("links")
HEDGES = _words("hedges")
BREAKS = _words("breaks")
COMPARISONS = _words("comparisons")
CAUSES = _words("causes")
FORECASTS = _words("forecasts")
VERBS = _words("verbs")
RANGES = _words("ranges")
TIME = _words("time")
PARTS_OF_YEARS = _words("parts_of_years")
PREPOSITIONS = _words("prepositions")
NOT_REPORTING = _words("not_reporting")
NOT_COUNTED = _words("not_counted")
UNCOUNTED_PLURALS = _words("uncounted_plurals")
NUMBER_NAMES = _words("number_names")
CHANGES: dict[str, str] = {word: noun for noun, words in _LISTS["changes"].items() for word in words.split()}
CURRENCY_WORDS: dict[str, str] = _LISTS["currencies"]
