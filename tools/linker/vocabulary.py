"""The phrases that the linker knows, from vocabulary.toml and the catalogue, in one tree of words."""

import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ...core.catalogue import Catalogue
from ...core.words import normal, spellings, tokens, words
from .spans import Kind

_TABLE = tomllib.loads(Path(__file__).with_name("vocabulary.toml").read_text("utf-8"))


def _word_set(text: str) -> frozenset[str]:
    return frozenset(map(normal, text.split()))


SOFT = _word_set(_TABLE["soft"])
FILLER = _word_set(_TABLE["filler"]) | SOFT
MODIFYING = _word_set(_TABLE["modifying"])
MODIFYING_WORDS_ONLY = _word_set(_TABLE["modifying_words_only"])
ROLE_PLAY = [words(phrase) for pattern in _TABLE["role_play"] for phrase in spellings(pattern)]
ACTIVITIES: dict[str, str] = _TABLE["activities"]
AUXILIARIES = _word_set(_TABLE["auxiliaries"])
ABBREVIATIONS = _word_set(_TABLE["abbreviations"])
ASIDE = _word_set(_TABLE["aside"])
NARROWING = _word_set(_TABLE["narrowing"])
REFERRING = _word_set(_TABLE["referring"])
PLURAL_ONLY = _word_set(_TABLE["plural_only"])
GENERIC_NAMES = _word_set(_TABLE["generic_names"])
COMMON_NAMES = _word_set(_TABLE["common_names"])
IMPLIED = {word: key for key, text in _TABLE["implied"].items() for word in _word_set(text)}
UP, DOWN = (_word_set(_TABLE["directions"][way]) for way in ("up", "down"))
ASKING = _word_set(_TABLE["asking"])
CUE_TOOLS: dict[str, str] = {cue: row.get("tool", cue) for cue, row in _TABLE["cues"].items()}
SERVED_BY = {cue: frozenset(row["served_by"]) for cue, row in _TABLE["cues"].items()}

Meaning = tuple[Kind, Any]


@dataclass(slots=True)
class Node:
    meaning: Meaning | None = None
    following: dict[str, "Node"] = field(default_factory=dict)


class Phrases:
    """Where two phrases are the same, a firm's own entry wins, then the one defined first."""

    def __init__(self, catalogue: Catalogue) -> None:
        self.root = Node()
        self.words = set(FILLER)
        for key in sorted(catalogue, key=lambda key: key not in catalogue.custom):
            entry = catalogue[key]
            if entry.linked and (entry.synonyms or entry.formula or key in catalogue.custom):
                self._add([entry.name, *entry.synonyms], (Kind.MEASURE, key), keep_edges=False)
        for patterns, meaning in _vocabulary():
            self._add(patterns, meaning, keep_edges=True)

    def _add(self, patterns: Sequence[str], meaning: Meaning, keep_edges: bool) -> None:
        for phrase in (phrase for pattern in patterns for phrase in spellings(pattern)):
            said = [token.word for token in tokens(phrase)]
            edges = {0, len(said) - 1} if keep_edges or len(said) == 3 else set()
            kept = [w for n, w in enumerate(said) if n in edges or not (w in SOFT or (w in "-," and n))]
            for path in (kept, [word for word in kept if word != "and"]):
                node = self.root
                for word in path:
                    node = node.following.setdefault(word, Node())
                node.meaning = node.meaning or meaning
            self.words.update(kept)


def _vocabulary() -> Iterator[tuple[Sequence[str], Meaning]]:
    for section, kind in [
        ("operators", Kind.OPERATOR),
        ("functions", Kind.FUNCTION),
        ("markers", Kind.MARKER),
        ("statements", Kind.STATEMENT),
        ("forms", Kind.FORM),
        ("formats", Kind.FORMAT),
        ("relative", Kind.PERIOD),
        ("rounding", Kind.ROUNDING),
    ]:
        yield from ((patterns, (kind, name)) for name, patterns in _TABLE[section].items())
    yield from ((row["phrases"], (Kind.CUE, cue)) for cue, row in _TABLE["cues"].items())
