"""One table's figures as facts."""

from functools import lru_cache

from ...core.evidence import Fact, Table
from ...core.quantities import COUNT
from .column_names import name_columns
from .confidence import ASSUMED, CLEAN, DOUBTFUL, TIED
from .drafts import Draft
from .rows import Row
from .scale_notes import read_note
from .scales import Inferred, UsualScale
from .timing import TableTiming
from .units import TableUnits


class TableFacts:
    def __init__(self, draft: Draft, timing: TableTiming, units: TableUnits, usual: UsualScale) -> None:
        self._draft, self._timing, self._units, self._usual = draft, timing, units, usual
        self._columns, self._entities = name_columns(draft, timing.columns)
        self._ceilings = self._confidence_ceilings()
        self._inferred: dict[bool, Inferred] = {}

    def read(self, document: str, table: Table) -> list[Fact]:
        facts = []
        for position, row in enumerate(self._draft.rows):
            if row.placed:
                facts += self._row_facts(document, table, position, row)
        return facts

    def _row_facts(self, document: str, table: Table, position: int, row: Row) -> list[Fact]:
        page, periods = row.page, self._timing.periods(row)
        quote, label = page.text[row.start : row.stop], read_note(row.label)[1] or table.title
        parents = _without_notes(row.parents) + row.asides
        facts = []
        for (column, (cell, number)), (unit, scale) in zip(
            row.placed.items(), self._units.measures(row), strict=True
        ):
            if tag := cell.tag:
                unit, scale, period, concept, confidence = tag.unit, tag.scale, tag.period, tag.concept, TIED
                value = -abs(tag.value) if number.number < 0 else abs(tag.value)
            else:
                checked = DOUBTFUL if column in row.untied else TIED if column in row.tied else CLEAN
                period, concept, confidence = periods[column], None, min(checked, self._ceilings[column])
                if scale is None:
                    scale, ceiling = self._infer_scale(of_shares=unit == COUNT)
                    confidence = min(confidence, ceiling)
                value = number.number.scaleb(scale)
            facts.append(
                Fact(
                    document, page.number, label, value, unit, scale, period, cell.text, quote, table,
                    position, column, parents, self._columns[column], self._entities[column], cell.box,
                    concept, row.is_total, confidence, page.ocr,
                )
            )  # fmt: skip
        return facts

    def _confidence_ceilings(self) -> list[float]:
        """Where two columns of one row cannot be told apart, their headings were misread or are missing."""
        keys = list(zip(self._columns, self._entities, self._timing.columns, strict=True))
        ceilings = [ASSUMED if self._timing.is_assumed else TIED] * len(keys)
        for row in self._draft.rows if len(set(keys)) < len(keys) else ():
            first: dict[object, int] = {}
            for (column, figure), (unit, _) in zip(
                row.placed.items(), self._units.measures(row), strict=True
            ):
                twin = first.setdefault((keys[column], unit), column) if figure[1].number else column
                if twin != column:
                    ceilings[twin] = ceilings[column] = DOUBTFUL
        return ceilings

    def _infer_scale(self, of_shares: bool) -> Inferred:
        if of_shares not in self._inferred:
            self._inferred[of_shares] = self._usual.infer(self._draft, self._units, of_shares)
        return self._inferred[of_shares]


@lru_cache(maxsize=64)
def _without_notes(headings: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(words for heading in headings if (words := read_note(heading)[1]))
