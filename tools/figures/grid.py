"""Companies by measures by periods, and whole statements or note tables stitched across years."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import TYPE_CHECKING, NamedTuple

from ...core.evidence import Citation, Document, Fact, Statement, Table
from ...core.periods import Period
from ...core.quantities import is_money
from ...core.words import listed, words
from ..linker import Company
from .figure import Missing
from .figures import Figures
from .filing import is_same
from .request import year_end_note
from .wording import choices, stems, wording

if TYPE_CHECKING:
    import pandas as pd


class Cell(NamedTuple):
    company: str
    metric: str
    period: str
    value: Decimal | None = None
    unit: str | None = None
    program: str | None = None
    citations: tuple[Citation, ...] = ()
    text: str = ""
    """The figure in words, with its definition and any doubt; or why there is none."""
    needs_review: bool = False
    operands: tuple[Fact, ...] = ()


@dataclass(frozen=True)
class Grid:
    cells: list[Cell]
    warnings: list[str]

    def to_frame(self) -> "pd.DataFrame":
        """Values by company and metric down, and period across. `attrs` holds the cells and the warnings."""
        import pandas as pd

        rows: dict[tuple[str, str], dict[str, float | None]] = {}
        for cell in self.cells:
            value = None if cell.value is None else float(cell.value)
            rows.setdefault((cell.company, cell.metric), {})[cell.period] = value
        index = pd.MultiIndex.from_tuples(list(rows), names=["company", "metric"])
        frame = pd.DataFrame(list(rows.values()), index=index, dtype=float)
        frame.attrs.update(cells=self.cells, warnings=self.warnings)
        return frame


def peer_warnings(companies: Sequence[Company], cells: Sequence[Cell]) -> list[str]:
    currencies = sorted({cell.unit or "" for cell in cells if is_money(cell.unit)})
    mixed = [f"Figures are in {listed(currencies)}, and are not converted."] * (len(currencies) > 1)
    return [*year_end_note(companies), *mixed]


def stitched(figures: Figures, company: Company, title: str, periods: Sequence[Period]) -> Iterator[Cell]:
    """A statement, or the note table best described by `title`, with each period from its latest filing."""
    rows: dict[tuple[str, ...], dict[Period, Fact]] = {}
    names: dict[tuple[str, ...], str] = {}
    for period in sorted(periods, key=lambda each: each.end, reverse=True):
        printed = (
            _cells(figures.filing(each).facts_for(period), title, period)
            for each in _latest_first(company, period)
        )
        previous: tuple[str, ...] = ()
        for fact in next(filter(None, printed), []):
            key = tuple(" ".join(words(each)) for each in (*fact.parents[-1:], fact.label, *fact.columns))
            while period in rows.get(key, {}):
                key = (*key, "again")
            if key not in rows:
                order = list(rows)
                order.insert(order.index(previous) + 1 if previous else 0, key)
                rows = {each: rows.get(each, {}) for each in order}
                name = ", ".join([fact.label, *fact.columns])
                names[key] = (
                    name if name not in names.values() else f"{name} ({(fact.parents or [len(names)])[-1]})"
                )
            rows[key][period], previous = fact, key
    if not rows:
        raise Missing(f'{company.owner} documents have no table like "{title}" for those periods.')
    for key, facts in rows.items():
        for period in sorted(periods, key=lambda each: each.end):
            cell = Cell(company.name, names[key], company.calendar.name(period))
            if fact := facts.get(period):
                cell = cell._replace(
                    value=fact.value,
                    unit=fact.unit,
                    citations=(fact.citation,),
                    operands=(fact,),
                    needs_review=fact.confidence < 0.7,
                )
            yield cell


def _latest_first(company: Company, period: Period) -> list[Document]:
    near = [d for d in company.documents if 0 <= ((d.period_end or date.min) - period.end).days + 28 < 800]
    is_year = period.months == 12
    return sorted(
        near,
        key=lambda d: (d.is_filing, (company.calendar.locate(d.period_end or date.min)[1] == 4) == is_year),
        reverse=True,
    )


def _cells(facts: Sequence[Fact], title: str, period: Period) -> list[Fact]:
    tables = {fact.table for fact in facts if fact.table and fact.period and fact.entity is None}
    best = max(sorted(tables), key=lambda table: _likeness(table, title), default=None)
    if best is None or not _likeness(best, title)[0]:
        return []
    cells = [fact for fact in facts if fact.table == best and fact.period]
    if best.statement not in (None, Statement.BALANCE) and not any(
        is_same(f.period or period, period) for f in cells
    ):
        return []
    if best.statement is not Statement.BALANCE and best.statement and len({f.row for f in cells}) < 4:
        return []
    return sorted(cells, key=lambda fact: (fact.page, fact.row, fact.column))


def _likeness(table: Table, title: str) -> tuple[float, float]:
    if title in set(Statement):
        return table.statement == title, 0
    needs = [choices(word) for word in words(title)]
    named, around = wording(table.title).every, stems(words(f"{table.caption} {table.section}"))
    if not all(need & (named | around) for need in needs):
        return 0, 0
    return 1 + sum(bool(need & named) for need in needs), -len(wording(table.title).said)
