"""A document's text, prepared once for the many small searches that identify it."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from datetime import date
from pathlib import Path
from typing import Any

from ...core.dates import find_dates
from ..layout import Layout

CUES: dict[str, Any] = tomllib.loads(Path(__file__).with_name("cues.toml").read_text(encoding="utf-8"))

OPENING = 3000
"""How many characters hold the title, the dateline and the first paragraph."""

_SEC_FORM = re.compile(
    r"(?:^\W*|20549\W+)form\s*(10\W?[kq]|8\W?k|[24]0\W?f)(?:t|sb|405)?(?:/a)?\b", re.I | re.M
)
_COVER_WORDING = re.compile(r"pursuant\s+to\s+section|exact\s+name\s+of", re.I)
_PAGES_BEFORE_COVER = 60


class Wording:
    """`flat` is the whole text on one line and `lower` the same in lower case, offset for offset."""

    def __init__(self, layout: Layout) -> None:
        self.declared = layout.declared
        self.pages = [page.text for page in layout.pages if page.text]
        self.has_tables = sum(len(page.grids) for page in layout.pages) > 1
        self.flat = flatten(" ".join(self.pages))
        # The dotted capital I is the one letter that grows when it is lowered.
        self.lower = self.flat.replace("İ", "I").lower()
        self.cover, self.sec_form = _sec_cover(self.pages)

    def after(self, cues: Iterable[str], width: int) -> Iterator[str]:
        """What follows each use of each cue, in its printed case."""
        for cue in cues:
            for position in self.positions(cue):
                yield self.flat[position + len(cue) : position + len(cue) + width]

    def positions(self, cue: str) -> Iterator[int]:
        position = self.lower.find(cue)
        while position >= 0:
            yield position
            position = self.lower.find(cue, position + 1)


def flatten(text: str) -> str:
    return " ".join(text.replace("’", "'").split())


def full_dates(text: str) -> Iterator[date]:
    for each in find_dates(text.replace(" day of ", " ")):
        if each.year and each.day:
            yield date(each.year, each.month, each.day)


def _sec_cover(pages: list[str]) -> tuple[str, str | None]:
    """The SEC cover and its form. A glossy report may wrap many pages around it."""
    for index, page in enumerate(pages[:_PAGES_BEFORE_COVER]):
        match = _SEC_FORM.search(page) if "20549" in page or index == 0 else None
        if match and (_COVER_WORDING.search(page) or (index == 0 and match.start() < 300)):
            code = re.sub(r"\W", "", match[1]).upper()
            return "\n".join(pages[index : index + 2])[:9000], f"{code[:-1]}-{code[-1]}"
    return "", None
