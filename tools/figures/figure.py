"""A figure with its program and its sources, and arithmetic on figures with their units checked."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import TypeVar

from ...core import dsl
from ...core.errors import ProgramError
from ...core.evidence import Fact
from ...core.quantities import COUNT, DAYS, PERCENT, RATIO, is_money, is_per_share
from ...core.units import MONEY, PER_SHARE, PURE, THINGS, combine, dimension_of

OPERATIONS = {"+": "add", "-": "subtract", "*": "multiply", "/": "divide", "^": "exp"}
_T = TypeVar("_T")


class Missing(Exception):
    """The documents do not give this. `is_final` says that no other tool could find it either."""

    def __init__(self, reason: str, is_final: bool = False) -> None:
        super().__init__(reason)
        self.is_final = is_final


@dataclass(frozen=True)
class Figure:
    value: Decimal
    unit: str | None
    """None for a bare number."""
    steps: tuple[dsl.Step, ...] = ()
    operands: tuple[Fact, ...] = ()
    confidence: float = 1.0
    notes: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()
    is_restated: bool = False

    @classmethod
    def of(cls, fact: Fact, value: Decimal | None = None, confidence: float = 1.0) -> "Figure":
        """`value` is the fact's own but for its sign: a cost printed in brackets is a positive cost."""
        return cls(fact.value if value is None else value, fact.unit, (), (fact,), confidence)

    @property
    def program(self) -> str | None:
        return dsl.write(self.steps) or None

    def noting(self, note: str) -> "Figure":
        return replace(self, notes=_distinct([*self.notes, note]))

    def doubting(self, doubt: str, confidence: float = 0.6) -> "Figure":
        return replace(
            self, doubts=_distinct([*self.doubts, doubt]), confidence=min(self.confidence, confidence)
        )

    def in_unit(self, unit: str | None) -> "Figure":
        """A ratio as a percent or as days, or a percent as a ratio. Any other unit stays as it is."""
        if self.unit == RATIO and unit == PERCENT:
            return apply("multiply", [self, number(100)], PERCENT)
        if self.unit == PERCENT and unit == RATIO:
            return apply("divide", [self, number(100)], RATIO)
        return replace(self, unit=DAYS) if self.unit == RATIO and unit == DAYS else self


def number(value: Decimal | int, unit: str | None = None) -> Figure:
    return Figure(Decimal(value), unit)


def chained(operation: str, figures: Sequence[Figure]) -> tuple[dsl.Step, ...]:
    """Each figure's program in turn, then one step over their results."""
    steps: list[dsl.Step] = []
    arguments: list[dsl.Argument] = []
    for figure in figures:
        offset = len(steps)
        for step in figure.steps:
            moved = (
                dsl.Reference(a.step + offset) if isinstance(a, dsl.Reference) else a for a in step.arguments
            )
            steps.append(dsl.Step(step.operation, tuple(moved)))
        arguments.append(dsl.Reference(len(steps) - 1) if figure.steps else figure.value)
    return (*steps, dsl.Step(operation, tuple(arguments)))


def apply(operation: str, figures: Sequence[Figure], unit: str | None) -> Figure:
    steps = chained(operation, figures)
    try:
        value = Decimal(dsl.run(steps))
    except ProgramError as error:
        raise Missing(f"It cannot be computed. {error}", is_final=True) from None
    return replace(merged(figures), value=value, unit=unit, steps=steps)


def merged(figures: Sequence[Figure]) -> Figure:
    """The sources, notes and doubts of them all, on the first one's value."""
    return replace(
        figures[0],
        operands=_distinct(fact for figure in figures for fact in figure.operands),
        confidence=min(figure.confidence for figure in figures),
        notes=_distinct(note for figure in figures for note in figure.notes),
        doubts=_distinct(doubt for figure in figures for doubt in figure.doubts),
    )


def calculate(operator: str, left: Figure, right: Figure) -> Figure:
    if operator in "*^" or (left.unit == PERCENT) != (right.unit == PERCENT):
        left, right = left.in_unit(RATIO), right.in_unit(RATIO)
    return apply(OPERATIONS[operator], [left, right], unit_of(operator, left.unit, right.unit))


def aggregate(operation: str, figures: Sequence[Figure]) -> Figure:
    for figure in figures:
        unit_of("+", figures[0].unit, figure.unit)
    return apply(operation, figures, figures[0].unit) if len(figures) > 1 else figures[0]


def magnitude(figure: Figure) -> Figure:
    return apply("multiply", [figure, number(-1)], figure.unit) if figure.value < 0 else figure


def relative_change(earlier: Figure, later: Figure) -> Figure:
    growth = calculate("/", calculate("-", later, earlier), magnitude(earlier)).in_unit(PERCENT)
    return growth.noting("The base is negative; growth is on its size.") if earlier.value < 0 else growth


def surest(attempts: Iterable[Callable[[], Figure]]) -> Figure:
    """The first figure found without a doubt, or else the likeliest. If none is found, the first failure."""
    found: list[Figure] = []
    failures: list[Missing] = []
    for attempt in attempts:
        try:
            found.append(attempt())
        except Missing as missing:
            if missing.is_final:
                raise
            failures.append(missing)
        if found and not found[-1].doubts:
            return found[-1]
    if not found:
        raise failures[0]
    return max(found, key=lambda figure: figure.confidence)


def unit_of(operator: str, left: str | None, right: str | None) -> str | None:
    currencies = sorted(
        {unit[:3] for unit in (left, right) if unit and (is_money(unit) or is_per_share(unit))}
    )
    if len(currencies) > 1:
        reason = f"The figures are in {' and '.join(currencies)}, and Tieout does not convert currencies."
        raise Missing(reason, is_final=True)
    if operator in "+-" and None in (left, right):
        return left or right
    dimension = combine(operator, dimension_of(left), dimension_of(right))
    if dimension not in (PURE, MONEY, PER_SHARE, THINGS) or (
        operator in "+-" and DAYS in (left, right) and left != right
    ):
        raise Missing(f"The formula would combine {left} with {right}, which has no meaning.")
    if dimension in (MONEY, PER_SHARE):
        return currencies[0] + "/share" * (dimension == PER_SHARE)
    if operator in "+-" or (operator == "/" and right is None):
        return left
    return COUNT if dimension == THINGS else RATIO if left or right else None


def _distinct(things: Iterable[_T]) -> tuple[_T, ...]:
    return tuple(dict.fromkeys(things))
