"""Scores `Checker.follows` on FinDVer's claims, each against the evidence that its annotators marked."""

from pathlib import Path

from ..assistant import Assistant
from .labelled import Record, rate, read_records, sampled


def run(data: Path, assistant: Assistant, limit: int | None = None) -> Record:
    """A claim that does not follow counts as refuted. `limit` takes a seeded sample."""
    records = []
    for claim in sampled(read_records(data, "statement", "entailment_label", "evidence"), limit):
        follows = assistant.tools.checker.follows(claim["statement"], claim["evidence"])
        records.append(
            {
                "id": claim.get("example_id", claim["id"]),
                "question": claim["statement"],
                "subset": claim.get("subset", "all"),
                "truth": claim["entailment_label"],
                "outcome": "correct" if follows == claim["entailment_label"] else "wrong",
                "confidence": float(follows),
                "text": "Follows." if follows else "Does not follow.",
            }
        )
    subsets = sorted({each["subset"] for each in records})
    return {
        "claims": len(records),
        "accuracy": rate(each["outcome"] == "correct" for each in records),
        "true_passed": rate(each["outcome"] == "correct" for each in records if each["truth"]),
        "false_passed": rate(each["outcome"] == "wrong" for each in records if not each["truth"]),
        "by_subset": {
            s: rate(e["outcome"] == "correct" for e in records if e["subset"] == s) for s in subsets
        },
        "records": records,
    }
