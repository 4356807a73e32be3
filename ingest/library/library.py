"""The library as the rest of Tieout sees it."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from platformdirs import user_data_path

from ...core.errors import LibraryError
from ...core.evidence import Document, Fact, Table
from ..parsed import Section
from .contents import Contents
from .corrections import CellId, cells_on, corrected, place
from .report import AddReport, Progress
from .reviews import Reviews
from .store import Store

if TYPE_CHECKING:
    from .index import Index

CACHED_FACT_LISTS = 24
CACHED_INDEXES = 64
CACHED_PAGES = 256


class Library:
    """A folder of documents. Several threads and several processes may use one at once."""

    def __init__(self, path: Path | str | None = None) -> None:
        chosen = (
            path or os.environ.get("TIEOUT_LIBRARY") or user_data_path("tieout", appauthor=False) / "library"
        )
        self.path = Path(chosen).expanduser().resolve()
        self._store = Store(self.path)
        self.register = self._store.register
        self.reviews = Reviews(self.register)
        # A document's folder never changes once written, so what is cached under it cannot go stale.
        self._as_read = lru_cache(CACHED_FACT_LISTS)(Contents.facts)
        self._facts = lru_cache(CACHED_FACT_LISTS)(self._corrected)
        self._cells = lru_cache(CACHED_PAGES)(self._cells_on)
        self._indexes = lru_cache(CACHED_INDEXES)(_open_index)

    def add(
        self,
        paths: Iterable[Path | str] | Path | str,
        *,
        overrides: Mapping[str, Any] | None = None,
        progress: Progress | None = None,
    ) -> AddReport:
        """Add files, and the files in folders. One that fails is reported and the rest are added."""
        from . import intake

        given = [paths] if isinstance(paths, Path | str) else paths
        return intake.add(self._store, [Path(path).expanduser() for path in given], overrides or {}, progress)

    def update(self, name: str, /, **overrides: Any) -> Document:
        """Read the stored copy again, with these overrides on top of earlier ones. None withdraws one."""
        from . import intake

        return intake.update(self._store, self.register.named(name), overrides)

    def remove(self, names: Iterable[str] | str) -> list[Document]:
        """Remove all of these, or none if a name is unknown."""
        removed = self._store.remove([names] if isinstance(names, str) else names)
        for cached in (self._as_read, self._facts, self._cells, self._indexes):
            cached.cache_clear()
        return [entry.document for entry in removed]

    @property
    def revision(self) -> int:
        """Rises whenever any process adds, updates, corrects or removes a document."""
        return self.register.revision

    def documents(self) -> list[Document]:
        """In the order of their names."""
        return [entry.document for entry in self.register.entries()]

    def document(self, name: str) -> Document:
        return self.register.named(name).document

    def source(self, name: str) -> Path:
        """The library's own copy of the file."""
        entry = self.register.named(name)
        return self._store.folder(entry) / entry.source

    def contents(self, name: str) -> Contents:
        """One reading of a document: equal until it is read again or corrected, so it can key a cache."""
        entry = self.register.named(name)
        return Contents(self._store.folder(entry), name, self.register.corrections(entry))

    def facts(self, name: str) -> Sequence[Fact]:
        """In page order, with reviewers' corrections."""
        return self._facts(self.contents(name))

    def _corrected(self, contents: Contents) -> Sequence[Fact]:
        return corrected(self._as_read(replace(contents, corrections=())), contents.corrections)

    def digest(self, name: str) -> str:
        """The SHA-256 of the file, by which it is known under any name."""
        return self.register.named(name).digest

    def cell_of(self, fact: Fact) -> CellId | None:
        """A lasting name for a fact, as read or as corrected. None for one that the library does not hold."""
        contents = self.contents(fact.document)
        as_read = replace(contents, corrections=())
        facts = self._facts(contents) if fact.corrected_by else self._as_read(as_read)
        if fact not in facts:
            return None
        position = facts.index(fact)
        cells = self._cells(as_read, self.digest(fact.document), self._as_read(as_read)[position].page)
        return next(cell for cell, at in cells.items() if at == position)

    def fact_at(self, cell: CellId) -> Fact | None:
        """The cell's fact as it now stands. None if its file is gone, or is no longer read that way."""
        digest, page = place(cell)
        if (entry := self.register.with_digest(digest)) is None:
            return None
        contents = self.contents(entry.document.name)
        position = self._cells(replace(contents, corrections=()), digest, page).get(cell)
        return None if position is None else self._facts(contents)[position]

    def _cells_on(self, as_read: Contents, digest: str, page: int) -> dict[CellId, int]:
        return cells_on(digest, page, self._as_read(as_read))

    def index(self, name: str) -> "Index":
        """The document's passages, ready to be searched."""
        return self._indexes(Contents(self._store.folder(self.register.named(name)), name))

    def tables(self, name: str) -> list[Table]:
        return self.contents(name).tables()

    def sections(self, name: str) -> list[Section]:
        return self.contents(name).sections()

    def page_text(self, name: str, page: int) -> str:
        entry = self.register.named(name)
        if not 1 <= page <= entry.document.pages:
            raise LibraryError(f"{name} has no page {page}: its pages run from 1 to {entry.document.pages}.")
        return Contents(self._store.folder(entry), name).page_text(page)

    def close(self) -> None:
        self.register.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _open_index(contents: Contents) -> "Index":
    from .index import Index

    return Index(contents)
