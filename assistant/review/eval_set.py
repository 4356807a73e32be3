"""A reviewed answer as a question with its expected result, in the format that evals/answers.py scores."""

from typing import Any

from ..answer import DOUBT_SEEN, Answer, Status, json_number
from .records import Item

TOLERANCE = 0.001
KEY_WORDS = 4
_PUNCTUATION = ".,;:()\"'“”‘’?!…"


def eval_line(item: Item) -> dict[str, Any]:
    answer = item.answer
    pages = dict.fromkeys((each.document, each.page) for each in answer.citations)
    return {
        "id": f"review-{item.id}",
        "kind": str(item.state),
        **{name: given for name, given in answer.asked.items() if given},
        "expect": _expected(answer),
        "evidence": [{"document": document, "page": page} for document, page in pages],
        "reviewer": item.reviewer,
    }


def _expected(answer: Answer) -> dict[str, Any]:
    if answer.status is Status.REFUSED:
        return {"type": "refuse"}
    if answer.verdict is not None:
        return {"type": "yesno", "value": answer.verdict}
    if answer.value is not None:
        value = json_number(answer.value)
        return {"type": "number", "value": value, "unit": answer.unit, "tolerance": TOLERANCE}
    return {"type": "text", "all": [[word] for word in _key_words(answer)]}


def _key_words(answer: Answer) -> list[str]:
    """What the answer adds to the question: its figures first, then its longest words."""
    text = answer.text.removesuffix(f" {answer.review_status}.").partition(DOUBT_SEEN)[0]
    said = dict.fromkeys(word.strip(_PUNCTUATION) for word in text.lower().split())
    new = [word for word in said if word not in answer.question.lower()] or list(said)
    return sorted(new, key=lambda word: (not word.startswith("$") and "%" not in word, -len(word)))[
        :KEY_WORDS
    ]
