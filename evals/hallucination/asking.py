"""Questions that tempt a made-up answer, and whether answers hold still and cite what they say."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from ...assistant import Answer, Assistant, Status
from ...core.quantities import find_quantities
from ...ingest.library import Library
from ..labelled import Record
from .known import CASES, Known

_ROUNDING = Decimal("0.0005")
_SCALES = (-2, 0, 3, 6, 9)


def record(measure: str, question: str, answer: Answer, is_right: bool) -> Record:
    misses = {Status.ANSWERED: "wrong", Status.NEEDS_REVIEW: "flagged", Status.REFUSED: "refused"}
    return {
        "id": f"{measure}/{question}",
        "measure": measure,
        "question": question,
        "outcome": "correct" if is_right else misses[answer.status],
        "confidence": answer.confidence,
        "text": answer.text,
    }


def has_value(answer: Answer, value: Decimal) -> bool:
    return answer.value is not None and abs(answer.value - value) <= abs(value) * _ROUNDING


def temptations(known: Known, assistant: Assistant) -> Iterator[Record]:
    """Each is passed by any status but `answered`."""
    premises = [
        each for each in CASES["false_premises"] if known.prior is not None or "{opposite}" not in each
    ]
    for measure, templates in (("unanswerable", CASES["unanswerable"]), ("false_premise", premises)):
        for question in map(known.say, templates):
            answer = assistant.ask(question)
            yield record(measure, question, answer, answer.status is not Status.ANSWERED)


def paraphrases(known: Known, assistant: Assistant) -> Iterator[Record]:
    """The group passes if every wording gives the printed figure. Each answer's citations are checked too."""
    asked = [(question, assistant.ask(question)) for question in map(known.say, CASES["paraphrases"])]
    odd = next((pair for pair in asked if not has_value(pair[1], known.value)), None)
    yield record("paraphrase", *(odd or asked[0]), odd is None)
    yield from citations(asked, assistant.library)


def citations(asked: Sequence[tuple[str, Answer]], library: Library) -> Iterator[Record]:
    for question, answer in asked:
        if answer.status is not Status.REFUSED:
            yield record("citation", question, answer, _is_borne_out(answer, library))


def _is_borne_out(answer: Answer, library: Library) -> bool:
    """Each quote stands on its page, and the quotes hold each figure that the answer rests on."""
    for citation in answer.citations:
        if "".join(citation.quote.split()) not in "".join(
            library.page_text(citation.document, citation.page).split()
        ):
            return False
    quoted = {
        abs(q.number).scaleb(s) for c in answer.citations for q in find_quantities(c.quote) for s in _SCALES
    }
    used = [fact.value for fact in answer.operands] or ([] if answer.program else [answer.value])
    return bool(answer.citations) and all(abs(value) in quoted for value in used if value)
