"""The words that each column's facts carry, and whose figures they are."""

from .columns import Column
from .drafts import Draft
from .headings import read_heading
from .statements import PARENT_COMPANY
from .vocabulary import traits

Names = tuple[str, ...]


def name_columns(draft: Draft, categories: list[bool]) -> tuple[list[Names], list[str | None]]:
    """UK and Australian reports head their columns `Group` or `Consolidated`, beside the parent's own."""
    columns = draft.block.columns
    names = [_words(column, is_category) for column, is_category in zip(columns, categories, strict=True)]
    for index in _translations(columns):
        names[index] += ("Convenience translation",)
    found = [frozenset().union(*map(traits, each)) for each in names]
    is_group, is_company = (["group_column" in each for each in found], ["company_column" in each for each in found])
    if not any(is_group) or not all(map(max, is_group, is_company)):
        return names, [draft.entity] * len(names)
    names = [tuple(text for text in each if "group_column" not in traits(text)) for each in names]
    return names, [PARENT_COMPANY if each else None for each in is_company]


def _words(column: Column, is_category: bool) -> Names:
    """A column of changes always says so, so that it cannot pass for the level."""
    words = []
    for text in column.texts:
        heading = read_heading(text)
        compares = sum(each.is_anchored for each in heading.mentions) > 1
        words.append(text if compares or (is_category and text is column.texts[-1]) else heading.words)
    said = " ".join(words)
    if "change" in traits(said) and "change" not in said.lower():
        words.append("Change")
    return tuple(filter(None, words))


def _translations(columns: list[Column]) -> list[int]:
    """The last columns, where they repeat the figures in a second currency."""
    headings = [[read_heading(text) for text in column.texts] for column in columns]
    currencies = [next((each.note.currency for each in found if each.note.currency), None) for found in headings]
    if len(set(currencies) - {None}) != 2 or not all(any(each.mentions for each in found) for found in headings):
        return []
    return [index for index, each in enumerate(currencies) if currencies[0] and each not in (None, currencies[0])]
