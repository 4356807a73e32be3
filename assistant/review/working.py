"""Works an answer out again from Tieout's proposal, a reviewer's ruling and the figures as they now stand."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from ...core import dsl
from ...core.errors import ProgramError
from ...core.evidence import Citation, Fact
from ...core.periods import Period, write_date
from ...core.quantities import write_quantity
from ...core.words import listed, squeeze
from ...ingest.library import Library
from ..answer import DOUBT, DOUBT_SEEN, MAX_CHARACTERS, Answer, Standing, State, Status, fitted
from .binding import bind, rebind, signed_like
from .records import Ruling, Slot, encode


class Working(NamedTuple):
    ruling: Ruling
    operands: tuple[Fact, ...]
    is_stale: bool = False


def traced(answer: Answer, library: Library) -> Answer:
    """The answer with its cells, and the key by which the same answer to the same question is known again.

    The key leaves out the figures' values and the files' names, so it lasts through corrections and
    re-adding. A newer filing gives other cells, and so an old decision is not applied to a new answer.
    """
    cells = tuple(library.cell_of(fact) for fact in answer.operands)
    sources = tuple(dict.fromkeys(library.digest(each.document) for each in answer.citations))
    grounds = (
        [[cell or fact.quote for cell, fact in zip(cells, answer.operands, strict=True)], _shape(answer)]
        if cells
        else [sources, [each.quote for each in answer.citations] or answer.text, answer.verdict, answer.value]
    )
    question = squeeze(answer.question).casefold().rstrip("?. ")
    key = hashlib.sha256(encode([question, grounds]).encode()).hexdigest()
    return replace(answer, standing=Standing(key, sources, cells))


def _shape(answer: Answer) -> list[object]:
    steps = dsl.parse(answer.program) if answer.program else []
    bound = bind(steps, [fact.value for fact in answer.operands])
    return [
        [step.operation, *(each for at, each in enumerate(step.arguments) if (number, at) not in bound)]
        for number, step in enumerate(steps)
    ]


def proposed(proposal: Answer) -> Ruling:
    return Ruling(
        State.OPEN,
        proposal.value,
        proposal.unit,
        proposal.verdict,
        proposal.program,
        tuple(fact.value for fact in proposal.operands),
        tuple(cell or at for at, cell in enumerate(proposal.standing.cells)),
    )


def worked(proposal: Answer, ruling: Ruling | None, library: Library) -> Working:
    decided = ruling or proposed(proposal)
    base = decided
    if not decided.is_own:
        base = replace(proposed(proposal), state=decided.state, reviewer=decided.reviewer, note=decided.note)
    found = [
        library.fact_at(each) if isinstance(each, str) else proposal.operands[each] for each in base.slots
    ]
    operands = tuple(fact for fact in found if fact)
    if len(operands) < len(found):
        return Working(replace(proposed(proposal), state=decided.state), proposal.operands, True)
    try:
        current = with_figures(base, [fact.value for fact in operands])
    except ProgramError:
        current = replace(
            base, value=None, verdict=None, program=None, figures=tuple(f.value for f in operands)
        )
    return Working(current, operands, current.figures != decided.figures)


def with_figures(ruling: Ruling, figures: Sequence[Decimal]) -> Ruling:
    """A verdict or wording that rested on the old figures, and has no program, goes with them."""
    if tuple(figures) == ruling.figures:
        return ruling
    changed = replace(ruling, figures=tuple(figures), verdict=None, text=None)
    if ruling.program:
        return with_program(changed, rebind(ruling.program, ruling.figures, figures))
    for old, new in zip(ruling.figures, figures, strict=True):
        if ruling.value is not None and abs(old) == abs(ruling.value):
            return replace(changed, value=signed_like(ruling.value, old, new))
    return changed


def with_program(ruling: Ruling, program: str) -> Ruling:
    steps = dsl.parse(program)
    result = dsl.run(steps)
    if isinstance(result, bool):
        return replace(ruling, program=dsl.write(steps), value=None, unit=None, verdict=result)
    return replace(ruling, program=dsl.write(steps), value=result, verdict=None)


def presented(proposal: Answer, working: Working, item: int) -> Answer:
    ruling = working.ruling
    cells = tuple(_cell(slot) for slot in ruling.slots)
    standing = proposal.standing._replace(
        sources=tuple(dict.fromkeys([*proposal.standing.sources, *filter(None, cells)])),
        cells=cells,
        item=item,
    )
    answer = replace(_restated(proposal, working), standing=standing)
    if ruling.state is State.OPEN or working.is_stale:
        return answer
    standing = standing._replace(state=ruling.state, reviewer=ruling.reviewer, ruling=stamp(ruling))
    if ruling.state is State.REJECTED:
        reason = f"{ruling.reviewer} rejected Tieout's answer to this question. {ruling.note}".strip()
        refused = Answer(Status.REFUSED, fitted(reason, [], []), steps=proposal.steps)
        return replace(refused, **proposal.asked, standing=standing._replace(cells=()))
    return signed_off(replace(answer, standing=standing))


def signed_off(answer: Answer) -> Answer:
    """The doubt stays in the text, as something that the reviewer saw."""
    text = answer.text.replace(DOUBT, DOUBT_SEEN)
    signed = f"{text} {answer.review_status}."
    return replace(
        answer,
        status=answer.status if answer.status is Status.REFUSED else Status.ANSWERED,
        text=signed if len(signed) <= MAX_CHARACTERS else text,
        confidence=1.0,
    )


def stamp(ruling: Ruling | None) -> str:
    """Differs between two rulings that give different answers."""
    if ruling is None or ruling.state is State.OPEN:
        return ""
    if ruling.state is State.REJECTED:
        return ruling.state
    own = replace(ruling, state=State.OPEN, reviewer=None, note="")
    return hashlib.sha256(encode(own).encode()).hexdigest() if ruling.is_own else ""


def _cell(slot: Slot) -> str | None:
    return slot if isinstance(slot, str) else None


def _restated(proposal: Answer, working: Working) -> Answer:
    ruling, operands = working.ruling, working.operands
    if replace(ruling, state=State.OPEN, is_own=False, reviewer=None, note="") == proposed(proposal):
        if [fact.citation for fact in operands] == [fact.citation for fact in proposal.operands]:
            return replace(proposal, operands=operands)
    doubts = ["A figure has been corrected since this was last looked at."] * working.is_stale
    return replace(
        proposal,
        status=Status.NEEDS_REVIEW,
        text=fitted(ruling.text or _in_words(ruling, operands), doubts, []),
        value=ruling.value,
        unit=ruling.unit,
        verdict=ruling.verdict,
        program=ruling.program,
        operands=operands,
        citations=_citations(proposal, operands),
    )


def _citations(proposal: Answer, operands: Sequence[Fact]) -> tuple[Citation, ...]:
    if operands and not proposal.operands:
        return tuple(dict.fromkeys(fact.citation for fact in operands))
    superseded = {fact.citation for fact in proposal.operands}
    passages = [each for each in proposal.citations if each not in superseded]
    return tuple(dict.fromkeys([*(fact.citation for fact in operands), *passages]))


def _in_words(ruling: Ruling, operands: Sequence[Fact]) -> str:
    """The proposal's sentence has the old figures in it, so the new ones are said plainly."""
    figures = listed([_described(fact) for fact in operands])
    if ruling.verdict is not None:
        result = "Yes" if ruling.verdict else "No"
    elif ruling.value is not None:
        result = write_quantity(ruling.value, ruling.unit)
    else:
        return f"{figures}."
    if len(operands) == 1 and operands[0].value == ruling.value:
        return f"{figures}."
    return f"{result}, since {figures}." if operands else f"{result}."


def _described(fact: Fact) -> str:
    name = ", ".join([fact.label, *fact.columns])
    when = f" ({period_in_words(fact.period)})" if fact.period else ""
    return f'"{name}"{when} is {write_quantity(fact.value, fact.unit)}'


def period_in_words(period: Period | None) -> str:
    if period is None:
        return ""
    return f"{period.months} months to {write_date(period.end)}" if period.start else write_date(period.end)
