"""What the checker found: for each claim, the check of each of its figures."""

from collections.abc import Iterable
from decimal import Decimal
from enum import StrEnum
from typing import NamedTuple

from ...core.evidence import Citation


class Verdict(StrEnum):
    SUPPORTED = "supported"
    CONTRADICTED = "contradicted"
    UNVERIFIED = "unverified"


def overall(verdicts: Iterable[Verdict]) -> Verdict:
    """One contradiction spoils the whole, and it is supported only if every part is."""
    found = set(verdicts)
    if Verdict.CONTRADICTED in found:
        return Verdict.CONTRADICTED
    return Verdict.SUPPORTED if found == {Verdict.SUPPORTED} else Verdict.UNVERIFIED


class Check(NamedTuple):
    """One figure, direction, comparison, quote or statement."""

    text: str
    status: Verdict
    reason: str
    """What the filings say, or why they could not settle it."""
    citations: tuple[Citation, ...] = ()
    value: Decimal | None = None
    """The filings' figure, in base units."""
    unit: str | None = None


class Finding(NamedTuple):
    """A sentence or a table's cell."""

    line: int
    text: str
    checks: tuple[Check, ...]

    @property
    def status(self) -> Verdict:
        return overall(check.status for check in self.checks)

    @property
    def deciding(self) -> list[Check]:
        return [check for check in self.checks if check.status is self.status]

    @property
    def reason(self) -> str:
        reasons = dict.fromkeys(check.reason for check in self.deciding)
        # The reason for a change opens with that for its level.
        return " ".join(each for each in reasons if not any(r.startswith(f"{each[:-1]},") for r in reasons))

    @property
    def citations(self) -> tuple[Citation, ...]:
        """Those of the deciding checks first."""
        return tuple(
            dict.fromkeys(each for check in (*self.deciding, *self.checks) for each in check.citations)
        )
