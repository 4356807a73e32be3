"""The currency that a document reports in."""

import re
from collections import Counter

from ...core.quantities import CURRENCIES
from .wording import CUES, Wording

_CODES = {name: code for code, names in CUES["currency"]["names"].items() for name in names}
_NAME = re.compile(rf"\b({'|'.join(map(re.escape, _CODES))})s?(?![a-z])")
_DOLLARS = {code for name, code in _CODES.items() if "dollar" in name or "peso" in name}
_SIGNS = [sign for sign in CURRENCIES if not sign.isalpha()]
_US_FORMS = ("10-K", "10-Q", "8-K")
_DOMINANT = 20
# A US filer may say once or twice what a subsidiary reports in.
_FEWEST_FOR_US_FILER = 4


def find_currency(wording: Wording) -> str | None:
    """The currency that the accounts say they are in, unless the printed signs plainly say otherwise."""
    names = (_NAME.search(text.lower()) for text in wording.after(CUES["currency"]["cues"], 44))
    stated = Counter(_CODES[name[1]] for name in names if name)
    printed = _printed(wording)
    if not stated and wording.sec_form in _US_FORMS:
        return "USD"
    if not stated:
        return printed.most_common(1)[0][0] if printed else None
    code, statements = stated.most_common(1)[0]
    if wording.sec_form in _US_FORMS and statements < _FEWEST_FOR_US_FILER:
        return "USD"
    if printed:
        commonest, count = printed.most_common(1)[0]
        could_be_it = commonest == "USD" and code in _DOLLARS
        if not could_be_it and count > _DOMINANT * (statements + printed[code]):
            return commonest
    return code


def _printed(wording: Wording) -> Counter[str]:
    counts: Counter[str] = Counter()
    for sign in _SIGNS:
        counts[CURRENCIES[sign]] += (
            wording.lower.count(sign) if len(sign) == 1 else wording.lower.count(f" {sign}")
        )
    if not wording.sec_form:
        for code in CUES["currency"]["names"]:
            counts[code] += wording.flat.count(code) if code in CURRENCIES.values() else 0
    return +counts
