"""The library's format. A released step is never edited: a change is a new step at the end."""

import sqlite3

APPLICATION_ID = int.from_bytes(b"Tout")

MIGRATIONS: tuple[tuple[str, ...], ...] = (
    # 1: the documents, a counter that every change to them moves, reviews, and what users save.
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
        """CREATE TABLE review_items (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            kind TEXT NOT NULL,
            key TEXT NOT NULL UNIQUE,        -- a hash by which the same subject is known again
            version INTEGER NOT NULL DEFAULT 1,
            subject TEXT,                    -- JSON; null once a document that it quotes is removed
            ruling TEXT,                     -- JSON with no document's text; null while undecided
            sources TEXT NOT NULL,           -- the digests and cells that it rests on
            created_at TEXT NOT NULL
        )""",
        """CREATE TABLE review_log (
            id INTEGER PRIMARY KEY,
            item INTEGER NOT NULL,
            action TEXT NOT NULL,
            reviewer TEXT NOT NULL,
            at TEXT NOT NULL,
            note TEXT NOT NULL,
            before TEXT NOT NULL,            -- JSON with no document's text
            after TEXT NOT NULL
        )""",
        """CREATE TRIGGER log_is_never_edited BEFORE UPDATE ON review_log
        BEGIN SELECT RAISE(ABORT, 'the review log is append-only'); END""",
        """CREATE TRIGGER log_lasts_as_long_as_its_item BEFORE DELETE ON review_log
        WHEN OLD.item IN (SELECT id FROM review_items)
        BEGIN SELECT RAISE(ABORT, 'the review log is append-only'); END""",
        """CREATE TABLE corrections (
            id INTEGER PRIMARY KEY,          -- of two for one cell, the later holds
            decision INTEGER NOT NULL REFERENCES review_log,
            digest TEXT NOT NULL,            -- the file need not be in the library
            cell TEXT NOT NULL,
            source TEXT NOT NULL,            -- the cell to cite
            value TEXT NOT NULL,             -- an exact decimal
            reviewer TEXT NOT NULL
        )""",
        "CREATE INDEX corrections_by_digest ON corrections (digest)",
        """CREATE TABLE conversations (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            title TEXT NOT NULL,
            owner TEXT NOT NULL,
            updated_at TEXT NOT NULL
        )""",
        """CREATE TABLE turns (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            conversation INTEGER NOT NULL REFERENCES conversations,
            question TEXT NOT NULL,
            answer TEXT,                     -- JSON; null once a document that it quotes is removed
            sources TEXT NOT NULL,
            asked_at TEXT NOT NULL
        )""",
        "CREATE INDEX turns_by_conversation ON turns (conversation)",
        "CREATE TABLE question_lists (name TEXT PRIMARY KEY, questions TEXT NOT NULL)",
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
