"""One document's facts, arranged for lookup."""

from collections.abc import Iterable, Sequence
from datetime import timedelta
from functools import cached_property

from ...core.evidence import Document, Fact
from ...core.periods import Period
from ..linker.timing import NEAR
from .statements import Statements

_A_WEEK_OR_SO = timedelta(days=9)


def is_same(printed: Period, asked: Period) -> bool:
    """A month-end stands for any 52/53-week date near it; another day is meant to within a week."""
    is_month_end = (asked.end + timedelta(days=1)).day == 1
    return printed.months == asked.months and abs(printed.end - asked.end) < (
        NEAR if is_month_end else _A_WEEK_OR_SO
    )


def printed_as(asked: Period, periods: Iterable[Period]) -> Period | None:
    matching = (each for each in periods if is_same(each, asked))
    return min(matching, key=lambda each: abs(each.end - asked.end), default=None)


class Filing:
    def __init__(self, document: Document, facts: Sequence[Fact]) -> None:
        self.document, self.facts = document, facts

    @cached_property
    def statements(self) -> Statements:
        return Statements(self.document, self.facts)

    @cached_property
    def _by_period(self) -> dict[Period | None, list[Fact]]:
        grouped: dict[Period | None, list[Fact]] = {}
        for fact in self.facts:
            grouped.setdefault(fact.period, []).append(fact)
        return grouped

    def is_about(self, period: Period) -> bool:
        end = self.document.period_end
        return end is None or is_same(Period(None, end), Period(None, period.end))

    def facts_for(self, period: Period) -> list[Fact]:
        """Those over the period or at its end; undated ones too, if the document is about that period."""
        asked = (period, Period(None, period.end))
        return [
            fact
            for printed, facts in self._by_period.items()
            if (any(is_same(printed, each) for each in asked) if printed else self.is_about(period))
            for fact in facts
        ]
