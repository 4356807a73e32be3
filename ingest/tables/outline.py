"""Each row's whole label, and the heading rows that it stands under."""

import re
from dataclasses import dataclass

from ...core.quantities import PERCENT
from .footing import foot
from .headings import read_heading, without_marks
from .rows import Row
from .vocabulary import traits, words_of

_ASIDE = re.compile(r"\([^()]{4,}\)(?:.{0,8}| [a-z].*)")
_POINTS_OF_INDENT = 2.0
_SHORTEST_WRAP = 12
_LONGEST_LABEL = 400
_DEEPEST = 6


@dataclass(slots=True)
class _Parent:
    text: str
    indent: float
    position: int
    first_row: int | None = None
    indents_rows: bool | None = None

    @property
    def is_major(self) -> bool:
        """A part of a statement, which outlasts the headings and subtotals set level with it."""
        return self.text.isupper() or "major_heading" in traits(self.text)


def outline(rows: list[Row]) -> list[Row]:
    """Joins wrapped labels, and sets each row's label, its parents and whether it is a total."""
    tolerance = _POINTS_OF_INDENT if any(row.stub.box for row in rows[:3] if row.stub) else 0.01
    rows = _join_wrapped(rows)
    sums = foot(rows)
    deepest = max((row.indent for row in rows if row.placed), default=0)
    stack = _Parents(tolerance)
    subject: tuple[str, ...] = ()
    for position, row in enumerate(rows):
        row.label = without_marks(row.label)
        if row.placed:
            stack.settle(row, position, rows[position - 1] if position else None, sums.get(row))
            if "relative" not in traits(row.label):
                subject = (row.label,)
            elif not row.is_total:
                row.parents += subject
        elif row.label and not (row.others or row.figures) and "no_heading" not in traits(row.label):
            subject = ()
            is_centred = row.indent > deepest + 8 * max(tolerance, 1)
            stack.open(_Parent(row.label, float("-inf") if is_centred else row.indent, position))
    return rows


def _join_wrapped(rows: list[Row]) -> list[Row]:
    joined: list[Row] = []
    edge = min((cell.left for row in rows for cell, _ in row.figures[:1]), default=0)
    for row, below in zip(rows, [*rows[1:], None], strict=True):
        if not (row.label or row.figures):
            continue
        above = joined[-1] if joined and joined[-1].page is row.page else None
        above = above if above and 0 < len(above.label) < _LONGEST_LABEL else None
        if above and not (above.figures or above.others) and _wraps(above, row, below, edge):
            row.label = f"{above.label} {row.label}" if row.stub else above.label
            row.stub, row.start = above.stub, above.start
            joined.pop()
        elif above and above.placed and not row.figures and _finishes(above, row, below):
            above.label, above.stop = f"{above.label} {row.label}", row.stop
            continue
        joined.append(row)
    return joined


def _starts_mid_sentence(label: str) -> bool:
    start = label.lstrip("(")[:2]
    return start.islower() and not label.lower().startswith(
        ("of which", "(loss", "(gain", "(in ", "(inc", "(dec")
    )


def _finishes(above: Row, row: Row, below: Row | None) -> bool:
    """The last line of a label whose figures stand level with its first."""
    if not row.label or (below and below.placed and (not below.label or _starts_mid_sentence(below.label))):
        return False
    return "unfinished" in traits(above.label) or (_starts_mid_sentence(row.label) and row.label[-1] != ":")


def _wraps(above: Row, row: Row, below: Row | None, edge: float) -> bool:
    """Whether a row with only a label is the first line of the next row's."""
    first, second = above.label, row.label
    if not second or (second == first and not row.stub):
        return bool(row.placed)
    if first[-1] == ":" or (first[-1].isdigit() and not read_heading(first).words):
        return False
    if _starts_mid_sentence(second) or _ASIDE.fullmatch(second) or second.startswith(("AND ", "& ", "OR ")):
        return True
    if len(first) < _SHORTEST_WRAP or ("heading" in traits(first) and row.placed):
        return False
    if first[-1] in ",;-–—&/" or first.count("(") > first.count(")"):
        return True
    heads_a_list = (
        below is not None
        and bool(below.placed and row.placed)
        and above.indent + 1 < row.indent <= below.indent + 1
    )
    return not heads_a_list and ("unfinished" in traits(first) or _fills_line(above, row, edge))


