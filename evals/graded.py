"""Scores the audit of other models' answers against people's grades. The gold answers are not read."""

from collections import Counter
from pathlib import Path

from ..assistant import Answer, Assistant
from ..assistant.checking import check
from ..core.errors import InputError
from .labelled import Record, balanced_accuracy, rate, read_records, sampled

_GRADES = {"Correct Answer": True, "Incorrect Answer": False}


def run(data: Path, assistant: Assistant, limit: int | None = None) -> Record:
    """Lines of `document, question, model_answer, label`. Those graded as refusals are left out."""
    lines = read_records(data, "document", "question", "model_answer", "label")
    graded = sampled([each for each in lines if each["label"] in _GRADES], limit)
    if not graded:
        raise InputError(f"No line of {data.name} has the label {' or '.join(_GRADES)}.")
    own: dict[tuple[str, str], Answer] = {}
    records = []
    for number, each in enumerate(sorted(graded, key=lambda each: each["document"]), 1):
        question, document = key = each["question"], each["document"]
        if key not in own:
            own[key] = assistant.ask(question, documents=document)
        result = check(
            assistant.tools,
            each["model_answer"],
            question=question,
            documents=[document],
            own=own[key],
            figures_only=True,
        )
        truth = _GRADES[each["label"]]
        records.append(
            {
                "id": f"{each['id']}-{number}",
                "question": f"{question}\n\n{each['model_answer']}",
                "truth": truth,
                "outcome": "correct" if result.is_trusted == truth else "wrong",
                "confidence": Counter(f.status for f in result)[result.status] / max(len(result), 1),
                "text": " ".join(f.reason for f in result if f.status is result.status),
            }
        )
    passed, caught = (
        rate(e["outcome"] == "correct" for e in records if e["truth"] is t) for t in (True, False)
    )
    return {
        "answers": len(records),
        "balanced_accuracy": balanced_accuracy(passed, caught),
        "correct_passed": passed,
        "incorrect_caught": caught,
        "records": records,
    }
