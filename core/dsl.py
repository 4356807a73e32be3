"""The FinQA program language, run in exact decimals. All of Tieout's arithmetic goes through it."""

import decimal
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from functools import cache
from typing import NamedTuple, cast

from lark import Lark, Token, Tree, UnexpectedInput

from .errors import ProgramError

MAX_CHARACTERS = 20_000
MAX_DEPTH = 50

_GRAMMAR = r"""
start: call ("," call)* ","?
call: NAME "(" _argument ("," _argument)* ")"
    | TABLE_NAME "(" (ROW | _argument ("," _argument)*) ")"
_argument: NUMBER | CONSTANT | REFERENCE | call

TABLE_NAME.2: /table_[a-z]+/i
ROW.3: /(?!\s)((?!table_|\)\s*,\s*[a-z_]+\().)+?,\s*none(?=\s*\))/i
CONSTANT.2: /const_m?\d+(\.\d+)?/i
NAME: /[a-z_]+/i
NUMBER: /[-+−]?\$?(\d+\.?\d*|\.\d+)(e[-+]?\d{1,3})?\s*%?/i
REFERENCE: /#\d{1,6}/
%ignore /\s+/
"""

# The exponent bound keeps every result within what a JSON number can hold.
_CONTEXT = decimal.Context(
    prec=40, Emax=300, Emin=-300, traps=[decimal.Overflow, decimal.InvalidOperation, decimal.DivisionByZero]
)


class Reference(NamedTuple):
    """The result of an earlier step, written `#n`."""

    step: int

    def __str__(self) -> str:
        return f"#{self.step}"


class Row(NamedTuple):
    """Every number in the table row with this label."""

    label: str

    def __str__(self) -> str:
        return f"{self.label}, none"


Argument = Decimal | Reference | Row


class Step(NamedTuple):
    operation: str
    arguments: tuple[Argument, ...]

    def __str__(self) -> str:
        written = (f"{each:f}" if isinstance(each, Decimal) else str(each) for each in self.arguments)
        return f"{self.operation}({', '.join(written)})"


Program = Sequence[Step]
Rows = Mapping[str, Sequence[Decimal]]

BINARY: dict[str, Callable[[Decimal, Decimal], Decimal | bool]] = {
    "add": lambda a, b: a + b,
    "subtract": lambda a, b: a - b,
    "multiply": lambda a, b: a * b,
    "divide": lambda a, b: a / b,
    "exp": lambda a, b: a**b,
    "greater": lambda a, b: a > b,
}
AGGREGATES: dict[str, Callable[[Sequence[Decimal]], Decimal]] = {
    "table_sum": lambda numbers: sum(numbers, Decimal(0)),
    "table_average": lambda numbers: sum(numbers, Decimal(0)) / len(numbers),
    "table_max": max,
    "table_min": min,
}


def write(program: Program) -> str:
    return ", ".join(map(str, program))


def parse(text: str) -> list[Step]:
    """Read a program. A nested call becomes a step of its own, ahead of the call that holds it."""
    if not text.strip():
        raise ProgramError("The program is empty. Write one like: subtract(120, 100), divide(#0, 100)")
    if len(text) > MAX_CHARACTERS:
        raise ProgramError(f"The program has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}.")
    try:
        tree = _parser().parse(text)
    except UnexpectedInput as error:
        token = getattr(error, "token", None)
        ended = token is not None and token.type == "$END"
        where = "it ends too soon" if ended else f"near {text[error.pos_in_stream or 0 :][:20]!r}"
        raise ProgramError(
            f"The program cannot be read: {where}. Write steps like: subtract(120, 100), divide(#0, 100)"
        ) from None
    steps: list[Step] = []
    written: list[Reference] = []
    for call in cast(list[Tree], tree.children):
        written.append(_flatten(call, steps, written, depth=0))
    return steps


def run(program: Program | str, rows: Rows | None = None) -> Decimal | bool:
    """The result of the last step. `rows` holds the table that the table operations name rows of."""
    results: list[Decimal | bool] = []
    for step in parse(program) if isinstance(program, str) else program:
        numbers = [number for each in step.arguments for number in _numbers(each, results, rows or {})]
        results.append(_apply(step, numbers))
    if not results:
        raise ProgramError("The program has no steps.")
    return results[-1]


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr")


def _flatten(call: Tree, steps: list[Step], written: list[Reference], depth: int) -> Reference:
    if depth > MAX_DEPTH:
        raise ProgramError(f"The program nests more than {MAX_DEPTH} calls. Use #n references instead.")
    name, *children = call.children
    arguments = tuple(
        _argument(child, written) if isinstance(child, Token) else _flatten(child, steps, written, depth + 1)
        for child in children
    )
    steps.append(Step(str(name).lower(), arguments))
    return Reference(len(steps) - 1)


def _argument(token: Token, written: list[Reference]) -> Argument:
    if token.type == "ROW":
        return Row(token.rpartition(",")[0].strip())
    if token.type == "REFERENCE":
        if int(token[1:]) >= len(written):
            raise ProgramError(f"{token} is used in step #{len(written)}, but it names no earlier step.")
        return written[int(token[1:])]
    if token.type == "CONSTANT":
        return Decimal(token[len("const_") :].lower().replace("m", "-"))
    number = Decimal(token.replace("−", "-").replace("$", "").removesuffix("%").strip())
    return number.scaleb(-2) if token.endswith("%") else number


def _numbers(argument: Argument, results: list[Decimal | bool], rows: Rows) -> Sequence[Decimal]:
    if isinstance(argument, Row):
        if not rows.get(argument.label):
            known = f"Its rows are: {', '.join(rows)}." if rows else "List the numbers instead."
            raise ProgramError(f"There is no table row of numbers called {argument.label!r}. {known}")
        return rows[argument.label]
    if isinstance(argument, Reference):
        if not 0 <= argument.step < len(results):
            raise ProgramError(f"{argument} is used in step #{len(results)}, but it names no earlier step.")
        result = results[argument.step]
        if isinstance(result, bool):
            raise ProgramError(
                f"{argument} is a yes or no, not a number, so nothing can be computed from it."
            )
        return [result]
    return [argument]


def _apply(step: Step, numbers: list[Decimal]) -> Decimal | bool:
    if step.operation not in BINARY and step.operation not in AGGREGATES:
        known = ", ".join([*BINARY, *AGGREGATES])
        raise ProgramError(f"{step.operation!r} is not an operation. The operations are: {known}.")
    if step.operation in BINARY and len(numbers) != 2:
        raise ProgramError(
            f"{step.operation} takes 2 arguments, not {len(numbers)}. Write numbers without thousands commas."
        )
    if (step.operation == "divide" and not numbers[1]) or (
        step.operation == "exp" and not numbers[0] and numbers[1] < 0
    ):
        raise ProgramError(f"Division by zero in {step}.")
    try:
        with decimal.localcontext(_CONTEXT):
            if step.operation in AGGREGATES:
                return +AGGREGATES[step.operation](numbers)
            return BINARY[step.operation](*numbers)
    except decimal.Overflow:
        raise ProgramError(f"The result of {step.operation} is too large: over 10^{_CONTEXT.Emax}.") from None
    except decimal.InvalidOperation:
        raise ProgramError(f"{step} has no real result.") from None
