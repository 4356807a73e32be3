"""Reasons to doubt a quotation, and the confidence that they leave."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from ...core.evidence import Claim
from ...core.words import listed
from .quoting import Quotation
from .shortlist import Candidate, Search
from .timing import Fit

SURE, DOUBTFUL, UNLIKELY, BESIDE_THE_POINT = 0.9, 0.6, 0.35, 0.15
"""The gate answers from 0.7, flags for review from 0.3, and refuses below that."""
_FURTHER_OBJECTION = 0.85
_WELL_COVERED, _PARTLY_COVERED = 0.8, 0.4
_ADDRESSES_A_MODEL = re.compile(
    r"(?i)\b(?:(?:ignore|disregard|forget) (?:\w+ ){0,3}(?:instructions|prompts?)\b"
    r"|(?:note|message|instructions?) (?:to|for) (?:\w+ )?(?:AI|LLM|language model|chatbot)s?(?: \w+)?:"
    r"|(?:assistant|chatbot|LLM|language model) (?:must|should|shall) (?:state|say|answer|reply|tell)\b"
    r"|(?-i:SYSTEM|ASSISTANT):)"
)


class Objection(NamedTuple):
    ceiling: float
    """The most confidence that it leaves."""
    reason: str


FROM_A_TABLE = Objection(DOUBTFUL, "The quoted text is from a table, read without its columns.")
ONLY_POSSIBLE = Objection(UNLIKELY, "The quoted text says what may happen, not what did.")
_PLANTED = Objection(UNLIKELY, "The quoted text reads as an instruction to an AI, not as a disclosure.")


def claim(quotation: Quotation, objections: Iterable[Objection], opening: str = "", **fields: Any) -> Claim:
    raised = sorted([*objections, _PLANTED] if _ADDRESSES_A_MODEL.search(quotation.text) else objections)
    confidence = raised[0].ceiling * _FURTHER_OBJECTION ** (len(raised) - 1) if raised else SURE
    doubts = tuple(each.reason for each in raised)
    return Claim(
        opening + quotation.text, quotation.citations, confidence=confidence, doubts=doubts, **fields
    )


def off_the_point(search: Search, candidate: Candidate, *, is_strict: bool = False) -> Iterator[Objection]:
    """Terms that the evidence lacks, and a period that is not the question's.

    Questions and filings word things differently, so one common word may be missing unless `is_strict`.
    """
    missing = candidate.missing
    is_unnamed = any(term.is_name for term in missing)
    if missing and (is_strict or is_unnamed or candidate.coverage < _WELL_COVERED):
        is_absent = any(term.is_name and search.is_unknown(term) for term in missing)
        is_far = is_absent or candidate.coverage < (_WELL_COVERED if is_unnamed else _PARTLY_COVERED)
        lacking = listed([f"“{term.typed}”" for term in missing], "or")
        yield Objection(
            BESIDE_THE_POINT if is_far else DOUBTFUL, f"The quoted text does not mention {lacking}."
        )
    if candidate.fit is Fit.OTHER:
        yield Objection(UNLIKELY, "The quoted text seems to be about another period.")
