"""Whether a printed label is one of a line item's."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from ...core.catalogue import Entry
from ...core.evidence import Fact
from ...core.words import words

NOISE = frozenset(
    words(
        "total net the of and or for from in on to by at a an is are less add consolidated group company"
        " inc corp corporation co plc ltd limited year period note"
    )
)
_BRACKETS = re.compile(r"\([^()]*\)?")
# What follows these says how the figure was measured, not what it is.
_TAIL = re.compile(
    r"(?i)(?<=\w\b)[,:;\s—–-]+"
    r"(?:(net) of|less|excluding|exclusive of|including \$|(?<=, )including|at cost|at fair)\b.*"
)


class Label(NamedTuple):
    said: frozenset[str]
    """The words that say what the row is."""
    aside: frozenset[str]
    """Those in brackets, which can meet a pattern but never spoil one."""


@lru_cache(maxsize=20_000)
def read_label(text: str) -> Label:
    plain = _TAIL.sub(lambda match: f" {match[1] or ''}", _BRACKETS.sub(" ", text))
    said = frozenset(word for word in words(plain) if not word[0].isdigit())
    return Label(said, frozenset(words(" ".join(_BRACKETS.findall(text)))))


def joined(labels: Sequence[Label]) -> Label:
    return Label(*(frozenset().union(*parts) for parts in zip(*labels, strict=True)))


class Rule(NamedTuple):
    patterns: tuple[tuple[frozenset[str], ...], ...]
    """Best first. Each is a list of choices, and a label must hold a word of every choice."""
    may_add: frozenset[str] | None
    unless: frozenset[str]

    @property
    def words(self) -> frozenset[str]:
        return frozenset(word for pattern in self.patterns for choice in pattern for word in choice)

    def matches(self, label: Label, names: frozenset[str]) -> Iterator[tuple[int, int]]:
        """For each pattern met, its rank and the count of the label's other words, less any in `names`."""
        if label.said & self.unless:
            return
        every = label.said | label.aside
        for rank, pattern in enumerate(self.patterns):
            if all(choice & every for choice in pattern) and any(choice & label.said for choice in pattern):
                others = label.said.difference(NOISE, names, *pattern)
                if self.may_add is None or others <= self.may_add:
                    yield rank, len(others)


def could_be(fact: Fact, entries: Sequence[Entry], others: Iterable[Entry]) -> bool:
    """A second opinion: the row has the key words of one of these line items, and is not plainly another."""
    own = read_label(fact.label)
    if fact.concept or any(any(rule_of(entry).matches(own, frozenset())) for entry in entries):
        return True
    said = set(words(" ".join([fact.label, *fact.parents]))) | {"total", "net", "attributable"}
    rules = (rule_of(each) for each in others if fact.table and each.statement is fact.table.statement)
    is_another = not fact.parents and any(
        rule.may_add is not None and any(rule.matches(own, frozenset())) for rule in rules
    )
    patterns = (pattern for entry in entries for pattern in rule_of(entry).patterns)
    return not is_another and any(all(choice & said for choice in pattern) for pattern in patterns)


@cache
def rule_of(entry: Entry) -> Rule:
    patterns = tuple(tuple(frozenset(words(choice)) for choice in label.split()) for label in entry.labels)
    may_add = None if entry.may_add == "*" else frozenset(words(entry.may_add))
    return Rule(patterns, may_add, frozenset(words(entry.unless)))
