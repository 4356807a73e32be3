"""A spreadsheet cell as its number format shows it, since a sheet's headings describe what is shown."""

import re
from datetime import date
from decimal import ROUND_HALF_UP, Context, Decimal

from ...core.periods import write_date

_SECTION = re.compile(r'(?:"[^"]*"|\\.|[^;])+')
_TOKEN = re.compile(
    r'"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|\[\$(?P<sign>[^-\]]*)[^\]]*\]|\[[^\]]*\]|[_*].'
    r"|(?P<digits>\.?[#0][#0?,.]*)|(?P<bare>[^?])"
)
_UNFORMATTED = re.compile(r"general|@|[#0]e[-+]|\?/", re.I)
_EXCEL_DIGITS = Context(prec=15)
_WIDE = Context(prec=400, rounding=ROUND_HALF_UP)


def shown(value: object, number_format: str) -> str:
    if isinstance(value, date):
        return _shown_date(value, number_format.lower())
    if isinstance(value, bool) or not isinstance(value, int | float):
        return "" if value is None else str(value)
    number = _EXCEL_DIGITS.create_decimal(repr(value))
    sections = _SECTION.findall(number_format)
    if not sections or not number.is_finite() or _UNFORMATTED.search(sections[0]):
        return f"{number.normalize():f}"
    index = 1 if number < 0 and len(sections) > 1 else 2 if not number and len(sections) > 2 else 0
    text = _formatted(abs(number), sections[index])
    # A format may show a negative by its colour alone.
    return f"-{text}" if number < 0 and not any(mark in text for mark in "(-−–△▲") else text


def _shown_date(day: date, number_format: str) -> str:
    codes = re.sub(r'"[^"]*"|\[[^\]]*\]|\\.', "", number_format)
    if "m" not in codes:
        return str(day.year)
    return f"{day:%B %Y}" if "d" not in codes and day.day == 1 else write_date(day)


def _formatted(number: Decimal, section: str) -> str:
    tokens = list(_TOKEN.finditer(section))
    number = number.scaleb(2 * sum(token["bare"] == "%" for token in tokens))
    digits = next((token for token in tokens if token["digits"]), None)
    return "".join(
        _digits(number, token[0])
        if token is digits
        else token["quoted"] or token["escaped"] or token["sign"] or token["bare"] or ""
        for token in tokens
    ).strip()


def _digits(number: Decimal, pattern: str) -> str:
    """Each comma at the pattern's end divides by a thousand."""
    places = pattern.rstrip(",")
    number = number.scaleb(-3 * (len(pattern) - len(places)))
    rounded = number.quantize(Decimal(1).scaleb(-len(places.partition(".")[2])), context=_WIDE)
    return f"{rounded:,f}" if "," in places else f"{rounded:f}"
