"""A question put to a page, after any earlier turns."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from ...core.period_mentions import find_periods
from ...core.words import squeeze
from .page import Item, Kind, Line, Page, figures_in
from .wording import years

Turn = tuple[str, Decimal | None]
MAX_TURNS = 6


@dataclass
class Problem:
    """The page's lines and items, then a line for each earlier turn, and last the question's."""

    page: Page
    question: str
    earlier: list[str]
    """Earlier questions, latest first."""
    lines: list[Line]
    items: list[Item]

    @classmethod
    def pose(cls, question: str, page: Page, history: Sequence[Turn] = ()) -> "Problem":
        question = _spell_years(question)
        turns = [(_spell_years(asked), value) for asked, value in history[-MAX_TURNS:]]
        lines, items = list(page.lines), list(page.items)
        for back, (asked, value) in zip(range(len(turns), 0, -1), turns, strict=True):
            text = f"{asked} {'' if value is None else '#'}"
            if value is not None:
                year = next(iter(years(asked)), None)
                span = len(text) - 1, len(text)
                items.append(
                    Item(
                        Kind.EARLIER, len(lines), *span, f"{value:f}", value, label=asked, year=year, row=back
                    )
                )
            lines.append(Line(text, back))
        items += figures_in(question, len(lines), Kind.ASKED)
        lines.append(Line(question, 0))
        return cls(page, question, [asked for asked, _ in reversed(turns)], lines, items)

    @property
    def years(self) -> list[int]:
        """The years that the question names, or else those of the latest turn that names any."""
        return next(filter(None, map(years, [self.question, *self.earlier])), [])


def _spell_years(question: str) -> str:
    """ "FY23" becomes "2023", which is how a page heads the column."""
    for mention in reversed(find_periods(question)):
        written = question[mention.start : mention.stop]
        if mention.year and str(mention.year) not in written.replace(",", " ").split():
            quarter = f"quarter {mention.quarter} " if mention.quarter else ""
            if mention.quarter or not (mention.month or mention.months or mention.half):
                question = f"{question[: mention.start]}{quarter}{mention.year}{question[mention.stop :]}"
    return squeeze(question)
