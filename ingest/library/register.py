"""The one database that changes: which documents the library has, where each is kept, and users' work."""

import difflib
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from ...core.errors import LibraryError
from ...core.evidence import Document
from .corrections import Correction
from .migrations import APPLICATION_ID, MIGRATIONS, migrate

WAIT_SECONDS = 60
COLUMNS = "description, digest, folder, source, overrides, reader_version, vector_model"


class Entry(NamedTuple):
    document: Document
    digest: str
    folder: str
    source: str
    overrides: dict[str, Any]
    reader_version: int
    vector_model: str


class Register:
    """A document is in the library from the moment its entry is committed here.

    The journal is SQLite's default and not WAL, which would keep a removed entry's text and does not work
    on network drives. Transactions last milliseconds, so readers hardly wait.
    """

    def __init__(self, file: Path) -> None:
        self._file = file
        self._lock = threading.RLock()
        with self._guarded():
            if not file.exists():
                file.touch(mode=0o600)
            self._database = sqlite3.connect(
                file, timeout=WAIT_SECONDS, isolation_level=None, check_same_thread=False
            )
        try:
            self._prepare()
        except LibraryError:
            self.close()
            raise

    def _prepare(self) -> None:
        with self._guarded():
            self._database.execute("PRAGMA secure_delete = ON")
            # Only EXTRA syncs the journal's deletion, which is the commit.
            self._database.execute("PRAGMA synchronous = EXTRA")
            is_current = self._checked_version() == len(MIGRATIONS)
        if not is_current:
            with self.writing():
                migrate(self._database)

    def _checked_version(self) -> int:
        found, application, tables = self._database.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_user_version, pragma_application_id"
        ).fetchone()
        if tables and application != APPLICATION_ID:
            raise LibraryError(f"{self._file} is not a Tieout library. Choose another folder.")
        if found > len(MIGRATIONS):
            raise LibraryError(
                f"The library at {self._file.parent} was written by a newer version of Tieout "
                f"(format {found}; this one reads up to {len(MIGRATIONS)}). Upgrade Tieout to open it."
            )
        return found

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            except (sqlite3.Error, OSError) as error:
                raise unusable(self._file.parent, error) from error

    @contextmanager
    def writing(self) -> Iterator[None]:
        """One transaction, with every other writer kept out, in this process or another."""
        with self._guarded(), self._database:
            self._database.execute("BEGIN IMMEDIATE")
            self._checked_version()
            yield

    def run(self, query: str, *parameters: str | int | None) -> list[Any]:
        """One statement, and its rows. One that changes anything is run while `writing`."""
        with self._guarded():
            return self._database.execute(query, parameters).fetchall()

    def _entries(self, clause: str, *parameters: str) -> list[Entry]:
        rows = self.run(f"SELECT {COLUMNS} FROM documents {clause}", *parameters)
        return [_entry(*row) for row in rows]

    @property
    def revision(self) -> int:
        return self.run("SELECT number FROM revision")[0][0]

    def entries(self) -> list[Entry]:
        return self._entries("ORDER BY name COLLATE NOCASE")

    def names(self) -> set[str]:
        return {name for (name,) in self.run("SELECT name FROM documents")}

    def folders(self) -> set[str]:
        return {folder for (folder,) in self.run("SELECT folder FROM documents")}

    def with_digest(self, digest: str) -> Entry | None:
        return next(iter(self._entries("WHERE digest = ?", digest)), None)

    def named(self, name: str) -> Entry:
        if found := self._entries("WHERE name = ?", storable(name)):
            return found[0]
        near = near_matches(name, self.names())
        advice = f"Did you mean {' or '.join(near)}?" if near else "`tieout list` shows what it has."
        raise LibraryError(f"The library has no document named {name!r}. {advice}")

    def put(self, entry: Entry) -> None:
        """Add the entry, or replace the one for the same content. Call it while `writing`."""
        description, overrides = (
            msgspec.json.encode(part).decode() for part in (entry.document, entry.overrides)
        )
        row = (
            description,
            entry.digest,
            entry.folder,
            entry.source,
            overrides,
            entry.reader_version,
            entry.vector_model,
        )
        self.delete(entry)
        self._database.execute(
            f"INSERT INTO documents (name, {COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            (entry.document.name, *row),
        )

    def delete(self, entry: Entry) -> None:
        """Call it while `writing`."""
        self._database.execute("DELETE FROM documents WHERE digest = ?", (entry.digest,))
        self.advance()

    def advance(self) -> None:
        self.run("UPDATE revision SET number = number + 1")

    def erase_quotations(self, entry: Entry) -> None:
        """Drop the stored answers that rest on the document. Decisions stay. Call it while `writing`."""
        for statement in (
            "UPDATE turns SET answer = NULL, sources = '' WHERE instr(sources, ?)",
            "UPDATE review_items SET subject = NULL WHERE instr(sources, ?)",
            "DELETE FROM review_items WHERE instr(sources, ?) AND id NOT IN (SELECT item FROM review_log)",
        ):
            self.run(statement, entry.digest)

    def corrections(self, entry: Entry) -> tuple[Correction, ...]:
        query = "SELECT cell, source, value, reviewer FROM corrections WHERE digest = ? ORDER BY id"
        rows = self.run(query, entry.digest)
        return tuple(Correction(cell, source, Decimal(value), by) for cell, source, value, by in rows)

    def close(self) -> None:
        with self._lock:
            self._database.close()


def _entry(
    description: str, digest: str, folder: str, source: str, overrides: str, reader: int, vectors: str
) -> Entry:
    document = msgspec.json.decode(description, type=Document)
    return Entry(document, digest, folder, source, msgspec.json.decode(overrides), reader, vectors)


def storable(name: str) -> str:
    """A file's name may hold bytes that are not text, and SQLite takes only text."""
    return name.encode(errors="replace").decode()


def near_matches(name: str, names: set[str]) -> list[str]:
    folded = {candidate.casefold(): candidate for candidate in sorted(names)}
    containing = [candidate for candidate in folded if name.casefold() in candidate]
    return [folded[match] for match in containing[:3] or difflib.get_close_matches(name.casefold(), folded)]


def unusable(library: Path, error: Exception) -> LibraryError:
    if getattr(error, "sqlite_errorcode", None) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
        return LibraryError(
            f"The library at {library} is damaged: {error}. Restore it from a backup, or use another folder."
        )
    cause = getattr(error, "strerror", None) or error
    return LibraryError(
        f"The library at {library} cannot be used: {cause}. "
        "Check that it is a folder you may write to, on a disk with room, or choose another."
    )
