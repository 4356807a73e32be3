"""How often the linker finds the slots that a question has."""

import json
from datetime import date
from pathlib import Path
from typing import Any

from ..assistant import Assistant
from ..assistant.batch import read_lines
from ..core.formulas import terms
from ..tools.linker import Link, Linker, When

KINDS = ("companies", "periods", "measures", "numbers", "qualifier")


def run(data: Path, assistant: Assistant, details: bool = False) -> dict[str, Any]:
    """Each line has a `question` and the expected `companies` (tickers), `periods`, `measures` (catalogue
    keys), `numbers` and `qualifier`. A slot is one company, period, measure or number, expected or found.
    """
    linker = assistant.tools.linker
    asked = [json.loads(line) for line in read_lines(data) if line.strip()]
    pairs = [(each, _slots(linker, linker.link(each["question"]))) for each in asked]
    sets = [(set(each[kind]), set(found[kind])) for each, found in pairs for kind in KINDS[:-1]]
    wrong = [
        {kind: found[kind] for kind in KINDS if not _same(each[kind], found[kind])} for each, found in pairs
    ]
    result = {
        "questions": len(pairs),
        "slot_accuracy": round(sum(len(a & b) for a, b in sets) / sum(len(a | b) for a, b in sets), 4),
        "all_slots_right": round(sum(not each.keys() - {"qualifier"} for each in wrong) / len(pairs), 4),
        "by_kind": {kind: round(sum(kind not in each for each in wrong) / len(pairs), 4) for kind in KINDS},
    }
    misses = [{**each, "found": found} for each, found in zip(asked, wrong, strict=True) if found]
    return result | ({"misses": misses} if details else {})


def _same(expected: Any, found: Any) -> bool:
    return expected == found if isinstance(expected, bool) else set(expected) == set(found)


def _slots(linker: Linker, link: Link) -> dict[str, Any]:
    guess = None if link.measures else linker.guess(link)
    formulas = [measure.formula for measure in link.measures or filter(None, [guess])]
    return {
        "companies": [ticker for company in link.companies for ticker in company.tickers[:1]],
        "periods": [name for when in link.periods if (name := _period_name(when))],
        "measures": [term.key for formula in formulas for term in terms(formula) if term.key],
        "numbers": [float(each.value) for each in link.numbers],
        "qualifier": guess is None and any(word.narrows for word in link.leftover),
    }


def _period_name(when: When) -> str | None:
    """`FY2022`, `Q2 FY2023`, `H1 FY2023`, `CY2022` or an ISO date; None for a relative period."""
    mention = when.mention
    if mention is None or when.back or not mention.is_anchored:
        return None
    if mention.date_year and mention.month and mention.day:
        return date(mention.date_year, mention.month, mention.day).isoformat()
    part = f"Q{mention.quarter} " if mention.quarter else f"H{mention.half} " if mention.half else ""
    return f"{part}{'CY' if mention.calendar else 'FY'}{mention.year or mention.date_year}"
