"""The words that each column's facts carry, and whose figures they are."""

from ...core.quantities import PERCENT
from .clock import combine
from .column_times import ColumnTime
from .columns import Column, find_translations
from .drafts import Draft
from .headings import read_heading
from .statements import PARENT_COMPANY
from .vocabulary import traits

Names = tuple[str, ...]


def name_columns(draft: Draft, times: list[ColumnTime]) -> tuple[list[Names], list[str | None]]:
    """Each column's words, and its entity."""
    columns = draft.block.columns
    names = [_words(column, time.is_category) for column, time in zip(columns, times, strict=True)]
    for index, time in enumerate(times):
        if names[index] and sum(other.mention == time.mention for other in times) == 1:
            # "Restated" tells two columns for one period apart, and is otherwise no part of what they hold.
            names[index] = tuple(text for text in names[index] if "restated_column" not in traits(text))
        elif not names[index]:
            names[index] = _name_percentages(draft, index)
    for index in find_translations(columns):
        names[index] += ("Convenience translation",)
    return _split_entities(names, draft.entity)


def _words(column: Column, is_category: bool) -> Names:
    """A column of changes always says so, so that it cannot pass for the level."""
    words = []
    for text in column.texts:
        heading = read_heading(text)
        compares = not heading.is_range and sum(each.is_anchored for each in heading.mentions) > 1
        words.append(text if compares or (is_category and text is column.texts[-1]) else heading.words)
    said = " ".join(words)
    if "change" in traits(said) and "change" not in said.lower():
        words.append("Change")
    return tuple(filter(None, words))


def _name_percentages(draft: Draft, index: int) -> Names:
    """An undated column of percentages is a change after two dated columns, and a share after one."""
    dated = [
        combine(tuple(column.texts)).is_anchored
        for column in draft.block.columns[max(0, index - 2) : index + 1]
    ]
    if (
        index == 0
        or dated[-1]
        or not any(row.placed[index][1].unit == PERCENT for row in draft.rows if index in row.placed)
    ):
        return ()
    return ("Change",) if dated == [True, True, False] else ("%",)


def _split_entities(names: list[Names], entity: str | None) -> tuple[list[Names], list[str | None]]:
    """UK and Australian reports head their columns `Group` or `Consolidated`, beside the parent's own."""
    found = [frozenset().union(*map(traits, each)) for each in names]
    has_group = any("group_column" in each for each in found)
    is_by_entity = all(
        not words or each & {"group_column", "company_column"}
        for words, each in zip(names, found, strict=True)
    )
    if not (has_group and is_by_entity):
        return names, [entity] * len(names)
    kept = [
        tuple(text for text in each if not traits(text) & {"group_column", "company_column"})
        for each in names
    ]
    return kept, [PARENT_COMPANY if "company_column" in each else None for each in found]
