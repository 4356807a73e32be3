"""Runs each measure and counts its passes."""

from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random

from ...assistant import Assistant, Status
from ...assistant.batch import ask_all
from ...core.errors import InputError
from .. import answers, claims
from ..labelled import Record, rate, sampled
from .altering import altered
from .asking import citations, paraphrases, record, temptations
from .known import known_figures
from .planting import planted

_ALTERED_FILINGS = 2


def run(
    data: Path | None,
    assistant: Assistant,
    limit: int | None = None,
    open_assistant: Callable[[Path], Assistant] = Assistant,
) -> Record:
    """Makes cases from `limit` of the library's figures. `data` adds a file of the user's own questions.

    `open_assistant` opens the temporary libraries, and should give them the same LLM.
    """
    every = list(known_figures(assistant))
    if not every:
        raise InputError(
            "The library has no annual or interim filing with statements to make cases from. Add one."
        )
    asked = list(_own_questions(data, assistant)) if data else []
    chosen, random = sorted(sampled(every, limit), key=every.index), Random(0)
    checked = []
    for known in chosen:
        checked += [claims.checked(each, assistant) for each in planted(known, every, random)]
        asked += [*temptations(known, assistant), *paraphrases(known, assistant)]
    for document in sampled(list(dict.fromkeys(each.document for each in chosen)), _ALTERED_FILINGS):
        asked += altered([each for each in chosen if each.document == document], assistant, open_assistant)
    asked = list({each["id"]: each for each in asked}.values())
    measures = dict.fromkeys(each["measure"] for each in asked)
    return {
        "planted_errors": claims.summary(checked),
        **{name: rate(e["outcome"] == "correct" for e in asked if e["measure"] == name) for name in measures},
        "records": [*checked, *asked],
    }


def _own_questions(data: Path, assistant: Assistant) -> Iterator[Record]:
    """Every answer's citations are checked. A line with `expect` is scored too."""
    for line, answer, result in ask_all(assistant, data):
        if "error" in result:
            raise InputError(result["error"])
        yield from citations([(line["question"], answer)], assistant.library)
        expect = line.get("expect")
        if isinstance(expect, dict) and expect.get("type") == "refuse":
            yield record("own_unanswerable", line["question"], answer, answer.status is not Status.ANSWERED)
        elif isinstance(expect, dict):
            yield record(
                "own_not_wrong", line["question"], answer, answers.outcome(expect, result) != "wrong"
            )
