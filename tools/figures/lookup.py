"""Finds any printed figure by its wording: a row of a note or segment table, or a figure in prose."""

import re
import tomllib
from collections.abc import Iterable, Sequence
from datetime import date
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from ...core.catalogue import Entry
from ...core.dates import YEAR
from ...core.evidence import Document, Fact
from ...core.quantities import PERCENT
from ...core.units import dimension_of
from ...core.words import spellings, stem, words
from .labels import NOISE, read_label, rule_of

THESAURUS = tomllib.loads(Path(__file__).with_name("thesaurus.toml").read_text("utf-8"))


LEAST_SCORE = 0.4


def stems(said: Iterable[str]) -> frozenset[str]:
    return frozenset(map(stem, said))


_NOISE = stems(NOISE) | stems(
    words("segment business division unit region reportable amount worldwide as with its our")
)
NARROWING = stems(words(THESAURUS["narrowing"]))
_ALIKE = {word: group for text in THESAURUS["groups"] for group in [stems(words(text))] for word in group}


class Query(NamedTuple):
    entry: Entry | None
    names: tuple[frozenset[str], ...]
    """The stems of each phrase that names the measure."""
    qualifiers: tuple[frozenset[str], ...]
    """For each qualifying word, the stems that can stand for it."""
    free: frozenset[str]
    """The stems that a label may have without being another figure's."""
    unit: str | None


class Match(NamedTuple):
    score: float
    fact: Fact


def query_for(
    entry: Entry | None,
    qualifiers: Sequence[str],
    typed: str = "",
    unit: str | None = None,
    free: Sequence[str] = (),
) -> Query:
    needs = tuple(choices(word) for word in qualifiers if not is_idle(word))
    known = stems(free).union(*needs)
    if entry is None:
        return Query(None, (), needs, known, unit)
    own = stems(words(typed)) - _NOISE
    return Query(entry, (*_names(entry), *([own] if own and needs else ())), needs, known, unit or entry.unit)


@cache
def _names(entry: Entry) -> tuple[frozenset[str], ...]:
    """A lone "profit" or "earnings" in a title says too little, unless it is a whole label too."""
    phrases = [words(phrase) for pattern in (entry.name, *entry.synonyms) for phrase in spellings(pattern)]
    labels = {word for pattern in rule_of(entry).patterns if len(pattern) == 1 for word in pattern[0]}
    telling = (
        said
        for said in phrases
        if len(said) > 1 or said[0] in labels or len(said[0]) < 5 or (not labels and not entry.is_line_item)
    )
    return tuple(dict.fromkeys(stems(said) - (_NOISE - {"net"}) for said in telling))


class Wording(NamedTuple):
    """The stems of one label, heading or title."""

    said: frozenset[str]
    every: frozenset[str]
    """With its asides, and the initials of each run of its words: RPO, CCB."""
    initials: dict[str, frozenset[str]]

    def unexplained(self, known: frozenset[str]) -> frozenset[str]:
        return self.said.difference(known, _NOISE, *(self.initials[w] for w in known & self.initials.keys()))


@lru_cache(maxsize=50_000)
def wording(text: str) -> Wording:
    label, ordered = read_label(text), [word for word in words(text) if word not in ("and", "of", "the")]
    runs = (ordered[at : at + n] for n in (2, 3, 4) for at in range(len(ordered) - n + 1) if len(ordered) < 9)
    initials = {"".join(w[0] for w in run): stems(run) for run in runs if len(run) > 2 or len(ordered) == 2}
    initials = {stem(short): run for short, run in initials.items()}
    years = {word for word in ordered if re.fullmatch(YEAR, word)}
    return Wording(stems(label.said) | years, stems(words(text)) | initials.keys(), initials)


def search(query: Query, facts: Iterable[Fact], document: Document) -> list[Match]:
    """Best first. A score is 1 where the question and the row say the same, and falls with each difference."""
    free = query.free | stems(words(document.company or ""))
    scored = (
        Match(_score(query, fact, free), fact)
        for fact in facts
        if query.unit is None or fits_unit(fact, query.unit)
    )
    return sorted((match for match in scored if match.score > LEAST_SCORE), key=lambda match: -match.score)


@lru_cache(maxsize=1_000)
def _dates(day: date) -> frozenset[str]:
    return stems(words(f"{day:%B %Y} balance end ended ending fiscal"))


def choices(word: str) -> frozenset[str]:
    """The stems that can stand for a word."""
    return _ALIKE.get(stem(word), stems([word]))


