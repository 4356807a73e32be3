"""Which sentences to quote, once the best one is known."""

import re
from collections.abc import Sequence

from .sentence import Form, Sentence
from .wording import ANAPHORA, NEUTRAL, POINTER, stems

_SAME_NEWS = 0.5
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
    only_announces = sentence.text.endswith(":") or len(sentence.text) < _SHORT_SENTENCE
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
    mine, theirs = _names(one), _names(other)
    if not mine or not theirs:
        mine, theirs = set(one.stems), set(other.stems)
    return len(mine & theirs) >= _SAME_NEWS * min(len(mine), len(theirs))


def _names(sentence: Sentence) -> set[str]:
    capitalised = " ".join(word for word in sentence.text.split()[1:] if word[0].isupper())
    return set(stems(capitalised)) - NEUTRAL
