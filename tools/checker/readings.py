"""The ways that the filings can be read for a claim's subject: the usual one, then other fair ones."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import timedelta
from decimal import Decimal
from functools import cache, partial
from typing import Any, NamedTuple

from ...core import formulas
from ...core.evidence import Document, Fact
from ...core.formulas import Term
from ...core.periods import Period
from ...core.words import stem, words
from ..figures import Figure, Figures, Missing, Request
from ..figures.filing import Filing
from ..figures.lookup import NARROWING, Match, choices, is_idle, query_for, search, wording
from ..figures.request import Subject
from ..figures.values import pair
from ..linker import Link, Linker, Measure
from ..linker.timing import NEAR
from .wording import ALSO_MEANS, EXACT

_REPRINTED = timedelta(days=2 * 366 + 30)
_AS_APT = 0.12
_MOST_ROWS = 8
_A_ROW_OF_ITS_OWN = 0.6


class Reading(NamedTuple):
    levels: Callable[[Sequence[Period]], list[Figure]]
    """The subject's figure for each of one or two periods. Raises Missing."""
    note: str = ""
    """How it departs from the usual reading."""
    is_rival: bool = False
    """It is another row that is worded alike, rather than another reading of the same figure."""


class Readings:
    def __init__(self, figures: Figures, linker: Linker) -> None:
        self._figures, self._linker = figures, linker

    def request(self, subject: Subject, unit: str | None = None, **fields: Any) -> Request:
        said = " ".join(
            [*(word.typed for word in subject.qualifiers), subject.measure.text if subject.measure else ""]
        )
        link = Link(said, plain=said, companies=(subject.company,), leftover=subject.qualifiers)
        request = Request(
            self._figures, replace(link, **fields), cache(lambda: self._linker.guess(self._linker.link(said)))
        )
        if subject.measure is None:
            request.basis = replace(request.basis, unit=unit)
        return request

    def usual(self, subject: Subject, unit: str | None = None, note: str = "", **fields: Any) -> Reading:
        request = self.request(subject, unit, **fields)

        def levels(periods: Sequence[Period]) -> list[Figure]:
            return (
                list(pair(request, subject, *periods))
                if len(periods) > 1
                else [request.find(subject, periods[0])]
            )

        return Reading(levels, note)

    def others(self, subject: Subject, period: Period, unit: str | None) -> Iterator[Reading]:
        """As each filing printed it, as the company defines it, or as another standard definition has it."""
        key = subject.measure.key if subject.measure else None
        entry = self._figures.catalogue[key] if key else None
        documents = self.documents(subject, period)
        if entry is None or subject.qualifiers:
            yield from self._rows(subject, period, unit, documents)
        if entry is None or any(word.narrows for word in subject.qualifiers):
            return
        for document in documents if len(documents) > 1 else ():
            yield self.usual(subject, note=f"As reported in {document.name}.", sources=(document.name,))
        if not entry.is_line_item:
            yield from (
                Reading(partial(self._printed, subject, each), "As the company reports it.")
                for each in documents
            )
            yield self.usual(subject, note="On closing balances.", markers=frozenset({"closing"}))
        is_loose = subject.measure is not None and EXACT.isdisjoint(words(subject.measure.text))
        for formula in map(formulas.parse, ALSO_MEANS.get(entry.key, ()) if is_loose else ()):
            said = self._figures.catalogue.said(formula)
            other = self.usual(replace(subject, measure=Measure(formula, said)))
            yield Reading(partial(_in_unit, other, entry.unit), f"Taken as {said}.")

    def narrowed(self, subject: Subject, period: Period) -> Subject:
        """A stray word narrows the measure after all if the filings have a row for the two together."""
        entry = self.request(subject).entry(subject)
        own = words(entry.name) if entry else ()
        subject = replace(
            subject, qualifiers=tuple(w for w in subject.qualifiers if w.narrows or w.word not in own)
        )
        if not subject.measure or all(word.narrows or is_idle(word.word) for word in subject.qualifiers):
            return subject
        rows = self._rows(subject, period, None, self.documents(subject, period))
        is_row = any(each.levels([period])[0].confidence >= _A_ROW_OF_ITS_OWN for each in rows)
        return (
            replace(subject, qualifiers=tuple(word._replace(narrows=True) for word in subject.qualifiers))
            if is_row
            else subject
        )

    def unadjusted(self, subject: Subject, period: Period) -> Decimal | None:
        """For an adjusted measure, the reported figure, which is often printed beside it."""
        plain = tuple(word for word in subject.qualifiers if stem(word.word) not in NARROWING)
        if subject.measure is None or plain == subject.qualifiers:
            return None
        try:
            return self.usual(replace(subject, qualifiers=plain)).levels([period])[0].value
        except Missing:
            return None

    def beside(self, subject: Subject, fact: Fact) -> list[Fact]:
        """The figures of the same table and period."""
        document = next(each for each in subject.company.documents if each.name == fact.document)
        facts = self._figures.filing(document).facts_for(fact.period) if fact.table and fact.period else ()
        return [each for each in facts if each.table == fact.table and each.unit == fact.unit]

    def documents(self, subject: Subject, period: Period) -> list[Document]:
        """Those that could print the period, its own first."""
        company = subject.company
        near = [
            each
            for each in company.documents
            if not each.period_end or -NEAR < each.period_end - period.end < _REPRINTED
        ]
        return near[::-1]

    def _printed(self, subject: Subject, document: Document, periods: Sequence[Period]) -> list[Figure]:
        request = self.request(subject)
        entry = request.entry(subject)
        evaluation = self._figures.evaluation(subject.company, [document], request.basis)
        found = [entry and evaluation.printed(Term(entry.key), entry, period) for period in periods]
        if not all(each and each.confidence > 0.55 for each in found):
            raise Missing("The company does not print it.")
        return [each for each in found if each]

    def _rows(
        self, subject: Subject, period: Period, unit: str | None, documents: Sequence[Document]
    ) -> Iterator[Reading]:
        """Every row that is worded about as well as the best."""
        request = self.request(subject, unit)
        entry = request.entry(subject)
        query = query_for(
            entry, [word.word for word in subject.qualifiers], None if entry else unit, request.basis.said
        )
        flow = subject.company.flow_period(period)
        for filing in map(self._figures.filing, documents):
            # A table titled "Adjusted" also has the row that it adjusts.
            facts = (fact for fact in filing.facts_for(flow) if has_basis(subject, fact))
            for match in _aptest(search(query, facts, filing.document)):
                yield Reading(partial(_along_row, match, filing, subject, flow), is_rival=True)


