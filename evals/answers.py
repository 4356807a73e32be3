"""Scores answers against a file of questions with expected results."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import Any

from ..assistant import Assistant
from ..assistant.batch import ask_all
from ..core.errors import InputError

Record = dict[str, Any]


def matches(expect: Record, answer: Record) -> bool:
    match expect.get("type"):
        case "number":
            sized = abs if expect.get("signless") else lambda number: number
            return answer["value"] is not None and any(
                abs(sized(answer["value"]) - sized(key)) <= expect.get("tolerance", 0) * abs(key)
                for key in (expect["value"], *expect.get("also", ()))
            )
        case "yesno":
            return answer["verdict"] is expect["value"]
        case "text":
            text = answer["text"][:600].lower()
            return all(any(phrase.lower() in text for phrase in choice) for choice in expect["all"])
        case "refuse":
            return answer["status"] == "refused"
    raise InputError(f"{expect.get('type')!r} is not a type of `expect`. Use number, yesno, text or refuse.")


def outcome(expect: Record, answer: Record) -> str:
    """`correct`, `wrong` (a miss that was not flagged), `flagged` or `refused`."""
    is_match = matches(expect, answer)
    if is_match and (expect["type"] == "refuse" or (answer["status"] != "refused" and answer["citations"])):
        return "correct"
    if answer["status"] == "answered" and not is_match:
        return "wrong"
    return "refused" if answer["status"] == "refused" else "flagged"


def run(data: Path, assistant: Assistant, details: bool = False) -> Record:
    """Asks every question of the assistant's library. `details` adds a record of each, for `eval report`."""
    scored = []
    for asked, whole, answer in ask_all(assistant, data):
        if "error" in answer or not isinstance(asked.get("expect"), dict):
            raise InputError(
                answer.get("error") or f"Question {answer['id']} in {data.name} has no `expect`."
            )
        scored.append(
            {
                **asked,
                "answer": answer,
                "outcome": outcome(asked["expect"], answer),
                "confidence": whole.confidence,
            }
        )
    if not scored:
        raise InputError(f"{data} has no questions.")
    kinds = sorted({each.get("kind", "all") for each in scored})
    result = {
        **summary(scored),
        "by_kind": {
            k: dict(Counter(e["outcome"] for e in scored if e.get("kind", "all") == k)) for k in kinds
        },
    }
    records = [
        {name: each[name] for name in ("question", "expect", "outcome", "confidence")}
        | {name: each["answer"][name] for name in ("id", "status", "value", "text")}
        for each in scored
    ]
    return result | ({"records": records} if details else {})


def summary(scored: Sequence[Record]) -> Record:
    counts = Counter(each["outcome"] for each in scored)
    correct = [each for each in scored if each["outcome"] == "correct"]
    numbers = [each for each in correct if each["expect"].get("unit")]
    yes_no = [each for each in scored if each["expect"]["type"] == "yesno"]
    recalls = [
        _share([e["outcome"] == "correct" for e in yes_no if e["expect"]["value"] is key])
        for key in (True, False)
    ]
    known = [each for each in recalls if each is not None]
    return {
        "questions": len(scored),
        **{name: counts[name] for name in ("correct", "wrong", "flagged", "refused")},
        "accuracy": round(len(correct) / len(scored), 4),
        "correct_but_flagged": _share([each["answer"]["status"] == "needs_review" for each in correct]),
        "unit_agreement": _share([each["answer"]["unit"] == each["expect"]["unit"] for each in numbers]),
        "yes_no_balanced_accuracy": round(sum(known) / len(known), 4) if known else None,
        "median_seconds": median(each["answer"]["seconds"] for each in scored),
    }


def _share(passes: Sequence[bool]) -> float | None:
    return round(sum(passes) / len(passes), 4) if passes else None
