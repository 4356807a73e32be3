"""One document's pages, facts and full-text index: a database that is written once and never changed.

A database for each document lets every core write at once, keeps the cost of a question apart from the size
of the library, and makes removal a matter of deleting files.
"""

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote_from_bytes

from ...core.errors import LibraryError
from ...core.evidence import Fact, Statement, Table
from ...core.periods import Period
from ..parsed import ParsedDocument, Section
from .corrections import Correction
from .passages import Span
from .register import storable

READER_VERSION = 1
"""Raised when a release reads files differently, so that adding or updating a document reads it afresh."""

FILE = "contents.sqlite"
SCHEMA = """
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
PRAGMA user_version = 1;
CREATE TABLE pages (number INTEGER PRIMARY KEY, text TEXT NOT NULL, ocr INTEGER NOT NULL);
CREATE TABLE sections (page INTEGER NOT NULL, start INTEGER NOT NULL, title TEXT NOT NULL);
CREATE TABLE tables (
    id INTEGER PRIMARY KEY, number INTEGER NOT NULL, page INTEGER NOT NULL,
    title TEXT NOT NULL, caption TEXT NOT NULL, section TEXT NOT NULL, statement TEXT
);
CREATE TABLE facts (
    page INTEGER NOT NULL, label TEXT NOT NULL,
    value TEXT NOT NULL,                                    -- an exact decimal
    unit TEXT NOT NULL, scale INTEGER NOT NULL, period_start TEXT, period_end TEXT,
    printed TEXT NOT NULL, quote TEXT NOT NULL,
    table_id INTEGER REFERENCES tables, row_number INTEGER NOT NULL, column_number INTEGER NOT NULL,
    parents TEXT NOT NULL, headings TEXT NOT NULL,          -- JSON lists
    entity TEXT, box_left REAL, box_bottom REAL, box_right REAL, box_top REAL,
    concept TEXT, is_total INTEGER NOT NULL, confidence REAL NOT NULL, ocr INTEGER NOT NULL
);
CREATE TABLE passages (
    id INTEGER PRIMARY KEY,                                 -- also its row in passage_words and in FAISS
    page INTEGER NOT NULL REFERENCES pages, start INTEGER NOT NULL, stop INTEGER NOT NULL,
    section TEXT NOT NULL, table_id INTEGER REFERENCES tables
);
CREATE VIRTUAL TABLE passage_words USING fts5 (heading, body, content = '', tokenize = 'porter unicode61');
"""
NO_BOX = (None, None, None, None)


def write(folder: Path, parsed: ParsedDocument, spans: Sequence[Span]) -> None:
    tables = dict.fromkeys([*parsed.tables, *(fact.table for fact in parsed.facts if fact.table)])
    table_ids: dict[Table | None, int] = {table: number for number, table in enumerate(tables)}
    texts = {page.number: page.text for page in parsed.pages}
    with closing(sqlite3.connect(folder / FILE)) as database, database:
        database.executescript(SCHEMA)
        _insert(database, "pages", [(page.number, page.text, page.ocr) for page in parsed.pages])
        _insert(database, "sections", parsed.sections)
        _insert(database, "tables", [(table_ids[table], *table) for table in tables])
        _insert(database, "facts", list(_fact_rows(parsed.facts, table_ids)))
        _insert(
            database, "passages", [(n, *span[:4], table_ids.get(span.table)) for n, span in enumerate(spans)]
        )
        database.executemany(
            "INSERT INTO passage_words (rowid, heading, body) VALUES (?, ?, ?)",
            [(n, span.heading, span.text(texts[span.page])) for n, span in enumerate(spans)],
        )


def _insert(database: sqlite3.Connection, table: str, rows: Sequence[Sequence[Any]]) -> None:
    if rows:
        database.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows)


def _fact_rows(facts: Iterable[Fact], table_ids: dict[Table | None, int]) -> Iterator[tuple[Any, ...]]:
    dates, listed = cache(_write_period), cache(json.dumps)
    for fact in sorted(facts, key=lambda fact: fact.page):
        yield (
            fact.page, fact.label, str(fact.value), fact.unit, fact.scale, *dates(fact.period),
            fact.printed, fact.quote, table_ids.get(fact.table), fact.row, fact.column,
            listed(fact.parents), listed(fact.columns), fact.entity, *(fact.box or NO_BOX),
            fact.concept, int(fact.is_total), fact.confidence, int(fact.ocr),
        )  # fmt: skip


