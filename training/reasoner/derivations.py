"""Turn a gold program into the shapes and items on the page that could have been meant by it."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cache
from itertools import combinations, islice, product
from typing import NamedTuple

from tieout.core import dsl
from tieout.core.errors import ProgramError
from tieout.core.words import words
from tieout.evals.reasoning_data import repair
from tieout.tools.reasoner.page import Kind
from tieout.tools.reasoner.problem import Problem
from tieout.tools.reasoner.shapes import SLOTS, Act, Reading, Shape, fill, read

MAX_DERIVATIONS = 12
CONSTANTS = frozenset(map(Decimal, [*range(1, 11), 12, -1, 100, 365, 10**3, 10**4, 10**5, 10**6, 10**9]))
_PROBES = [Decimal(each) for each in ("1.37", "2.91", "0.53", "4.19", "3.07", "1.79")]

Tree = Decimal | tuple[str, "Tree", "Tree"]


class Derivation(NamedTuple):
    shape: Shape
    items: tuple[int, ...]
    span: tuple[int, int] | None = None
    """For a quotation, where it stands in its line."""


def derive(program: str, problem: Problem, gold_lines: set[int] | None = None) -> list[Derivation]:
    """Figures on a gold line are preferred to their twins elsewhere."""
    try:
        steps = dsl.parse(program if "(" in program else f"add({program}, 0)")
        if isinstance(row := steps[-1].arguments[0], dsl.Row):
            return _aggregates(steps[-1].operation, row.label, problem)
        if any(step.operation not in dsl.BINARY for step in steps):
            return []
        tree = _tree(steps, len(steps) - 1)
        trees = [_with_earlier_results(tree, problem), tree] if "(" in program else [steps[0].arguments[0]]
    except ProgramError:
        return []
    for reading in Reading:
        found = [
            each for tree in dict.fromkeys(trees) for each in _ground(tree, reading, problem, gold_lines)
        ]
        if found:
            return list(dict.fromkeys(found))[:MAX_DERIVATIONS]
    return []


def in_page_order(shape: Shape, items: Sequence[int]) -> Derivation:
    """Slots that can be swapped, such as the terms of a sum, are filled in the page's order."""
    ordered = list(items)
    for first, second in _swappable(shape):
        if ordered[first] > ordered[second]:
            ordered[first], ordered[second] = ordered[second], ordered[first]
    return Derivation(shape, tuple(ordered))


@cache
def _swappable(shape: Shape) -> list[tuple[int, int]]:
    def result(first: int, second: int) -> Decimal:
        probes = list(_PROBES)
        probes[first], probes[second] = probes[second], probes[first]
        return round(Decimal(dsl.run(fill(shape.form, probes))), 20)

    if shape.act != Act.COMPUTE or "greater" in shape.form or "exp" in shape.form:
        return []
    try:
        return [pair for pair in combinations(range(shape.arity), 2) if result(*pair) == result(0, 0)]
    except (ArithmeticError, ProgramError):
        return []


def _aggregates(operation: str, label: str, problem: Problem) -> list[Derivation]:
    return [
        Derivation(Shape(Act.AGGREGATE, 1, operation), (index,))
        for index, item in enumerate(problem.items)
        if item.kind == Kind.LABEL and not item.column and words(item.text) == words(repair(label))
    ][-1:]


def _tree(steps: Sequence[dsl.Step], index: int) -> Tree:
    left, right = (
        _tree(steps, each.step) if isinstance(each, dsl.Reference) else Decimal(str(each))
        for each in steps[index].arguments
    )
    return steps[index].operation, left, right


def _with_earlier_results(tree: Tree, problem: Problem) -> Tree:
    """Replace each part that an earlier turn has worked out with that turn's answer."""
    earlier = [item.number for item in problem.items if item.kind == Kind.EARLIER]

    def replaced(part: Tree) -> Tree:
        if isinstance(part, Decimal):
            return part
        leaves = _leaves(part)
        value = dsl.run(fill(_form(part, leaves), leaves)) if len(leaves) <= len(SLOTS) else None
        return Decimal(value) if value is not None and value in earlier else inside(part)

    def inside(part: Tree) -> Tree:
        return part if isinstance(part, Decimal) else (part[0], replaced(part[1]), replaced(part[2]))

    return inside(tree) if earlier else tree


def _operands(tree: tuple[str, Tree, Tree]) -> tuple[Tree, Tree]:
    """Where order is free, a result comes before a figure and a figure before a constant."""
    operation, left, right = tree
    if operation not in ("add", "multiply"):
        return left, right
    first, second = sorted((left, right), key=lambda part: (isinstance(part, Decimal), part in CONSTANTS))
    return first, second


def _leaves(tree: Tree) -> list[Decimal]:
    """The distinct numbers, in the order that the steps use them."""
    if isinstance(tree, Decimal):
        return [tree]
    parts = sorted(_operands(tree), key=lambda part: isinstance(part, Decimal))
    return list(dict.fromkeys(leaf for part in parts for leaf in _leaves(part)))


def _form(tree: Tree, slots: Sequence[Decimal]) -> str:
    steps: list[str] = []

    def write(part: Tree) -> str:
        if isinstance(part, Decimal):
            return SLOTS[slots.index(part)] if part in slots else f"{part.normalize():f}"
        step = " ".join([part[0], *map(write, _operands(part))])
        if step not in steps:
            steps.append(step)
        return f"#{steps.index(step)}"

    write(tree)
    return "; ".join(steps)


def _ground(tree: Tree, reading: Reading, problem: Problem, gold: set[int] | None) -> Iterator[Derivation]:
    """A round number may be a constant or a figure on the page, so both are tried."""
    leaves = _leaves(tree)
    places = {leaf: _places(leaf, reading, problem, gold) for leaf in leaves}
    choices = [[*places[leaf], *([None] if _may_be_constant(leaf, tree) else [])] for leaf in leaves]
    for chosen in islice(product(*choices), 4 * MAX_DERIVATIONS):
        slots = [leaf for leaf, index in zip(leaves, chosen, strict=True) if index is not None]
        if 0 < len(slots) <= len(SLOTS):
            act = Act.LOOK_UP if isinstance(tree, Decimal) else Act.COMPUTE
            shape = Shape(act, len(slots), _form(tree, slots), reading)
            if not re.search(r"\b(add|subtract|divide) [\d.]+ [\d.]+(;|$)", shape.form):
                yield in_page_order(shape, [index for index in chosen if index is not None])


def _may_be_constant(leaf: Decimal, tree: Tree) -> bool:
    return leaf in CONSTANTS and not isinstance(tree, Decimal)


def _places(number: Decimal, reading: Reading, problem: Problem, gold: set[int] | None) -> list[int]:
    found = [
        index
        for index, item in enumerate(problem.items)
        if item.number is not None and read(item, reading) == number
    ]
    if gold is None:
        return found[::-1][:4]
    marked = [
        index
        for index in found
        if problem.items[index].line in gold or problem.items[index].kind == Kind.ASKED
    ]
    return (marked or ([] if number in CONSTANTS else found))[:3]
