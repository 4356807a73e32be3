"""How a figure moved between two periods: its change, its growth, or its compound rate."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from decimal import Decimal

from ...core.evidence import Claim
from ...core.formulas import At, Binary
from ...core.periods import DAYS_IN_MONTH, Period
from ...core.quantities import PERCENT, write_quantity
from .figure import Figure, Missing, calculate, merged, number, relative_change
from .request import USUAL_YEARS, Request, Subject


@dataclass(frozen=True)
class Movement:
    first: Period
    last: Period
    earlier: Figure
    later: Figure
    said: str
    """As in "Acme's revenue rose from $10 million for FY2023 to $12 million for FY2024"."""

    @property
    def change(self) -> Figure:
        return calculate("-", self.later, self.earlier)

    @property
    def growth(self) -> Figure:
        return relative_change(self.earlier, self.later)

    @property
    def years(self) -> Decimal:
        """To the nearest quarter."""
        return Decimal(round((self.last.end - self.first.end).days / (3 * DAYS_IN_MONTH))) / 4

    @property
    def cagr(self) -> Figure:
        if self.earlier.value <= 0 or self.later.value < 0:
            raise Missing(
                "A compound growth rate has no meaning from or to a figure below zero.", is_final=True
            )
        multiple, root = (
            calculate("/", self.later, self.earlier),
            calculate("/", number(1), number(self.years)),
        )
        return calculate("-", calculate("^", multiple, root), number(1)).in_unit(PERCENT)


def pair(request: Request, subject: Subject, first: Period, last: Period) -> tuple[Figure, Figure]:
    """The subject at two periods, from one filing if one has both, so that no restatement falls between."""
    both = request.find(subject, last, lambda formula: Binary("-", At(formula, last), At(formula, first)))
    pinned = request.within({fact.document for fact in both.operands})
    earlier, later = pinned.level(subject, first), pinned.level(subject, last)
    checked = merged([later, both])
    later = replace(later, doubts=checked.doubts, confidence=checked.confidence)
    if both.is_restated:
        later = later.noting("Both figures are as restated in the later filing.")
    lengths = [{fact.period.months for fact in each.operands if fact.period} for each in (earlier, later)]
    if first.months != last.months and lengths[0] != lengths[1]:
        later = later.doubting("The two periods differ in length.")
    return earlier, later


def between(request: Request, subject: Subject, first: Period, last: Period) -> Movement:
    earlier, later = pair(request, subject, first, last)
    verb = "rose" if later.value > earlier.value else "fell" if later.value < earlier.value else "stayed"
    start, stop = (
        f"{write_quantity(figure.value, figure.unit)} {request.when(subject, period, figure, is_brief=True)}"
        for period, figure in ((first, earlier), (last, later))
    )
    said = f"{subject.company.owner} {request.name(subject, later)} {verb}"
    said += f" at {stop}" if verb == "stayed" else f" from {start} to {stop}"
    return Movement(first, last, earlier, later, said)


def as_asked(request: Request, subject: Subject) -> Movement:
    """From the question's first period to its last. Given one, it starts a year or "three years" before."""
    years = request.link.years or (USUAL_YEARS - 1 if "cagr" in request.link.cues else 1)
    periods = request.periods(subject, years + 1 if len(request.periods(subject)) == 1 else 1)
    return between(request, subject, periods[0], periods[-1])


def measured(request: Request, subject: Subject, by: str) -> Figure:
    """The subject's `change`, `growth` or `cagr`; with nothing given, its latest level."""
    return (
        getattr(as_asked(request, subject), by)
        if by
        else request.level(subject, request.periods(subject)[-1])
    )


def change(request: Request) -> Claim:
    return _claim(request, lambda moved: _sized(request, moved, PERCENT in request.link.formats))


def growth(request: Request) -> Claim:
    return _claim(request, lambda moved: _sized(request, moved, is_relative=True))


def cagr(request: Request) -> Claim:
    def compounded(moved: Movement) -> tuple[Figure, str]:
        rate = moved.cagr
        return rate, f"a compound annual rate of {request.show(rate)} over {moved.years.normalize():f} years"

    return _claim(request, compounded)


def _sized(request: Request, moved: Movement, is_relative: bool) -> tuple[Figure, str]:
    """A percent moves by points, whichever way the question puts it."""
    formats, result = request.link.formats, moved.change
    if result.unit == PERCENT:
        size = (
            f"{result.value * 100:,.0f} basis points" if "points" in formats else f"{result.value:.2f} points"
        )
    elif is_relative and "absolute" not in formats:
        result = moved.growth
        size = request.show(result)
    elif moved.earlier.value > 0:
        size = f"{request.show(result)} ({write_quantity(moved.growth.value, PERCENT)})"
    else:
        size = request.show(result)
    return result, f"a change of {size}"


def _claim(request: Request, size: Callable[[Movement], tuple[Figure, str]]) -> Claim:
    subjects = request.subjects()
    sized = [(moved, *size(moved)) for moved in (as_asked(request, subject) for subject in subjects)]
    text = " ".join(f"{moved.said}, {said}." for moved, _, said in sized)
    return request.claim(
        text, merged([result for _, result, _ in sized]), subjects, has_value=len(sized) == 1
    )
