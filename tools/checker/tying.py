"""Ties each assertion of a sentence to the filings' figures."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from ...core.periods import Period
from ...core.quantities import COUNT, PERCENT, write_quantity
from ..figures import Figure, Figures, Missing
from ..figures.figure import calculate
from ..figures.request import Subject
from ..linker import Linker, When
from ..linker.timing import resolve
from .amounts import Fit
from .assertions import Assertion, Role
from .findings import Check, Verdict
from .judging import Outcome, evidence, judge
from .printed import printed
from .readings import Reading, Readings

_SURE, _PLAUSIBLE = 0.7, 0.4
_AS_APT = 0.04
_SAME_SIZE = Decimal("1.6")


class _Trial(NamedTuple):
    subject: Subject
    reading: Reading
    periods: Sequence[Period]
    outcome: Outcome
    is_sure: bool


class Tier:
    def __init__(self, figures: Figures, linker: Linker) -> None:
        self._figures, self._readings = figures, Readings(figures, linker)

    def tie(self, assertions: Sequence[Assertion]) -> list[Check]:
        """A row that bears out one figure of a sentence is the row that its other figures are held to."""
        anchors: dict[tuple[Subject, ...], _Trial] = {}
        checks: dict[int, Check] = {}
        order = sorted(range(len(assertions)), key=lambda at: assertions[at].role is not Role.LEVEL)
        for at in order:
            checks[at] = self._check(assertions[at], anchors)
        for at in order:
            if checks[at].status is Verdict.UNVERIFIED and assertions[at].subjects in anchors:
                checks[at] = self._check(assertions[at], anchors)
            if checks[at].status is not Verdict.SUPPORTED and (base := self._year_end(assertions[at])):
                since = self._check(replace(assertions[at], base=base), anchors)
                checks[at] = since if since.status is Verdict.SUPPORTED or not checks[at].citations else checks[at]
        return [checks[at] for at in range(len(assertions))]

    def _year_end(self, assertion: Assertion) -> When | None:
        """During a year, a balance that has "risen" may have done so since the last year-end."""
        subject = next(iter(assertion.subjects), None)
        key = subject.measure.key if subject and subject.measure else None
        if not (subject and key) or assertion.role is Role.LEVEL or assertion.base or assertion.other:
            return None
        calendar, period = subject.company.calendar, resolve(assertion.when or When(), subject.company)
        year, quarter = calendar.locate(period.end) if period else (0, 4)
        return When.of(calendar.year(year - 1)) if quarter < 4 and self._figures.catalogue.is_balance(key) else None

    def _check(self, assertion: Assertion, anchors: dict[tuple[Subject, ...], _Trial]) -> Check:
        if not assertion.subjects:
            return Check(assertion.text, Verdict.UNVERIFIED, "It is not clear which company or figure is meant.")
        trials: list[_Trial] = []
        failures: list[Missing] = []
        for trial in () if assertion.is_unreal else self._trials(assertion, anchors.get(assertion.subjects), failures):
            if trial.outcome.fit is Fit.RIGHT and _can_support(assertion, trial, trials):
                if assertion.amount and not assertion.whole:
                    anchors.setdefault(assertion.subjects, trial)
                return self._told(assertion, trial, Verdict.SUPPORTED)
            trials.append(trial)
        sure = next((trial for trial in trials if trial.is_sure), None)
        is_settled = sure is not None and not any(subject.qualifiers for subject in assertion.subjects)
        mention = None if is_settled else printed(assertion, self._readings, self._figures)
        if mention and (mention.is_exact or sure is None):
            fact = mention.fact
            return Check(assertion.text, Verdict.SUPPORTED, f"Page {fact.page} prints {fact.printed}.", (fact.citation,), fact.value, fact.unit)
        held = sure or next((trial for trial in trials if _is_likely(assertion, trial)), None)
        if held and not (mention and mention.fact.table is None) and _can_contradict(assertion, held, trials):
            return self._told(assertion, held, Verdict.CONTRADICTED)
        if trials:
            return self._told(assertion, sure or trials[0], Verdict.UNVERIFIED)
        reason = "It is a forecast, a supposition or a denial, and the filings do not state it."
        return Check(assertion.text, Verdict.UNVERIFIED, str(failures[0]) if failures else reason)

    def _trials(self, assertion: Assertion, anchor: _Trial | None, failures: list[Missing]) -> Iterator[_Trial]:
        for subject in [anchor.subject] if anchor else assertion.subjects:
            try:
                periods = _periods(assertion, subject)
            except Missing as missing:
                failures.append(missing)
                continue
            for reading, is_usual in self._ways(assertion, subject, periods[-1], anchor):
                try:
                    levels = self._levels(assertion, subject, reading, periods)
                    outcome = judge(assertion, levels, periods, None if assertion.whole else self._readings.request(subject).entry(subject))
                except Missing as missing:
                    failures.append(missing)
                    continue
                found = evidence(outcome)
                is_clean = not found.doubts and min(found.confidence, *(f.confidence for f in found.operands), 1) >= _SURE
                is_anchored = anchor is not None and reading is anchor.reading and not assertion.whole
                yield _Trial(subject, reading, periods, outcome, is_anchored or (is_usual and is_clean))

    def _ways(self, assertion: Assertion, subject: Subject, period: Period, anchor: _Trial | None) -> Iterator[tuple[Reading, bool]]:
        unit = _unit(assertion)
        if anchor:
            yield anchor.reading, True
        yield self._readings.usual(subject, unit), True
        yield from ((reading, False) for reading in self._readings.others(subject, period, unit))

    def _levels(self, assertion: Assertion, subject: Subject, reading: Reading, periods: Sequence[Period]) -> list[Figure]:
        if assertion.other:
            other = self._readings.usual(assertion.other, _unit(assertion))
            return [*other.levels(periods[:1]), *reading.levels(periods[1:])]
        levels = reading.levels(periods)
        if assertion.whole is None or levels[0].unit == PERCENT:
            return levels
        whole = replace(assertion.whole, qualifiers=assertion.whole.qualifiers)
        wholes = self._readings.usual(whole).levels(periods)
        unit = assertion.amount.unit if assertion.amount and assertion.role is Role.LEVEL else PERCENT
        return [calculate("/", part, each).in_unit(unit) for part, each in zip(levels, wholes, strict=True)]

    def _told(self, assertion: Assertion, trial: _Trial, status: Verdict) -> Check:
        subject, outcome = trial.subject, trial.outcome
        request, found = self._readings.request(subject), evidence(outcome)
        subjects = [assertion.other or subject, subject][-len(outcome.levels) :]
        shown = outcome.levels if len(outcome.levels) > 1 else [outcome.figure]
        said = [
            f"{write_quantity(level.value, level.unit)} {request.when(each, period, level).split(' (')[0]}"
            for each, period, level in zip(subjects, trial.periods, shown, strict=True)
        ]
        share = f" as a share of {request.name(assertion.whole)}" if assertion.whole else ""
        reason = f"{subject.company.owner} {request.name(subject, outcome.levels[-1])}{share} was {said[-1]}"
        if len(said) > 1:
            whose = f"{assertion.other.company.owner} {request.name(assertion.other)} of " if assertion.other else ""
            size = write_quantity(outcome.figure.value, outcome.figure.unit)
            is_points = outcome.figure.unit == outcome.levels[0].unit == PERCENT
            reason += f", against {whose}{said[0]} ({size.replace('%', ' points') if is_points else size})"
        doubts = found.doubts[:1] if status is Verdict.UNVERIFIED else ()
        notes = [f"{reason}.", trial.reading.note, *doubts, *(note for note in found.notes if "restate" in note)]
        citations = tuple(dict.fromkeys(fact.citation for fact in found.operands))
        return Check(assertion.text, status, " ".join(filter(None, notes)), citations, outcome.figure.value, outcome.figure.unit)


def _unit(assertion: Assertion) -> str | None:
    """The unit to look for, where no measure says."""
    amount = assertion.amount
    if amount is None or assertion.whole or (assertion.role is not Role.LEVEL and amount.unit in (PERCENT, "ratio")):
        return PERCENT if amount and amount.is_points else None
    return amount.unit or COUNT


def _periods(assertion: Assertion, subject: Subject) -> list[Period]:
    """The assertion's period, after the one it is compared with."""
    period = resolve(assertion.when or When(), subject.company)
    if period is None:
        raise Missing("The period is not stated, and the documents give none.")
    if assertion.role is Role.LEVEL:
        return [period]
    if assertion.other:
        return [resolve(assertion.base or assertion.when or When(), assertion.other.company) or period, period]
    base = assertion.base and resolve(assertion.base, subject.company)
    if base is None or base.end == period.end:
        base = period.shifted(-3 if assertion.is_sequential else -12 * (assertion.years or 1))
    return sorted([base, period], key=lambda each: each.end)


