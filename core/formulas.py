"""Formulas over line items, as the catalogue and questions write them: `365 * avg(inventory) / revenue`."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache

from lark import Lark, Token, Tree, UnexpectedInput

from .errors import InputError
from .period_mentions import PeriodMention
from .periods import Period

# `loose` reads a formula said aloud, where "a plus b over c" means (a + b) / c.
_GRAMMAR = r"""
?strict: sum | strict "|" sum -> otherwise
?sum: product | sum PLUS product -> binary
?product: power | product TIMES power -> binary
?power: operand | operand POWER operand -> binary

?loose: group | loose TIMES group -> binary
?group: power | group PLUS power -> binary

?operand: NAME -> name
    | NAME "?" -> optional
    | NUMBER -> number
    | FUNCTION operand -> call
    | "(" strict ")"

FUNCTION.2: /(avg|prior|change|opening|abs)\b/
NAME: /[a-z_][a-z0-9_]*/
NUMBER: /\d+(\.\d+)?/
PLUS: "+" | "-"
TIMES: "*" | "/"
POWER: "^"
%ignore /\s+/
"""
_RANK = {"+": 1, "-": 1, "*": 2, "/": 2, "^": 3}
MAX_CHARACTERS = 1_000


@dataclass(frozen=True)
class Term:
    """A catalogue entry narrowed by qualifying words ("europe"), or with no key, the words alone."""

    key: str | None
    qualifiers: tuple[str, ...] = ()
    text: str = ""
    """How the user put it."""
    optional: bool = False
    """A company may have none. It then counts as zero, and the answer says so."""
    unit: str | None = None
    """The unit to look for, where it is not the entry's own."""


@dataclass(frozen=True)
class Number:
    value: Decimal
    unit: str | None = None
    assumed: bool = False
    """Supplied by the user, not part of a definition."""


@dataclass(frozen=True)
class Binary:
    """`|` takes the left side if the filing has it, and otherwise the right."""

    operator: str
    left: "Formula"
    right: "Formula"


@dataclass(frozen=True)
class Call:
    """`prior` is a year earlier, `opening` the period's start, `avg` the mean of opening and closing."""

    function: str
    argument: "Formula"


@dataclass(frozen=True)
class At:
    argument: "Formula"
    period: Period | PeriodMention


Formula = Term | Number | Binary | Call | At


def parse(text: str, names: Mapping[str, Formula] | None = None, loose: bool = False) -> Formula:
    """Read a formula. A name stands for its entry in `names`, or else for a catalogue key."""
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"A formula has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}.")
    try:
        return _build(_parser().parse(text, start="loose" if loose else "strict"), names or {})
    except UnexpectedInput as error:
        raise InputError(f"The formula {text!r} cannot be read at character {error.column}.") from None


def terms(formula: Formula) -> Iterator[Term]:
    if isinstance(formula, Term):
        yield formula
    elif isinstance(formula, Binary):
        yield from terms(formula.left)
        yield from terms(formula.right)
    elif not isinstance(formula, Number):
        yield from terms(formula.argument)


def spans_time(formula: Formula) -> bool:
    """Whether it already sets one period against another."""
    if isinstance(formula, Binary):
        return spans_time(formula.left) or spans_time(formula.right)
    return isinstance(formula, Call) and formula.function in ("change", "prior")


def substitute(formula: Formula, change: Callable[[Term], Formula]) -> Formula:
    """The same formula with each term replaced."""
    if isinstance(formula, Term):
        return change(formula)
    if isinstance(formula, Binary):
        return Binary(formula.operator, substitute(formula.left, change), substitute(formula.right, change))
    if isinstance(formula, Number):
        return formula
    return replace(formula, argument=substitute(formula.argument, change))


def write(formula: Formula, name: Callable[[Term], str], rank: int = 0) -> str:
    """The formula for a reader, with only the brackets that it needs."""
    match formula:
        case Term():
            return name(formula)
        case Number(value, unit):
            return f"{value.normalize():,f}{'%' if unit == 'percent' else ''}"
        case At(argument, period):
            year = period.end.year if isinstance(period, Period) else period.year or period.date_year
            return f"{year} {write(argument, name, 4)}"
        case Call(function, argument):
            said = {"avg": "average", "prior": "prior-year", "change": "change in", "abs": "absolute"}
            return f"{said.get(function, function)} {write(argument, name, 4)}"
        case Binary("|", usual):
            return write(usual, name, rank)
        case Binary(operator, left, right):
            own = _RANK[operator]
            text = f"{write(left, name, own)} {operator.replace('*', '×')} {write(right, name, own + 1)}"
            return f"({text})" if own < rank else text


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", start=["strict", "loose"])


def _build(tree: Tree, names: Mapping[str, Formula]) -> Formula:
    marks = [str(child) for child in tree.children if isinstance(child, Token)]
    parts = [_build(child, names) for child in tree.children if isinstance(child, Tree)]
    match tree.data:
        case "name":
            return names.get(marks[0], Term(marks[0]))
        case "optional":
            return Term(marks[0], optional=True)
        case "number":
            return Number(Decimal(marks[0]))
        case "call":
            return Call(marks[0], parts[0])
        case _:
            return Binary(marks[0] if marks else "|", *parts)
