"""Cuts a question into typed spans, leaving no word out."""

import re
from collections.abc import Callable, Iterator, Sequence

from rapidfuzz import process
from rapidfuzz.distance import OSA

from ...core.formulas import Term
from ...core.period_mentions import find_periods
from ...core.quantities import DAYS, find_quantities
from ...core.words import Token, normal, tokens
from .companies import Roster
from .link import Measure, When
from .neighbours import in_context
from .spans import Kind, Span
from .vocabulary import ABBREVIATIONS, FILLER, PLURAL_ONLY, SOFT, Meaning, Phrases


def mark(text: str, phrases: Phrases, roster: Roster, is_english: Callable[[str], bool]) -> list[Span]:
    """Surer kinds claim their words first: "3M" is a company before it is three million."""
    said = tokens(text)
    spans = roster.find(text, said, is_english)
    periods = [Span(Kind.PERIOD, When(each), each.start, each.stop) for each in find_periods(text)]
    spans += _clear_of(spans, [each for each in periods if each.value.mention.is_anchored])
    said = [
        _respelt(text, token, phrases, is_english) if _is_clear(token, spans) else token for token in said
    ]
    numbers = [Span(Kind.NUMBER, each, each.start, each.stop) for each in find_quantities(text)]
    measured = _clear_of(spans, [each for each in numbers if each.value.unit not in (None, DAYS)])
    found = _clear_of(measured, list(_phrases(text, said, spans, phrases)))
    spans += [each for each in found if each.kind not in (Kind.FORMAT, Kind.OPERATOR)]
    spans += _clear_of(spans, periods)
    spans += _clear_of(spans, numbers)
    spans += _clear_of(spans, [each for each in found if each.kind in (Kind.FORMAT, Kind.OPERATOR)])
    spans += [
        _single(token) for token in said if _is_clear(token, spans) and not _ends_abbreviation(text, token)
    ]
    return list(in_context(text, sorted(spans, key=lambda span: span.start)))


def _is_clear(span: Span | Token, taken: Sequence[Span]) -> bool:
    return not any(each.start < span.stop and span.start < each.stop for each in taken)


def _clear_of(taken: Sequence[Span], spans: Sequence[Span]) -> list[Span]:
    return [span for span in spans if _is_clear(span, taken)]


def _ends_abbreviation(text: str, token: Token) -> bool:
    if token.word == "." and text[token.stop : token.stop + 1] in ("'", "’", ","):
        return True
    return token.word == "." and normal(re.split(r"\W", text[: token.start])[-1]) in ABBREVIATIONS


def _single(token: Token) -> Span:
    kind = Kind.FILLER if token.word in FILLER else Kind.WORD if token.word[0].isalnum() else Kind.MARK
    return Span(kind, token.word, token.start, token.stop)


def _respelt(text: str, token: Token, phrases: Phrases, is_english: Callable[[str], bool]) -> Token:
    """Mend a slip of the keyboard. EBITDAR is no slip for EBITDA, nor Kindle for "kindly"."""
    word = token.word
    if (
        len(word) < 4
        or word in phrases.words
        or not word.isalpha()
        or text[token.start : token.stop].isupper()
    ):
        return token
    for spelt in (word, f"{word}s"):
        slips = 1 if len(word) < 10 else 2
        for near, *_ in process.extract(
            spelt, sorted(phrases.words), scorer=OSA.distance, score_cutoff=slips
        ):
            is_likely = sorted(near) == sorted(word) if near in FILLER else len(near) > 6 or is_english(near)
            if near[0] == word[0] and len(near) > 3 and is_likely and not is_english(word):
                return token._replace(word=near)
    return token


def _phrases(text: str, said: Sequence[Token], taken: Sequence[Span], phrases: Phrases) -> Iterator[Span]:
    free = [token for token in said if _is_clear(token, taken)]
    at = 0
    while at < len(free):
        count, meaning = _longest(text, free[at:], phrases)
        if meaning:
            start, stop = free[at].start, free[at + count - 1].stop
            kind, value = meaning
            if kind is Kind.MEASURE:
                value = Measure(Term(value, text=text[start:stop]), text[start:stop])
            elif kind is Kind.PERIOD:
                value = When(None, *map(int, value.split()))
            yield Span(kind, value, start, stop)
        at += count


def _longest(text: str, said: Sequence[Token], phrases: Phrases) -> tuple[int, Meaning | None]:
    """How many tokens the longest phrase at the front takes. Soft words and hyphens may stand inside it."""
    best: tuple[int, Meaning | None] = (1, None)
    reached = [phrases.root]
    for count, token in enumerate(said, 1):
        is_hyphen = token.word == "-" and _joins_words(text, token)
        moved = [] if is_hyphen else [n.following[token.word] for n in reached if token.word in n.following]
        if meaning := next((node.meaning for node in moved if node.meaning), None):
            is_singular = token.word in PLURAL_ONLY and not text[: token.stop].lower().endswith("s")
            best = best if count == 1 and is_singular else (count, meaning)
        is_soft = is_hyphen or token.word in SOFT or token.word in (",", "%", "'", "’")
        reached = moved + reached * (is_soft and count > 1)
        if not reached:
            break
    return best


def _joins_words(text: str, hyphen: Token) -> bool:
    return text[hyphen.start - 1 : hyphen.start].isalnum() and text[hyphen.stop : hyphen.stop + 1].isalnum()
