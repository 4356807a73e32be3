"""Sentences as a short quotation with its citations."""

from collections.abc import Sequence
from typing import NamedTuple

from ...core.evidence import Citation
from .prose import Sentence

LONGEST_ANSWER = 600
_SHORTEST_CUT = 70
_GAP = " … "


class Quotation(NamedTuple):
    text: str
    citations: tuple[Citation, ...]


def with_items(sentences: Sequence[Sentence]) -> list[Sentence]:
    """Each sentence after its list's introduction or before its list, once."""
    whole = (each for one in sentences for each in (one.lead, one, *one.items) if each)
    return list(dict.fromkeys(whole))


def quote(sentences: Sequence[Sentence], limit: int) -> Quotation:
    """As many of the sentences as fit, in the order given. A list's items are all cut alike, so none crowds out the rest."""
    room = _item_room(sentences, limit)
    text, citations, last = "", [], None
    for sentence in sentences:
        joint = "" if last is None else " • " if sentence.lead else " " if sentence.before is last else _GAP
        left = limit - len(text) - len(joint) - len("“”")
        if last and left < min(len(sentence.text), _SHORTEST_CUT):
            break
        text += joint + shortened(sentence.text, min(left, room) if sentence.lead else left)
        citations += sentence.parts
        last = sentence
    return Quotation(f"“{text}”", tuple(citations))


def shortened(text: str, limit: int) -> str:
    """Cut at a clause's end if one is near, or else between words."""
    if len(text) <= limit:
        return text
    kept = text[: max(limit - 1, 0)]
    clause = max(kept.rfind(", "), kept.rfind("; "))
    return (kept[:clause] if clause > 0.85 * limit else kept.rpartition(" ")[0] or kept).rstrip(",;") + "…"


def _item_room(sentences: Sequence[Sentence], limit: int) -> int:
    lengths = sorted(len(each.text) + 3 for each in sentences if each.lead)
    first = next((at for at, each in enumerate(sentences) if each.lead), 0)
    left = limit - 2 - sum(len(each.text) + 3 for each in sentences[:first])
    for done, length in enumerate(lengths):
        share = left // (len(lengths) - done)
        if length > share:
            return max(share - 3, _SHORTEST_CUT)
        left -= length
    return limit
