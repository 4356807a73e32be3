"""The scale of a table that states none."""

import re
from collections import Counter
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

from ...core.quantities import COUNT, is_money
from ..layout import Page
from .confidence import ASSUMED, DOUBTFUL, TIED
from .drafts import Draft
from .headings import read_heading
from .scale_notes import NO_NOTE, ScaleNote, read_note
from .units import Measure, TableUnits

_BLANKET_NOTE = re.compile(r"\bin (?:[mM]illions|[tT]housands)\b")
_BLANKET_WORDS = re.compile(r"(?i)tabular|tables|unless|except|all (?:dollar )?amounts")
_DISTINCTIVE = 120


class Inferred(NamedTuple):
    scale: int
    confidence: float
    """The most that a figure so scaled can have."""


def _stated_note(draft: Draft) -> ScaleNote:
    note = draft.note
    for text in draft.block.columns[0].texts:
        note = read_heading(text).note.over(note)
    return note


def usual_note(drafts: list[Draft]) -> ScaleNote:
    """The primary statements' note or, in a document without them, the commonest."""
    notes = [_stated_note(draft) for draft in [draft for draft in drafts if draft.statement] or drafts]
    counts = Counter(note for note in notes if note.scale) or Counter(notes or [NO_NOTE])
    return counts.most_common(1)[0][0]


class UsualScale:
    """Many reports give their scale once, over the statements or at the head of the notes."""

    def __init__(self, drafts: list[Draft], pages: list[Page], currency: str) -> None:
        self._scale = usual_note(drafts).scale or 0
        self._money: set[Decimal] = set()
        self._shares: dict[Decimal, int] = {}
        for draft in (draft for draft in drafts if draft.statement):
            for figure, (unit, scale) in _measured(draft, TableUnits(draft, currency)):
                if is_money(unit):
                    self._money.add(figure)
                elif unit == COUNT:
                    self._shares[figure] = scale or 0
        self._largest = max(self._money, default=Decimal("Infinity"))
        is_left_off = sum(_stated_note(draft).scale is None for draft in drafts) > 0.4 * len(drafts)
        self._is_practice = is_left_off or _is_declared(self._scale, pages)

    def infer(self, draft: Draft, units: TableUnits, of_shares: bool) -> Inferred:
        """A figure that a primary statement also prints settles it."""
        if not self._scale:
            return Inferred(0, TIED)
        figures = [
            figure
            for figure, (unit, scale) in _measured(draft, units)
            if scale is None and (unit == COUNT) == of_shares
        ]
        if of_shares:
            return self._infer_for_shares(figures)
        if any(figure in self._money for figure in figures if figure > _DISTINCTIVE and figure % 50):
            return Inferred(self._scale, TIED)
        are_prices = all(figure.as_tuple().exponent == -2 for figure in figures if figure)
        if are_prices or max(figures) > 3 * self._largest:
            return Inferred(0, DOUBTFUL)
        return Inferred(self._scale, ASSUMED if self._is_practice else DOUBTFUL)

    def _infer_for_shares(self, figures: list[Decimal]) -> Inferred:
        if known := [self._shares[figure] for figure in figures if figure in self._shares and figure > 10]:
            return Inferred(known[0], TIED)
        if any(figure % 1 for figure in figures):
            return Inferred(self._scale, ASSUMED)
        outstanding = max(self._shares, default=None)
        if outstanding is None or not self._shares[outstanding] or max(figures) > 2 * outstanding:
            return Inferred(0, ASSUMED)
        return Inferred(self._shares[outstanding] if self._is_practice else 0, DOUBTFUL)


def _measured(draft: Draft, units: TableUnits) -> Iterable[tuple[Decimal, Measure]]:
    for row in (row for row in draft.rows if row.placed):
        yield from zip(
            (abs(number.number) for _, number in row.placed.values()), units.measures(row), strict=True
        )


def _is_declared(scale: int, pages: list[Page]) -> bool:
    """As in "tabular amounts are in millions unless otherwise noted"."""
    for page in pages:
        if "abular" in page.text or "nless otherwise" in page.text:
            for match in _BLANKET_NOTE.finditer(page.text):
                near = page.text[max(0, match.start() - 80) : match.end() + 60]
                if _BLANKET_WORDS.search(near) and read_note(match[0])[0].scale == scale:
                    return True
    return False
