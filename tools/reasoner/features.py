"""What each item is and how well it matches the question, as a row of numbers an item."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...core.quantities import PERCENT, is_money
from .page import Item, Kind, Page
from .problem import Problem
from .wording import WEAK, cues, stem, stems, years

WEAK_WEIGHT = 0.3
_SCALE_STEMS = [stem(word) for word in ("thousand", "million", "billion")]


class Description(NamedTuple):
    features: np.ndarray
    """Items by features."""
    matches: np.ndarray
    """Items by the question's stems: whether the item's label, heading or context has the stem."""
    weights: np.ndarray
    """How much each of the question's stems tells; they sum to 1."""


def describe(problem: Problem) -> Description:
    fields = _fields(problem)
    asked, matches, weights = _match(problem.question, fields, problem.page, detailed=True)
    previous = _match(" ".join(problem.earlier[:1]), fields, problem.page)[0]
    talk = _match(" ".join([problem.question, *problem.earlier]), fields, problem.page)[0]
    blocks = [_natures(problem), _places(problem), _sums(problem), _years(problem), _echoes(problem)]
    overall = np.tile(question_features(problem), (len(problem.items), 1))
    return Description(
        np.hstack([*blocks, asked, previous, talk, overall], dtype=np.float32), matches, weights
    )


def question_features(problem: Problem) -> list[float]:
    named = set(years(problem.question))
    in_tables = {word for line in problem.page.lines if line.table is not None for word in stems(line.text)}
    in_text = {word for line in problem.page.lines if line.table is None for word in stems(line.text)}
    return [
        *cues("question", problem.question),
        min(len(named), 4) / 2,
        min(max(named) - min(named), 6) / 3 if named else 0,
        len(problem.earlier) / 3,
        min(len(stems(problem.question)), 20) / 10,
        *(word in place for place in (in_tables, in_text) for word in _SCALE_STEMS),
    ]


def line_coverage(problem: Problem, description: Description) -> np.ndarray:
    """The share of the question that each line repeats."""
    asked = list(dict.fromkeys(stems(problem.question)))
    return _presence(asked, [line.text for line in problem.lines]) @ description.weights


def _natures(problem: Problem) -> np.ndarray:
    """The item's kind, what sort of number it is, and the telling words around it."""
    rows = []
    for item in problem.items:
        number = float(item.number or 0)
        lead = item.label.rpartition(" ")[2] if item.kind == Kind.PROSE else ""
        rows.append(
            [
                *(item.kind == kind for kind in Kind),
                *(item.unit == PERCENT, is_money(item.unit), *(item.scale == power for power in (3, 6, 9))),
                *(number < 0, item.number == 0, number == 100, number.is_integer(), 1950 < number < 2050),
                math.log10(abs(number) + 1) / 3,
                *(not item.label, min(len(item.label), 200) / 100, "%" in item.heading),
                *cues("label", item.label),
                *cues("label", item.heading),
                *cues("lead", lead),
            ]
        )
    return np.array(rows, np.float32)


def _places(problem: Problem) -> np.ndarray:
    """Where the item stands in its table, its line and its page."""
    body_rows, columns = defaultdict(set), defaultdict(set)
    for cell in problem.page.cells:
        body_rows[cell.table].add(cell.row)
        columns[cell.table].add(cell.column)
    in_line = Counter(item.line for item in problem.items if item.number is not None)
    table_lines = [index for index, line in enumerate(problem.lines) if line.table is not None] or [0]
    rows = []
    for item in problem.items:
        line = problem.lines[item.line]
        rows.append(
            [
                *_place_among(item.row, body_rows.get(item.table)),
                *_place_among(item.column, columns.get(item.table)),
                *(min(item.column, 8) / 4, min(in_line[item.line], 12) / 6, line.is_heading),
                *(
                    "respectively" in line.text,
                    min(len(line.text), 800) / 400,
                    item.line / len(problem.lines),
                ),
                math.tanh((item.line - min(max(item.line, table_lines[0]), table_lines[-1])) / 6),
                *(item.kind == Kind.EARLIER and item.row == back for back in (1, 2, 3)),
            ]
        )
    return np.array(rows, np.float32)


def _place_among(place: int, places: set[int] | None) -> tuple[float, ...]:
    if not places:
        return 0, 0, 0, 0
    first, last = min(places), max(places)
    return place == first, place == last, (place - first) / (last - first + 1), min(len(places), 20) / 10


def _sums(problem: Problem) -> np.ndarray:
    """Whether a cell totals its row or column, or is the largest or smallest in it."""
    groups: dict[tuple[int, int | None, int], list[int]] = defaultdict(list)
    for index, item in enumerate(problem.items):
        if item.kind == Kind.CELL:
            groups[0, item.table, item.row].append(index)
            groups[1, item.table, item.column].append(index)
    found = np.zeros((len(problem.items), 2, 4), np.float32)
    for (axis, *_), members in groups.items():
        numbers = [float(problem.items[index].number or 0) for index in members]
        totals = [_is_total(place, numbers) for place in range(len(numbers))]
        largest, smallest, footed = max(numbers), min(numbers), any(totals)
        found[members, axis] = [
            (total, footed, number == largest, number == smallest)
            for total, number in zip(totals, numbers, strict=True)
        ]
    return found.reshape(len(found), -1)


