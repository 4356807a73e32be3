"""What to look for, given a linked question: words, a vector, statements and sections."""

import tomllib
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ...core.catalogue import Entry
from ...core.evidence import Statement
from ...core.words import normal, spellings, squeeze, words
from ..linker import Link
from ..linker.spans import Kind

MOST_PHRASES = 48
ASKED, PAIRED, IMPLIED, INCIDENTAL = 1.0, 0.5, 0.5, 0.5
"""The weights of a question's own words, two of them together, their synonyms, and its commonplace words."""

_WEIGHTS = {
    Kind.WORD: ASKED,
    Kind.MEASURE: ASKED,
    Kind.NUMBER: INCIDENTAL,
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
    statements: dict[Statement, float]
    """From 0 to 1: how surely the answer stands in each primary statement."""
    sections: list[str]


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
    question = _standing_alone(link)
    topics = [topic for topic in all_topics if any(phrase in comparable(question) for phrase in topic.asked)]
    items = list(dict.fromkeys(item for measure in link.measures for item in measure.line_items))
    implied = [phrase for topic in topics for phrase in topic.printed]
    implied += [phrase for item in items for phrase in _printed_forms(item)]
    weighted = [*_own_phrases(link, stop), *((phrase, IMPLIED) for phrase in implied)]
    phrases: dict[str, float] = {}
    for phrase, weight in sorted(weighted, key=lambda pair: -pair[1]):
        if len(phrases) < MOST_PHRASES and not stop.issuperset(words(phrase)):
            phrases.setdefault(phrase.lower(), weight)
    sections = [section for topic in topics for section in topic.sections]
    return Query(question, phrases or {link.question: ASKED}, _statements(link, items), sections)


def _standing_alone(link: Link) -> str:
    """A follow-up such as "And in 2021?" needs the subject that it carries over."""
    carried = [term for term in link.terms if term not in link.question]
    return squeeze(" ".join([link.plain or link.question, *carried]))


def _own_phrases(link: Link, stop: frozenset[str]) -> Iterator[tuple[str, float]]:
    previous = ""
    for span in link.spans:
        weight = _WEIGHTS.get(span.kind)
        typed = link.question[span.start : span.stop].split()
        for word in [" ".join(typed)] if weight is None or span.kind is Kind.NUMBER else typed:
            if word == "-":
                continue
            word = word.replace("’", "'").removesuffix("'s")
            if weight is None or stop.issuperset(words(word)):
                previous = ""
                continue
            yield word, weight
            if previous:
                yield f"{previous} {word}", PAIRED
            previous = word
    yield from ((term, ASKED) for term in link.terms if term not in link.question)


def _printed_forms(item: Entry) -> list[str]:
    return [item.name, *list(spellings(item.labels[0]))[:2]] if item.labels else [item.name]


def _statements(link: Link, items: Iterable[Entry]) -> dict[Statement, float]:
    """The statements hold a measure's plain figure, but not its parts, its causes or its forecast."""
    is_qualified = any(word.narrows for word in link.leftover) or bool(link.cues & {"explain", "read"})
    certainty = 0.2 if is_qualified else 0.6 if link.leftover else 1.0
    behind = {item.statement: certainty for item in items if item.statement}
    return behind | dict.fromkeys(map(Statement, link.statements), 1.0)
