"""What a label or heading says of the unit of the figures that it covers."""

import re
from functools import lru_cache
from typing import NamedTuple

from ...core.quantities import COUNT, DAYS, PERCENT, RATIO
from .headings import read_heading
from .scale_notes import DOLLAR, NO_NOTE, ScaleNote, read_note
from .vocabulary import traits

MONEY, SHARES, PER_SHARE = "money", "shares", "per_share"

_QUOTED_AMOUNT = re.compile(
    r"[$£€] ?\.?\d|\d ?(?:%|p\b|cents|days|million|shares)|\d,\d{3}|\d\.\d"
    r"|(?:shares|issued|outstanding)\W+(?:of )?\d"
)
_SHARES_FOR_EPS = re.compile(
    r"\b(?:shares|units|denominator|number|anti-?dilutive)\b.*\b(?:per|eps)\b(?!.*price)", re.I
)


class Sense(NamedTuple):
    kind: str | None = None
    note: ScaleNote = NO_NOTE
    minor: bool = False
    """In pence or cents."""

    def over(self, outer: "Sense") -> "Sense":
        if self is SILENT or outer is SILENT:
            return outer if self is SILENT else self
        return Sense(self.kind or outer.kind, self.note.over(outer.note), self.minor or outer.minor)


SILENT = Sense()


@lru_cache(maxsize=1 << 14)
def read_sense(text: str) -> Sense:
    note, words = read_note(text)
    kind = _kind(words) or (SHARES if note.share_scale and note.scale is None else None)
    is_minor = "minor_unit" in traits(words) and kind in (None, PER_SHARE)
    sense = Sense(PER_SHARE if is_minor else kind, note, is_minor)
    return SILENT if sense == SILENT else sense


def _kind(words: str) -> str | None:
    found = traits(words)
    kind = next((kind for kind in (PER_SHARE, SHARES, PERCENT, RATIO, DAYS, COUNT) if kind in found), None)
    if kind == PER_SHARE and _SHARES_FOR_EPS.search(words):
        return SHARES
    # "Dividends ($1.20 per share)" gives its rate in the label, and an amount in the cell.
    quotes_a_rate = kind and _QUOTED_AMOUNT.search(words) and not words.startswith("%")
    return MONEY if quotes_a_rate or (MONEY in found and "never_money" not in found) else kind


@lru_cache(maxsize=1 << 10)
def innermost_sense(texts: tuple[str, ...]) -> Sense:
    sense = SILENT
    for text in texts:
        sense = read_sense(text).over(sense)
    return sense


def column_sense(texts: tuple[str, ...]) -> Sense:
    """A sign or scale at the very foot of a heading overrules the words above it."""
    sense = innermost_sense(texts)
    last = texts[-1] if texts else ""
    if last.endswith("%"):
        return sense._replace(kind=PERCENT)
    is_amount = last == DOLLAR or read_heading(last).words.startswith("$ ")
    if (is_amount and sense.kind != PER_SHARE) or (sense.kind == PERCENT and read_sense(last).note.scale):
        return sense._replace(kind=MONEY)
    return sense
