"""Any formula for any company and period, from the filings that have the most authority for it."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta
from functools import lru_cache

from ...core.catalogue import Catalogue
from ...core.evidence import ANNUAL_FORMS, Document
from ...core.formulas import Formula, terms
from ...core.periods import Period, write_date
from ...core.quantities import write_quantity
from ...ingest.library import Library
from ..linker import Company
from ..linker.timing import NEAR
from . import reading
from .evaluation import Basis, Evaluation
from .figure import Figure, Missing
from .filing import Filing

_COMPARATIVES = timedelta(days=2 * 366 + 30)
"""How long after a period a filing's statements can still print it."""
_SELECTED_DATA = timedelta(days=4 * 366 + 30)
_SURE = 0.9
_AS_SURE = 0.035


class Figures:
    def __init__(self, library: Library, catalogue: Catalogue | None = None) -> None:
        self.library, self.catalogue = library, catalogue or Catalogue()
        self._filing = lru_cache(24)(lambda document, _: Filing(document, library.facts(document.name)))

    def filing(self, document: Document) -> Filing:
        return self._filing(document, self.library.contents(document.name))

    def evaluation(self, company: Company, documents: Sequence[Document], basis: Basis) -> Evaluation:
        return Evaluation(self.catalogue, company, [self.filing(each) for each in documents], basis)

    def find(self, company: Company, formula: Formula, period: Period, basis: Basis | None = None) -> Figure:
        """Operands come from one filing where one has them all, so that they are on one basis.

        `period` is the latest that the formula needs. Raises Missing, with the reason.
        """
        basis = basis or Basis()
        allowed = [each for each in company.documents if each.name in basis.sources] or company.documents
        documents = self._covering(company, allowed, period)
        found = [
            (document, figure)
            for document in documents
            if (figure := self._attempt(company, [document], formula, period, basis))
        ]
        best = max((figure.confidence for _, figure in found), default=0)
        if best < _SURE:
            around = [
                d for d in company.documents if d not in documents and _is_within(d, period, _SELECTED_DATA)
            ]
            try:
                mixed = self.evaluation(company, [*documents, *around], basis).value(formula, period)
                if mixed.confidence > best + _AS_SURE:
                    return self._checked_across(company, formula, mixed)
            except Missing:
                if not found:
                    raise
        surest = [(document, figure) for document, figure in found if figure.confidence > best - _AS_SURE]
        return _restated_or_original(surest, basis.original)

    def _attempt(
        self, company: Company, documents: Sequence[Document], formula: Formula, period: Period, basis: Basis
    ) -> Figure | None:
        try:
            return self.evaluation(company, documents, basis).value(formula, period)
        except Missing as missing:
            if missing.is_final:
                raise
            return None

    def _covering(self, company: Company, documents: Sequence[Document], period: Period) -> list[Document]:
        """The documents that could print the period, the most authoritative first."""
        later = [each for each in documents if not each.period_end or each.period_end > period.end - NEAR]
        if not any(_is_within(each, period, _SELECTED_DATA) for each in later):
            ends = sorted(each.period_end for each in documents if each.period_end)
            held = f"ends on {write_date(ends[-1])}" if not later else f"starts with {write_date(ends[0])}"
            name = company.calendar.name(period)
            raise Missing(
                f"Nothing in the library covers {name} for {company.name}: its reporting {held}. "
                f"Add the filing for {name}.",
                is_final=True,
            )
        is_year_end = company.calendar.locate(period.end)[1] == 4 and period.months in (0, 12)
        return sorted(
            (each for each in later if _is_within(each, period, _COMPARATIVES)),
            key=lambda each: (each.is_filing, (each.form in ANNUAL_FORMS) == is_year_end, _dated(each)),
            reverse=True,
        )

    def _checked_across(self, company: Company, formula: Formula, figure: Figure) -> Figure:
        """Figures from several filings are on one basis only if no filing between them restated the item."""
        ends = [self.library.document(fact.document).period_end or date.min for fact in figure.operands]
        if len(set(ends)) < 2:
            return figure
        between = [d for d in company.documents if d.period_end and min(ends) <= d.period_end <= max(ends)]
        statements = [self.filing(document).statements for document in between]
        keys = [term.key for term in terms(formula) if term.key in self.catalogue]
        for entry in {each for key in keys for each in self.catalogue.ingredients(key or "")}:
            printed: dict[Period, Figure] = {}
            for each, period in ((s, p) for s in statements for p in s.periods(entry.statement)):
                value = each.find(entry, period)
                if (
                    value
                    and abs(printed.setdefault(period, value).value - value.value) > abs(value.value) / 200
                ):
                    return figure.doubting(
                        f"The figures come from different filings, and {entry.name} for "
                        f"{company.calendar.name(period)} was restated between them."
                    )
        if any(term.qualifiers or not term.key for term in terms(formula)):
            return figure.noting(
                "The figures come from different filings; segments may have been recast between them."
            )
        return figure


def _dated(document: Document) -> tuple[date, date]:
    return document.period_end or date.min, document.filed_on or date.min


def _is_within(document: Document, period: Period, reach: timedelta) -> bool:
    return document.period_end is None or abs(document.period_end - period.end) < reach


def _restated_or_original(found: Sequence[tuple[Document, Figure]], wants_original: bool) -> Figure:
    """Where the filings agree, cite the period's own. Where they do not, the later one has restated it."""
    if corrected := [figure for _, figure in found if any(fact.corrected_by for fact in figure.operands)]:
        return corrected[0]
    kind = (found[0][0].is_filing, found[0][0].form in ANNUAL_FORMS)
    alike = [pair for pair in found if (pair[0].is_filing, pair[0].form in ANNUAL_FORMS) == kind]
    (latest_document, latest), (first_document, first) = alike[0], alike[-1]
    if _is_unchanged(first, latest):
        return first
    if wants_original:
        return first.noting(f"As first reported; {latest_document.name} restates it as {_said(latest)}.")
    labels = [[fact.label.lower() for fact in each.operands] for each in (first, latest)]
    if labels[0] != labels[1] and min(first.confidence, latest.confidence) < _SURE:
        return first  # More likely another row than a restatement.
    return replace(latest, is_restated=True).noting(
        f"As restated; {first_document.name} first reported {_said(first)}."
    )


def _is_unchanged(first: Figure, latest: Figure) -> bool:
    if len(first.operands) == len(latest.operands):
        return all(map(reading.agree, first.operands, latest.operands))
    return first.value == latest.value


def _said(figure: Figure) -> str:
    return write_quantity(figure.value, figure.unit)
