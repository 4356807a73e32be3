"""Names a segment's own table, whose heading may stand pages before it."""

from decimal import Decimal

from .drafts import Draft
from .rows import Row
from .vocabulary import traits

_DISTINCTIVE = 100
_LONGEST_NAME = 50


def name_segments(drafts: list[Draft]) -> None:
    """A table that opens with revenues is about the segment that another table gives those figures to."""
    rows = [(draft, row) for draft in drafts for row in draft.rows if len(row.placed) > 1]
    consolidated = {_figures(row) for draft, row in rows if draft.statement}
    names = {_figures(row): row.label for draft, row in rows if _names_a_segment(draft, row)}
    for draft in drafts:
        first = next(row for row in draft.rows if row.placed)
        is_named = draft.statement or first.parents or "segment" in draft.heading.lower()
        if is_named or "revenue" not in traits(first.label) or _figures(first) in consolidated:
            continue
        name = names.get(_figures(first), "") if max(_figures(first)) > _DISTINCTIVE else ""
        if name.lower() not in f"{draft.title} {draft.caption}".lower():
            draft.heading = f"{name}: {draft.heading}"


def _figures(row: Row) -> tuple[Decimal, ...]:
    return tuple(abs(number.number) for _, number in list(row.placed.values())[:2])


def _names_a_segment(draft: Draft, row: Row) -> bool:
    is_of_revenue = any("revenue" in traits(text) for text in (*row.parents, draft.heading))
    return (
        is_of_revenue and len(row.label) < _LONGEST_NAME and not (row.is_total or "flow" in traits(row.label))
    )
