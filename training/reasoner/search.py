"""Weak supervision: find the derivations that give a TAT-QA answer, which comes without one."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, permutations

import numpy as np

from tieout.core.quantities import PERCENT
from tieout.evals.reasoning_data import Record
from tieout.evals.tatqa_scoring import normalize, to_number
from tieout.tools.reasoner.features import Description
from tieout.tools.reasoner.page import Item, Kind
from tieout.tools.reasoner.problem import Problem
from tieout.tools.reasoner.shapes import SLOTS, Act, Reading, Shape, carry_out

from .derivations import Derivation, in_page_order

MAX_FOUND = 4
COVERAGE_SLACK = 0.12
_SUMS = {
    count: "; ".join(["add a b", *(f"add #{step} {SLOTS[step + 2]}" for step in range(count - 2))])
    for count in range(2, len(SLOTS) + 1)
}
_MEANS = {count: f"{form}; divide #{count - 2} {count}" for count, form in _SUMS.items()}
_CHANGE_OF_MEANS = "add a b; divide #0 2; add b c; divide #2 2; subtract #1 #3"
_GAP_OF_MEANS = "add a b; divide #0 2; add c d; divide #2 2; subtract #1 #3"
_RATIOS = ("divide a b", "subtract a b; divide #0 b", "add a b; divide #0 c")
# The search tries thousands of programs a question, so it runs them on arrays rather than in the DSL.
_ARRAY_OPERATIONS = {"add": np.add, "subtract": np.subtract, "multiply": np.multiply, "divide": np.divide}


def search(question: Record, problem: Problem, description: Description) -> list[Derivation]:
    """Of the derivations that fit, those whose items match the question best."""
    finder = {"arithmetic": _programs, "count": _counts, "span": _spans, "multi-span": _lists}
    found = list(dict.fromkeys(finder[question["answer_type"]](question, problem)))
    coverage = [_coverage(each, description) for each in found]
    ranked = sorted(zip(coverage, found, strict=True), key=lambda pair: -pair[0])
    return [each for share, each in ranked[:MAX_FOUND] if share >= ranked[0][0] - COVERAGE_SLACK]


def scale_of(question: Record) -> str:
    """The scale, whether the record gives it apart or within the answer."""
    answer = question["answer"][0].lower()
    named = re.search(r"thousand|million|billion|percent", answer.replace("%", "percent"))
    return question["scale"] or (named[0] if named and to_number(answer) is not None else "")


def _coverage(derivation: Derivation, description: Description) -> float:
    matches = description.matches[list(derivation.items)]
    together, each = matches.any(axis=0) @ description.weights, (matches @ description.weights).mean()
    return float(together + each) / 2 - 0.03 * len(derivation.items)


def _programs(question: Record, problem: Problem) -> Iterator[Derivation]:
    target = to_number(question["answer"][0])
    if target is None:
        return
    printed = np.array([float(item.number or 0) for item in problem.items])
    for reading, numbers in ((Reading.PLAIN, printed), (Reading.SIZE, np.abs(printed))):
        found = []
        for form, operands in _candidates(problem, question["question"].lower()):
            results = _run_on_arrays(form, numbers[operands])
            results *= 100 if form in _RATIOS and question["scale"] == PERCENT else 1
            shape = Shape(Act.COMPUTE, operands.shape[1], form, reading)
            found += [
                in_page_order(shape, each.tolist()) for each in operands[abs(results - target) < 0.00501]
            ]
        if found:
            yield from found[:200]
            return


def _run_on_arrays(form: str, numbers: np.ndarray) -> np.ndarray:
    values = dict(zip(SLOTS, numbers.T, strict=False))
    result = np.empty(0)
    with np.errstate(all="ignore"):
        for index, step in enumerate(form.split("; ")):
            operation, *names = step.split()
            arguments = (values[name] if name in values else float(name) for name in names)
            result = values[f"#{index}"] = _ARRAY_OPERATIONS[operation](*arguments)
    return result


def _candidates(problem: Problem, question: str) -> Iterator[tuple[str, np.ndarray]]:
    """Each form with the tuples of items to try in it. Longer ones keep to a row, column or sentence."""
    groups = _groups(problem.items)
    figures = [index for index, item in enumerate(problem.items) if item.number is not None]
    runs = {count: [each for group in groups for each in _subsets(group, count)] for count in _SUMS}
    pairs = [each for group in groups for each in permutations(group, 2)]
    tried = {form: runs[count] for count, form in _SUMS.items()} | {"subtract a b": pairs, _RATIOS[1]: pairs}
    tried["divide a b"] = list(permutations(figures[:80], 2))
    tried["multiply a b"] = pairs
    tried[_RATIOS[2]] = runs[3]
    if "average" in question:
        tried |= {form: runs[count] for count, form in _MEANS.items()}
        tried[_CHANGE_OF_MEANS] = runs[3] + [each[::-1] for each in runs[3]]
        across = [each for each in runs[2] if len({problem.items[index].line for index in each}) == 1]
        columns = {each: [problem.items[index].column for index in each] for each in across}
        tried[_GAP_OF_MEANS] = [a + b for a, b in permutations(across[:90], 2) if columns[a] == columns[b]]
    return ((form, np.array(operands)) for form, operands in tried.items() if operands)


def _groups(items: list[Item]) -> list[list[int]]:
    groups = defaultdict(list)
    for index, item in enumerate(items):
        if item.number is not None:
            groups[item.line].append(index)
            groups[(item.table, item.column) if item.kind == Kind.CELL else item.unit].append(index)
    return [group[:30] for group in groups.values()]


def _subsets(group: list[int], count: int) -> list[tuple[int, ...]]:
    if count == 2 or (count == 3 and len(group) < 10):
        return list(combinations(group, count))
    return [tuple(group[start : start + count]) for start in range(len(group) - count + 1)]


def _labels(problem: Problem) -> list[int]:
    return [index for index, item in enumerate(problem.items) if item.kind == Kind.LABEL]


def _giving(answer: str, tried: list[Derivation], problem: Problem) -> Iterator[Derivation]:
    for each in tried:
        outcome = carry_out(each.shape, [problem.items[index] for index in each.items], problem)
        if outcome is not None:
            text = outcome.value[0] if isinstance(outcome.value, tuple) else str(outcome.value)
            if normalize(text) == normalize(answer):
                yield each


def _counts(question: Record, problem: Problem) -> Iterator[Derivation]:
    limits = [index for index, item in enumerate(problem.items) if item.kind == Kind.ASKED]
    form = "greater b a" if re.search(r"less|below|under|lower", question["question"]) else "greater a b"
    tried = [
        Derivation(Shape(Act.COUNT, 2, form), (label, limit))
        for label in _labels(problem)
        for limit in limits
    ]
    tried = tried or [Derivation(Shape(Act.COUNT, 1), (label,)) for label in _labels(problem)]
    return _giving(question["answer"][0], tried, problem)


def _spans(question: Record, problem: Problem) -> Iterator[Derivation]:
    answer, asked = question["answer"][0].strip(), question["question"].lower()
    least = re.search(r"\b(less|lower|lowest|smaller|smallest|least|below)\b", asked)
    most = re.search(r"\b(larger|largest|higher|highest|greater|greatest|most|more|exceed\w*|above)\b", asked)
    if (least or most) and re.search(r"\b(which|what year)", asked):
        shape = Shape(Act.NAME, 1, "table_min" if least else "table_max")
        named = list(_giving(answer, [Derivation(shape, (label,)) for label in _labels(problem)], problem))
        if named:
            yield from named
            return
    places = _holding(answer, problem)
    for index in places:
        yield Derivation(Shape(Act.LIST if problem.items[index].number is None else Act.LOOK_UP, 1), (index,))
    for index, item in enumerate(problem.items) if not places else ():
        start = item.text.lower().find(answer.lower().rstrip(".")[:150]) if item.kind == Kind.SENTENCE else -1
        if start >= 0:
            yield Derivation(Shape(Act.QUOTE, 1), (index,), (start, min(start + len(answer), len(item.text))))


def _lists(question: Record, problem: Problem) -> Iterator[Derivation]:
    """Each span is taken from the place nearest to the first one's."""
    places = [_holding(answer, problem) for answer in question["answer"]]
    if not all(places) or len(places) > len(SLOTS):
        return
    for first in places[0]:
        chosen = [first]
        for others in places[1:]:
            chosen += sorted(set(others) - set(chosen), key=lambda index: abs(index - first))[:1]
        if len(chosen) == len(places):
            yield Derivation(Shape(Act.LIST, len(chosen)), tuple(sorted(chosen)))


def _holding(answer: str, problem: Problem) -> list[int]:
    """The cells and figures that read as this answer."""
    wanted = _bare(answer)
    return [
        index
        for index, item in enumerate(problem.page.items)
        if item.kind != Kind.SENTENCE and wanted and _bare(item.text) == wanted
    ]


def _bare(text: str) -> str:
    return re.sub(r"thousand|million|billion|percent|[^\w.]|\.$", "", text.lower())