def _can_support(assertion: Assertion, trial: _Trial, before: Sequence[_Trial]) -> bool:
    """A figure that matches vouches for a doubtful row. A direction, being a coin's toss, does not."""
    if assertion.amount is None:
        return trial.is_sure and not any(each.is_sure for each in before)
    confidence = evidence(trial.outcome).confidence
    sure = next((each for each in before if each.is_sure), None)
    if sure and trial.reading.is_rival:
        is_same_row = _labels(sure) == _labels(trial)
        return assertion.role is Role.LEVEL and (is_same_row or confidence > evidence(sure.outcome).confidence - _AS_APT)
    return trial.is_sure or confidence >= _PLAUSIBLE


def _labels(trial: _Trial) -> set[tuple[object, ...]]:
    return {(fact.label, fact.parents, fact.columns, fact.table and fact.table.title) for fact in evidence(trial.outcome).operands}


def _is_likely(assertion: Assertion, trial: _Trial) -> bool:
    """A row that is only doubted for having rivals can contradict a figure that none of them bears out."""
    is_apt = trial.reading.is_rival and evidence(trial.outcome).confidence >= _SURE
    return is_apt and assertion.role is Role.LEVEL and _is_recognisable(assertion, trial)


def _can_contradict(assertion: Assertion, sure: _Trial, trials: Sequence[_Trial]) -> bool:
    stated = assertion.when and (assertion.when.mention or assertion.when.months)
    if not stated or assertion.is_pooled or any(each.outcome.fit is not Fit.WRONG for each in trials if assertion.amount or each is sure):
        return False
    if sure.subject != assertion.subjects[0] and sure.subject.measure and not assertion.subjects[0].measure:
        return _is_recognisable(assertion, sure)
    return all(word.narrows for word in sure.subject.qualifiers) or _is_recognisable(assertion, sure)


def _is_recognisable(assertion: Assertion, trial: _Trial) -> bool:
    """With words left unexplained, a very different figure may be a different thing rather than a slip."""
    if assertion.amount is None or assertion.role is not Role.LEVEL:
        return True
    said, actual = abs(assertion.amount.value), abs(trial.outcome.figure.value)
    is_rescaled = any(assertion.amount.fit(actual.scaleb(power)) for power in (-6, -3, 3, 6))
    return is_rescaled or max(said, actual) <= min(said, actual) * _SAME_SIZE
