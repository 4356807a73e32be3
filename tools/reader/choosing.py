"""Which sentences to quote, once the best one is known."""

import re
from collections.abc import Sequence

from .amounts import figures
from .sentence import Form, Sentence
from .wording import ANAPHORA, POINTER, names

_SAME_NAMES, _SAME_WORDS = 0.5, 0.7
_SHORT_SENTENCE = 70
_ENUMERATION = re.compile(r"(?:[,;:]\s[^,;:]{2,45}){2,}?[,;]?\s(?:and|or)\s|:\s[^.]+\sand\s")


def enumerates(sentence: Sentence) -> bool:
    return len(sentence.items) > 1 or bool(_ENUMERATION.search(sentence.text))


def in_context(sentence: Sentence) -> list[Sentence]:
    """With the sentence that it leans on, and the one that it only announces or that goes on from it."""
    chosen = [sentence]
    if sentence.before and sentence.before.form is Form.PROSE and ANAPHORA.match(sentence.text):
        chosen.insert(0, sentence.before)
    following = None if sentence.items or sentence.lead else next(sentence.following(), None)
    only_announces = sentence.text.endswith(":") or (
        len(sentence.text) < _SHORT_SENTENCE and not names(sentence.text) and not figures(sentence.text)
    )
    if following and (only_announces or ANAPHORA.match(following.text)) and not POINTER.match(following.text):
        chosen.append(following)
    return chosen


def distinct(sentences: Sequence[Sentence]) -> list[Sentence]:
    """Filings repeat themselves, so drop each sentence that mostly says what an earlier one does."""
    kept: list[Sentence] = []
    for sentence in sentences:
        if not any(_repeats(sentence, each) for each in kept):
            kept.append(sentence)
    return kept


def _repeats(one: Sentence, other: Sentence) -> bool:
    mine, theirs = names(one.text), names(other.text)
    if mine and theirs:
        return _overlap(mine, theirs) >= _SAME_NAMES
    return _overlap(set(one.stems), set(other.stems)) >= _SAME_WORDS


def _overlap(mine: set[str], theirs: set[str]) -> float:
    return len(mine & theirs) / max(min(len(mine), len(theirs)), 1)
