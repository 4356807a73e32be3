"""Finds any printed figure by its wording: a row of a note or segment table, or a figure in prose."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from functools import lru_cache
from itertools import islice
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


def stems(said: Iterable[str]) -> frozenset[str]:
    return frozenset(map(stem, said))


_NOISE = stems(NOISE) | stems(words("segment business division region reportable amount worldwide as with its our"))
NARROWING = stems(words(THESAURUS["narrowing"]))
_ALIKE = {word: group for text in THESAURUS["groups"] for group in [stems(words(text))] for word in group}


class Query(NamedTuple):
    """Each need is a choice of stems, one of which the figure's wording must have."""

    names: tuple[tuple[frozenset[str], ...], ...]
    """The ways to say the measure, if there is one."""
    qualifiers: tuple[frozenset[str], ...]
    free: frozenset[str]
    """Words that may be there besides."""
    unit: str | None


class Match(NamedTuple):
    score: float
    fact: Fact


def query_for(
    entry: Entry | None, qualifiers: Sequence[str], typed: str = "", unit: str | None = None, free: Sequence[str] = ()
) -> Query:
    needs = tuple(choices(word) for word in qualifiers if not is_idle(word))
    if entry is None:
        return Query(((),), needs, stems(free), unit)
    rule = rule_of(entry)
    phrases = [entry.name, typed, *(p for each in entry.synonyms for p in islice(spellings(each), 40))]
    said = [[{word} for word in words(phrase)] for phrase in ([typed] if entry.is_line_item else phrases)]
    patterns = (tuple(filter(None, (stems(c) - _NOISE for c in each))) for each in (*rule.patterns, *said))
    names = tuple(dict.fromkeys(filter(None, patterns)))
    return Query(names, needs, stems([*free, *(rule.may_add or ())]), unit or entry.unit)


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
        Match(max(_scores(query, fact, free), default=0), fact)
        for fact in facts
        if query.unit is None or fits_unit(fact, query.unit)
    )
    return sorted((match for match in scored if match.score > 0.3), key=lambda match: -match.score)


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


def _scores(query: Query, fact: Fact, free: frozenset[str]) -> Iterator[float]:
    label, above = wording(fact.label), [wording(text) for text in (*fact.parents, *fact.columns)]
    if fact.table:
        title = wording(fact.table.title)
        far = wording(fact.table.caption).every | wording(fact.table.section.rpartition(">")[2]).every
    else:
        title, far = wording(""), wording(fact.quote).every
    near = label.every.union(wording(fact.entity or "").every, *(each.every for each in above))
    titled = near | title.every
    anywhere = titled | far
    if not all(need & anywhere for need in query.qualifiers):
        return
    for name in query.names:
        needs = (*name, *query.qualifiers)
        if not needs or not all(need & anywhere for need in name) or not any(need & titled for need in needs):
            continue
        known = free.union(*needs, _dates(fact.period.end) if fact.period else ())
        distance = max(0 if need & near else 0.06 if need & titled else 0.16 for need in needs)
        if name and query.qualifiers and not any(need & titled for need in query.qualifiers):
            distance = 0.4  # A caption that mentions a segment does not make every row that segment's.
        odd = _oddness(fact, label, above, title, known) if fact.table else _prose_oddness(label, known)
        yield 1 - distance - odd - 0.1 * (fact.unit == PERCENT and query.unit is None) - 0.1 * (not fact.value)


def _oddness(fact: Fact, label: Wording, above: Sequence[Wording], title: Wording, known: frozenset[str]) -> float:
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
    return 0.08 + min(0.08 * len(extra), 0.4) + 0.33 * bool(extra & NARROWING)
