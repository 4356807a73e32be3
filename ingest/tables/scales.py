"""The scale of a table that states none."""

import re
from collections import Counter
from decimal import Decimal

from ..layout import Page
from .drafts import Draft
from .headings import read_heading
from .scale_notes import NO_NOTE, ScaleNote, read_note

_BLANKET_NOTE = re.compile(r"\bin (?:[mM]illions|[tT]housands)\b")
_BLANKET_WORDS = re.compile(r"(?i)tabular|tables|unless|except|all (?:dollar )?amounts")
_DISTINCTIVE = 120


def stated_note(draft: Draft) -> ScaleNote:
    """The table's note, or its first column's."""
    note = draft.note
    for text in draft.block.columns[0].texts:
        note = read_heading(text).note.over(note)
    return note


class UsualScale:
    """Many reports give their scale once, over the statements or at the head of the notes."""

    def __init__(self, drafts: list[Draft], pages: list[Page]) -> None:
        notes = [stated_note(draft) for draft in drafts]
        statements = [draft for draft in drafts if draft.statement]
        counts = Counter(note for note in map(stated_note, statements) if note.scale) if statements else Counter(note for note in notes if note.scale)
        self.note = counts.most_common(1)[0][0] if counts else NO_NOTE
        self._figures = {abs(figure[1].number) for draft in statements for row in draft.rows for figure in row.figures}
        self._largest = max(self._figures, default=Decimal("Infinity"))
        is_left_off = sum(note.scale is None for note in notes) > 0.4 * len(notes)
        self._is_practice = is_left_off or _is_declared(self.note, pages)

    def infer(self, draft: Draft) -> tuple[int, bool | None]:
        """The scale, and whether it is sure (True), likely (None) or a guess (False)."""
        if not self.note.scale:
            return 0, True
        figures = [abs(figure[1].number) for row in draft.rows for figure in row.placed.values() if figure[1].scale is None and figure[1].unit != "percent"]
        if any(figure in self._figures for figure in figures if figure > _DISTINCTIVE and figure % 50):
            return self.note.scale, True
        if max(figures, default=0) > 3 * self._largest:
            return 0, False
        return self.note.scale, None if self._is_practice else False


def _is_declared(usual: ScaleNote, pages: list[Page]) -> bool:
    """As in "tabular amounts are in millions unless otherwise noted"."""
    for page in pages:
        if "abular" in page.text or "nless otherwise" in page.text:
            for match in _BLANKET_NOTE.finditer(page.text):
                near = page.text[max(0, match.start() - 80) : match.end() + 60]
                if _BLANKET_WORDS.search(near) and read_note(match[0])[0].scale == usual.scale:
                    return True
    return False
