"""Notes such as "(in millions, except per share amounts)" and "£'000"."""

import re
from functools import lru_cache
from typing import NamedTuple

from ...core.quantities import CURRENCIES, SCALES

DOLLAR = "$"
"""A dollar of no stated country, which is the document's own."""

_NAMES = {
    **{"u.s. dollars": "USD", "us dollars": "USD", "united states dollars": "USD", "u.s.$": "USD"},
    **{"canadian dollars": "CAD", "cdn$": "CAD", "australian dollars": "AUD", "swiss francs": "CHF"},
    **{"yen": "JPY", "euro": "EUR", "euros": "EUR", "sterling": "GBP", "rupees": "INR", "renminbi": "CNY"},
    **CURRENCIES,
    **{"dollars": DOLLAR, "$": DOLLAR},
}
_CURRENCY = "|".join(re.escape(name) for name in sorted(_NAMES, key=len, reverse=True))
_HINT = re.compile(
    r"illion|ousand|000|[$£€¥₹]|dollar|yen|euro|sterling|usd|eur|gbp|chf|[sdn][eko]k|rmb|[ca][au]d|jpy"
)
_ABBREVIATIONS = {
    "thous.": "thousands",
    "mill.": "millions",
    "mil.": "millions",
    "(mm)": "(millions)",
    "(000)": "(thousands)",
}
_SCALE = re.compile(
    rf"""(?:(?<![\d.,])(?<!\d\ )|(?<=\b20\d\d\ ))
      (?:\b(?P<word>thousand|[mb]illion)s?\b|['’‘]?000(?:['’]?s)?(?![\d,]))
    | (?<![a-z])(?:{_CURRENCY})\ ?['’]?(?P<short>mm|mn|bn|[mkb])\b
    | \b(?P<prefix>[mkt])(?=(?:eur|sek|nok|dkk|usd|chf)\b)""",
    re.X,
)
_NAMED_CURRENCY = re.compile(
    rf"(?:(?<![a-z])|(?<=\b[mkt]))(?:{_CURRENCY})(?:(?![a-z])|(?=[mkb]n?\b|mm\b))(?! ?\.?(?!20\d\d\b)[1-9])"
)
_SHARES = re.compile(
    r"(?<!per )(?<!per-)(?<!per common )(?<!per ordinary )"
    r"\b(?:shares|units|options|share(?=,| and| data| amounts| counts| num| in\b))\b"
)
_MONEY = re.compile(r"dollars|amounts|[$£€¥]|\band shares?\b")
_BARE_CURRENCY = re.compile(
    rf"""(?:^|\()(?:(?:all\ |amounts\ |expressed\ |stated\ |presented\ )*in\ )?(?:{_CURRENCY})
      (?:,?\ (?:except|unless)[^()]*)?(?:\)|$)
    | \ (?:[A-Z]{{0,2}}\$|[£€¥])$""",
    re.I | re.X,
)
_LEAD_IN = "all|tabular|amounts?|figures|dollars?|and|shares|expressed|stated|presented|are|in|of"
_NOTE = re.compile(
    rf"""\([^()]*(?:illions?|ousands?|000)\b[^()]*(?:\)|$)                      # wholly in brackets
    | \(?(?:(?:\b(?:{_LEAD_IN})\b|(?<![a-z])(?:{_CURRENCY}))[,'’]?\ ?){{0,8}}   # or "Dollars in"
      (?: \b(?:thousand|[mb]illion)s?\b | (?<![\d,])['’‘]?000(?:['’]?s)?(?![\d,])
        | (?<![a-z])(?:{_CURRENCY})\ ?['’]?(?:mm|mn|bn|[mkb])\b )
      (?:\ (?:of\ )?(?:{_CURRENCY})(?![a-z]))?
      (?:[,;\ ]+(?:except|unless).*?(?=\b(?:as\ of|at|for\ the|years?|three|six|nine)\b|$))?\)?
    | {_BARE_CURRENCY.pattern}
    """,
    re.I | re.X,
)


class ScaleNote(NamedTuple):
    """Each part is None where the text is silent on it."""

    scale: int | None = None
    currency: str | None = None
    share_scale: int | None = None

    def over(self, outer: "ScaleNote") -> "ScaleNote":
        """This note, with what it leaves unsaid taken from a more general one."""
        if self is NO_NOTE:
            return outer
        return ScaleNote(
            outer.scale if self.scale is None else self.scale,
            self.currency or outer.currency,
            outer.share_scale if self.share_scale is None and self.scale is None else self.share_scale,
        )


NO_NOTE = ScaleNote()


@lru_cache(maxsize=1 << 13)
def read_note(text: str) -> tuple[ScaleNote, str]:
    """The note in a heading or label, and the text without it."""
    for short, word in _ABBREVIATIONS.items() if "(" in text else ():
        text = text.replace(short, word)
    lowered = text.lower()
    if not _HINT.search(lowered):
        return NO_NOTE, text
    scale, share_scale = _scales(lowered)
    if scale is None and share_scale is None and not _BARE_CURRENCY.search(text):
        return NO_NOTE, text
    names = [_NAMES[match[0]] for match in _NAMED_CURRENCY.finditer(lowered)]
    currency = min(names, key=lambda name: name == DOLLAR, default=None)
    return ScaleNote(scale, currency, share_scale), " ".join(_NOTE.sub(" ", text).split())


def _scales(text: str) -> tuple[int | None, int | None]:
    """The powers of ten for money and for share counts."""
    scale = share_scale = None
    read_to = 0
    for match in _SCALE.finditer(text):
        power = SCALES.get(match["word"] or match["short"] or match["prefix"] or "k", 3)
        subject = text[read_to : match.start()].rpartition("(")[2]
        read_to = match.end()
        of_shares = text.startswith((" of shares", " shares"), read_to)
        if of_shares or _SHARES.search(subject):
            share_scale = power
            if of_shares or not _MONEY.search(subject):
                continue
        scale = power if scale is None else scale
    if scale and share_scale is None and _SHARES.search(text[read_to:].partition("except")[2]):
        share_scale = 0
    return scale, share_scale
