"""Ties each assertion of a sentence to the filings' figures."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...core.periods import Period
from ...core.quantities import COUNT, PERCENT, RATIO, write_quantity
from ..figures import Figure, Figures, Missing
from ..figures.figure import calculate
from ..figures.request import Subject
from ..linker import Linker, When
from ..linker.timing import resolve
from .assertions import Assertion, Role
from .findings import Check, Verdict
from .judging import judge
from .misplacing import longer_than_said, misplaced
from .pieces import COMPARING
from .printed import printed
from .readings import Reading, Readings, has_basis
from .weighing import Trial, can_contradict, can_support, can_vouch, held_to, is_clean

_Anchors = dict[tuple[Subject, ...], Trial]
_UNREAL = "It is a forecast, a supposition or a denial, and the filings do not state it."
_NO_ROW = "No figure in the filings is clearly the one meant."


class Tier:
    def __init__(self, figures: Figures, linker: Linker) -> None:
        self._figures, self._readings = figures, Readings(figures, linker)

    def tie(self, assertions: Sequence[Assertion]) -> list[Check]:
        """A row that bears out one figure of a sentence is the row that its other figures are held to."""
        anchors: _Anchors = {}
        checks: dict[int, Check] = {}
        order = sorted(range(len(assertions)), key=lambda at: assertions[at].role is not Role.LEVEL)
        for at in order:
            checks[at] = self._check(assertions[at], anchors)
        for at in order:
            if checks[at].status is Verdict.UNVERIFIED and assertions[at].subjects in anchors:
                checks[at] = self._check(assertions[at], anchors)
            if checks[at].status is not Verdict.SUPPORTED and (base := self._year_end(assertions[at])):
                since = self._check(replace(assertions[at], base=base), anchors)
                checks[at] = (
                    since if since.status is Verdict.SUPPORTED or not checks[at].citations else checks[at]
                )
        borne_out = {_place(assertions[at]) for at in order if checks[at].status is Verdict.SUPPORTED}
        for at in order:
            if checks[at].status is Verdict.CONTRADICTED and _place(assertions[at]) in borne_out:
                checks[at] = Check(checks[at].text, Verdict.UNVERIFIED, _NO_ROW)
        return [checks[at] for at in range(len(assertions))]

    def _year_end(self, assertion: Assertion) -> When | None:
        """During a year, a balance that has "risen" may have done so since the last year-end."""
        subject = next(iter(assertion.subjects), None)
        key = subject.measure.key if subject and subject.measure else None
        if not (subject and key) or assertion.role is Role.LEVEL or assertion.base or assertion.other:
            return None
        calendar, period = subject.company.calendar, resolve(assertion.when or When(), subject.company)
        year, quarter = calendar.locate(period.end) if period else (0, 4)
        return (
            When.of(calendar.year(year - 1))
            if quarter < 4 and self._figures.catalogue.is_balance(key)
            else None
        )

    def _check(self, assertion: Assertion, anchors: _Anchors) -> Check:
        if not assertion.subjects:
            return Check(
                assertion.text, Verdict.UNVERIFIED, "It is not clear which company or figure is meant."
            )
        trials: list[Trial] = []
        failures: list[Missing] = []
        for trial in (
            () if assertion.is_unreal else self._trials(assertion, anchors.get(assertion.subjects), failures)
        ):
            if can_support(assertion, trial, trials):
                if assertion.amount and not assertion.whole:
                    anchors.setdefault(assertion.subjects, trial)
                return self._told(assertion, trial, Verdict.SUPPORTED)
            trials.append(trial)
        held = held_to(assertion, trials)
        is_settled = held is not None and not any(subject.qualifiers for subject in assertion.subjects)
        mention = None if is_settled else printed(assertion, self._readings, self._figures)
        if mention and can_vouch(assertion, mention, held):
            fact = mention.fact
            reason = f"Page {fact.page} prints {fact.printed}."
            return Check(assertion.text, Verdict.SUPPORTED, reason, (fact.citation,), fact.value, fact.unit)
        if held and can_contradict(assertion, held, trials, mention):
            return self._told(assertion, held, Verdict.CONTRADICTED)
        if slip := self._slip(assertion, trials):
            return self._told(assertion, slip, Verdict.CONTRADICTED)
        if near := held or next((each for each in trials if each.subject.measure), None):
            return self._told(assertion, near, Verdict.UNVERIFIED)
        reason = _UNREAL if assertion.is_unreal else str(failures[0]) if failures and not trials else _NO_ROW
        return Check(assertion.text, Verdict.UNVERIFIED, reason)

    def _slip(self, assertion: Assertion, trials: Sequence[Trial]) -> Trial | None:
        if trials:
            return misplaced(assertion, trials, self._readings)
        periods = _periods(assertion, assertion.subjects[0])
        return longer_than_said(assertion, periods[-1], self._readings) if periods else None

    def _trials(self, assertion: Assertion, anchor: Trial | None, failures: list[Missing]) -> Iterator[Trial]:
        """Each reading of each subject, as it is needed. Those that give nothing add to `failures`."""
        for said in [anchor.subject] if anchor else assertion.subjects:
            periods = _periods(assertion, said)
            if not periods:
                failures.append(Missing("The period is not stated, and the documents give none."))
                continue
            subject = self._readings.narrowed(said, periods[-1])
            entry = None if assertion.whole else self._readings.request(subject).entry(subject)
            reported = self._readings.unadjusted(subject, periods[-1])
            for reading, is_usual in self._ways(assertion, subject, periods[-1], anchor):
                try:
                    outcome = judge(assertion, self._levels(assertion, reading, periods), periods, entry)
                except Missing as missing:
                    failures.append(missing)
                    continue
                found = outcome.levels[-1]
                if found.value == reported and not any(has_basis(subject, fact) for fact in found.operands):
                    continue
                is_anchored = anchor is not None and reading is anchor.reading and not assertion.whole
                yield Trial(
                    subject, reading, periods, outcome, is_anchored or (is_usual and is_clean(outcome))
                )

    def _ways(
        self, assertion: Assertion, subject: Subject, period: Period, anchor: Trial | None
    ) -> Iterator[tuple[Reading, bool]]:
        unit = _unit(assertion)
        if anchor:
            yield anchor.reading, True
        yield self._readings.usual(subject, unit), True
        yield from ((reading, False) for reading in self._readings.others(subject, period, unit))
        if unit == COUNT and subject.measure is None:
            # In a table of money, a row of orders or customers is read as money too.
            yield from ((each, False) for each in self._readings.others(subject, period, None))

    def _levels(self, assertion: Assertion, reading: Reading, periods: Sequence[Period]) -> list[Figure]:
        if assertion.other:
            other = self._readings.usual(assertion.other, _unit(assertion))
            return [*other.levels(periods[:1]), *reading.levels(periods[1:])]
        levels = reading.levels(periods)
        if assertion.whole is None or levels[0].unit == PERCENT:
            return levels
        if own := resolve(assertion.when or When(), assertion.whole.company):
            periods = [*periods[:-1], own]
        wholes = self._readings.usual(assertion.whole).levels(periods)
        unit = assertion.amount.unit if assertion.amount and assertion.role is Role.LEVEL else PERCENT
        return [calculate("/", part, each).in_unit(unit) for part, each in zip(levels, wholes, strict=True)]

    def _told(self, assertion: Assertion, trial: Trial, status: Verdict) -> Check:
        subject, outcome = trial.subject, trial.outcome
        request, found = self._readings.request(subject), outcome.evidence
        subjects = [assertion.other or subject, subject][-len(outcome.levels) :]
        shown = outcome.levels if len(outcome.levels) > 1 else [outcome.figure]
        said = [
            f"{write_quantity(level.value, level.unit)} {request.when(each, period, level).split(' (')[0]}"
            for each, period, level in zip(subjects, trial.periods[-len(shown) :], shown, strict=True)
        ]
        share = f" as a share of {request.name(assertion.whole)}" if assertion.whole else ""
        reason = f"{subject.company.owner} {request.name(subject, outcome.levels[-1])}{share} was {said[-1]}"
        if len(said) > 1:
            whose = (
                f"{assertion.other.company.owner} {request.name(assertion.other)} of "
                if assertion.other
                else ""
            )
            size = write_quantity(outcome.figure.value, outcome.figure.unit)
            is_points = outcome.figure.unit == outcome.levels[0].unit == PERCENT
            reason += f", against {whose}{said[0]} ({size.replace('%', ' points') if is_points else size})"
        doubts = found.doubts[:1] if status is Verdict.UNVERIFIED else ()
        notes = [
            f"{reason}.",
            trial.reading.note,
            *doubts,
            *(note for note in found.notes if "restate" in note),
        ]
        citations = tuple(dict.fromkeys(fact.citation for fact in found.operands))
        return Check(
            assertion.text,
            status,
            " ".join(filter(None, notes)),
            citations,
            outcome.figure.value,
            outcome.figure.unit,
        )


def _place(assertion: Assertion) -> tuple[object, ...]:
    """No writer gives two figures for one place, so the second is of something that was not understood."""
    unit = assertion.amount.unit if assertion.amount else assertion.text
    return (
        assertion.subjects,
        assertion.role,
        assertion.when,
        assertion.base,
        assertion.whole,
        assertion.other,
        unit,
    )


def _unit(assertion: Assertion) -> str | None:
    """The unit to look for, where no measure says."""
    amount = assertion.amount
    if (
        amount is None
        or assertion.whole
        or (assertion.role is not Role.LEVEL and amount.unit in (PERCENT, RATIO))
    ):
        return PERCENT if amount and amount.is_points else None
    return amount.unit or COUNT


def _periods(assertion: Assertion, subject: Subject) -> list[Period]:
    """The assertion's period, after the one it is compared with. Empty if there is none."""
    period = resolve(assertion.when or When(), subject.company)
    if period is None:
        return []
    if assertion.role is Role.LEVEL:
        return [period]
    if assertion.other:
        return [
            resolve(assertion.base or assertion.when or When(), assertion.other.company) or period,
            period,
        ]
    base = assertion.base and resolve(assertion.base, subject.company)
    if base is None or base.end == period.end:
        base = period.shifted(-3 if assertion.is_sequential else -12 * (assertion.years or 1))
    return (
        [base, period]
        if assertion.direction in COMPARING
        else sorted([base, period], key=lambda each: each.end)
    )
