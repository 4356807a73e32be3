"""Looks a text up in `vocabulary.toml`."""

import re
import tomllib
from collections import defaultdict
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

_WORD = re.compile(r"[a-z]+|[%∆δ]")


@cache
def _vocabulary() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("vocabulary.toml").read_text(encoding="utf-8"))


def legal_words() -> list[str]:
    return _vocabulary()["names"]["legal_words"]


@lru_cache(maxsize=1 << 10)
def statement_kinds(title: str) -> tuple[str, ...]:
    """The primary statements that a title may name. Spaces are ignored, as titles are often letter-spaced."""
    squashed = "".join(words_of(title))
    if not any(
        word in squashed for word in _vocabulary()["names"]["statement_words"]
    ) or "not_primary" in traits(title):
        return ()
    titles = _vocabulary()["statement_titles"]
    return tuple(kind for kind, parts in titles.items() if any(part in squashed for part in parts))


@cache
def _index() -> dict[str, list[tuple[str, str, re.Pattern[str] | None]]]:
    """Phrases by their longest word, so that a text is tried against only a few."""
    lists = {trait: phrases for trait, phrases in _vocabulary().items() if isinstance(phrases, list)}
    lists |= {f"{kind}_row": phrases for kind, phrases in _vocabulary()["statement_rows"].items()}
    index = defaultdict(list)
    for trait, phrases in lists.items():
        for phrase in phrases:
            parts = f" {phrase} ".split("* ")
            gapped = re.compile(r"(?:\S+ ){0,6}".join(map(re.escape, parts))) if len(parts) > 1 else None
            key = max(_WORD.findall(phrase), key=len, default="")
            index[key].append((trait, parts[0], gapped))
    return dict(index)


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.lower())


@lru_cache(maxsize=1 << 14)
def traits(text: str) -> frozenset[str]:
    """The name of each list that has a phrase found in the text."""
    index, words = _index(), words_of(text)
    spaced = " ".join(["", "^", *words, "$", ""])
    return frozenset(
        [
            trait
            for word in words or [""]
            for trait, phrase, gapped in index.get(word, ())
            if phrase in spaced and (gapped is None or gapped.search(spaced))
        ]
    )
