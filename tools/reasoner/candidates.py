"""Possible answers once they are carried out, and what the ranking trees are told of each."""

import math
from collections.abc import Callable, Hashable, Sequence
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from ...core import dsl
from ...core.quantities import PERCENT
from .decoding import Proposal
from .features import Description, question_features
from .problem import Problem
from .relations import PLACE_AND_TIME
from .shapes import Act, Outcome, Reading, steps_of
from .window import RANKING_FEATURES, Window
from .wording import WEAK, stems


class Candidate(NamedTuple):
    proposal: Proposal
    outcome: Outcome
    chance: float = 0.0
    """Among the candidates, if the page holds the answer."""
    merit: float = 0.0
    """The ranking trees' score."""


def pool(candidates: Sequence[Candidate], key: Callable[[Candidate], Hashable]) -> list[Candidate]:
    """The best of each group that gives the same answer, with the whole group's chance. Best first."""
    groups: dict[Hashable, list[Candidate]] = {}
    for each in sorted(candidates, key=lambda each: -each.chance):
        groups.setdefault(key(each), []).append(each)
    pooled = [group[0]._replace(chance=sum(each.chance for each in group)) for group in groups.values()]
    return sorted(pooled, key=lambda each: -each.chance)


def same_value(candidate: Candidate) -> Hashable:
    value = candidate.outcome.value
    return f"{value:.8e}" if isinstance(value, Decimal) else value


def coverage(candidate: Candidate, window: Window, description: Description) -> float:
    """The share of the question that the chosen items' labels, headings and contexts account for."""
    matches = description.matches[[window.items[place] for place in candidate.proposal.places]]
    return float(matches.any(axis=0) @ description.weights)


def unmet(candidate: Candidate, problem: Problem) -> tuple[float, float, bool]:
    """The shares of the question's words that its evidence lacks and that the page lacks; a year missed."""
    page, operands = problem.page, candidate.outcome.operands
    asked = {word for word in stems(problem.question) if word not in WEAK and word.isalpha()}
    around = [f"{item.heading} {item.context} {problem.lines[item.line].text}" for item in operands]
    around += [page.captions[item.table] for item in operands if item.table is not None]
    everything = [*around, *(line.text for line in page.lines)]
    near, anywhere = (
        len(asked.difference(*map(stems, texts))) / max(len(asked), 1) for texts in (around, everything)
    )
    dated = {item.year for item in operands} - {None}
    return near, anywhere, bool(dated and problem.years) and dated.isdisjoint(problem.years)


def ranking_features(
    candidates: Sequence[Candidate], problem: Problem, description: Description, window: Window
) -> np.ndarray:
    """The network's own scores are left out: on its training questions they are too good to learn from."""
    overall = question_features(problem)
    items = np.delete(window.features, np.s_[-len(overall) - RANKING_FEATURES : -RANKING_FEATURES], axis=1)
    figures = [problem.items[index] for index in window.items if problem.items[index].number]
    printed = np.array([[abs(float(item.number or 0)), item.unit == PERCENT] for item in figures]).reshape(
        -1, 2
    )
    rows = []
    for each in candidates:
        places = list(each.proposal.places)
        first, second, last = places[0], places[:2][-1], places[-1]
        found_years = {item.year for item in each.outcome.operands}
        whole = [
            *_shape(each),
            *_result(each, printed),
            coverage(each, window, description),
            len(found_years.intersection(problem.years)) - len(set(problem.years)),
            len(found_years - {None, *problem.years}),
            *items[places, -RANKING_FEATURES:].min(axis=0),
            *items[places, -RANKING_FEATURES:].mean(axis=0),
            items[:, -1].sum() - items[places, -1].sum(),
        ]
        links = window.relations[first, second], window.relations[places[-2:][0], last, :PLACE_AND_TIME]
        rows.append(np.concatenate([whole, overall, items[first], items[last], *links], dtype=np.float32))
    return np.array(rows)


def _shape(candidate: Candidate) -> list[float]:
    shape = candidate.proposal.shape
    steps = steps_of(shape.form)
    operations = [step[0] for step in steps if step]
    words = [word for step in steps for word in step]
    return [
        *(shape.act == act for act in Act),
        *(shape.reading == reading for reading in Reading),
        *(operations.count(name) for name in (*dsl.BINARY, *dsl.AGGREGATES)),
        *(operations[-1:] == [name] for name in dsl.BINARY),
        *(words.count(word) for word in ("a", "b", "1", "2", "3", "100", "1000", "1000000")),
        *(shape.arity, len(operations)),
    ]


def _result(candidate: Candidate, printed: np.ndarray) -> list[float]:
    """Its sign and size, and whether the page prints it, as an amount or as a percent."""
    value = candidate.outcome.value
    if not isinstance(value, Decimal):
        return [math.nan] * 8
    size = abs(float(value))
    numbers, percents = printed.T
    largest = max((abs(float(item.number or 0)) for item in candidate.outcome.operands), default=0)
    return [
        np.sign(float(value)),
        math.log10(size + 1e-9),
        math.log10((size + 1e-9) / (largest + 1e-9)),
        *(size == 0, size == 1, round(size, 3) == size),
        (np.abs(numbers - size) < 1e-6).any(),
        (percents * (np.abs(numbers - 100 * size) < 0.51)).any(),
    ]
