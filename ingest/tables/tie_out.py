"""Checks a primary statement's totals."""

from ...core.evidence import Statement
from .columns import find_translations
from .drafts import Draft
from .rows import Row
from .vocabulary import traits

_ROUNDING = 2


def tie_out(draft: Draft) -> list[str]:
    """A warning for each failed check. The figures concerned are marked as untied."""
    if draft.statement in (None, Statement.EQUITY):
        for row in draft.rows:
            row.untied = frozenset()
        return []
    for row in draft.rows:
        row.untied = frozenset(column for column in row.untied if _should_foot(draft, row, column))
    warnings = [
        f"Page {row.page.number}: “{row.label}” is not the sum of the rows above it in every column."
        for row in draft.rows
        if row.untied
    ]
    return warnings + (_balance(draft.rows) if draft.statement == Statement.BALANCE else [])


def _should_foot(draft: Draft, row: Row, column: int) -> bool:
    """Rates, changes and translations need not add up, and an ordinary row may match a sum by chance."""
    is_rate = any(traits(text) & {"percent", "change"} for text in draft.block.columns[column].texts)
    is_translated = column in find_translations(draft.block.columns)
    return (
        not (is_rate or is_translated)
        and "total" in traits(row.label)
        and row.placed[column][1].unit != "percent"
    )


def _balance(rows: list[Row]) -> list[str]:
    assets, claims = (
        next((row for row in reversed(rows) if row.placed and trait in traits(row.label)), None)
        for trait in ("total_assets_row", "total_claims_row")
    )
    if assets is None or claims is None:
        return []
    shared = assets.placed.keys() & claims.placed.keys()
    unequal = {
        column
        for column in shared
        if abs(assets.placed[column][1].number - claims.placed[column][1].number) > _ROUNDING
    }
    for row in (assets, claims):
        row.tied |= shared - unequal
        row.untied |= unequal
    return [f"Page {assets.page.number}: the balance sheet does not balance."] if unequal else []
