"""Text as comparable words, so that "Inventories" in a filing meets "inventory" in a question."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from Stemmer import Stemmer

_TOKEN = re.compile(
    r"""\d(?=dp\b)                      # the 2 of 2dp
    | (?i:non[-\s]|pre-)[^\W\d_]+       # non-current
    | [^\W\d_]{1,2}&[^\W\d_]\b          # SG&A
    | (?:[^\W\d_]\.){2,}                # U.S.
    | [^\W_]+(?:['’][^\W_]+)?
    | ['’]s\b                           # after a full stop, as in Inc.'s
    | \S""",
    re.X,
)
_NOT_PLURAL = frozenset(
    {"less", "plus", "minus", "versus", "news", "series", "does", "this", "was", "has", "its"}
)


class Token(NamedTuple):
    """A word in its comparable form, or one mark, with its place in the text."""

    word: str
    start: int
    stop: int


@lru_cache(maxsize=50_000)
def normal(word: str) -> str:
    """Lower case and singular, without a possessive ending, full stops or the hyphen of "non-current"."""
    word = word.lower().replace("’", "'").removesuffix("'s") or "'"
    word = "and" if word == "&" else re.sub(r"[-.\s]", "", word) or word
    if len(word) < 4 or word in _NOT_PLURAL or not word.endswith("s") or word.endswith(("ss", "us", "is")):
        return word
    if word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "xes", "ches", "shes")) else word[:-1]


def tokens(text: str) -> list[Token]:
    return [Token(normal(match[0]), *match.span()) for match in _TOKEN.finditer(text)]


@lru_cache(maxsize=50_000)
def words(text: str) -> tuple[str, ...]:
    """The text's words without its punctuation."""
    return tuple(token.word for token in tokens(text) if token.word[0].isalnum())


def spellings(pattern: str) -> Iterator[str]:
    """Each phrase that a pattern stands for: `|` parts alternatives, and `?` ends an optional word."""
    choices = [part.removesuffix("?").split("|") + [""] * part.endswith("?") for part in pattern.split()]
    return (" ".join(filter(None, chosen)) for chosen in product(*choices))


def squeeze(text: str) -> str:
    return " ".join(text.split())


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def listed(names: list[str], joiner: str = "and") -> str:
    """`a, b and c`."""
    return f"{', '.join(names[:-1])} {joiner} {names[-1]}" if len(names) > 1 else "".join(names)


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """Looser than `normal`: "recognised" meets "recognizing". A stemmer cannot be shared between threads."""
    return Stemmer("english", 0).stemWord(re.sub(r"(?<=..)is(e|ed|ing|ation)$", r"iz\1", word))
