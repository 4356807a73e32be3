"""Finds the catalogue's line items in one document's primary statements."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import groupby

from ...core.catalogue import Entry
from ...core.evidence import Document, Fact, Statement
from ...core.periods import Period
from ...core.quantities import is_money
from ...core.units import dimension_of
from ...core.words import words
from ..linker.companies import name_words
from .figure import Figure, aggregate
from .labels import NOISE, Label, joined, read_label, rule_of

_SUPPLEMENTAL = "below the last total"
_SIDES = frozenset({"asset", "liability"})
_ACTIVITIES = frozenset({"operating", "investing", "financing", _SUPPLEMENTAL})
_ZONES = [frozenset({"current", "noncurrent"}), _SIDES, _ACTIVITIES]
_MOST_KINDS = 4
_WHOLE_COLUMN = frozenset({"total", "group", "consolidated", "restated", "reported", "gaap", "statutory"})
_LOSS, _GAIN = (
    frozenset({"loss", "used", "deficit"}),
    frozenset(words("income profit earnings provided generated from gain")),
)


@dataclass(frozen=True, eq=False)
class Row:
    facts: tuple[Fact, ...]
    zone: frozenset[str] = frozenset()
    """Where in the statement it stands, such as current and asset."""

    @property
    def first(self) -> Fact:
        return self.facts[0]

    @property
    def label(self) -> Label:
        return read_label(self.first.label)

    def readings(self) -> Iterator[Label]:
        """ "Diluted" or "Total" means something only with the headings above it."""
        parents = [read_label(parent) for parent in self.first.parents]
        yield self.label
        yield from (joined([self.label, *parents[-depth:]]) for depth in range(1, len(parents) + 1))


class Statements:
    def __init__(self, document: Document, facts: Sequence[Fact]) -> None:
        self._document = document
        name = name_words(document.company or document.name)
        self._short_names = {name[0], "".join(name[:2])}
        self._names = frozenset([*words(document.company or ""), *self._short_names])
        self._tables: dict[Statement, list[list[Row]]] = {}
        self._matched: dict[Entry, list[list[tuple[tuple[int, int], Row]]]] = {}
        by_table: dict[tuple[Statement, int], list[Fact]] = {}
        for fact in facts:
            if fact.table and fact.table.statement and fact.entity is None:
                by_table.setdefault((fact.table.statement, fact.table.number), []).append(fact)
        for (statement, _), cells in by_table.items():
            rows = [Row(tuple(row)) for _, row in groupby(cells, key=lambda fact: (fact.page, fact.row))]
            self._tables.setdefault(statement, []).append(_zoned(rows, statement))

    def periods(self, statement: Statement | None) -> set[Period]:
        tables = self._tables.get(statement, []) if statement else []
        return {fact.period for rows in tables for row in rows for fact in row.facts if fact.period}

    def rows(self, statement: Statement) -> list[Row]:
        return [row for rows in self._tables.get(statement, []) for row in rows]

    def find(self, entry: Entry, period: Period) -> Figure | None:
        """The line item for one of `periods`, from the first table that prints it."""
        for rows, matched in zip(self._tables_of(entry), self._matches(entry), strict=True):
            cells = [(rank, row, cell) for rank, row in matched if (cell := self._cell(entry, row, period))]
            figures = [Figure.of(cell, _signed(entry, cell, row, rows)) for _, row, cell in cells]
            if cells and entry.adds_up:
                return _sum_of_rows(figures)
            if cells:
                ranks = [(pattern, not cell.is_total, others) for (pattern, others), _, cell in cells]
                best = [figure for figure, rank in zip(figures, ranks, strict=True) if rank == min(ranks)]
                if len({figure.value for figure in best}) > 1:
                    return best[-1].doubting(f"More than one row could be {entry.name}.")
                return _unless_minorities_follow(entry, best[0], rows)
        return self._top_line(entry, period) or self._sum_under_heading(entry, period)

    def unclaimed(self, entry: Entry, period: Period, others: Iterable[Entry]) -> list[Figure]:
        """The figures that stand where the line item would, under labels that no other line item has."""
        claimed = {row for each in others for matched in self._matches(each) for _, row in matched}
        rows = next(iter(self._tables_of(entry)), [])
        cells = (
            (row, self._cell(entry, row, period))
            for row in rows
            if row not in claimed and _is_placed(entry, row)
        )
        return [Figure.of(cell, _signed(entry, cell, row, rows)) for row, cell in cells if cell]

    def _top_line(self, entry: Entry, period: Period) -> Figure | None:
        rows = next(iter(self._tables_of(entry)), [])[:_MOST_KINDS] if entry.top_line else []
        named = [
            row
            for row in rows
            if row.label.said & (rule_of(entry).words - NOISE) and "cost" not in row.label.said
        ]
        cell = self._cell(entry, rows[0], period) if named and named == rows[:1] else None
        return Figure.of(cell, confidence=0.9) if cell else None

    def _sum_under_heading(self, entry: Entry, period: Period) -> Figure | None:
        """Some balance sheets list inventories by kind, under a heading with no total."""
        rule = rule_of(entry)
        rows = self.rows(Statement.BALANCE) if entry.within and rule.may_add is not None else []
        under = [
            r
            for r in rows
            if r.first.parents and any(rule.matches(read_label(r.first.parents[-1]), self._names))
        ]
        cells = [cell for row in under if (cell := self._cell(entry, row, period))]
        if not 1 < len(cells) <= _MOST_KINDS or any(cell.is_total for cell in cells):
            return None
        return aggregate("table_sum", [Figure.of(cell) for cell in cells])

    def _tables_of(self, entry: Entry) -> list[list[Row]]:
        return self._tables.get(entry.statement, []) if entry.statement else []

    def _matches(self, entry: Entry) -> list[list[tuple[tuple[int, int], Row]]]:
        if entry not in self._matched:
            self._matched[entry] = [
                [(rank, row) for row in rows if (rank := self._rank(entry, row))]
                for rows in self._tables_of(entry)
            ]
        return self._matched[entry]

    def _rank(self, entry: Entry, row: Row) -> tuple[int, int] | None:
        rule = rule_of(entry)
        if not _is_placed(entry, row):
            return None
        if entry.unit != "money" and any(
            read_label(each).said & rule.unless for each in row.first.parents[-1:]
        ):
            return None
        is_open = rule.may_add is None
        readings = [row.label] if is_open and entry.unit == "money" else row.readings()
        for depth, label in enumerate(readings):
            if ranks := list(rule.matches(self._attributed(label), self._names)):
                pattern, others = min(ranks)
                # Under "Basic and diluted", the row called "Diluted" beats the row called "Basic".
                return pattern + len(rule.patterns) * (is_open and depth > 0), others
        is_tagged = (row.first.concept or "").partition(":")[2] in entry.concepts and not row.first.columns
        return (2 * len(rule.patterns), 0) if is_tagged else None

    def _attributed(self, label: Label) -> Label:
        """ "Total Acme shareholders' equity" is the equity attributable to them."""
        is_named = not self._short_names.isdisjoint(label.said) and not label.said.isdisjoint(
            {"equity", "deficit"}
        )
        return label._replace(said=label.said | {"attributable"}) if is_named else label

    def _cell(self, entry: Entry, row: Row, period: Period) -> Fact | None:
        cells = [
            fact
            for fact in row.facts
            if fact.period == period and dimension_of(fact.unit) == dimension_of(entry.unit)
        ]
        home = self._document.currency or ""
        return min(cells, key=lambda fact: (not fact.unit.startswith(home), _is_partial(fact)), default=None)


def _unless_minorities_follow(entry: Entry, figure: Figure, rows: Sequence[Row]) -> Figure:
    """A profit that is then shared with minorities is not the shareholders' own."""
    fact = figure.operands[0]
    is_shareholders = entry.statement is Statement.INCOME and "noncontrolling" in rule_of(entry).unless
    if not is_shareholders or "attributable" in words(" ".join([fact.label, *fact.parents[-1:]])):
        return figure
    later = [row for row in rows if (row.first.page, row.first.row) > (fact.page, fact.row)]
    shares = (each for row in later if row.label.said & {"noncontrolling", "minority"} for each in row.facts)
    if any(each.value and each.period == fact.period for each in shares):
        return figure.doubting("This profit includes the share of noncontrolling interests.")
    return figure


