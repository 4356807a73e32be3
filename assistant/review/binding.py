"""Tells which numbers in a program are figures from a page, so that each can be replaced or linked to."""

from collections import Counter
from collections.abc import Sequence
from decimal import Decimal

from ...core import dsl

Position = tuple[int, int]
"""A step, and an argument within it."""

_CONVERSIONS = {("multiply", 1, Decimal(100)), ("multiply", 1, Decimal(-1))}


def bind(program: dsl.Program, figures: Sequence[Decimal]) -> dict[Position, int]:
    """The figure that each number stands for, sign aside. Equal figures are taken in the order of use."""
    bound: dict[Position, int] = {}
    uses: Counter[Decimal] = Counter()
    for number, step in enumerate(program):
        follows_a_result = isinstance(step.arguments[0], dsl.Reference)
        for at, argument in enumerate(step.arguments):
            if not isinstance(argument, Decimal):
                continue
            size = abs(argument)
            equal = [index for index, figure in enumerate(figures) if abs(figure) == size]
            is_conversion = follows_a_result and (step.operation, at, argument) in _CONVERSIONS
            if equal and not is_conversion:
                bound[number, at] = equal[min(uses[size], len(equal) - 1)]
                uses[size] += 1
    return bound


def signed_like(used: Decimal, old: Decimal, new: Decimal) -> Decimal:
    """A cost printed in brackets was used as a positive cost, and so is what replaces it."""
    return new if used == old else abs(new).copy_sign(used)


def rebind(program: str, old: Sequence[Decimal], new: Sequence[Decimal]) -> str:
    steps = dsl.parse(program)
    arguments = [list(step.arguments) for step in steps]
    for (number, at), index in bind(steps, old).items():
        used = arguments[number][at]
        if isinstance(used, Decimal):
            arguments[number][at] = signed_like(used, old[index], new[index])
    return dsl.write(
        [step._replace(arguments=tuple(new)) for step, new in zip(steps, arguments, strict=True)]
    )
