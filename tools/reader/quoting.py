"""Sentences as a short quotation with its citations."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from ...core.evidence import Citation
from .sentence import Sentence

LONGEST_ANSWER = 600
_SHORTEST_CUT, _LONG_CUT = 70, 400
_JOINT = len(" … ")
_LEGAL_ASIDE = re.compile(
    r"\s\((?:[^()]*[“\"]|(?:please )?see |as defined|as amended|discussed in|refer to)[^()]*\)"
)


class Quotation(NamedTuple):
    text: str
    citations: tuple[Citation, ...]


def with_items(sentences: Sequence[Sentence]) -> list[Sentence]:
    """Each sentence after its list's introduction or before its list, once."""
    whole = (each for one in sentences for each in (one.lead, one, *one.items) if each)
    return list(dict.fromkeys(whole))


def quote(sentences: Sequence[Sentence], limit: int) -> Quotation:
    """As many of the sentences as fit, in the order given. Each citation keeps its whole sentence."""
    texts = [each.text for each in sentences]
    if sum(map(len, texts)) > limit:
        texts = [_LEGAL_ASIDE.sub("…", each) for each in texts]
    listed = _listed(sentences)
    share = _fair_share(
        [len(texts[at]) for at in listed], limit - sum(map(len, texts[: min(listed, default=0)]))
    )
    whole, citations = "", []
    for at, (sentence, text) in enumerate(zip(sentences, texts, strict=True)):
        joint = _joint(sentences[at - 1], sentence) if at else ""
        room = limit - len(f"“{whole}{joint}”")
        if at and room < min(len(text), _SHORTEST_CUT):
            break
        whole += joint + _shortened(text, min(room, share) if at in listed else room)
        citations += sentence.parts
    return Quotation(f"“{whole}”", tuple(citations))


def _joint(before: Sentence, sentence: Sentence) -> str:
    return " • " if sentence.lead else " " if sentence.before is before else " … "


def _listed(sentences: Sequence[Sentence]) -> list[int]:
    """The places of a list's items or of separate answers, none of which may crowd out the rest."""
    items = [at for at, each in enumerate(sentences) if each.lead]
    is_scattered = any(each.before is not before for before, each in pairwise(sentences))
    return items or list(range(len(sentences) * is_scattered))


def _fair_share(lengths: Sequence[int], room: int) -> int:
    """The length to which the longer texts must be cut for all to fit."""
    for done, length in enumerate(sorted(lengths)):
        share = room // (len(lengths) - done) - 2 * _JOINT
        if length > share:
            return max(share, _SHORTEST_CUT)
        room -= length + _JOINT
    return max(lengths, default=0)


def _shortened(text: str, limit: int) -> str:
    """Cut at a clause's end if one is near, or else between words."""
    if len(text) <= limit:
        return text
    if limit > _LONG_CUT and len(text) > 1.5 * limit:
        # A lawyer's sentence names the parties first and comes to the point last.
        ending = text[-limit // 3 :].partition(" ")[2]
        return f"{_shortened(text, min(limit - len(ending) - 1, _LONG_CUT))} {ending}"
    kept = text[: max(limit - 1, 0)]
    clause = max(kept.rfind(", "), kept.rfind("; "))
    return (kept[:clause] if clause > 0.85 * limit else kept.rpartition(" ")[0] or kept).rstrip(",;…") + "…"
