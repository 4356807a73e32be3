"""Labels, headings and questions as sets of stems, so that their wordings can be held against each other."""

import re
import tomllib
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from ...core.dates import YEAR
from ...core.evidence import Fact
from ...core.words import stem, words
from .labels import NOISE, read_label

THESAURUS = tomllib.loads(Path(__file__).with_name("thesaurus.toml").read_text("utf-8"))
_LONGEST_ABBREVIATED = 8


def stems(said: Iterable[str]) -> frozenset[str]:
    return frozenset(map(stem, said))


IDLE = stems(NOISE) | stems(words(THESAURUS["idle"]))
NARROWING = stems(words(THESAURUS["narrowing"]))
_GROUPS = [stems(words(text)) for text in THESAURUS["groups"]]


@lru_cache(maxsize=5_000)
def choices(word: str) -> frozenset[str]:
    """The stems that can stand for a word."""
    return stems([word]).union(*(group for group in _GROUPS if stem(word) in group))


def is_idle(word: str) -> bool:
    """Whether the word adds nothing to a label, like the "segment" of "Europe segment"."""
    return stem(word) in IDLE


class Wording(NamedTuple):
    said: frozenset[str]
    """The stems that say what the thing is."""
    every: frozenset[str]
    """With those in brackets, and the initials of each run of words: RPO, CCB."""
    initials: dict[str, frozenset[str]]

    def unexplained(self, known: frozenset[str]) -> frozenset[str]:
        return self.said.difference(known, IDLE, *(self.initials[w] for w in known & self.initials.keys()))


@lru_cache(maxsize=50_000)
def wording(text: str) -> Wording:
    ordered = [word for word in words(text) if word not in ("and", "of", "the")]
    sizes = () if len(ordered) > _LONGEST_ABBREVIATED else (2,) if len(ordered) == 2 else (3, 4)
    runs = (ordered[at : at + size] for size in sizes for at in range(len(ordered) - size + 1))
    initials = {stem("".join(word[0] for word in run)): stems(run) for run in runs}
    years = {word for word in ordered if re.fullmatch(YEAR, word)}
    return Wording(stems(read_label(text).said) | years, stems(words(text)) | initials.keys(), initials)


def context(fact: Fact) -> frozenset[str]:
    """Every stem in and around a figure."""
    around = (fact.table.title, fact.table.caption, fact.table.section) if fact.table else (fact.quote,)
    return _all_stems((fact.label, *fact.parents, *fact.columns, fact.entity or "", *around))


@lru_cache(maxsize=20_000)
def _all_stems(texts: tuple[str, ...]) -> frozenset[str]:
    return frozenset().union(*(wording(text).every for text in texts))
