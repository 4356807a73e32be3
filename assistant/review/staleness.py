"""Holds earlier answers against the corrections and decisions made since. Nothing stored is rewritten."""

from collections.abc import Sequence
from dataclasses import replace

from ...core.evidence import Fact
from ...ingest.library import Library
from ...ingest.library.reviews import StoredItem
from ..answer import Answer
from .records import ruling_of
from .working import signed_off, stamp


def refreshed(answers: Sequence[Answer], library: Library) -> list[Answer]:
    """No document is opened unless one of its cells has been corrected, so a long conversation is quick."""
    items, corrected = {each.key: each for each in library.reviews.items()}, library.reviews.corrected_cells()

    def has_old_figures(answer: Answer) -> bool:
        cells = answer.standing.cells or [library.cell_of(fact) for fact in answer.operands]
        return any(
            (cell in corrected or fact.corrected_by) and _has_changed(fact, cell, library)
            for cell, fact in zip(cells, answer.operands, strict=False)
        )

    return [_marked(each, items.get(each.standing.key), has_old_figures(each)) for each in answers]


def _has_changed(fact: Fact, cell: str | None, library: Library) -> bool:
    now = library.fact_at(cell) if cell else None
    return now is None or (now.value, now.quote) != (fact.value, fact.quote)


def _marked(answer: Answer, stored: StoredItem | None, has_old_figures: bool) -> Answer:
    standing, ruling = answer.standing, stored and ruling_of(stored)
    is_overruled = stamp(ruling) != standing.ruling or bool(standing.reviewer and not ruling)
    standing = standing._replace(item=stored and stored.id, is_stale=has_old_figures or is_overruled)
    is_as_seen = ruling and ruling.figures == tuple(fact.value for fact in answer.operands)
    if ruling and is_as_seen and not (standing.is_stale or standing.reviewer):
        return signed_off(
            replace(answer, standing=standing._replace(state=ruling.state, reviewer=ruling.reviewer))
        )
    return replace(answer, standing=standing)
