"""The library as the rest of Tieout sees it."""

import os
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from platformdirs import user_data_path

from ...core.errors import LibraryError
from ...core.evidence import Document, Fact, Table
from ..parsed import Section
from .contents import Contents
from .report import AddReport, Progress
from .store import Store

if TYPE_CHECKING:
    from .index import Index

CACHED_FACT_LISTS = 24
CACHED_INDEXES = 64


class Library:
    """A folder of documents. Several threads and several processes may use one at once."""

    def __init__(self, path: Path | str | None = None) -> None:
        chosen = (
            path or os.environ.get("TIEOUT_LIBRARY") or user_data_path("tieout", appauthor=False) / "library"
        )
        self.path = Path(chosen).expanduser().resolve()
        self._store = Store(self.path)
        self._register = self._store.register
        # A document's folder never changes once written, so what is cached under it cannot go stale.
        self._facts = lru_cache(CACHED_FACT_LISTS)(Contents.facts)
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

        return intake.update(self._store, self._register.named(name), overrides)

    def remove(self, names: Iterable[str] | str) -> list[Document]:
        """Remove all of these, or none if a name is unknown."""
        removed = self._store.remove([names] if isinstance(names, str) else names)
        self._facts.cache_clear()
        self._indexes.cache_clear()
        return [entry.document for entry in removed]

    @property
    def revision(self) -> int:
        """Rises whenever any process adds, updates or removes a document."""
        return self._register.revision

    def documents(self) -> list[Document]:
        """In the order of their names."""
        return [entry.document for entry in self._register.entries()]

    def document(self, name: str) -> Document:
        return self._register.named(name).document

    def source(self, name: str) -> Path:
        """The library's own copy of the file."""
        entry = self._register.named(name)
        return self._store.folder(entry) / entry.source

    def contents(self, name: str) -> Contents:
        """One reading of a document: equal until the document is read again, so it can key a cache."""
        return Contents(self._store.folder(self._register.named(name)), name)

    def facts(self, name: str) -> Sequence[Fact]:
        """In page order."""
        return self._facts(self.contents(name))

    def index(self, name: str) -> "Index":
        """The document's passages, ready to be searched."""
        return self._indexes(self.contents(name))

    def tables(self, name: str) -> list[Table]:
        return self.contents(name).tables()

    def sections(self, name: str) -> list[Section]:
        return self.contents(name).sections()

    def page_text(self, name: str, page: int) -> str:
        entry = self._register.named(name)
        if not 1 <= page <= entry.document.pages:
            raise LibraryError(f"{name} has no page {page}: its pages run from 1 to {entry.document.pages}.")
        return Contents(self._store.folder(entry), name).page_text(page)

    def close(self) -> None:
        self._register.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _open_index(contents: Contents) -> "Index":
    from .index import Index

    return Index(contents)
