"""An answer as a card: its status, its figures, how it was worked out, and its sources."""

from collections.abc import Iterator, Sequence

from ....assistant import Answer, Status, Step
from ....assistant.answer import DOUBT
from ....assistant.review import Ruling
from ....core.evidence import Citation, Fact
from ....core.quantities import PERCENT, write_quantity
from .figures import Evidence, Opener, citation_list, linked, operand_table
from .view import Element, Node, badge, el, notice

_STATUSES = {
    Status.ANSWERED: ("Answered", "good"),
    Status.NEEDS_REVIEW: ("Needs review", "doubt"),
    Status.REFUSED: ("No answer", "bad"),
}


def status_badges(answer: Answer) -> list[Element]:
    if answer.standing.is_stale:
        return [badge(answer.review_status, "doubt")]
    reviewed = [badge(answer.review_status, "plain")] if answer.standing.reviewer else []
    return [badge(*_STATUSES[answer.status]), *reviewed]


def headline(answer: Answer | Ruling) -> str | None:
    if answer.verdict is not None:
        return "Yes" if answer.verdict else "No"
    if answer.value is None:
        return None
    # A change in a margin has the unit of a percent, and only the answer's words say that it is in points.
    if answer.unit == PERCENT and f"{abs(answer.value):.2f} points" in (answer.text or ""):
        return f"{answer.value:+.2f} points"
    return write_quantity(answer.value, answer.unit)


def first_evidence(answer: Answer) -> Evidence | None:
    return next(iter([*answer.operands, *answer.citations]), None)


def working(
    text: str, program: str | None, operands: Sequence[Fact], citations: Sequence[Citation], opener: Opener
) -> Iterator[Node]:
    """The words, the reason for doubt, the formula and the sources of an answer or a table's cell."""
    said, _, doubt = text.partition(DOUBT)
    yield el("p", *linked(said, operands, opener)) if said else None
    yield notice(doubt.strip(), "doubt") if doubt else None
    if program:
        yield el("p", el("span.muted", "Formula "), el("code", *linked(program, operands, opener)))
    yield operand_table(operands, opener) if operands else None
    of_operands = {fact.citation for fact in operands}
    yield from citation_list([each for each in citations if each not in of_operands], opener)


def card(answer: Answer, opener: Opener, *actions: Node) -> Element:
    said = headline(answer)
    steps = [el("p.muted", step_line(step)) for step in answer.steps]
    return el(
        "article.card.stack",
        el("div.row", said and el("span.headline", said), *status_badges(answer), el("span.push"), *actions),
        *working(answer.text, answer.program, answer.operands, answer.citations, opener),
        el("details", el("summary", "Steps"), *steps) if steps else None,
    )


def step_line(step: Step) -> str:
    return f"{step.task} ({step.why}): {_STATUSES[step.status][0].lower()}, {step.seconds:.2f} s"
