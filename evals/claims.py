"""Scores the checker on sentences that are known to be true or to hold one error."""

from collections.abc import Sequence
from pathlib import Path

from ..assistant import Assistant
from ..assistant.checking import check
from ..core.errors import InputError
from ..tools.checker import Verdict
from .labelled import Record, rate, read_records


def run(data: Path, assistant: Assistant) -> Record:
    """Lines of `id, text, truth` and, for a false one, the kind of `error`. Each is checked on its own."""
    claims = read_records(data, "text", "truth")
    for claim in claims:
        if not isinstance(claim["truth"], bool) or not isinstance(claim["text"], str):
            raise InputError(
                f"{data.name}, claim {claim['id']}: `text` must be text, and `truth` true or false."
            )
    records = [checked(claim, assistant) for claim in claims]
    return summary(records) | {"records": records}


def checked(claim: Record, assistant: Assistant) -> Record:
    result = check(assistant.tools, claim["text"], documents=claim.get("documents") or ())
    wanted = Verdict.SUPPORTED if claim["truth"] else Verdict.CONTRADICTED
    return {
        "id": claim["id"],
        "question": claim["text"],
        "truth": claim["truth"],
        "error": claim.get("error"),
        "status": str(result.status),
        "outcome": {wanted: "correct", Verdict.UNVERIFIED: "flagged"}.get(result.status, "wrong"),
        "confidence": float(result.status is not Verdict.UNVERIFIED),
        "text": " ".join(finding.reason for finding in result),
    }


def summary(records: Sequence[Record]) -> Record:
    true, false = ([each for each in records if each["truth"] is truth] for truth in (True, False))

    def called(status: Verdict, group: Sequence[Record]) -> Record:
        return rate(each["status"] == status for each in group)

    errors = sorted({str(each["error"]) for each in false if each["error"]})
    return {
        "claims": len(records),
        "false_supported": called(Verdict.SUPPORTED, false),
        "false_contradicted": called(Verdict.CONTRADICTED, false),
        "true_supported": called(Verdict.SUPPORTED, true),
        "true_contradicted": called(Verdict.CONTRADICTED, true),
        "contradicted_by_error": {
            error: called(Verdict.CONTRADICTED, [each for each in false if str(each["error"]) == error])
            for error in errors
        },
    }
