"""What a filing's inline XBRL tags say of its numbers and of itself. Names are as HTML lowers them."""

from datetime import date
from decimal import Decimal
from typing import NamedTuple

from lxml.etree import _Element

from ....core.periods import Period
from ....core.quantities import COUNT, PERCENT, RATIO, find_quantities
from ...layout import Tag
from ..flow import clean

NUMBER = "ix:nonfraction"
_TEXT = "ix:nonnumeric"
_SCALES = {str(power): power for power in range(-6, 13)}


class _Context(NamedTuple):
    period: Period
    members: tuple[str, ...]


class Tags:
    def __init__(self, root: _Element) -> None:
        resources = [each for holder in root.iter("ix:resources") for each in holder.iter()]
        self._contexts = {each.get("id"): _context(each) for each in resources if _name(each) == "context"}
        self._units = {each.get("id"): _unit(each) for each in resources if _name(each) == "unit"}
        self.declared: dict[str, str] = {}
        for element in root.iter(_TEXT):
            if (concept := element.get("name", "")).startswith("dei:"):
                self.declared.setdefault(concept, text_of(element))

    def read(self, element: _Element) -> Tag | None:
        """None where the tag is incomplete, so that the printed cell is read like any other."""
        context = self._contexts.get(element.get("contextref"))
        unit = self._units.get(element.get("unitref"))
        scale = _SCALES.get(element.get("scale", "0"))
        number = _number(element)
        if context is None or unit is None or scale is None or number is None:
            return None
        if unit == RATIO and scale < 0:
            unit, scale = PERCENT, scale + 2
        value = (-number if element.get("sign") == "-" else number).scaleb(scale)
        return Tag(element.get("name", ""), value, unit, scale, *context)


def text_of(element: _Element) -> str:
    return clean("".join(map(str, element.itertext())))


def _name(element: _Element) -> str:
    return str(element.tag).rpartition(":")[2]


def _context(element: _Element) -> _Context | None:
    parts = [(_name(each), (each.text or "").strip()) for each in element.iter()]
    try:
        days = {
            name: date.fromisoformat(text[:10])
            for name, text in parts
            if name in ("instant", "startdate", "enddate")
        }
        period = Period(days.get("startdate"), days.get("instant") or days["enddate"])
    except (ValueError, KeyError):
        return None
    return _Context(period, tuple(text for name, text in parts if name == "explicitmember"))


def _unit(element: _Element) -> str:
    measures = [(each.text or "").strip() for each in element.iter() if _name(each) == "measure"]
    scheme, _, name = "".join(measures[:1]).rpartition(":")
    if scheme.lower() == "iso4217":
        return name.upper() + ("/share" if measures[-1].lower().endswith("shares") else "")
    return RATIO if name == "pure" else COUNT


def _number(element: _Element) -> Decimal | None:
    form = element.get("format", "").replace("-", "")
    if form.endswith(("zerodash", "fixedzero", "numdash")):
        return Decimal(0)
    text = text_of(element).replace(" ", "")
    if "commadecimal" in form:
        text = text.replace(".", "").replace(",", ".")
    return next((quantity.number for quantity in find_quantities(text)), None)
