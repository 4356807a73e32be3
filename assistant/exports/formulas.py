"""Translates a DSL program into a spreadsheet formula. Only numbers and cell addresses ever go into one."""

from collections.abc import Callable, Sequence
from decimal import Decimal

from ...core import dsl
from ...core.errors import ProgramError
from ..review.binding import bind

LONGEST_INLINE = 120
"""A longer step gets a cell of its own. That keeps formulas readable, and within Excel's length and depth."""

_OPERATORS = {"add": "+", "subtract": "-", "multiply": "*", "divide": "/", "greater": ">"}
_FUNCTIONS = {
    "exp": "POWER",
    "table_sum": "SUM",
    "table_average": "AVERAGE",
    "table_max": "MAX",
    "table_min": "MIN",
}


def translate(
    program: str,
    figures: Sequence[Decimal],
    addresses: Sequence[str],
    set_aside: Callable[[str, Decimal | bool], str],
) -> str:
    """`addresses` hold the `figures`. `set_aside` puts a step in a cell, and gives its address."""
    steps = dsl.parse(program)
    bound = bind(steps, figures)
    terms: list[str] = []
    formula = ""
    for number, step in enumerate(steps):
        arguments = []
        for at, argument in enumerate(step.arguments):
            if isinstance(argument, dsl.Row):
                raise ProgramError(f"{step} names a table row, which a workbook does not have.")
            if isinstance(argument, dsl.Reference):
                arguments.append(terms[argument.step])
            elif (index := bound.get((number, at))) is not None:
                arguments.append(reference(argument, figures[index], addresses[index]))
            else:
                arguments.append(f"({argument:f})" if argument < 0 else f"{argument:f}")
        if step.operation in _OPERATORS:
            formula = _OPERATORS[step.operation].join(arguments)
            term = f"({formula})"
        else:
            term = formula = f"{_FUNCTIONS[step.operation]}({','.join(arguments)})"
        is_long = len(formula) > LONGEST_INLINE and number + 1 < len(steps)
        terms.append(set_aside(f"={formula}", dsl.run(steps[: number + 1])) if is_long else term)
    return f"={formula}"


def reference(used: Decimal, figure: Decimal, address: str) -> str:
    """An input keeps its printed sign, so a cost printed in brackets is negated where it is used."""
    return address if used == figure else f"(-{address})"