def _is_placed(entry: Entry, row: Row) -> bool:
    within = set(words(entry.within))
    if entry.adds_up and "current" in within and "current" not in row.zone:
        return False  # On an unclassified balance sheet, it would count as both current and long-term.
    return not any(within & kinds and row.zone & kinds and not within & row.zone & kinds for kinds in _ZONES)


def _is_partial(fact: Fact) -> bool:
    return bool(fact.columns) and _WHOLE_COLUMN.isdisjoint(words(" ".join(fact.columns)))


def _sum_of_rows(figures: list[Figure]) -> Figure:
    """A subtotal among the rows stands for those of them that it adds up."""
    kept: list[Figure] = []
    for figure in figures:
        for count in range(1, len(kept) + 1) if figure.operands[0].is_total else ():
            if sum(each.value for each in kept[-count:]) == figure.value:
                del kept[-count:]
                break
        kept.append(figure)
    return aggregate("table_sum", [figure for figure in kept if figure.value] or kept[:1])


def _signed(entry: Entry, cell: Fact, row: Row, rows: Sequence[Row]) -> Decimal:
    """Costs are positive and losses negative, whichever way the statement prints them."""
    if entry.sign == "cost":
        return abs(cell.value)
    if entry.sign == "tax":
        return _tax_expense(cell, rows)
    every = row.label.said | row.label.aside
    can_be_gain = not _GAIN.isdisjoint(words(" ".join([*entry.labels, entry.may_add])))
    is_bare_loss = (
        can_be_gain and every & _LOSS and not every & _GAIN and all(fact.value >= 0 for fact in row.facts)
    )
    return -cell.value if is_bare_loss else cell.value


