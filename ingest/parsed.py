"""A document once it is read, ready for the library."""

from dataclasses import dataclass
from typing import NamedTuple

from ..core.evidence import Document, Fact, Table
from .layout import Page


class Section(NamedTuple):
    """A heading and where it starts. It runs until the next one."""

    page: int
    offset: int
    title: str
    """With its outer heading, as in `Item 8. Financial Statements > Note 7. Debt`."""


@dataclass(slots=True)
class ParsedDocument:
    document: Document
    pages: list[Page]
    sections: list[Section]
    tables: list[Table]
    facts: list[Fact]
