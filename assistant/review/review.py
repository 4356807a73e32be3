"""The queue, and the decisions that reviewers take on it."""

import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...core.errors import InputError, LibraryError, TieoutError
from ...core.evidence import Fact
from ...ingest.library import Library
from ...ingest.library.reviews import StoredDecision, StoredItem
from ..answer import Answer, State, Status
from ..exports.files import write_file
from .correcting import Changes, Correcting, Operands, checked_text
from .eval_set import eval_line
from .records import Decision, Item, Ruling, decision_of, encode, proposal_of, ruling_of
from .staleness import refreshed
from .working import Working, presented, traced, worked

if TYPE_CHECKING:
    from ...tools.linker import Linker

ANSWER = "answer"


class Conflict(TieoutError):
    """The item has changed since the reviewer looked at it."""


class Review:
    """A decision takes the `version` seen, which may be left out until something else changes the item."""

    def __init__(self, library: Library, linker: Callable[[], "Linker"]) -> None:
        self._library, self._stored, self._linker = library, library.reviews, linker

    def queue(self, everything: bool = False) -> list[Item]:
        """What waits for a reviewer, oldest first: undecided items, and those whose figures have changed."""
        items = [self._item(each) for each in self._stored.items() if each.subject]
        return [each for each in items if everything or each.state is State.OPEN or each.is_stale]

    def item(self, number: int) -> Item:
        return self._item(self._numbered(number))

    def send(self, answer: Answer) -> Item:
        """Queue an answer from `Assistant.ask`, doubtful or not. Sending it again gives the same item."""
        if not answer.standing.key:
            raise InputError("Only an answer that `ask` gave can be sent to review.")
        known = self._stored.keyed(answer.standing.key)
        if known and known.subject:
            return self._item(known)
        for name in {each.document for each in answer.citations}:
            self._library.document(name)
        return self.item(self._put(answer))

    def choices(
        self, number: int, operand: int = 0, page: int | None = None, document: str | None = None
    ) -> list[Fact]:
        """The figures on an operand's page, or on another that is named, any of which can be picked."""
        item = self.item(number)
        cited = item.answer if item.answer.citations else item.proposal
        places = [fact.citation for fact in cited.operands] or cited.citations
        if places:
            own = places[operand if 0 <= operand < len(places) else 0]
            document, page = document or own.document, page or own.page
        return [fact for fact in self._library.facts(document) if fact.page == page] if document else []

    def approve(self, number: int, note: str = "", *, reviewer: str, version: int | None = None) -> Item:
        """Accept the answer as it now stands."""
        return self._settle(number, "approve", State.APPROVED, note, reviewer, version)

    def reject(self, number: int, note: str = "", *, reviewer: str, version: int | None = None) -> Item:
        """From now on, the question is refused rather than given this answer."""
        return self._settle(number, "reject", State.REJECTED, note, reviewer, version)

    def correct(
        self,
        number: int,
        operands: Operands | None = None,
        *,
        note: str = "",
        reviewer: str,
        version: int | None = None,
        **changes: Any,
    ) -> Item:
        """`operands` maps a position to another fact or the right value. For the rest, see `Changes`."""
        reviewer, asked = _named(reviewer), self._changes(number, operands, changes)
        with self._stored.writing():
            stored = self._unchanged(number, reviewer, version)
            before = self._working(stored)
            correcting = Correcting(self._library, proposal_of(stored), before, reviewer)
            after = replace(correcting.apply(asked).ruling, note=checked_text(note, "note"))
            decision = self._record(stored, "correct", reviewer, note, before.ruling, after)
            self._stored.correct(decision, number, correcting.corrections)
        return self.item(number)

    def preview(
        self, number: int, operands: Operands | None = None, *, reviewer: str, **changes: Any
    ) -> Answer:
        """The answer that `correct` would give, with nothing stored."""
        stored = self._numbered(number)
        correcting = Correcting(self._library, proposal_of(stored), self._working(stored), _named(reviewer))
        after = correcting.apply(self._changes(number, operands, changes))
        return presented(proposal_of(stored), after, number)

    def _changes(self, number: int, operands: Operands | None, others: Mapping[str, Any]) -> Changes:
        changes = Changes(operands or {}, **others)
        has_picks = any(isinstance(each, Fact) for each in changes.operands.values())
        return replace(changes, is_named=has_picks and self.is_named(number))

    def is_named(self, number: int) -> bool:
        """Whether a picked cell will, by default, stand in for the old one in every answer."""
        from .naming import names_its_operands

        return names_its_operands(proposal_of(self._numbered(number)), self._linker())

    def undo(self, number: int, note: str = "", *, reviewer: str, version: int | None = None) -> Item:
        """Take back the item's latest decision that still stands, with its corrections."""
        reviewer = _named(reviewer)
        with self._stored.writing():
            stored = self._unchanged(number, reviewer, version)
            standing: list[StoredDecision] = []
            for each in self._stored.log(number):
                standing = standing[:-1] if each.action == "undo" else [*standing, each]
            if not standing:
                raise InputError(f"Item {number} has no decision to undo.")
            last = decision_of(standing[-1])
            self._stored.withdraw(standing[-1])
            self._record(stored, "undo", reviewer, note, last.after, last.before)
        return self.item(number)

    def log(self, number: int | None = None) -> list[Decision]:
        """Every decision, or one item's, oldest first."""
        return [decision_of(each) for each in self._stored.log(number)]

    def eval_set(self) -> bytes:
        """Approved and corrected answers, as JSON Lines for `tieout eval answers`."""
        settled = [each for each in self.queue(everything=True) if each.answer.is_accepted]
        return "".join(json.dumps(eval_line(each)) + "\n" for each in settled).encode()

    def export_eval_set(self, path: Path | str) -> int:
        """Write `eval_set`, and count its questions."""
        lines = self.eval_set()
        write_file(path, lines)
        return lines.count(b"\n")

    def purge(self) -> int:
        """Forget the corrections and decisions about removed documents. Returns how many decisions went."""
        return self._stored.purge()

    def received(self, answer: Answer, is_reviewing: bool = True) -> Answer:
        """A fresh answer, with any decision on it applied; or queued, if it is doubtful."""
        answer = traced(answer, self._library)
        stored = self._stored.keyed(answer.standing.key) if is_reviewing else None
        is_new = is_reviewing and stored is None and answer.status is Status.NEEDS_REVIEW
        if is_new or (stored and not stored.subject):
            # A library that cannot be written to still answers.
            with suppress(LibraryError):
                stored = self._stored.numbered(self._put(answer))
        if stored is None:
            return answer
        return presented(answer, worked(answer, ruling_of(stored), self._library), stored.id)

    def refreshed(self, answers: Sequence[Answer]) -> list[Answer]:
        """Earlier answers, each marked if it has since been approved, or has gone stale."""
        return refreshed(answers, self._library)

    def _put(self, answer: Answer) -> int:
        sources = [*answer.standing.sources, *filter(None, answer.standing.cells)]
        return self._stored.put(ANSWER, answer.standing.key, encode(answer), sources)

    def _settle(
        self, number: int, action: str, state: State, note: str, by: str, version: int | None
    ) -> Item:
        by = _named(by)
        with self._stored.writing():
            stored = self._unchanged(number, by, version)
            before = self._working(stored).ruling
            after = replace(before, state=state, reviewer=by, note=checked_text(note, "note"))
            self._record(stored, action, by, note, before, after)
        return self.item(number)

    def _record(
        self, stored: StoredItem, action: str, by: str, note: str, before: Ruling, after: Ruling
    ) -> int:
        cells = [slot for slot in after.slots if isinstance(slot, str)]
        self._stored.rule(stored.id, None if after.state is State.OPEN else encode(after), cells)
        note = checked_text(note, "note")
        return self._stored.append(
            stored.id, action, by, note, encode(ruling_of(stored) or before), encode(after)
        )

    def _numbered(self, number: int) -> StoredItem:
        stored = self._stored.numbered(number)
        if stored is None:
            raise InputError(f"There is no review item {number}. `tieout review` lists the queue.")
        if not stored.subject:
            raise InputError(f"Item {number} rests on a removed document. Add it and ask the question again.")
        return stored

    def _unchanged(self, number: int, reviewer: str, version: int | None) -> StoredItem:
        stored, log = self._numbered(number), self._stored.log(number)
        other = log[-1] if log and log[-1].reviewer != reviewer else None
        is_as_left = not other and stored.version == len(log) + 1
        if version == stored.version or (version is None and is_as_left):
            return stored
        last = f" Its last decision was {other.reviewer}'s ({other.action})." if other else ""
        raise Conflict(
            f"Item {number} has changed and is now at version {stored.version}.{last} "
            "Look at it again, then decide on that version."
        )

    def _working(self, stored: StoredItem) -> Working:
        return worked(proposal_of(stored), ruling_of(stored), self._library)

    def _item(self, stored: StoredItem) -> Item:
        proposal, ruling = proposal_of(stored), ruling_of(stored)
        working = worked(proposal, ruling, self._library)
        return Item(
            stored.id,
            stored.kind,
            ruling.state if ruling else State.OPEN,
            stored.version,
            proposal.question,
            presented(proposal, working, stored.id),
            proposal,
            ruling and ruling.reviewer,
            working.is_stale,
            datetime.fromisoformat(stored.created_at),
        )


def _named(reviewer: str) -> str:
    if not (name := checked_text(reviewer, "reviewer's name")):
        raise InputError("A decision needs the reviewer's name.")
    return name
