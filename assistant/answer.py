"""An answer, and the record of each step that led to it."""

from dataclasses import dataclass, field, replace
from decimal import Decimal
from enum import StrEnum
from typing import TYPE_CHECKING, Any, NamedTuple

from ..core.evidence import Citation, Fact, Point

if TYPE_CHECKING:
    import pandas as pd

MAX_CHARACTERS = 600
DOUBT, DOUBT_SEEN = "Needs review:", "Doubt noted:"


class Status(StrEnum):
    ANSWERED = "answered"
    NEEDS_REVIEW = "needs_review"
    REFUSED = "refused"


class State(StrEnum):
    """What a reviewer has made of an item."""

    OPEN = "open"
    APPROVED = "approved"
    CORRECTED = "corrected"
    REJECTED = "rejected"


class Standing(NamedTuple):
    """What ties an answer to its review, so that a stored one can learn of later decisions."""

    key: str = ""
    sources: tuple[str, ...] = ()
    """The digests of the files that it quotes."""
    cells: tuple[str | None, ...] = ()
    """Each operand's cell."""
    item: int | None = None
    """Its number in the review queue."""
    state: State = State.OPEN
    reviewer: str | None = None
    ruling: str = ""
    is_stale: bool = False
    """A correction or decision made since means that asking again would give another answer."""


class Step(NamedTuple):
    """One task that the controller ran."""

    task: str
    why: str
    """`planned`, or what the check found that made it add this task."""
    status: Status
    """What the gate made of the task's result."""
    detail: str
    seconds: float


@dataclass(frozen=True)
class Answer:
    status: Status
    text: str
    value: Decimal | None = None
    unit: str | None = None
    verdict: bool | None = None
    program: str | None = None
    citations: tuple[Citation, ...] = ()
    steps: tuple[Step, ...] = ()
    operands: tuple[Fact, ...] = ()
    """The printed figures behind `value`, each with its period, scale and cell."""
    confidence: float = 0.0
    series: tuple[Point, ...] = ()
    """Each figure, where several were asked for."""
    question: str = ""
    history: tuple[str, ...] = ()
    documents: tuple[str, ...] = ()
    standing: Standing = field(default=Standing(), repr=False)

    @property
    def asked(self) -> dict[str, Any]:
        """`ask(**answer.asked)` asks it again."""
        return {"question": self.question, "history": self.history, "documents": self.documents}

    @property
    def is_accepted(self) -> bool:
        """A reviewer has approved or corrected it, and nothing has changed since."""
        return self.standing.state in (State.APPROVED, State.CORRECTED) and not self.standing.is_stale

    @property
    def review_status(self) -> str:
        if self.standing.is_stale:
            return "Stale: ask again"
        if self.standing.reviewer:
            return f"{self.standing.state.capitalize()} by {self.standing.reviewer}"
        return "Needs review" if self.status is Status.NEEDS_REVIEW else "Not reviewed"

    def __str__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        from .notebook import answer_html

        return answer_html(self)

    def to_frame(self) -> "pd.DataFrame":
        """Its evidence: a row for each operand, and for each other quote."""
        from .notebook import evidence_frame

        return evidence_frame(self)

    def to_dict(self) -> dict[str, Any]:
        """The answer as `--json` prints it."""
        return {
            "status": str(self.status),
            "text": self.text,
            "value": json_number(self.value),
            "unit": self.unit,
            "verdict": self.verdict,
            "program": self.program,
            "citations": [citation_dict(citation) for citation in self.citations],
            "steps": [step._asdict() for step in self.steps],
        }


def citation_dict(citation: Citation) -> dict[str, Any]:
    return {name: value for name, value in citation._asdict().items() if value is not None}


def json_number(value: Decimal | None) -> int | float | None:
    if value is None:
        return None
    return int(value) if value == value.to_integral_value() and abs(value) < 10**18 else float(value)


def fitted(text: str, doubts: list[str], notes: list[str]) -> str:
    """The text, the first reason for doubt at any cost, and whatever else fits."""
    review = f" {DOUBT} {doubts[0][:250]}" if doubts else ""
    room = MAX_CHARACTERS - len(review)
    fit = (text if len(text) <= room else text[: room - 1].rpartition(" ")[0] + "…") + review
    for extra in [*doubts[1:], *notes]:
        fit += f" {extra}" if len(fit) + len(extra) < MAX_CHARACTERS else ""
    return fit


def refusal(reason: str) -> Answer:
    return Answer(Status.REFUSED, fitted(reason, [], []))


def merged(parts: list[Answer]) -> Answer:
    """One answer to a question of several parts. It is answered only if every part is."""
    statuses = {part.status for part in parts}
    first = next((part for part in parts if part.status is not Status.REFUSED), parts[0])
    return replace(
        first,
        status=first.status if len(statuses) == 1 else Status.NEEDS_REVIEW,
        text=" ".join(dict.fromkeys(part.text for part in parts)),
        citations=tuple(dict.fromkeys(citation for part in parts for citation in part.citations)),
        operands=tuple(dict.fromkeys(fact for part in parts for fact in part.operands)),
        series=tuple(dict.fromkeys(point for part in parts for point in part.series)),
        confidence=min(part.confidence for part in parts),
    )
