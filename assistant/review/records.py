"""What the queue holds, and what reviewers decide."""

from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import Any, NamedTuple

import msgspec

from ...ingest.library.corrections import CellId
from ...ingest.library.reviews import StoredDecision, StoredItem
from ..answer import Answer, State

Slot = CellId | int
"""An operand: its cell or, for a number in running text, its position among the proposal's operands."""


@dataclass(frozen=True)
class Ruling:
    """An answer's figures as a reviewer left them. It quotes no document, so it can outlast the file."""

    state: State
    value: Decimal | None = None
    unit: str | None = None
    verdict: bool | None = None
    program: str | None = None
    figures: tuple[Decimal, ...] = ()
    """The operands' values."""
    slots: tuple[Slot, ...] = ()
    text: str | None = None
    """The reviewer's own wording."""
    is_own: bool = False
    """It departs from the proposal by more than corrections to cells, which any fresh answer has already."""
    reviewer: str | None = None
    note: str = ""


class Item(NamedTuple):
    id: int
    kind: str
    state: State
    version: int
    """Rises with each decision, and each correction to a figure that the item rests on."""
    question: str
    answer: Answer
    """As it now stands, with every correction."""
    proposal: Answer
    """As Tieout gave it."""
    reviewer: str | None
    is_stale: bool
    """A figure has been corrected since the item was queued or decided."""
    created_at: datetime


class Decision(NamedTuple):
    id: int
    item: int
    action: str
    """`approve`, `reject`, `correct` or `undo`."""
    reviewer: str
    at: datetime
    note: str
    before: Ruling
    after: Ruling


def encode(record: Any) -> str:
    # A model's confidence may be a NumPy number.
    return msgspec.json.encode(record, enc_hook=float).decode()


def proposal_of(stored: StoredItem) -> Answer:
    return msgspec.json.decode(stored.subject or "", type=Answer)


def ruling_of(stored: StoredItem) -> Ruling | None:
    return msgspec.json.decode(stored.ruling, type=Ruling) if stored.ruling else None


def decision_of(stored: StoredDecision) -> Decision:
    before, after = (msgspec.json.decode(each, type=Ruling) for each in (stored.before, stored.after))
    return Decision(*stored[:4], datetime.fromisoformat(stored.at), stored.note, before, after)
