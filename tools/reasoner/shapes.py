"""The shapes that an answer can take, and what each gives once its slots hold items."""

from collections.abc import Sequence
from decimal import Decimal
from enum import StrEnum
from functools import cache
from typing import NamedTuple

from ...core import dsl
from ...core.errors import ProgramError
from ...core.quantities import PERCENT
from .page import Item, Kind
from .problem import Problem

SLOTS = "abcdef"
SCALE_NAMES = ("", "thousand", "million", "billion", "percent")


class Act(StrEnum):
    NONE = "none"
    """The page does not hold the answer."""
    COMPUTE = "compute"
    AGGREGATE = "aggregate"
    """A table operation on the figures of one label."""
    LOOK_UP = "look up"
    LIST = "list"
    QUOTE = "quote"
    NAME = "name"
    """The year or label of the largest or smallest figure of one label."""
    COUNT = "count"
    """The figures of one label, or those of them above or below a number."""


class Reading(StrEnum):
    """How printed figures enter a program."""

    PLAIN = "plain"
    """With their signs, and 5% as 0.05."""
    POINTS = "points"
    """5% as 5."""
    SIZE = "size"
    """Without their signs."""


class Shape(NamedTuple):
    """`form` is an operation, or steps over slots such as `subtract a b; divide #0 b`."""

    act: Act
    arity: int
    form: str = ""
    reading: Reading = Reading.PLAIN


class Outcome(NamedTuple):
    """A number or a verdict with the program that gives it, or else words from the page."""

    value: Decimal | bool | tuple[str, ...]
    program: tuple[dsl.Step, ...] = ()
    operands: tuple[Item, ...] = ()


def read(item: Item, reading: Reading) -> Decimal:
    number = item.number or Decimal(0)
    if item.unit == PERCENT and reading != Reading.POINTS:
        number = number.scaleb(-2)
    return abs(number) if reading == Reading.SIZE else number


@cache
def steps_of(form: str) -> tuple[tuple[str, ...], ...]:
    return tuple(tuple(step.split()) for step in form.split("; "))


def fill(form: str, numbers: Sequence[Decimal]) -> tuple[dsl.Step, ...]:
    def argument(word: str) -> dsl.Argument:
        if word in SLOTS:
            return numbers[SLOTS.index(word)]
        return dsl.Reference(int(word[1:])) if word.startswith("#") else Decimal(word)

    return tuple(dsl.Step(operation, tuple(map(argument, words))) for operation, *words in steps_of(form))


def carry_out(shape: Shape, items: Sequence[Item], problem: Problem) -> Outcome | None:
    """None where the items do not suit the shape, or the program has no result."""
    try:
        return _ACTS[shape.act](shape, tuple(items), problem)
    except ProgramError:
        return None


def _run(program: tuple[dsl.Step, ...], operands: Sequence[Item]) -> Outcome:
    return Outcome(dsl.run(program), program, tuple(operands))


def _compute(shape: Shape, items: tuple[Item, ...], _: Problem) -> Outcome | None:
    if any(item.number is None for item in items):
        return None
    return _run(fill(shape.form or "add a 0", [read(item, shape.reading) for item in items]), items)


def _cells(label: Item, problem: Problem) -> list[Item]:
    return problem.page.cells_of(label) if label.kind == Kind.LABEL else []


def _aggregate(shape: Shape, items: tuple[Item, ...], problem: Problem) -> Outcome | None:
    cells = _cells(items[0], problem)
    numbers = tuple(read(cell, shape.reading) for cell in cells)
    return _run((dsl.Step(shape.form, numbers),), cells) if cells else None


def _list(_: Shape, items: tuple[Item, ...], __: Problem) -> Outcome | None:
    return Outcome(tuple(item.text for item in items), operands=items)


def _in_years_asked(cells: list[Item], problem: Problem) -> list[Item]:
    first, last = min(problem.years, default=0), max(problem.years, default=0)
    within = [cell for cell in cells if first <= (cell.year or -1) <= last]
    return within if len(within) > 1 else cells


def _name(shape: Shape, items: tuple[Item, ...], problem: Problem) -> Outcome | None:
    cells = _in_years_asked(_cells(items[0], problem), problem)
    if len(cells) < 2:
        return None
    numbers = tuple(read(cell, shape.reading) for cell in cells)
    best = cells[numbers.index(Decimal(dsl.run([dsl.Step(shape.form, numbers)])))]
    name = best.label if problem.lines[items[0].line].is_heading else str(best.year or best.heading)
    return Outcome((name,), operands=tuple(cells))


def _count(shape: Shape, items: tuple[Item, ...], problem: Problem) -> Outcome | None:
    cells = _in_years_asked(_cells(items[0], problem), problem)
    if not cells or (shape.form and items[1].number is None):
        return None
    if shape.form:
        limit = read(items[1], Reading.POINTS)
        cells = [cell for cell in cells if dsl.run(fill(shape.form, [read(cell, Reading.POINTS), limit]))]
    elif problem.lines[items[0].line].is_heading:
        cells = [cell for cell in cells if cell.label and not cell.label.lower().startswith("total")]
    return _run((dsl.Step("table_sum", (Decimal(1),) * len(cells) or (Decimal(0),)),), cells)


_ACTS = {
    Act.NONE: lambda *_: None,
    Act.COMPUTE: _compute,
    Act.LOOK_UP: _compute,
    Act.AGGREGATE: _aggregate,
    Act.LIST: _list,
    Act.QUOTE: _list,
    Act.NAME: _name,
    Act.COUNT: _count,
}
