"""Numbers as documents and people write them, and as Tieout shows them."""

import re
from collections.abc import Iterator
from decimal import ROUND_HALF_UP, Decimal
from typing import NamedTuple

PERCENT, RATIO, DAYS, COUNT = "percent", "ratio", "days", "count"

CURRENCIES = {
    **{"us$": "USD", "c$": "CAD", "a$": "AUD", "hk$": "HKD", "s$": "SGD", "nz$": "NZD", "r$": "BRL"},
    **{"$": "USD", "£": "GBP", "€": "EUR", "¥": "JPY", "₹": "INR", "rmb": "CNY"},
    **{code.lower(): code for code in "USD GBP EUR JPY CAD AUD CHF CNY HKD INR SEK NOK DKK SGD ZAR".split()},
}
SCALES = {
    **dict.fromkeys(["thousand", "thousands", "k"], 3),
    **dict.fromkeys(["million", "millions", "m", "mm", "mn"], 6),
    **dict.fromkeys(["billion", "billions", "b", "bn"], 9),
    **dict.fromkeys(["trillion", "trillions", "tn"], 12),
}
_SCALE_NAMES = {3: " thousand", 6: " million", 9: " billion", 12: " trillion"}
_SYMBOLS = {"USD": "$", "GBP": "£", "EUR": "€", "JPY": "¥", "INR": "₹"}
_SUFFIXES = {
    **dict.fromkeys(
        ["%", "percent", "per cent", "pct", "percentage point", "percentage points"], (PERCENT, 0)
    ),
    **dict.fromkeys(["bp", "bps", "basis point", "basis points"], (PERCENT, -2)),
    "x": (RATIO, 0),
    "days": (DAYS, 0),
}


def _any_of(words: dict[str, object] | dict[str, str] | dict[str, int] | dict[str, tuple[str, int]]) -> str:
    return "|".join(re.escape(word) for word in sorted(words, key=len, reverse=True))


_QUANTITY = re.compile(
    rf"""(?<![\w.,/])(?P<minus>[-−](?=\S))?
    (?:(?P<currency>{_any_of(CURRENCIES)})\s?(?P<inner>[-−(])?)?
    (?P<number>\d{{1,3}}(?:,\d{{3}})+(?:\.\d+)?|\d+(?:\.\d+)?|\.\d+)
    (?:(?<=\d)\)(?=\s(?:thou|[mb]ill|trill)))?
    (?:\s?(?P<scale>{_any_of(SCALES)})(?![\w&])|\s?(?P<suffix>{_any_of(_SUFFIXES)})(?!\w)|(?!\w|[.,]\d))""",
    re.I | re.X,
)


class Quantity(NamedTuple):
    """A number as written. `scale` is the power of ten written with it; `unit` is None if none is."""

    number: Decimal
    scale: int = 0
    unit: str | None = None
    start: int = 0
    stop: int = 0

    @property
    def value(self) -> Decimal:
        return self.number.scaleb(self.scale)


def is_money(unit: str | None) -> bool:
    return unit is not None and len(unit) == 3 and unit.isupper()


def is_per_share(unit: str | None) -> bool:
    return unit is not None and unit.endswith("/share")


def find_quantities(text: str) -> Iterator[Quantity]:
    """Each number in running text, with the currency, scale or percent sign written beside it."""
    for match in _QUANTITY.finditer(text):
        number = Decimal(match["number"].replace(",", ""))
        unit, scale = _SUFFIXES.get((match["suffix"] or "").lower(), (None, 0))
        yield Quantity(
            -number if match["minus"] or match["inner"] else number,
            SCALES[match["scale"].lower()] if match["scale"] else scale,
            CURRENCIES[match["currency"].lower()] if match["currency"] else unit,
            *match.span(),
        )


def write_quantity(
    value: Decimal, unit: str | None, scale: int | None = None, places: int | None = None
) -> str:
    """`$1,577 million`, `43.5%`, `0.63`. Money takes the given power of ten, or else one that suits it."""
    if scale is None:
        scale = 6 if (is_money(unit) or unit == COUNT) and abs(value) >= 10**6 else 0
    number = abs(value).scaleb(-scale)
    if places is not None:
        digits = f"{number.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP):,f}"
    else:
        shown = 1 if number >= 100 and not is_per_share(unit) else 2 if number >= Decimal("0.1") else 4
        digits = f"{number.quantize(Decimal(1).scaleb(-shown), ROUND_HALF_UP):,f}"
        if not (is_per_share(unit) or unit == RATIO) or shown > 2:
            digits = digits.rstrip("0").rstrip(".")
    text = digits + _SCALE_NAMES.get(scale, "")
    if unit and (is_money(unit) or is_per_share(unit)):
        text = _SYMBOLS.get(unit[:3], f"{unit[:3]} ") + text + (" per share" if is_per_share(unit) else "")
    return ("-" if value < 0 else "") + text + {PERCENT: "%", DAYS: " days"}.get(unit or "", "")
