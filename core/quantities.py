"""Numbers as documents and people write them, and as Tieout shows them."""

import re
from collections.abc import Iterable, Iterator
from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache
from typing import NamedTuple

PERCENT, RATIO, DAYS, COUNT = "percent", "ratio", "days", "count"

_CODES = "USD GBP EUR JPY CAD AUD CHF CNY HKD INR SEK NOK DKK SGD ZAR NZD"
CURRENCIES = {
    **{"us$": "USD", "c$": "CAD", "a$": "AUD", "hk$": "HKD", "s$": "SGD", "nz$": "NZD", "r$": "BRL"},
    **{"$": "USD", "£": "GBP", "€": "EUR", "¥": "JPY", "₹": "INR", "rmb": "CNY"},
    **{code.lower(): code for code in _CODES.split()},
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


def _any_of(words: Iterable[str]) -> str:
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


class CellNumber(NamedTuple):
    """A table cell's figure. `scale` and `unit` are None unless the cell itself states them."""

    number: Decimal
    scale: int | None = None
    unit: str | None = None
    is_year: bool = False
    """It could as well be a year: 2023, but not 2,023."""


FOOTNOTE_MARK = (
    r"(?:\((?:\d\d?|[a-zA-Z]|[ivx]{2,4})(?:, ?(?:\d\d?|[a-z]))*\)|\[\w\w?\]|[*†‡§#^¹²³⁴⁵⁶⁷⁸⁹]+\d?)"
)
_CELL_SUFFIXES: dict[str, tuple[str | None, int]] = {
    **_SUFFIXES,
    **{word: (None, scale) for word, scale in SCALES.items()},
    **dict.fromkeys(["pt", "pts", "pp", "ppt", "ppts", "points", "%pts"], (PERCENT, 0)),
    **dict.fromkeys(["p", "pence"], ("GBP/share", -2)),
    **dict.fromkeys(["c", "¢", "cents", "cps"], ("/share", -2)),
    **dict.fromkeys(["year", "years", "yrs", "months"], (COUNT, 0)),
    "times": (RATIO, 0),
}
_PLAIN_CELL = re.compile(r"(\$ *)?(\()?((?:[1-9]\d{0,2}(?:,\d{3})*|0)(?:\.\d+)?)(?(2)\))", re.A)
_CELL = re.compile(
    rf"""(?P<open>\(\s*)?(?P<minus>[-−–△▲]\s?(?=\D*\d)|\+\s?)?(?:(?P<currency>{_any_of(CURRENCIES)})\s*)?
    (?:(?P<inner>[-−–(]\s*)?(?P<number>
        [1-9]\d{{0,2}}(?:,\d{{3}})+(?:\.\d+)? | [1-9]\d?(?:,\d\d)+,\d{{3}}(?:\.\d+)?
      | [1-9]\d{{0,2}}(?:[\ ’']\d{{3}})+(?:\.\d+)? | (?:0|[1-9]\d{{0,17}})(?:\.\d+)? | \.\d+
    ) | [-−–—]{{1,3}} | nil | -0-)
    (?P<close>\s*\))?\s*(?P<suffix>{_any_of(_CELL_SUFFIXES)})?(?P<late>\s*\))?(?:[\s,]*{FOOTNOTE_MARK})*""",
    re.I | re.X,
)
_SWAP_MARKS = str.maketrans(".,", ",.")
_DROP_GROUPING = str.maketrans("", "", ", ’'")


@lru_cache(maxsize=1 << 15)
def read_cell(text: str, decimal_comma: bool = False) -> CellNumber | None:
    """The figure that fills a table cell: `$ (1,577)`, `4.2 %`, `12.5p`, `310(a)`. A dash is zero."""
    if decimal_comma:
        text = text.translate(_SWAP_MARKS)
    if plain := _PLAIN_CELL.fullmatch(text):
        dollar, bracket, digits = plain.groups()
        number = Decimal(digits.replace(",", ""))
        return CellNumber(-number if bracket else number, None, "USD" if dollar else None)
    match = None if len(text) > 3 and text[:4].isalpha() else _CELL.fullmatch(text)
    if match is None:
        return None
    digits = match["number"] or "0"
    number = Decimal(digits.translate(_DROP_GROUPING))
    unit, scale = _CELL_SUFFIXES.get((match["suffix"] or "").lower(), (None, None))
    unit = unit or CURRENCIES.get((match["currency"] or "").lower())
    negative = match["open"] or match["inner"] or (match["minus"] or "+")[0] != "+"
    is_year = (
        len(digits) == 4 and "1950" <= digits <= "2099" and digits.isdecimal() and match.start("number") == 0
    )
    return CellNumber(-number if negative else number, scale, unit, is_year and scale is None)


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
