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
from ...ingest.library.corrections import place
from ..answer import DOUBT, DOUBT_SEEN, MAX_CHARACTERS, Answer, Standing, State, Status, fitted, refusal
from .binding import bind, rebind, signed_like
from .records import Ruling, encode


class Working(NamedTuple):
    ruling: Ruling
    operands: tuple[Fact, ...]
    is_stale: bool = False
    stamp: str = ""
    """The `stamp` of the ruling as it was stored."""


def traced(answer: Answer, library: Library) -> Answer:
    """The answer with its cells, and the key by which the same answer to the same question is known again.

    The key leaves out the figures' values and the files' names, so it lasts through corrections and
    re-adding. A newer filing gives other cells, and so an old decision is not applied to a new answer.
    """
    cells = tuple(library.cell_of(fact) for fact in answer.operands)
    sources = tuple(dict.fromkeys(library.digest(each.document) for each in answer.citations))
    if cells:
        grounds = [
            *(cell or fact.quote for cell, fact in zip(cells, answer.operands, strict=True)),
            _shape(answer),
        ]
    elif sources:
        grounds = [sources, [each.quote for each in answer.citations], answer.verdict, answer.value]
    else:
        grounds = [answer.text, answer.history, answer.documents]
    question = squeeze(answer.question).casefold().rstrip("?. ")
    return replace(answer, standing=Standing(_hashed([question, grounds]), sources, cells))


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
    offered = proposed(proposal)
    decided = ruling or offered
    plain = replace(offered, state=decided.state, reviewer=decided.reviewer, note=decided.note)
    base = decided if decided.is_own else plain
    known = dict(zip(offered.slots, proposal.operands, strict=True))
    found = [(isinstance(slot, str) and library.fact_at(slot)) or known.get(slot) for slot in base.slots]
    operands = tuple(fact for fact in found if fact)
    if len(operands) < len(found):
        return Working(plain, proposal.operands, True, stamp(ruling))
    figures = tuple(fact.value for fact in operands)
    try:
        current = with_figures(base, figures)
    except ProgramError:
        current = replace(base, value=None, verdict=None, program=None, figures=figures)
    return Working(current, operands, figures != decided.figures, stamp(ruling))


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
    cells = tuple(slot if isinstance(slot, str) else None for slot in ruling.slots)
    sources = tuple(dict.fromkeys([*proposal.standing.sources, *(place(cell)[0] for cell in cells if cell)]))
    standing = Standing(proposal.standing.key, sources, cells, item, ruling=working.stamp)
    answer = replace(_restated(proposal, working), standing=standing)
    if ruling.state is State.OPEN or working.is_stale:
        return answer
    standing = standing._replace(state=ruling.state, reviewer=ruling.reviewer)
    if ruling.state is State.REJECTED:
        reason = f"{ruling.reviewer} rejected Tieout's answer to this question. {ruling.note}".strip()
        return replace(refusal(reason), **proposal.asked, steps=proposal.steps, standing=standing)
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
    """Differs between two rulings that make different answers of the same figures."""
    if ruling and ruling.state is State.REJECTED:
        return ruling.state
    if ruling is None or not ruling.is_own:
        return ""
    result = ruling.program or (ruling.value, ruling.verdict)
    return _hashed([ruling.slots, ruling.unit, ruling.text, result])


def _hashed(parts: list[object]) -> str:
    return hashlib.sha256(encode(parts).encode()).hexdigest()


def _restated(proposal: Answer, working: Working) -> Answer:
    ruling, operands = working.ruling, working.operands
    unsigned = replace(ruling, state=State.OPEN, is_own=False, reviewer=None, note="")
    if unsigned == proposed(proposal) and _citations(proposal, operands) == _citations(
        proposal, proposal.operands
    ):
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
        series=(),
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
