"""Works a formula out for one company and period, from a given set of its filings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal

from ...core.catalogue import DAYS_IN_PERIOD, Catalogue, Entry
from ...core.formulas import At, Binary, Call, Formula, Number, Term, substitute
from ...core.periods import Period
from ...core.quantities import DAYS, write_quantity
from ...core.words import capitalised, words
from ..linker import Company
from . import reading
from .figure import Figure, Missing, aggregate, calculate, magnitude, number
from .filing import Filing
from .lookup import query_for
from .wording import choices, is_idle, wording

_SURE = 0.9


@dataclass(frozen=True)
class Basis:
    """What a question says about how to compute, beyond the formula itself."""

    definitions: Mapping[str, Formula] = field(default_factory=dict)
    closing_balances: bool = False
    unit: str | None = None
    """The unit that the wording calls for, as "how many" calls for a count."""
    said: tuple[str, ...] = ()
    """All the question's words: a label may have any of them without being another figure."""
    sources: tuple[str, ...] = ()
    original: bool = False


@dataclass(frozen=True)
class Evaluation:
    catalogue: Catalogue
    company: Company
    filings: Sequence[Filing]
    basis: Basis

    def value(self, formula: Formula, period: Period) -> Figure:
        match formula:
            case Number(value, unit, assumed):
                figure = number(value, unit)
                return (
                    figure.noting(f"{write_quantity(value, unit)} is your assumption.") if assumed else figure
                )
            case At(argument, when):
                fixed = when if isinstance(when, Period) else when.resolve(self.company.calendar)
                return self.value(argument, fixed or period)
            case Call(function, argument):
                return self._call(function, argument, period)
            case Binary("|", first, second):
                try:
                    return self.value(first, period)
                except Missing:
                    return self.value(second, period)
            case Binary(operator, left, right):
                sides = self.value(left, period), self.value(right, period)
                if isinstance(left, Term) and left != right and sides[0].operands == sides[1].operands != ():
                    raise Missing("The wording leads two operands to the same printed figure.")
                return calculate(operator, *sides)
            case Term():
                return self._term(formula, period)

    def _call(self, function: str, argument: Formula, period: Period) -> Figure:
        opening = period.shifted(-(period.months or 12))
        if function in ("prior", "opening"):
            return self.value(argument, period.shifted(-12) if function == "prior" else opening)
        now = self.value(argument, period)
        if function == "abs":
            return magnitude(now)
        if function == "change":
            return calculate("-", now, self.value(argument, opening))
        return aggregate("table_average", [self.value(argument, opening), now])

    def _term(self, term: Term, period: Period) -> Figure:
        if term.key == DAYS_IN_PERIOD:
            year = self.basis.definitions.get(DAYS_IN_PERIOD, Number(Decimal(365)))
            return number(round(self.value(year, period).value * (period.months or 12) / 12))
        entry = self.catalogue[term.key] if term.key else None
        if entry and entry.key in self.basis.definitions:
            rest = {key: each for key, each in self.basis.definitions.items() if key != entry.key}
            own = replace(self, basis=replace(self.basis, definitions=rest))
            figure = own.value(_narrowed(self.basis.definitions[entry.key], term), period)
            return figure.in_unit(DAYS) if entry.unit == DAYS else figure
        if entry is None or term.qualifiers:
            return self._by_wording(term, entry, period)
        return (
            self._line_item(term, entry, period) if entry.is_line_item else self._metric(term, entry, period)
        )

    def _line_item(self, term: Term, entry: Entry, period: Period) -> Figure:
        period = self.company.flow_period(period)
        figure = reading.from_statement(entry, period, self.filings)
        if figure or (figure := reading.derived(entry, period, self.filings, self.company.calendar)):
            return figure
        self._refuse_for_bank(entry, period)
        if entry.parsed:
            try:
                return self._by_formula(term, entry, period)
            except Missing:
                pass
        if not (term.optional or entry.adds_up) and (figure := self.printed(term, entry, period)):
            return figure
        if not term.optional and (
            figure := reading.from_meaning(entry, period, self.filings, self.catalogue)
        ):
            return figure
        if term.optional and reading.has_statement(entry, period, self.filings):
            return number(0).noting(f"The statements show no {entry.name}, so none is counted.")
        raise self._missing(entry.name, reading.as_stated(entry, period))

    def _metric(self, term: Term, entry: Entry, period: Period) -> Figure:
        self._refuse_for_bank(entry, period)
        printed = self.printed(term, entry, period) if entry.approximate else None
        if printed and not printed.doubts:
            return printed
        try:
            return self._by_formula(term, entry, period)
        except Missing:
            if (figure := self.printed(term, entry, period)) and figure.confidence > 0.55:
                return replace(figure, confidence=min(figure.confidence, 0.8)).noting(
                    "As the company reports it."
                )
            raise

    def _by_formula(self, term: Term, entry: Entry, period: Period) -> Figure:
        if entry.parsed is None:
            raise self._missing(entry.name, period)
        formula = _narrowed(entry.parsed, term)
        if self.basis.closing_balances:
            figure = self.value(closing(formula), period)
        else:
            try:
                figure = self.value(formula, period)
            except Missing:
                figure = self.value(closing(formula), period)
                figure = figure.doubting(
                    "The opening balance is not in the library, so the closing one is used."
                )
        if entry.approximate:
            figure = figure.doubting(
                f"No {entry.name} is printed, so it is approximated as {self.catalogue.said(formula)}."
            )
        elif entry.is_line_item and len(figure.operands) > 1:
            figure = figure.noting(
                f"No {entry.name} is printed, so it is computed from {len(figure.operands)} rows."
            )
        return figure.in_unit(entry.unit)

    def _by_wording(self, term: Term, entry: Entry | None, period: Period) -> Figure:
        """A segment's margin is its printed margin, or else the ratio of its own printed figures."""
        figure = self.printed(term, entry, period)
        if entry and not entry.is_line_item and (figure is None or figure.doubts):
            try:
                computed = self._by_formula(term, entry, period)
            except Missing:
                computed = None
            figure = max(filter(None, [figure, computed]), key=lambda each: each.confidence, default=None)
        if entry and term.text and (figure is None or figure.confidence < _SURE):
            # The catalogue's phrase may be only part of another name, as in "unrecognized tax benefits".
            literal = self.printed(
                replace(term, qualifiers=(*term.qualifiers, *words(term.text))), None, period
            )
            said = wording(reading.describe(literal.operands[0])).every if literal else frozenset()
            if literal and all(
                choices(word) & said for word in (*term.qualifiers, *words(term.text)) if not is_idle(word)
            ):
                figure = max(filter(None, [figure, literal]), key=lambda each: each.confidence)
        if figure is None:
            raise self._missing(" ".join([*term.qualifiers, *([entry.name] if entry else [])]), period)
        return figure

    def printed(self, term: Term, entry: Entry | None, period: Period) -> Figure | None:
        query = query_for(
            entry, term.qualifiers, term.unit or (None if entry else self.basis.unit), self.basis.said
        )
        return reading.from_wording(query, entry, self.company.flow_period(period), self.filings)

    def _refuse_for_bank(self, entry: Entry, period: Period) -> None:
        banking = (self.catalogue[key] for key in ("net_interest_income", "deposits"))
        flow = self.company.flow_period(period)
        if entry.not_for_banks and all(reading.from_statement(each, flow, self.filings) for each in banking):
            reason = f"{entry.name} does not apply to a bank such as {self.company.name}."
            raise Missing(capitalised(reason), is_final=True)

    def _missing(self, what: str, period: Period) -> Missing:
        when = self.company.calendar.name(period)
        return Missing(
            f"{self.company.owner} documents report no {what} {'for' if period.start else 'at'} {when}."
        )


def _narrowed(formula: Formula, term: Term) -> Formula:
    return substitute(formula, lambda each: replace(each, qualifiers=(*each.qualifiers, *term.qualifiers)))


def closing(formula: Formula) -> Formula:
    """The formula on closing balances instead of averages."""
    if isinstance(formula, Binary):
        return Binary(formula.operator, closing(formula.left), closing(formula.right))
    return formula.argument if isinstance(formula, Call) and formula.function == "avg" else formula