def _write_period(period: Period | None) -> tuple[str | None, str | None]:
    return (period.start and period.start.isoformat(), period.end.isoformat()) if period else (None, None)


def _read_period(start: str | None, end: str | None) -> Period | None:
    return Period(date.fromisoformat(start) if start else None, date.fromisoformat(end)) if end else None


@dataclass(frozen=True, slots=True)
class Contents:
    """Reads a document's database. Each call opens the file anew, so threads share no connection."""

    folder: Path
    name: str
    corrections: tuple[Correction, ...] = ()
    """Not applied here. They make two readings unequal, so that a cache keyed on one is renewed."""

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        # Path.as_uri would make a Windows server's name the authority, which SQLite refuses.
        uri = f"file:{quote_from_bytes(os.fsencode(self.folder / FILE))}?mode=ro&immutable=1"
        try:
            with closing(sqlite3.connect(uri, uri=True)) as database:
                yield database
        except sqlite3.Error as error:
            raise LibraryError(
                f"The library's record of {self.name} is damaged or has just been removed ({error}). "
                "Add the file again."
            ) from error

    def _select(self, query: str, *parameters: object) -> list[Any]:
        with self._open() as database:
            return database.execute(query, parameters).fetchall()

    def is_intact(self) -> bool:
        try:
            return self._select("PRAGMA quick_check") == [("ok",)] and bool(
                self._select("SELECT 1 FROM pages LIMIT 1")
            )
        except LibraryError:
            return False

    def page_text(self, page: int) -> str:
        return "".join(text for (text,) in self._select("SELECT text FROM pages WHERE number = ?", page))

    def page_texts(self) -> dict[int, str]:
        return dict(self._select("SELECT number, text FROM pages"))

    def sections(self) -> list[Section]:
        return [Section(*row) for row in self._select("SELECT * FROM sections ORDER BY rowid")]

    def tables(self) -> list[Table]:
        rows = self._select("SELECT number, page, title, caption, section, statement FROM tables ORDER BY id")
        return [Table(*row)._replace(statement=row[-1] and Statement(row[-1])) for row in rows]

    def facts(self) -> tuple[Fact, ...]:
        tables = dict(enumerate(self.tables()))
        period, listed = cache(_read_period), cache(lambda text: tuple(json.loads(text)))
        return tuple(
            Fact(
                self.name, page, label, Decimal(value), unit, scale, period(start, end), printed, quote,
                tables.get(table), row, column, listed(parents), listed(headings), entity,
                None if left is None else (left, bottom, right, top),
                concept, bool(total), confidence, bool(ocr),
            )
            for (
                page, label, value, unit, scale, start, end, printed, quote, table, row, column, parents,
                headings, entity, left, bottom, right, top, concept, total, confidence, ocr,
            ) in self._select("SELECT * FROM facts ORDER BY rowid")
        )  # fmt: skip

    def spans(self) -> list[Span]:
        tables = dict(enumerate(self.tables()))
        rows = self._select("SELECT page, start, stop, section, table_id FROM passages ORDER BY id")
        return [
            Span(page, start, stop, section, tables.get(table)) for page, start, stop, section, table in rows
        ]

    def matches(self, phrases: Iterable[str]) -> list[list[tuple[int, float]]]:
        """For each phrase, the passages that hold it in any inflection, with their BM25 scores."""
        return self._for_each(phrases, "rowid, -bm25(passage_words)")

    def counts(self, phrases: Iterable[str]) -> list[int]:
        """For each phrase, how many passages hold it."""
        return [rows[0][0] for rows in self._for_each(phrases, "count(*)")]

    def _for_each(self, phrases: Iterable[str], columns: str) -> list[list[Any]]:
        query = f"SELECT {columns} FROM passage_words WHERE passage_words MATCH ?"
        with self._open() as database:
            return [database.execute(query, (_literal(phrase),)).fetchall() for phrase in phrases]


def _literal(phrase: str) -> str:
    """In quotes, nothing is an operator."""
    return '"' + storable(phrase).replace('"', " ").replace("\0", " ") + '"'
