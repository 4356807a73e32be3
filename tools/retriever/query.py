"""What to look for, given a linked question: words, a vector, statements and sections."""

import tomllib
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from ...core.catalogue import Entry
from ...core.evidence import Statement
from ...core.words import normal, spellings, squeeze, words
from ..linker import Link
from ..linker.spans import Kind

MOST_PHRASES = 48
ASKED, IMPLIED, INCIDENTAL = 1.0, 0.5, 0.4
"""The weights of a question's own words, of their synonyms, and of its commonplace words."""

_PROSE_CUES = frozenset({"explain", "read"})
_WEIGHTS = {
    Kind.WORD: ASKED,
    Kind.MEASURE: ASKED,
    Kind.NUMBER: INCIDENTAL,
    Kind.PERIOD: INCIDENTAL,
    Kind.STATEMENT: INCIDENTAL,
    Kind.CUE: INCIDENTAL,
    Kind.FILLER: INCIDENTAL,
}


class Topic(NamedTuple):
    asked: list[str]
    printed: list[str]
    sections: list[str]


class Query(NamedTuple):
    question: str
    """As the cross-encoder reads it."""
    phrases: dict[str, float]
    statements: dict[Statement | None, float]
    """From 0 to 1: how surely the answer stands in each primary statement."""
    sections: list[str]
    wants_figure: bool


@cache
def _knowledge() -> tuple[frozenset[str], list[Topic]]:
    table = tomllib.loads(Path(__file__).with_name("topics.toml").read_text("utf-8"))
    topics = [
        Topic(_spelt(row["asked"]), row.get("printed", []), _spelt(row.get("sections", [])))
        for row in table["topic"]
    ]
    return frozenset(map(normal, table["stop"].split())), topics


def _spelt(patterns: Iterable[str]) -> list[str]:
    return [comparable(phrase) for pattern in patterns for phrase in spellings(pattern)]


def comparable(text: str) -> str:
    """A form in which `in` tests for a run of whole words."""
    return f" {' '.join(words(text))} "


def understand(link: Link) -> Query:
    stop, all_topics = _knowledge()
    # A follow-up such as "And in 2021?" needs the subject that it carries over.
    carried = [term for term in link.terms if term not in link.question]
    question = squeeze(" ".join([link.plain or link.question, *carried]))
    said = [*_weighed_words(link), *((term, ASKED) for term in carried)]
    subject = comparable(" ".join(word for word, _ in said))
    topics = [topic for topic in all_topics if any(phrase in subject for phrase in topic.asked)]
    items = list(dict.fromkeys(item for measure in link.measures for item in measure.line_items))

    own = [(word, 0 if stop.issuperset(words(word)) else weight) for word, weight in said]
    weighted = own + [(f"{a} {b}", min(first, second) / 2) for (a, first), (b, second) in pairwise(own)]
    weighted += [(phrase, IMPLIED) for topic in topics for phrase in topic.printed]
    weighted += [(item.name, IMPLIED / len(items)) for item in items]
    return Query(
        question,
        _heaviest(weighted) or _heaviest((word, ASKED) for word in question.split()),
        _statements(link, items),
        [section for topic in topics for section in topic.sections],
        (bool(link.measures) or " how much " in subject or " how many " in subject)
        and not link.cues & _PROSE_CUES,
    )


def _weighed_words(link: Link) -> Iterator[tuple[str, float]]:
    """In order. What is not searched for leaves a blank, so that its neighbours are not taken for a pair."""
    for span in link.spans:
        typed = link.question[span.start : span.stop].replace("’", "'")
        if span.kind in _WEIGHTS:
            yield from ((word.removesuffix("'s"), _WEIGHTS[span.kind]) for word in typed.split())
        elif typed != "-":
            yield "", 0


def _heaviest(weighted: Iterable[tuple[str, float]]) -> dict[str, float]:
    phrases: dict[str, float] = {}
    for phrase, weight in sorted(weighted, key=lambda pair: -pair[1]):
        if weight and len(phrases) < MOST_PHRASES:
            phrases.setdefault(phrase.lower(), weight)
    return phrases


def _statements(link: Link, items: Iterable[Entry]) -> dict[Statement | None, float]:
    """The statements hold a measure's plain figure, but not its parts, its causes or its forecast."""
    is_qualified = any(word.narrows for word in link.leftover) or bool(link.cues & _PROSE_CUES)
    certainty = 0.2 if is_qualified else 0.6 if link.leftover else 1.0
    behind = {item.statement: certainty for item in items}
    # With no measure, the name may be part of another subject, as in "off-balance sheet arrangements".
    named = 1.0 if link.measures or not link.leftover else 0.2
    return behind | dict.fromkeys(map(Statement, link.statements), named)