def _is_total(place: int, numbers: list[float]) -> bool:
    """The sum of two or more figures just before it, or, if it comes first, of all the rest."""
    total, running = numbers[place], 0.0
    for count, number in enumerate(reversed(numbers[:place]) if place else numbers[1:], 1):
        running += number
        if count > 1 and total and math.isclose(running, total, rel_tol=1e-3):
            return True
    return False


def _years(problem: Problem) -> np.ndarray:
    """The item's year against the question's, and against the others in the tables."""
    asked, own = problem.years, set(years(problem.question))
    first, last = min(asked, default=0), max(asked, default=0)
    latest = max((cell.year for cell in problem.page.cells if cell.year), default=0)
    printed = {item.year for item in problem.page.items}
    in_line = [set(years(line.text)) for line in problem.lines]
    rows = []
    for item in problem.items:
        year, near = item.year or -9, in_line[item.line]
        rows.append(
            [
                *(year > 0, year in asked, year in own, year == first, year == last, year == first - 1),
                *(
                    year == last + 1,
                    first < year < last,
                    0 < last < year,
                    0 < year < first,
                    [year] == asked[:1],
                ),
                *(year == latest, year == latest - 1, last == latest, printed.issuperset(asked)),
                *(
                    len(near.intersection(asked)) / max(len(set(asked)), 1),
                    bool(near) and near.isdisjoint(asked),
                ),
            ]
        )
    return np.array(rows, np.float32)


def _echoes(problem: Problem) -> np.ndarray:
    """Where else the item's number turns up: in a table, the question or an earlier answer."""
    by_size: dict[Decimal, list[Item]] = defaultdict(list)
    for item in problem.items:
        if item.number:
            by_size[abs(item.number)].append(item)
    answered = [
        cell
        for cell in problem.page.cells
        if any(twin.kind == Kind.EARLIER for twin in by_size.get(abs(cell.number or Decimal(0)), ()))
    ]
    lines, columns = {cell.line for cell in answered}, {(cell.table, cell.column) for cell in answered}
    rows = []
    for item in problem.items:
        twins = {twin.kind for twin in by_size.get(abs(item.number or Decimal(0)), ()) if twin is not item}
        shared = item.line in lines, (item.table, item.column) in columns
        rows.append([*(kind in twins for kind in (Kind.CELL, Kind.PROSE, Kind.ASKED, Kind.EARLIER)), *shared])
    return np.array(rows, np.float32)


def _fields(problem: Problem) -> list[list[str]]:
    """Each item's label, heading, context, line and caption. The question cannot match itself."""
    captions = {None: "", **dict(enumerate(problem.page.captions))}
    rows = [
        ("",) * 5
        if item.kind == Kind.ASKED
        else (item.label, item.heading, item.context, problem.lines[item.line].text, captions[item.table])
        for item in problem.items
    ]
    return [list(field) for field in zip(*rows, strict=True)]


def _match(
    question: str, fields: list[list[str]], page: Page, detailed: bool = False
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The share of the question that each field covers, and how far that is behind the page's best."""
    asked = list(dict.fromkeys(stems(question)))
    label, heading, context, line, caption = (_presence(asked, field) for field in fields)
    weights = _weights(asked, page)
    own = label | heading
    parts = (label, heading, context & ~own, line, own, own | context | line | caption)
    covered = np.stack([part @ weights for part in parts], axis=1)
    blocks = [covered, covered - covered.max(axis=0)]
    if detailed:
        rivals = (covered[None, :, :] > covered[:, None, :] + 1e-6).sum(axis=1)
        blocks += [1 / (1 + rivals), *(_fit(question, field) for field in fields[:4])]
    return np.hstack(blocks), own | context, weights


def _presence(asked: list[str], texts: Sequence[str]) -> np.ndarray:
    found = {text: [word in stems(text) for word in asked] for text in set(texts)}
    return np.array([found[text] for text in texts], bool).reshape(len(texts), len(asked))


def _weights(asked: list[str], page: Page) -> np.ndarray:
    """A stem tells more the fewer of the page's lines have it."""
    lines = _presence(asked, [line.text for line in page.lines]).sum(axis=0)
    weights = np.log1p((len(page.lines) + 1) / np.maximum(lines, 1))
    weights *= [WEAK_WEIGHT if word in WEAK or (word.isdecimal() and len(word) < 3) else 1 for word in asked]
    return weights / max(weights.sum(), 1e-6)


def _fit(question: str, texts: Sequence[str]) -> np.ndarray:
    """How much of each text the question repeats, whether as phrases, and where in the question."""
    asked = stems(question)
    places = {word: (place + 1) / len(asked) for place, word in enumerate(asked)}
    phrases = set(pairwise(asked))
    found = {}
    for text in set(texts):
        own = [word for word in stems(text) if not (word.isdecimal() and len(word) < 3)]
        hits = [places[word] for word in own if word in places]
        found[text] = (
            len(hits) / max(len(own), 1),
            min(len(own) - len(hits), 6) / 3,
            min(len(phrases.intersection(pairwise(own))), 6) / 3,
            sum(hits) / max(len(hits), 1),
            not places.keys().isdisjoint(own[-2:]),
            not places.keys().isdisjoint(own[:2]),
        )
    return np.array([found[text] for text in texts], np.float32)
