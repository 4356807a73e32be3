"""The reader's word lists, and the stems in which questions and filings are compared."""

import re
import tomllib
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from Stemmer import Stemmer

from ...core.words import normal, spellings, words

Stems = tuple[str, ...]

_TABLE = tomllib.loads(Path(__file__).with_name("wording.toml").read_text("utf-8"))
_GRAMMAR = frozenset(map(normal, _TABLE["grammar"].split()))


class Topic(NamedTuple):
    """A standing question of analysts, which filings answer in set words of their own."""

    asked: re.Pattern[str]
    answered: re.Pattern[str]
    unless: re.Pattern[str] | None
    stands_for: frozenset[Stems]
    most: int
    is_proof: bool

    def is_answered_by(self, text: str) -> bool:
        return bool(self.answered.search(text)) and not (self.unless and self.unless.search(text))


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    # A stemmer is cheap to make, and may not be shared between threads.
    return Stemmer("english", 0).stemWord(word)


def stems(text: str) -> Stems:
    return tuple(_stem(word) for word in words(text) if word not in _GRAMMAR)


def unbracketed(text: str) -> str:
    return re.sub(r"\([^()]*\)", " ", text)


def names(text: str) -> set[str]:
    """The stems of its capitalised words, less the first word, titles and dates."""
    capitalised = " ".join(word for word in unbracketed(text).split()[1:] if word.lstrip('"“')[:1].isupper())
    return set(stems(capitalised)) - NEUTRAL - TITLES


def holds(text: Stems, phrase: Stems) -> bool:
    if phrase[0] not in text:
        return False
    return len(phrase) == 1 or any(text[at : at + len(phrase)] == phrase for at in range(len(text)))


def phrases(patterns: Iterable[str]) -> frozenset[Stems]:
    return frozenset(filter(None, (stems(each) for pattern in patterns for each in spellings(pattern))))


def _finder(*kinds: str) -> re.Pattern[str]:
    return _any_of([pattern for kind in kinds for pattern in _TABLE["phrases"][kind]])


def _any_of(patterns: Iterable[str]) -> re.Pattern[str]:
    spelt = sorted({each for pattern in patterns for each in spellings(pattern)})
    choices = (re.escape(each).replace(r"\ ", r"[\s-]").replace("'", "['’]") for each in spelt)
    # "May 31" is no hedge, and "No. 5" no denial.
    return re.compile(
        rf"\b(?:{'|'.join(sorted(choices, key=len, reverse=True))})\b(?<!(?-i:May))(?!\.\s?\d)", re.I
    )


FRAME = frozenset(words(_TABLE["frame"]))
VAGUE, CLASSES, TITLES, EMPTY = (
    frozenset(stems(_TABLE[kind])) for kind in ("vague", "classes", "titles", "empty")
)
HEADS = frozenset(stems(_TABLE["subject"]["heads"]))
NEUTRAL = frozenset(stems(_TABLE["subject"]["neutral"]))
MEASURING = frozenset(stems(_TABLE["subject"]["measuring"]))
COMPONENTS: dict[str, list[str]] = _TABLE["components"]
SYNONYMS = [phrases(group) for group in _TABLE["synonyms"]["groups"]]

CAUSE, CONTINUES, POINTER = _finder("cause"), _finder("anaphora", "continues"), _finder("pointer")
UP, MOVEMENT, DIRECTED = _finder("up"), _finder("up", "down", "changed", "change"), _finder("up", "down")
MOVED = _finder("up", "down", "changed")
ADJUSTING = _finder("adjusting")
PREDICATE = _finder("up", "down", "changed", "change", "verb")
HYPOTHETICAL, FORWARD = _finder("hypothetical"), _finder("forward", "expecting")
EXPECTING = _finder("expecting")
ANAPHORA, STILL, CENTRAL = _finder("anaphora"), _finder("still"), _finder("central")
ASKS_OF_THE_PAST, PAST = _finder("asks_of_the_past"), _finder("past")
PERMITTING, OTHER_PARTY = _finder("permitting"), _finder("other_party")
APPENDED, FORMERLY = _finder("appended"), _finder("formerly")
NEGATION, CEASING = _finder("negation"), _finder("ceasing")
WHEN, WHY, NOT_FIGURE = _finder("when"), _finder("why"), _finder("not_figure")
EXCEPTION, WHOLE_COMPANY, RESTATING = _finder("exception"), _finder("whole_company"), _finder("restating")
TOPICS = [
    Topic(
        _any_of(row["asked"]),
        _any_of(row["answered"]),
        _any_of(row["unless"]) if "unless" in row else None,
        phrases(row.get("stands_for", ())),
        row.get("most", 1),
        row.get("is_proof", False),
    )
    for row in _TABLE["topic"]
]
FIGURE, SHORT_ANSWER, SEVERAL = _finder("figure"), _finder("short_answer"), _finder("several")


def direction(text: str) -> int:
    """1 if the first movement named is a rise, -1 if it is a fall, 0 if none is named."""
    found = DIRECTED.search(text)
    return 0 if not found else 1 if UP.fullmatch(found[0]) else -1
