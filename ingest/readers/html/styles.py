"""The little of CSS that bears on reading: what is hidden, raised, indented or starts a page."""

import re
from functools import lru_cache
from typing import NamedTuple

_LENGTH = re.compile(r"(-?(?:\d+\.?\d*|\.\d+))(pt|px|em|in|cm|mm|%)?")
_POINTS = {"pt": 1.0, "px": 0.75, "em": 10.0, "in": 72.0, "cm": 28.35, "mm": 2.835, "%": 3.0, None: 0.75}
_BREAKS = ("always", "page", "left", "right")


class Style(NamedTuple):
    hidden: bool
    raised: bool
    inline: bool
    indent: float
    breaks_before: bool
    breaks_after: bool


@lru_cache(maxsize=8192)
def read_style(style: str) -> Style:
    pairs = (rule.partition(":") for rule in style.lower().split(";"))
    rules = {name.strip().removeprefix("page-"): value.strip() for name, _, value in pairs}
    is_lifted = rules.get("position") == "relative" and rules.get("top", "").startswith("-")
    return Style(
        hidden=rules.get("display") == "none" or rules.get("visibility") == "hidden",
        raised=is_lifted or rules.get("vertical-align") == "super",
        inline=rules.get("display") == "inline",
        indent=_left(rules, "padding") + _left(rules, "margin") + _points(rules.get("text-indent", "")),
        breaks_before=rules.get("break-before") in _BREAKS,
        breaks_after=rules.get("break-after") in _BREAKS,
    )


def _left(rules: dict[str, str], box: str) -> float:
    sides = rules.get(box, "").split() or [""]
    shorthand = sides[3] if len(sides) > 3 else sides[min(1, len(sides) - 1)]
    return _points(rules.get(f"{box}-left", shorthand))


def _points(length: str) -> float:
    match = _LENGTH.match(length)
    return float(match[1]) * _POINTS[match[2]] if match else 0.0
