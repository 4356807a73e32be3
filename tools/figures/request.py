"""A linked question as subjects and periods that can be looked up, and the claim made from what is found."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property, partial

from ...core import formulas
from ...core.catalogue import Entry
from ...core.evidence import ANNUAL_FORMS, Claim, Point
from ...core.formulas import Formula, Term
from ...core.periods import Period, write_date
from ...core.quantities import COUNT, DAYS, PERCENT, RATIO, is_money, write_quantity
from ...core.words import capitalised, listed, words
from ..linker import Company, Link, Measure, When, Word
from ..linker.spans import Kind
from ..linker.timing import NEAR, resolve
from .evaluation import Basis, closing
from .figure import Figure, Missing, surest
from .figures import Figures
from .reading import describe
from .wording import is_idle

MOST_FIGURES = 60
USUAL_YEARS = 3
_BETWEEN_SIDES = ("and", "or", ",", "than", "vs", "versus", "against", "compared")
_GUESSED = 0.65
_SURE = 0.8
Shape = Callable[[Formula], Formula]


@dataclass(frozen=True)
class Subject:
    """One measure of one company, perhaps narrowed to a segment."""

    company: Company
    measure: Measure | None
    qualifiers: tuple[Word, ...] = ()


class Request:
    def __init__(self, figures: Figures, link: Link, guess: Callable[[], Measure | None]) -> None:
        self.figures, self.link, self._guess = figures, link, guess
        self.catalogue = figures.catalogue

    @cached_property
    def basis(self) -> Basis:
        link, said = self.link, words(self.link.plain)
        unit = COUNT if "many" in said else PERCENT if "share" in link.cues else None
        if {"rate", "coupon", "margin", "yield"} & {word.word for word in link.leftover}:
            unit = PERCENT
        markers = link.markers
        return Basis(link.definitions, "closing" in markers, unit, said, link.sources, "original" in markers)

    def asking(self, link: Link) -> "Request":
        return Request(self.figures, link, self._guess)

    def within(self, documents: set[str]) -> "Request":
        return self.asking(replace(self.link, sources=tuple(sorted(documents))))

    def at(self, when: When) -> "Request":
        return self.asking(replace(self.link, periods=(when,), is_range=False, years=0))

    def recalled(self, count: int) -> list[Figure]:
        """The figures that the last turns asked for, oldest first, where this one names nothing itself."""
        figures: list[Figure] = []
        turn = None if self.link.slots else self.link.earlier
        while turn and len(figures) < count:
            figures.insert(0, self.asking(turn).only_figure())
            turn = turn.earlier
        return figures if len(figures) == count else []

    def only_figure(self) -> Figure:
        subject = self.subjects()[0]
        return self.level(subject, self.periods(subject)[-1])

    def subjects(self) -> list[Subject]:
        link = self.link
        if not link.measures and not link.leftover:
            raise Missing("The question does not say which figure is wanted.")
        found = [
            Subject(company, measure, (*self._qualifiers(measure), *self._years_ahead(company)))
            for company in link.companies
            for measure in link.measures or [None]
        ]
        if len(found) > MOST_FIGURES:
            raise Missing(
                f"That is more than {MOST_FIGURES} figures. Ask for a table instead.", is_final=True
            )
        return found

    def sides(self) -> list[Subject]:
        """The things set against each other: companies, measures, or else segments ("europe and asia")."""
        subjects = self.subjects()
        if len(subjects) > 1:
            return subjects
        groups: list[set[str]] = [set()]
        for span in self.link.spans:
            if span.kind is Kind.WORD:
                groups[-1].add(span.value)
            elif span.is_a(Kind.CUE, "gap") or span.value in _BETWEEN_SIDES:
                groups.append(set())
        parts = [tuple(word for word in subjects[0].qualifiers if word.word in group) for group in groups]
        named = [part for part in parts if any(word.narrows for word in part)]
        return [replace(subjects[0], qualifiers=part) for part in named] if len(named) > 1 else subjects

    def _qualifiers(self, measure: Measure | None) -> tuple[Word, ...]:
        """Words between two measures belong to the second; any others belong to all."""
        places = [span for span in self.link.spans if span.kind is Kind.MEASURE]
        others = {
            span.value
            for span in self.link.spans
            if span.kind is Kind.WORD and places and places[0].start < span.start < places[-1].start
            if measure and next(p for p in places if p.start > span.start).value.key != measure.key
        }
        return tuple(word for word in self.link.leftover if word.word not in others)

    def _is_ahead(self, when: When, company: Company) -> bool:
        """A year after the filing's own, beside words like "due", names a row rather than a period."""
        period = resolve(when, company)
        sources = [each for each in company.documents if each.name in self.link.sources] or company.documents
        latest = max((each.period_end or date.max for each in sources), default=date.max)
        return bool(self.link.leftover and period and period.end - NEAR > latest)

    def _years_ahead(self, company: Company) -> list[Word]:
        mentions = [
            when.mention for when in self.link.periods if when.mention and self._is_ahead(when, company)
        ]
        return [Word(year, year, True) for each in mentions for year in [str(each.year or each.date_year)]]

    def periods(self, subject: Subject, at_least: int = 1) -> list[Period]:
        """Oldest first. Earlier ones are added, a year or a quarter apart, until there are enough."""
        company, link = subject.company, self.link
        asked = [when for when in link.periods if not self._is_ahead(when, company)]
        if not asked:
            asked = [span.value for span in link.spans if span.kind is Kind.SOURCE] or [self._latest(subject)]
        found = sorted(
            {p for when in asked if (p := resolve(when, company))}, key=lambda p: (p.end, p.months)
        )
        if not found:
            raise Missing(f"The period of {company.owner} documents is not known. Say which is meant.")
        if link.is_range and len(found) == 1 and (latest := resolve(When(), company)) and latest != found[0]:
            found.append(latest)
        step = 3 if "sequential" in link.markers else 12
        while len(found) < at_least:
            found.insert(0, found[0].shifted(-step))
        return found

    def series(self, subject: Subject, usual: int = 1) -> list[Period]:
        """Every period of a range, or of "the last three years"; `usual` is how many if neither is given."""
        periods = self.periods(subject)
        if len(periods) == 1:
            return self.periods(subject, self.link.years or usual)
        first, last = periods[0], periods[-1]
        if not self.link.is_range or first.months != last.months:
            return periods
        step = 3 if last.months == 3 else 12
        count = round((last.end - first.end).days / 30.44 / step)
        return [last.shifted(-step * back) for back in range(min(count, MOST_FIGURES), -1, -1)]

    def whenever(self, subject: Subject) -> list[Period]:
        """Where to look for an event that the question names but does not date: each year, latest first."""
        if self.link.periods or not any(word.is_name for word in subject.qualifiers):
            return []
        ends = (each.period_end for each in subject.company.documents if each.form in ANNUAL_FORMS)
        years = {Period.ending(end, 12).shifted(-back) for end in ends if end for back in (0, 12)}
        return sorted(years, key=lambda period: period.end, reverse=True)

    def _latest(self, subject: Subject) -> When:
        key = subject.measure.key if subject.measure else None
        return When(months=3 if key and self.catalogue.is_balance(key) else 0)

    def find(self, subject: Subject, period: Period, shape: Shape = lambda formula: formula) -> Figure:
        """The subject's figure, or `shape` of it, by the first reading of the question that finds one."""

        def read(formula: Formula) -> Figure:
            return self.figures.find(subject.company, shape(formula), period, self.basis)

        def read_if_sure(formula: Formula) -> Figure:
            """Loose words may be mere chatter, which some row somewhere will always half match."""
            figure = read(formula)
            return (
                figure
                if figure.confidence > _SURE
                else figure.doubting("The wording is only a loose match.", 0.5)
            )

        def guessed() -> Figure:
            guess = self._guess()
            if guess is None:
                raise Missing("No line item has a like meaning.")
            doubt = f'"{guess.text}" was taken to mean {self.catalogue.said(guess.formula)}.'
            return read(guess.formula).doubting(doubt, _GUESSED * guess.confidence)

        every, narrowing = subject.qualifiers, tuple(word for word in subject.qualifiers if word.narrows)
        readings = [self.formula(subject.measure, every)]
        if subject.measure and not (every and (guess := self._guess()) and guess.confidence > _SURE):
            readings.append(self.formula(subject.measure, narrowing))
        if narrowing and self.link.earlier and subject.measure in self.link.earlier.measures:
            readings.append(self.formula(None, every))
        first, *others = dict.fromkeys(readings)
        is_loose = subject.measure is not None and every != narrowing
        attempts = [
            partial(read_if_sure if is_loose else read, first),
            *(partial(read, each) for each in others),
        ]
        return surest([*attempts, *[guessed] * bool(every)])

    def formula(self, measure: Measure | None, qualifiers: Sequence[Word]) -> Formula:
        is_spelt_out = measure is not None and (measure.key is None or measure.key in self.link.definitions)
        kept = (word for word in qualifiers if not is_idle(word.word) and (word.is_name or not is_spelt_out))
        said = tuple(word.word for word in kept)
        base = measure.formula if measure else Term(None)
        return formulas.substitute(base, lambda term: replace(term, qualifiers=(*term.qualifiers, *said)))

    def entry(self, subject: Subject) -> Entry | None:
        return self.catalogue[subject.measure.key] if subject.measure and subject.measure.key else None

    def level(self, subject: Subject, period: Period) -> Figure:
        """The subject's own value, in the unit asked for."""
        figure, entry, formats = self.find(subject, period), self.entry(subject), self.link.formats
        unit = subject.measure.unit if subject.measure else None
        if entry and entry.key in self.link.definitions and not unit:
            unit = RATIO if (self.link.places or 0) >= 2 and entry.unit == PERCENT else entry.unit
        if PERCENT in formats or "points" in formats or "share" in self.link.cues:
            unit = PERCENT
        if "times" in self.link.markers:
            unit = RATIO
        elif DAYS in formats:
            unit = DAYS
        return figure.in_unit(unit)

    def name(self, subject: Subject, figure: Figure | None = None) -> str:
        entry = self.entry(subject)
        if figure and len(figure.operands) == 1 and subject.measure is None:
            return f'"{describe(figure.operands[0])}"'
        said = [word.typed for word in subject.qualifiers if word.narrows or not subject.measure]
        own = entry.name if entry else subject.measure.text if subject.measure else ""
        return " ".join([*said, own if len(own) < 60 else "result"]).strip()

    def when(
        self, subject: Subject, period: Period, figure: Figure | None = None, is_brief: bool = False
    ) -> str:
        """`for FY2023 (ended May 31, 2023)` or `at May 31, 2023`, with the dates that the filing prints."""
        printed = [fact.period for fact in figure.operands if fact.period] if figure else []
        end = next((each.end for each in printed if abs(each.end - period.end) < NEAR), period.end)
        if printed and all(each.start is None for each in printed):
            return f"at {write_date(end)}"
        name = subject.company.calendar.name(subject.company.flow_period(period))
        is_plain = is_brief or subject.company.calendar.month == 12 or "ended" in name
        return f"for {name}" if is_plain else f"for {name} (ended {write_date(end)})"

    def statement(self, subject: Subject, period: Period, figure: Figure, by: str = "") -> str:
        """As in "Acme's revenue growth was 4% for FY2024"."""
        name = f"{subject.company.owner} {self.name(subject, figure)} {by}".strip()
        return f"{name} was {self.show(figure)} {self.when(subject, period, figure, is_brief=True)}"

    def show(self, figure: Figure) -> str:
        scale = next((int(each) for each in sorted(self.link.formats) if each.isdigit()), None)
        return write_quantity(
            figure.value, figure.unit, scale if is_money(figure.unit) else None, self.link.places
        )

    def definitions(self, subject: Subject, figure: Figure) -> list[str]:
        """How a computed measure is defined."""
        entry = self.entry(subject)
        if not figure.steps or not subject.measure:
            return []
        formula = subject.measure.formula if entry is None else self.link.definitions.get(entry.key)
        if entry and formula is None and not entry.is_line_item:
            formula = entry.parsed
        if formula and self.basis.closing_balances:
            formula = closing(formula)
        said = self.catalogue.said(formula) if formula else ""
        return [f"Defined as {said}."] if said and said.lower() != subject.measure.text.lower() else []

    def claim(
        self,
        text: str,
        figure: Figure,
        subjects: Sequence[Subject],
        has_value: bool = True,
        series: Sequence[Point] = (),
    ) -> Claim:
        notes = [
            *figure.notes,
            *self.definitions(subjects[0], figure),
            *year_end_note([s.company for s in subjects]),
        ]
        return Claim(
            capitalised(text),
            tuple(dict.fromkeys(fact.citation for fact in figure.operands)),
            figure.value if has_value else None,
            (figure.unit or RATIO) if has_value else None,
            program=figure.program if has_value else None,
            operands=figure.operands,
            confidence=figure.confidence,
            doubts=figure.doubts,
            notes=tuple(notes),
            series=tuple(series),
        )


def year_end_note(companies: Sequence[Company]) -> list[str]:
    ends = {each.name: f"{date(2000, each.calendar.month, 1):%B}" for each in companies}
    differing = listed([f"{name} in {month}" for name, month in ends.items()])
    return [f"Fiscal years end at different times: {differing}."] if len(set(ends.values())) > 1 else []
