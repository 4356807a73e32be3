"""How often the six headline figures are found in the primary statements of a library's filings."""

from typing import Any

from ..assistant import Assistant
from ..core.periods import Period
from ..tools.figures.reading import from_statement

HEADLINES = ("revenue", "net_income", "total_assets", "operating_cash_flow", "capex", "eps_diluted")


def run(assistant: Assistant) -> dict[str, Any]:
    """For each filing's own year, or year to date. A filing that prints no such figure counts as a miss."""
    figures, missing, filings = assistant.tools.figures, [], 0
    for company in assistant.tools.linker.roster().companies:
        for document in company.documents:
            if not document.is_filing or document.period_end is None:
                continue
            filings += 1
            period = Period.ending(document.period_end, 3 * company.calendar.locate(document.period_end)[1])
            for key in HEADLINES:
                entries = [each for each in figures.catalogue.ingredients(key) if each.is_line_item]
                found = (from_statement(entry, period, [figures.filing(document)]) for entry in entries)
                if not any(figure and not figure.doubts for figure in found):
                    missing.append({"document": document.name, "line_item": key})
    sought = filings * len(HEADLINES)
    return {"filings": filings, "sought": sought, "found": sought - len(missing), "missing": missing}