def is_idle(word: str) -> bool:
    """Whether the word adds nothing to a label, like the "segment" of "Europe segment"."""
    return stem(word) in _NOISE


def context(fact: Fact) -> frozenset[str]:
    """Every stem in and around a figure."""
    around = (fact.table.title, fact.table.caption, fact.table.section) if fact.table else (fact.quote,)
    texts = (fact.label, *fact.parents, *fact.columns, fact.entity or "", *around)
    return frozenset().union(*(wording(text).every for text in texts))


def fits_unit(fact: Fact, unit: str) -> bool:
    return dimension_of(fact.unit) == dimension_of(unit) and (fact.unit == PERCENT) == (unit == PERCENT)


def naming(query: Query, text: str, free: frozenset[str]) -> frozenset[str] | None:
    """The stems by which a label or heading names the query's measure; None if it does not name it."""
    said = wording(text)
    if query.entry and query.entry.is_line_item:
        label = read_label(text)
        rest = label._replace(
            said=frozenset(w for w in label.said if not any(stem(w) in n for n in query.qualifiers))
        )
        names = frozenset(word for word in label.said if stem(word) in free or is_idle(word))
        rule = rule_of(query.entry)
        if any(rule.matches(rest, names)):
            is_open = rule.may_add is None and query.entry.adds_up
            return stems(rule.words & label.said) if is_open else said.said
        if not query.qualifiers:
            return None
    return max((name for name in query.names if name and name <= said.every), key=len, default=None)


def _score(query: Query, fact: Fact, free: frozenset[str]) -> float:
    label, above = wording(fact.label), [wording(text) for text in (*fact.parents, *fact.columns)]
    title, caption = (fact.table.title, fact.table.caption) if fact.table else ("", fact.quote)
    near = label.every.union(wording(fact.entity or "").every, *(each.every for each in above))
    titled = near | wording(title).every
    anywhere = titled | wording(caption).every | wording(fact.table.section if fact.table else "").every
    met = [need for need in query.qualifiers if need & anywhere]
    unmet = len(query.qualifiers) - len(met)
    if unmet * 2 > len(met):
        return 0
    distances = [0 if need & near else 0.06 if need & titled else 0.16 for need in met]
    if query.entry:
        places = [(0, text) for text in (fact.label, *fact.parents[::-1], *fact.columns)]
        places = [*places, (0.06, title), (0.16, caption)] if query.qualifiers else places[:1]
        named = next(
            ((d, name) for d, text in places if (name := naming(query, text, free)) is not None), None
        )
        if named is None:
            return 0
        # A caption that mentions a segment does not make every row that segment's.
        distances = [named[0], *([0.4] if distances and min(distances) > 0.1 else distances)]
        free |= named[1]
    elif not distances or min(distances) > 0.1:
        return 0
    known = free.union(_dates(fact.period.end) if fact.period else ())
    odd = _oddness(fact, label, above, wording(title), known) if fact.table else _prose_oddness(label, known)
    return (
        1
        - max(distances)
        - 0.14 * unmet
        - odd
        - 0.1 * (fact.unit == PERCENT and query.unit is None)
        - 0.1 * (not fact.value)
    )


def _oddness(
    fact: Fact, label: Wording, above: Sequence[Wording], title: Wording, known: frozenset[str]
) -> float:
    """How much the cell's own wording says that the question does not."""
    parents, columns = above[: len(fact.parents)], above[len(fact.parents) :]
    is_bare_total = not label.said - _NOISE
    extra = label.unexplained(known)
    odd = min(0.32 * bool(extra) + 0.04 * len(extra), 0.55)
    odd += 0.33 * any(column.unexplained(known) for column in columns)
    odd += sum(0.33 if is_bare_total else 0.07 for parent in parents[-1:] if parent.unexplained(known))
    odd += min(len(title.unexplained(known)), 4) * (0.04 if is_bare_total and not parents else 0.01)
    odd += 0.33 * bool(fact.entity and wording(fact.entity).unexplained(known))
    odd += 0.33 * any(each.said & NARROWING - known for each in (label, *above))
    return odd + 0.2 * bool(title.said & NARROWING - known)


def _prose_oddness(label: Wording, known: frozenset[str]) -> float:
    extra = label.unexplained(known)
    return 0.08 + min(0.08 * len(extra), 0.3) + 0.33 * bool(extra & NARROWING)
