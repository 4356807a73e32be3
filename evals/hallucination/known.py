"""The figures that the cases are made from, and the wording that they are put in."""

import tomllib
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from ...assistant import Assistant
from ...core.catalogue import Entry
from ...core.evidence import Document
from ...core.periods import Period
from ...core.quantities import write_quantity
from ...tools.figures import reading
from ...tools.linker import Company

CASES = tomllib.loads(Path(__file__).with_name("cases.toml").read_text("utf-8"))
_YEARS_AWAY = 15


class Known(NamedTuple):
    """A line item as one filing's statements print it."""

    company: Company
    document: Document
    entry: Entry
    period: Period
    value: Decimal
    unit: str | None
    prior: Decimal | None
    to_date: Decimal | None
    """For a quarter, the year to date."""

    def written(self, value: Decimal) -> str:
        return write_quantity(value, self.unit)

    def say(self, template: str, **changed: str) -> str:
        year = self.period.end.year
        rose = self.prior is None or self.value > self.prior
        company = replace(self.company, name=self.company.name.partition(",")[0])
        said = {
            "company": company.name,
            "owner": company.owner,
            "item": self.entry.name,
            "period": self.company.calendar.name(self.period),
            "value": self.written(self.value),
            "moved": "rose" if rose else "fell",
            "opposite": "fall" if rose else "rise",
            "future": year + _YEARS_AWAY,
            "past": year - 2 * _YEARS_AWAY,
        }
        return template.format(**said | changed)


def known_figures(assistant: Assistant) -> Iterator[Known]:
    """From each company's latest annual and latest interim filing."""
    for company in assistant.tools.linker.roster().companies:
        latest: dict[bool, Document] = {}
        for document in company.documents:
            if document.is_filing and document.period_end:
                latest.setdefault(company.calendar.locate(document.period_end)[1] == 4, document)
        for document in latest.values():
            yield from _of_filing(assistant, company, document)


def _of_filing(assistant: Assistant, company: Company, document: Document) -> Iterator[Known]:
    filing, calendar = assistant.tools.figures.filing(document), company.calendar
    year, quarter = calendar.locate(document.period_end or calendar.year(2000).end)
    period = calendar.year(year) if quarter == 4 else calendar.quarter(year, quarter)
    for entry in (assistant.tools.linker.catalogue[key] for key in CASES["line_items"]):
        periods = (period, period.shifted(-12), Period.ending(period.end, 3 * quarter))
        now, *others = (reading.from_statement(entry, each, [filing]) for each in periods)
        if now and now.value > 0 and not now.doubts:
            prior, to_date = (each.value if each and 0 < each.value != now.value else None for each in others)
            yield Known(company, document, entry, period, now.value, now.unit, prior, to_date)
