"""Answers and a grid's cells in the one shape that every export takes."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ...core.errors import InputError
from ...core.evidence import Citation
from ...tools.figures.grid import Cell, Grid
from ..answer import Answer, Status
from ..review import Review

Results = Answer | Iterable[Answer] | Grid


class Export(NamedTuple):
    answers: Sequence[Answer]
    grid: Grid | None = None
    """If it is a grid, whose cells `answers` follows one for one."""

    @property
    def summary(self) -> str:
        given = [each for each in self.answers if each.status is not Status.REFUSED]
        waiting = [each for each in given if not each.is_accepted]
        said = f"{len(waiting)} of {len(given)} results have not been reviewed by a person."
        flagged = sum(map(is_flagged, waiting))
        return f"{said} Flagged as doubtful or stale: {flagged}." if flagged else said


def gathered(results: Results, review: Review) -> Export:
    """Each result is marked as it stands now, not as it stood when it was asked."""
    if isinstance(results, Grid):
        export = Export(review.refreshed([_as_answer(cell) for cell in results.cells]), results)
    else:
        answers = [results] if isinstance(results, Answer) else list(results)
        if not all(isinstance(each, Answer) for each in answers):
            raise InputError("Export answers from `ask`, or a grid from `grid`.")
        export = Export(review.refreshed(answers))
    if not export.answers:
        raise InputError("There is nothing to export. Ask a question first.")
    return export


def _as_answer(cell: Cell) -> Answer:
    status = Status.NEEDS_REVIEW if cell.needs_review else Status.ANSWERED
    return Answer(
        Status.REFUSED if cell.value is None else status,
        cell.text,
        cell.value,
        cell.unit,
        program=cell.program,
        citations=cell.citations,
        operands=cell.operands,
        question=f"{cell.company}: {cell.metric}, {cell.period}",
    )


def is_flagged(answer: Answer) -> bool:
    return answer.status is Status.NEEDS_REVIEW or answer.standing.is_stale


def review_mark(answer: Answer) -> str:
    is_plain_refusal = answer.status is Status.REFUSED and not (
        answer.standing.reviewer or is_flagged(answer)
    )
    return "No answer" if is_plain_refusal else answer.review_status


def pages_cited(citations: Iterable[Citation]) -> str:
    return "; ".join(dict.fromkeys(f"{each.document}, page {each.page}" for each in citations))
