"""What users save in a library: conversations, and lists of questions to ask again."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

import msgspec

from ..core.errors import InputError
from ..core.words import squeeze
from ..ingest.library import Library
from ..ingest.library.register import storable
from ..ingest.library.reviews import now
from .answer import Answer, refusal
from .review import Review
from .review.records import encode

TITLE_CHARACTERS = 80
MAX_QUESTIONS = 500
_ERASED = "This answer rested on a document that has been removed. Ask again."


class Conversation(NamedTuple):
    id: int
    title: str
    owner: str
    updated_at: datetime
    turns: int


class Turn(NamedTuple):
    id: int
    question: str
    answer: Answer
    asked_at: datetime


class Conversations:
    """`owner` keeps people's lists apart. It is no access control: whoever can open a library can read it."""

    def __init__(self, library: Library, review: Review) -> None:
        self._register, self._review = library.register, review

    def start(self, title: str = "", owner: str = "") -> int:
        """With no title, a conversation takes its first question for one."""
        with self._register.writing():
            statement = "INSERT INTO conversations VALUES (NULL, ?, ?, ?)"
            self._register.run(statement, _title(title), storable(owner), now())
            return self._register.run("SELECT last_insert_rowid()")[0][0]

    def all(self, owner: str = "") -> list[Conversation]:
        """The latest first."""
        rows = self._register.run(
            "SELECT *, (SELECT count(*) FROM turns WHERE conversation = conversations.id) "
            "FROM conversations WHERE owner = ? ORDER BY updated_at DESC, id DESC",
            storable(owner),
        )
        return [
            Conversation(number, title, owner, datetime.fromisoformat(at), turns)
            for number, title, _, at, turns in rows
        ]

    def append(self, number: int, answer: Answer) -> None:
        """Add an answer from `Assistant.ask`, which knows its question."""
        with self._register.writing():
            self._require(number)
            self._register.run(
                "INSERT INTO turns VALUES (NULL, ?, ?, ?, ?, ?)",
                number, answer.question, encode(answer), " ".join(answer.standing.sources), now(),
            )  # fmt: skip
            self._register.run(
                "UPDATE conversations SET updated_at = ?, title = iif(title = '', ?, title) WHERE id = ?",
                now(), _title(answer.question), number,
            )  # fmt: skip

    def turns(self, number: int, last: int | None = None) -> list[Turn]:
        """Oldest first, and each answer marked if it has since been approved or has gone stale."""
        self._require(number)
        rows = self._register.run(
            "SELECT id, question, answer, asked_at FROM turns "
            "WHERE conversation = ? ORDER BY id DESC LIMIT ?",
            number, -1 if last is None else last,
        )[::-1]  # fmt: skip
        answers = self._review.refreshed([_answer(question, stored) for _, question, stored, _ in rows])
        return [
            Turn(turn, question, answer, datetime.fromisoformat(at))
            for (turn, question, _, at), answer in zip(rows, answers, strict=True)
        ]

    def history(self, number: int) -> list[str]:
        """The questions alone, as `ask` takes them."""
        query = "SELECT question FROM turns WHERE conversation = ? ORDER BY id"
        return [question for (question,) in self._register.run(query, number)]

    def rename(self, number: int, title: str) -> None:
        with self._register.writing():
            self._require(number)
            self._register.run("UPDATE conversations SET title = ? WHERE id = ?", _title(title), number)

    def delete(self, number: int) -> None:
        with self._register.writing():
            self._register.run("DELETE FROM turns WHERE conversation = ?", number)
            self._register.run("DELETE FROM conversations WHERE id = ?", number)

    def _require(self, number: int) -> None:
        if not self._register.run("SELECT 1 FROM conversations WHERE id = ?", number):
            raise InputError(f"There is no conversation {number}; it may have been deleted. Start another.")


def _title(text: str) -> str:
    return squeeze(storable(text))[:TITLE_CHARACTERS]


def _answer(question: str, stored: str | None) -> Answer:
    if stored is None:
        return replace(refusal(_ERASED), question=question)
    return msgspec.json.decode(stored, type=Answer)


class QuestionLists:
    def __init__(self, library: Library, ask: Callable[..., Answer]) -> None:
        self._register, self._ask = library.register, ask

    def save(self, name: str, questions: Sequence[str] | str) -> None:
        """Replaces any list of that name. One text is taken as a question a line."""
        lines = questions.splitlines() if isinstance(questions, str) else questions
        kept = [squeeze(storable(each)) for each in lines if each.strip()]
        if not _title(name) or not 0 < len(kept) <= MAX_QUESTIONS:
            raise InputError(f"A question list needs a name, and from 1 to {MAX_QUESTIONS} questions.")
        with self._register.writing():
            self._register.run("REPLACE INTO question_lists VALUES (?, ?)", _title(name), encode(kept))

    def names(self) -> list[str]:
        rows = self._register.run("SELECT name FROM question_lists ORDER BY name COLLATE NOCASE")
        return [name for (name,) in rows]

    def questions(self, name: str) -> list[str]:
        rows = self._register.run("SELECT questions FROM question_lists WHERE name = ?", _title(name))
        if not rows:
            raise InputError(
                f"There is no question list {name!r}. There are: {', '.join(self.names()) or 'none'}."
            )
        return msgspec.json.decode(rows[0][0], type=list[str])

    def run(self, name: str, documents: Sequence[str] | str = ()) -> Iterator[Answer]:
        """Ask each question on its own, of these documents or of all, and yield the answers as they come."""
        return (self._ask(question, documents=documents) for question in self.questions(name))

    def delete(self, name: str) -> None:
        with self._register.writing():
            self._register.run("DELETE FROM question_lists WHERE name = ?", _title(name))
