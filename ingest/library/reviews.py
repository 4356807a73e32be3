"""Where review items and the log of decisions are kept. What their JSON means is up to each kind of item."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from .corrections import Correction, place
from .register import Register


class StoredItem(NamedTuple):
    id: int
    kind: str
    key: str
    version: int
    subject: str | None
    ruling: str | None
    created_at: str


class StoredDecision(NamedTuple):
    id: int
    item: int
    action: str
    reviewer: str
    at: str
    note: str
    before: str
    after: str


_ITEMS = f"SELECT {', '.join(StoredItem._fields)} FROM review_items"


def now() -> str:
    return datetime.now(UTC).isoformat()


class Reviews:
    def __init__(self, register: Register) -> None:
        self._register = register
        self.writing = register.writing

    def items(self) -> list[StoredItem]:
        return [StoredItem(*row) for row in self._register.run(f"{_ITEMS} ORDER BY id")]

    def numbered(self, number: int) -> StoredItem | None:
        # As text, because SQLite cannot take an integer of just any size.
        return self._one("id", str(number))

    def keyed(self, key: str) -> StoredItem | None:
        return self._one("key", key)

    def _one(self, column: str, value: str) -> StoredItem | None:
        rows = self._register.run(f"{_ITEMS} WHERE {column} = ?", value)
        return StoredItem(*rows[0]) if rows else None

    def put(self, kind: str, key: str, subject: str, sources: Iterable[str]) -> int:
        """One item for each key. `sources` are the digests and cells that the subject rests on."""
        with self.writing():
            self._register.run(
                "INSERT INTO review_items (kind, key, subject, sources, created_at) VALUES (?, ?, ?, ?, ?) "
                "ON CONFLICT (key) DO UPDATE SET subject = coalesce(subject, excluded.subject)",
                kind, key, subject, " ".join(sources), now(),
            )  # fmt: skip
            return self._register.run("SELECT id FROM review_items WHERE key = ?", key)[0][0]

    def rule(self, item: int, ruling: str | None, sources: Iterable[str]) -> None:
        """Call it while `writing`."""
        self._register.run(
            "UPDATE review_items SET ruling = ?, sources = sources || ' ' || ?, "
            "version = version + 1 WHERE id = ?",
            ruling, " ".join(sources), item,
        )  # fmt: skip

    def append(self, item: int, action: str, reviewer: str, note: str, before: str, after: str) -> int:
        """Log a decision, and return its number. Call it while `writing`."""
        self._register.run(
            "INSERT INTO review_log VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
            item, action, reviewer, now(), note, before, after,
        )  # fmt: skip
        return self._register.run("SELECT last_insert_rowid()")[0][0]

    def log(self, item: int | None = None) -> list[StoredDecision]:
        query = "SELECT * FROM review_log WHERE ?1 IS NULL OR item = ?1 ORDER BY id"
        return [StoredDecision(*row) for row in self._register.run(query, item and str(item))]

    def correct(self, decision: int, item: int, corrections: Sequence[Correction]) -> None:
        """Call it while `writing`."""
        for each in corrections:
            self._register.run(
                "INSERT INTO corrections VALUES (NULL, ?, ?, ?, ?, ?, ?)",
                decision, place(each.cell)[0], each.cell, each.source, str(each.value), each.reviewer,
            )  # fmt: skip
            self._unsettle(each.cell, item)

    def withdraw(self, decision: StoredDecision) -> None:
        """Take back the decision's corrections. Call it while `writing`."""
        for (cell,) in self._register.run("SELECT cell FROM corrections WHERE decision = ?", decision.id):
            self._unsettle(cell, decision.item)
        self._register.run("DELETE FROM corrections WHERE decision = ?", decision.id)

    def _unsettle(self, cell: str, item: int) -> None:
        """Whoever has another item open that rests on the cell is now looking at an old figure."""
        self._register.run(
            "UPDATE review_items SET version = version + 1 WHERE instr(sources, ?) AND id != ?", cell, item
        )
        self._register.advance()

    def corrected_cells(self) -> set[str]:
        return {cell for (cell,) in self._register.run("SELECT cell FROM corrections")}

    def purge(self) -> int:
        """Delete what is kept about removed documents, and count the decisions that go with it."""
        gone = "FROM review_log WHERE item NOT IN (SELECT id FROM review_items)"
        with self.writing():
            self._register.run("DELETE FROM corrections WHERE digest NOT IN (SELECT digest FROM documents)")
            # An item stays while a correction to a document that is still here depends on it to be undone.
            self._register.run(
                "DELETE FROM review_items WHERE subject IS NULL AND id NOT IN "
                "(SELECT item FROM review_log JOIN corrections ON decision = review_log.id)"
            )
            [(count,)] = self._register.run(f"SELECT count(*) {gone}")
            self._register.run(f"DELETE {gone}")
        return count
