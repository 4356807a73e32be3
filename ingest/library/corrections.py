"""Reviewers' corrections to figures, and the names for cells that let them outlast a reading of the file."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from ...core.evidence import Fact

CellId = str
"""`digest:page:mark`. The mark is a hash of the printed row and figure, so the name holds no text."""


class Correction(NamedTuple):
    cell: CellId
    source: CellId
    """The cell to cite: the same one, unless the reviewer picked another."""
    value: Decimal
    reviewer: str


def place(cell: CellId) -> tuple[str, int]:
    """The file's digest and the page."""
    digest, page, _ = cell.split(":")
    return digest, int(page)


def cells_on(digest: str, page: int, facts: Sequence[Fact]) -> dict[CellId, int]:
    """Where each of the page's cells is in `facts`. Only what is printed counts, not how it was read."""
    seen: Counter[str] = Counter()
    cells = {}
    for position, fact in enumerate(facts):
        if fact.page == page:
            printed = "".join(f"{fact.quote}|{fact.printed}".split())
            seen[printed] += 1
            mark = hashlib.blake2b(f"{printed}|{seen[printed]}".encode(), digest_size=8).hexdigest()
            cells[f"{digest}:{page}:{mark}"] = position
    return cells


def corrected(facts: Sequence[Fact], corrections: Sequence[Correction]) -> tuple[Fact, ...]:
    """A corrected fact keeps its position, label and period, so that every lookup finds it as before."""
    pages = {place(cell) for each in corrections for cell in (each.cell, each.source)}
    positions = {cell: at for digest, page in pages for cell, at in cells_on(digest, page, facts).items()}
    result = list(facts)
    for each in corrections:
        if each.cell in positions and each.source in positions:
            at = positions[each.cell]
            result[at] = replaced(facts[at], facts[positions[each.source]], each.value, each.reviewer)
    return tuple(result)


def replaced(fact: Fact, source: Fact, value: Decimal, reviewer: str) -> Fact:
    evidence = {name: getattr(source, name) for name in ("page", "quote", "printed", "scale", "box", "ocr")}
    return fact._replace(**evidence, value=value, confidence=1.0, corrected_by=reviewer)