def _tax_expense(cell: Fact, rows: Sequence[Row]) -> Decimal:
    """The sign that takes the profit before tax to a figure printed below it."""
    column = [f for row in rows for f in row.facts if (f.period, f.columns) == (cell.period, cell.columns)]
    at = column.index(cell)
    before = next((f for f in column[:at][::-1] if "before" in words(f.label)), column[max(at - 1, 0)])
    below = [fact.value for fact in column[at + 1 : at + 5]] or [before.value - cell.value]
    return min((cell.value, -cell.value), key=lambda tax: min(abs(before.value - tax - net) for net in below))


def _zoned(rows: list[Row], statement: Statement) -> list[Row]:
    if statement is Statement.INCOME:
        # The unlabelled sum under "Profit attributable to:" takes those words, but is no one's share.
        return _without_comprehensive(
            [row for row in rows if not row.first.label.endswith("attributable to")]
        )
    if statement not in (Statement.BALANCE, Statement.CASH_FLOW):
        return rows
    kinds = _SIDES if statement is Statement.BALANCE else _ACTIVITIES
    zones = [set(side) for side in _sides(rows, kinds)]
    if statement is Statement.BALANCE:
        for zone, term in zip(zones, _terms(rows), strict=True):
            zone.update(term)
    return [replace(row, zone=frozenset(zone)) for row, zone in zip(rows, zones, strict=True)]


def _without_comprehensive(rows: list[Row]) -> list[Row]:
    """A combined statement goes on to other comprehensive income, and attributes that in the same words."""
    tax = next((at for at, row in enumerate(rows) if row.label.said & {"tax", "taxation"}), 0)
    for at, row in enumerate(rows):
        if at > tax and any("comprehensive" in label.said for label in row.readings()):
            return [
                *rows[: at + 1],
                *(each for each in rows[at + 1 :] if not is_money(each.first.unit) or _is_profit(each)),
            ]
    return rows


def _is_profit(row: Row) -> bool:
    said = list(row.readings())[:2][-1].said
    return "comprehensive" not in said and {"attributable"} < said and not said.isdisjoint(_GAIN | _LOSS)


def _sides(rows: Sequence[Row], kinds: frozenset[str]) -> list[frozenset[str]]:
    """Asset or liability, or which activity: as the row's headings say, or else the next total below it."""
    sides, below = [], kinds & {_SUPPLEMENTAL}
    for row in reversed(rows):
        if row.label.said & {"total", "activity"} and row.label.said & kinds:
            below = _side(row.label.said, kinds)
        headed = (_side(read_label(parent).said, kinds) for parent in row.first.parents)
        sides.append(next(filter(None, headed), below))
    return sides[::-1] if any(side - {_SUPPLEMENTAL} for side in sides) else [frozenset()] * len(rows)


def _side(said: frozenset[str], kinds: frozenset[str]) -> frozenset[str]:
    return said & kinds if len(said & kinds) < 2 else kinds & {"liability"}


def _terms(rows: Sequence[Row]) -> list[set[str]]:
    """A current block runs from its heading, or else the total before, to its own total."""
    headings = [
        frozenset().union(*(read_label(each).said for each in row.first.parents[-2:])) for row in rows
    ]
    current = {n for n, said in enumerate(headings) if "current" in said and "noncurrent" not in said}
    totals = [
        n for n, row in enumerate(rows) if "total" in row.label.said and row.label.said & {*_SIDES, "equity"}
    ]
    for before, stop in zip([-1, *totals], totals, strict=False):
        if "current" in rows[stop].label.said and len(rows[stop].label.said) == 3:
            current |= set(
                range(min((n for n in current if before < n <= stop), default=before + 1), stop + 1)
            )
    if current:
        return [{"current" if n in current else "noncurrent"} for n in range(len(rows))]
    return [
        {"current"}
        if r.label.said & {"current", "short"}
        else {"noncurrent"}
        if "long" in r.label.said
        else set()
        for r in rows
    ]