def own_words(fact: Fact) -> frozenset[str]:
    return wording(" ".join([fact.label, *fact.parents, *fact.columns])).every


def has_basis(subject: Subject, fact: Fact) -> bool:
    """Whether the figure is itself called adjusted, organic or the like, wherever the subject is."""
    kinds = (choices(word.word) for word in subject.qualifiers if stem(word.word) in NARROWING)
    return all(kind & own_words(fact) for kind in kinds)


def _aptest(matches: Sequence[Match]) -> list[Match]:
    """A sentence, however well worded, does not crowd out the best row."""
    best = max((each.score for each in matches if each.fact.table), default=0)
    return sorted((each for each in matches if each.score > best - _AS_APT), key=lambda each: -each.score)[
        :_MOST_ROWS
    ]


def _in_unit(reading: Reading, unit: str, periods: Sequence[Period]) -> list[Figure]:
    return [figure.in_unit(unit) for figure in reading.levels(periods)]


def _along_row(
    match: Match, filing: Filing, subject: Subject, own: Period, periods: Sequence[Period]
) -> list[Figure]:
    found = []
    for period in map(subject.company.flow_period, periods):
        alike = (
            [match.fact]
            if period == own
            else [each for each in filing.facts_for(period) if _is_alike(each, match.fact)]
        )
        if not alike:
            raise Missing("The row does not cover both periods.")
        nearest = min(
            alike,
            key=lambda each: (
                each.table != match.fact.table,
                abs(each.page - match.fact.page),
                abs(each.row - match.fact.row),
            ),
        )
        found.append(Figure.of(nearest, confidence=match.score))
    return found


def _is_alike(one: Fact, other: Fact) -> bool:
    same = ("label", "parents", "columns", "unit", "entity")
    return (
        one.period is not None
        and abs(one.page - other.page) < 3
        and all(getattr(one, name) == getattr(other, name) for name in same)
    )
