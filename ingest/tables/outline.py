"""Each row's whole label, and the heading rows that it stands under."""

from dataclasses import dataclass

from ...core.quantities import PERCENT
from .footing import foot
from .rows import Row, without_marks
from .vocabulary import traits, words_of

_LONG_LABEL = 35


@dataclass(slots=True)
class _Parent:
    text: str
    indent: float
    position: int
    has_rows: bool = False
    indents_rows: bool = False


def outline(rows: list[Row], tolerance: float) -> list[Row]:
    """Sets labels, parents and totals. Indents within `tolerance` of each other are level."""
    rows = _join_wrapped(rows)
    sums = foot(rows)
    deepest = max((row.indent for row in rows if row.placed), default=0)
    stack: list[_Parent] = []
    for position, row in enumerate(rows):
        if row.placed:
            _settle(row, position, rows, stack, sums.get(row), tolerance)
        elif row.label and not row.others:
            row.label = without_marks(row.label)
            is_centred = row.indent > deepest + 8 * tolerance
            _open(_Parent(row.label, float("-inf") if is_centred else row.indent, position), stack, tolerance)
    return rows


def _join_wrapped(rows: list[Row]) -> list[Row]:
    joined: list[Row] = []
    for row in rows:
        above = joined[-1] if joined else None
        if above and above.label and not above.placed and not above.others and above.page is row.page and _wraps(above, row):
            row.label = f"{above.label} {row.label}".strip()
            row.stub, row.start = above.stub, above.start
            joined.pop()
        elif above and above.placed and not row.placed and row.label[:1].islower() and "unfinished" in traits(above.label) and above.page is row.page:
            above.label, above.stop = f"{above.label} {row.label}", row.stop
            continue
        joined.append(row)
    return joined


def _wraps(above: Row, row: Row) -> bool:
    first, second = above.label, row.label
    if not second:
        return bool(row.placed)
    if first[-1] == ":":
        return False
    if second[0].islower() and not second[1:2].isupper():
        return True
    if first[-1] in ",;-–—&/" or first.count("(") > first.count(")") or "unfinished" in traits(first):
        return len(first) > 20
    return len(first) > _LONG_LABEL and _fills_line(above, row)


def _fills_line(above: Row, row: Row) -> bool:
    """The next word would not have fitted before the figures."""
    if not (above.stub and above.stub.box and row.figures and row.stub):
        return False
    if row.stub.left < above.stub.left - 1 or traits(above.label) & {"activities", "per_share", "shares"} and "basic_or_diluted" in traits(row.label):
        return False
    letter = (above.stub.right - above.stub.left) / len(above.stub.text)
    next_word = len(row.label.partition(" ")[0])
    return above.stub.right + (next_word + 7) * letter > row.figures[0][0].left


def _open(parent: _Parent, stack: list[_Parent], tolerance: float) -> None:
    """A heading nests in one directly over it, or less indented, and replaces the rest."""
    is_major = parent.text.isupper() or "activities" in traits(parent.text)
    while stack and stack[-1].has_rows:
        top = stack[-1]
        outranks = not is_major and (top.text.isupper() or "activities" in traits(top.text))
        if top.indent < parent.indent - tolerance or (outranks and top.indent <= parent.indent + tolerance):
            break
        stack.pop()
        if stack and stack[-1].position == top.position - 1 and stack[-1].indent <= parent.indent + tolerance and not is_major and stack[-1].text.isupper() >= top.text.isupper():
            break
    stack.append(parent)


def _settle(
    row: Row, position: int, rows: list[Row], stack: list[_Parent], summed_from: int | None, tolerance: float
) -> None:
    label = without_marks(row.label)
    found = traits(label)
    row.is_total = summed_from is not None or "total" in found
    while label and stack and stack[-1].has_rows and _has_left(row, stack[-1], summed_from, tolerance):
        stack.pop()
    closed = _closed_by(label, stack, summed_from) if row.is_total or not label or "closes_activities" in found else None
    if closed is not None:
        del stack[closed + 1 :]
    row.label = label or _name_unlabelled(row, rows[position - 1] if position else None, stack)
    row.parents = tuple([parent.text for parent in stack])
    for parent in stack:
        if not parent.has_rows:
            parent.has_rows, parent.indents_rows = True, row.indent > parent.indent + tolerance
    if closed is not None:
        stack.pop()


def _has_left(row: Row, parent: _Parent, summed_from: int | None, tolerance: float) -> bool:
    """Whether a row is back out from under a heading. The heading's own total is not."""
    if "activities" in traits(parent.text):
        return False
    if summed_from is not None and summed_from > parent.position or (row.is_total and _names(row.label, parent.text)):
        return False
    return row.indent < parent.indent + (tolerance if parent.indents_rows else -tolerance)


def _closed_by(label: str, stack: list[_Parent], summed_from: int | None) -> int | None:
    """The depth of the heading that this total ends."""
    for depth in reversed(range(len(stack))):
        parent = stack[depth]
        if _names(label, parent.text) or ("closes_activities" in traits(label) and "activities" in traits(parent.text) and "adjustments" not in parent.text.lower()):
            return depth
    if not stack or "activities" in traits(stack[-1].text):
        return None
    if not label:
        return len(stack) - 1 if summed_from is not None else None
    is_whole = summed_from is not None and summed_from <= stack[-1].position + 1
    return len(stack) - 1 if (is_whole and (summed_from < stack[-1].position or label.lower() == "total")) else None


def _names(total: str, heading: str) -> bool:
    return [word.rstrip("s") for word in words_of(total) if word != "total"] == [word.rstrip("s") for word in words_of(heading)]


def _name_unlabelled(row: Row, above: Row | None, stack: list[_Parent]) -> str:
    is_share = all(number.unit == PERCENT for _, number in row.placed.values())
    if above and above.placed and not row.is_total and is_share:
        return above.label
    if not row.is_total and not (above and above.placed):
        return ""
    row.is_total = True
    if not stack:
        return "Total"
    heading = stack[-1].text
    return f"Total {heading.lower() if heading.isupper() or heading[1:].islower() else heading}"
