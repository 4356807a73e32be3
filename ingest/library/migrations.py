"""The library's format. A released step is never edited: a change is a new step at the end."""

import sqlite3

APPLICATION_ID = int.from_bytes(b"Tout")

MIGRATIONS: tuple[tuple[str, ...], ...] = (
    # 1: the list of documents, and a counter that every change to it moves.
    (
        f"PRAGMA application_id = {APPLICATION_ID}",
        """CREATE TABLE documents (
            name TEXT PRIMARY KEY,
            digest TEXT NOT NULL UNIQUE,     -- SHA-256 of the source file
            folder TEXT NOT NULL UNIQUE,     -- under contents/
            source TEXT NOT NULL,            -- the copy's file name in that folder
            description TEXT NOT NULL,       -- JSON: company, form, period and so on
            overrides TEXT NOT NULL,         -- JSON: what the user set
            reader_version INTEGER NOT NULL,
            vector_model TEXT NOT NULL,
            read_at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
        )""",
        "CREATE TABLE revision (number INTEGER NOT NULL)",
        "INSERT INTO revision VALUES (0)",
    ),
)


def version(database: sqlite3.Connection) -> int:
    return database.execute("PRAGMA user_version").fetchone()[0]


def migrate(database: sqlite3.Connection) -> None:
    """Apply the steps that are missing, inside the caller's transaction."""
    for statements in MIGRATIONS[version(database) :]:
        for statement in statements:
            database.execute(statement)
    database.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
