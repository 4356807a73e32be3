"""Turns what a reviewer changed into a ruling, and into corrections that every later answer will use."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal

from ...core import dsl
from ...core.errors import InputError
from ...core.evidence import Fact
from ...core.quantities import COUNT, DAYS, PERCENT, RATIO, is_money, is_per_share, read_cell
from ...ingest.library import Library
from ...ingest.library.corrections import CellId, Correction, replaced
from ..answer import MAX_CHARACTERS, Answer, State
from .binding import bind, rebind
from .records import Ruling, Slot
from .working import Working, with_figures, with_program

Number = Decimal | int | float | str
"""In base units, unless text gives its scale: 4820000000, "$4,820 million", "(264) million", "43.3%"."""
Operands = Mapping[int, Fact | Number]


@dataclass(frozen=True)
class Changes:
    operands: Operands = field(default_factory=dict)
    """By position from 0: another cell, or this one's right value. The next free position adds a cell."""
    program: str | None = None
    value: Number | None = None
    unit: str | None = None
    verdict: bool | None = None
    text: str | None = None
    everywhere: bool | None = None
    """Whether a picked cell stands in for the old one in every answer, or for this question alone."""
    is_named: bool = False
    """What `everywhere` is when it is not given, if the cells allow it. `Review` sets it."""


class Correcting:
    """Nothing is stored here, so the same work serves a preview."""

    def __init__(self, library: Library, proposal: Answer, working: Working, reviewer: str) -> None:
        self._library, self._reviewer, self._before = library, reviewer, working.ruling
        self._operands, self._slots = list(working.operands), list[Slot](working.ruling.slots)
        self._is_cited = bool(proposal.citations)
        self.corrections: list[Correction] = []

    def apply(self, changes: Changes) -> Working:
        for at, change in sorted(changes.operands.items()):
            if not 0 <= at < len(self._operands) + isinstance(change, Fact):
                raise InputError(
                    f"There is no operand {at}: the answer has {len(self._operands)}, numbered from 0."
                )
            if isinstance(change, Fact):
                self._pick(at, change, changes)
            else:
                self._edit(at, change)
        if changes.program is not None and dsl.write(dsl.parse(changes.program)) == self._before.program:
            changes = replace(changes, program=None)
        ruling = self._overruled(self._recomputed(changes), changes)
        if not (self._is_cited or self._operands):
            raise InputError("An answer needs a page. Pick the cell that it rests on, as operand 0.")
        if ruling == self._before and not self.corrections:
            raise InputError("That changes nothing. To accept the answer as it is, approve it.")
        is_own = (
            self._before.is_own or replace(changes, operands={}, everywhere=None, is_named=False) != Changes()
        )
        is_own = is_own or ruling.slots != self._before.slots
        ruling = replace(ruling, state=State.CORRECTED, is_own=is_own, reviewer=self._reviewer)
        return Working(ruling, tuple(self._operands))

    def _edit(self, at: int, given: Number) -> None:
        fact, slot = self._operands[at], self._slots[at]
        if not isinstance(slot, str):
            raise InputError(f'"{fact.label}" was read from running text and has no cell. Edit the program.')
        value = read_number(given, fact.unit)
        if value != fact.value:
            self._correct(at, Correction(slot, self._source(fact, slot), value, self._reviewer), fact)

    def _pick(self, at: int, fact: Fact, changes: Changes) -> None:
        cell = self._library.cell_of(fact)
        if cell is None or self._library.fact_at(cell) != fact:
            raise InputError(f'"{fact.label}" is not a figure that {fact.document} now has. Pick it again.')
        if at == len(self._operands):
            self._operands.append(fact)
            self._slots.append(cell)
            return
        old, slot = self._operands[at], self._slots[at]
        is_alike = old.unit == fact.unit
        if self._before.program and not (is_alike or changes.program):
            raise InputError(f'"{fact.label}" is in {fact.unit}, not {old.unit}. Give a new program with it.')
        can_stand_in = isinstance(slot, str) and is_alike and old.document == fact.document
        if changes.everywhere and not can_stand_in:
            raise InputError(
                "To stand in for a cell everywhere, the new one must share its document and unit."
            )
        is_everywhere = changes.is_named if changes.everywhere is None else changes.everywhere
        if isinstance(slot, str) and slot != cell and can_stand_in and is_everywhere:
            self._correct(at, Correction(slot, self._source(fact, cell), fact.value, self._reviewer), fact)
        else:
            self._operands[at], self._slots[at] = fact, cell

    def _correct(self, at: int, correction: Correction, source: Fact) -> None:
        self.corrections.append(correction)
        self._operands[at] = replaced(self._operands[at], source, correction.value, self._reviewer)

    def _source(self, fact: Fact, cell: CellId) -> CellId:
        """A cell that another already stands in for goes on citing that one."""
        corrections = self._library.contents(fact.document).corrections
        return {each.cell: each.source for each in corrections}.get(cell, cell)

    def _recomputed(self, changes: Changes) -> Ruling:
        before, figures = self._before, tuple(fact.value for fact in self._operands)
        if changes.program is not None:
            program = rebind(changes.program, before.figures, figures)
            ruling = with_program(replace(before, text=None), program)
            used = sorted(set(bind(dsl.parse(program), figures).values())) or range(len(figures))
            self._operands, self._slots = [self._operands[n] for n in used], [self._slots[n] for n in used]
        else:
            ruling = with_figures(before, figures[: len(before.figures)])
            if len(figures) == 1 and tuple(self._slots) != before.slots and not before.program:
                value = ruling.value if before.figures and ruling.value is not None else figures[0]
                ruling = replace(ruling, value=value, unit=self._operands[0].unit, text=None)
        return replace(ruling, figures=tuple(each.value for each in self._operands), slots=tuple(self._slots))

    def _overruled(self, ruling: Ruling, changes: Changes) -> Ruling:
        if changes.unit is not None:
            ruling = replace(ruling, unit=_checked_unit(changes.unit))
        if changes.program is not None and (changes.value, changes.verdict) != (None, None):
            raise InputError("Give a program or its result, but not both.")
        if changes.value is not None:
            ruling = replace(ruling, value=read_number(changes.value, ruling.unit), program=None, text=None)
        if changes.verdict is not None and changes.verdict != ruling.verdict:
            ruling = replace(ruling, verdict=changes.verdict, program=None, text=None)
        if changes.text is not None:
            ruling = replace(ruling, text=checked_text(changes.text, "wording") or None)
        return ruling


def read_number(given: Number, unit: str | None) -> Decimal:
    cell = read_cell(f"{Decimal(str(given)):f}" if isinstance(given, Decimal | float) else str(given).strip())
    if cell is None:
        raise InputError(f'{given!r} is not a figure. Write one like 4820000000, "4,820 million" or "43.3%".')
    # A dollar sign does not say which dollar.
    is_any_currency = cell.unit == "USD" and (is_money(unit) or is_per_share(unit))
    if cell.unit and unit and cell.unit not in unit and not is_any_currency:
        raise InputError(f"{given!r} is in {cell.unit}, but the figure is in {unit}.")
    return cell.number.scaleb(cell.scale or 0)


def _checked_unit(unit: str) -> str:
    if not (unit in (PERCENT, RATIO, DAYS, COUNT) or is_money(unit) or is_per_share(unit)):
        raise InputError(
            f"{unit!r} is not a unit. Use one like USD, USD/share, percent, ratio, days or count."
        )
    return unit


def checked_text(text: str, what: str) -> str:
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"The {what} has {len(text):,} characters; the limit is {MAX_CHARACTERS}.")
    return text.encode(errors="replace").decode().strip()