def _fills_line(above: Row, row: Row, edge: float) -> bool:
    """The next word would not have fitted before the figures."""
    if not (above.stub and above.stub.box and row.stub) or row.stub.left < above.stub.left - 1:
        return False
    if "basic_or_diluted" in traits(row.label) or "major_heading" in traits(above.label):
        return False
    letter = (above.stub.right - above.stub.left) / len(above.stub.text)
    return edge - (len(row.label.partition(" ")[0]) + 6) * letter < above.stub.right < edge + 8 * letter


class _Parents:
    """The headings that are open at a row. Indents within `tolerance` of each other are level."""

    def __init__(self, tolerance: float) -> None:
        self._tolerance = tolerance
        self._open: list[_Parent] = []

    def open(self, parent: _Parent) -> None:
        """A heading nests in one directly over it, or less indented, and replaces the rest."""
        while (
            self._open and self._open[-1].first_row is not None and not self._outranks(self._open[-1], parent)
        ):
            closed = self._open.pop()
            is_in_stack = bool(self._open) and self._open[-1].position == closed.position - 1
            if is_in_stack and not parent.is_major and abs(closed.indent - parent.indent) <= self._tolerance:
                break
        self._note_indent(parent.indent)
        self._open = [*self._open[1 - _DEEPEST :], parent]

    def _outranks(self, outer: _Parent, inner: _Parent) -> bool:
        if outer.is_major and inner.is_major:
            return outer.text.isupper() and not inner.text.isupper()
        return outer.indent < inner.indent + (self._tolerance if outer.is_major else -self._tolerance)

    def _note_indent(self, indent: float) -> None:
        if self._open and self._open[-1].indents_rows is None:
            self._open[-1].indents_rows = indent > self._open[-1].indent + self._tolerance

    def settle(self, row: Row, position: int, above: Row | None, summed_from: int | None) -> None:
        found = traits(row.label)
        row.is_total = summed_from is not None or ("total" in found and "relative" not in found)
        closed = self._named_by(row.label) if row.is_total or "closes_activities" in found else None
        if closed is not None:
            del self._open[closed + 1 :]
        else:
            while self._open and self._has_left(row, self._open[-1], summed_from):
                self._open.pop()
        ends_parent = closed is not None or self._sums_parent(row.label, summed_from)
        row.label = row.label or self._name_unlabelled(row, above, ends_parent)
        row.parents = tuple([parent.text for parent in self._open])
        self._note_indent(row.indent)
        for parent in self._open:
            parent.first_row = position if parent.first_row is None else parent.first_row
        if ends_parent:
            self._open.pop()

    def _named_by(self, total: str) -> int | None:
        """The depth of the heading that a total names."""
        names = [word.rstrip("s") for word in words_of(total) if word != "total"]
        ends_activities = "closes_activities" in traits(total)
        for depth in reversed(range(len(self._open))):
            heading = self._open[depth].text
            if names and names == [word.rstrip("s") for word in words_of(heading)]:
                return depth
            if (
                ends_activities
                and traits(heading) >= {"activities", "major_heading"}
                and "heading" not in traits(heading)
            ):
                return depth
        return None

    def _has_left(self, row: Row, parent: _Parent, summed_from: int | None) -> bool:
        """Whether a row is back out from under a heading. The heading's own total is not."""
        if parent.first_row is None:
            return False
        if summed_from is not None:
            return summed_from < parent.position
        if not row.label or (parent.is_major and "heading" not in traits(parent.text)):
            return False
        return row.indent < parent.indent + (self._tolerance if parent.indents_rows else -self._tolerance)

    def _sums_parent(self, label: str, summed_from: int | None) -> bool:
        if summed_from is None or not self._open or summed_from != self._open[-1].first_row:
            return False
        return not label or (
            "total" in traits(label) and "sub" not in label.lower() and not self._open[-1].is_major
        )

    def _name_unlabelled(self, row: Row, above: Row | None, ends_parent: bool) -> str:
        if not (above and above.placed):
            return ""
        if not row.is_total and any(number.unit == PERCENT for _, number in row.placed.values()):
            return above.label
        row.is_total = True
        if not self._open or (self._open[-1].is_major and not ends_parent):
            return "Total"
        heading = self._open[-1].text
        return f"Total {heading.lower() if heading.isupper() or heading[1:].islower() else heading}"
