"""What a document holds once it is read, and what an answer points to."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from enum import StrEnum
from typing import NamedTuple

from .periods import FiscalCalendar, Period

Box = tuple[float, float, float, float]
"""Left, bottom, right and top, in PDF points from the page's bottom left corner."""

ANNUAL_FORMS = frozenset({"10-K", "20-F", "40-F", "annual report"})
INTERIM_FORMS = frozenset({"10-Q", "interim report"})


class Statement(StrEnum):
    """The consolidated primary statements. A note, a summary or a parent-only statement is none of them."""

    INCOME = "income"
    BALANCE = "balance"
    CASH_FLOW = "cash_flow"
    COMPREHENSIVE = "comprehensive"
    EQUITY = "equity"


@dataclass(frozen=True, slots=True)
class Document:
    name: str
    pages: int
    company: str | None = None
    ticker: str | None = None
    form: str | None = None
    """One of the annual or interim forms, `8-K`, `earnings release` or `transcript`."""
    filed_on: date | None = None
    period_end: date | None = None
    calendar: FiscalCalendar = FiscalCalendar()
    currency: str | None = None
    warnings: tuple[str, ...] = ()
    """What the reader should know: unusable pages, OCR, statements that do not tie out."""

    @property
    def is_filing(self) -> bool:
        return self.form in ANNUAL_FORMS or self.form in INTERIM_FORMS


class Table(NamedTuple):
    number: int
    """Counts from 0 within the document. A table that continues overleaf keeps its number."""
    page: int
    title: str
    """The heading over it."""
    caption: str = ""
    """The sentence that introduces it, if any."""
    section: str = ""
    statement: Statement | None = None


class Fact(NamedTuple):
    """One printed figure. A named tuple, because a filing has thousands and they cross processes."""

    document: str
    page: int
    label: str
    """The row's label without footnote marks; in prose, the words that say what the figure is."""
    value: Decimal
    """In base units, with the printed sign: `(1,577)` in millions is -1577000000, and 43.3% is 43.3."""
    unit: str
    """A currency code, a code with `/share`, `percent`, `ratio`, `days` or `count`."""
    scale: int
    """The power of ten that the printed digits were multiplied by."""
    period: Period | None
    printed: str
    """The cell or phrase as it stands on the page. A dash is a fact with the value 0."""
    quote: str
    """The whole row or sentence. It stands in the page's text, white space aside."""
    table: Table | None = None
    """None for a figure in prose."""
    row: int = 0
    column: int = 0
    parents: tuple[str, ...] = ()
    """The heading rows that the row stands under, outermost first."""
    columns: tuple[str, ...] = ()
    """The column's headings, top first, less those that only give its period or scale."""
    entity: str | None = None
    """Set only where the figure is not the consolidated company's: a subsidiary, or the parent alone."""
    box: Box | None = None
    concept: str | None = None
    """The filer's XBRL tag, such as `us-gaap:Revenues`, where the figure has one."""
    is_total: bool = False
    """The row is labelled as a total, or is the sum of rows above it."""
    confidence: float = 0.9
    """1 if tagged or tied out, 0.9 if read cleanly, under 0.7 if a check failed or the scale is a guess."""
    ocr: bool = False
    corrected_by: str | None = None
    """The reviewer who put this figure in place of the one that was read."""

    @property
    def citation(self) -> "Citation":
        return Citation(self.document, self.page, self.quote, self.box)


class Passage(NamedTuple):
    """A stretch of one page's text."""

    document: str
    page: int
    text: str
    section: str = ""
    score: float = 0.0


class Citation(NamedTuple):
    document: str
    page: int
    quote: str
    box: Box | None = None


class Point(NamedTuple):
    """One of several figures in an answer, for a chart."""

    name: str
    period: str
    value: Decimal
    unit: str | None


@dataclass(frozen=True, slots=True)
class Claim:
    """What a tool returns: a proposed answer with its evidence, which the gate has yet to check."""

    text: str
    citations: tuple[Citation, ...]
    value: Decimal | None = None
    unit: str | None = None
    verdict: bool | None = None
    program: str | None = None
    """Run as it stands, it gives `value` (or `verdict`, where there is no value)."""
    operands: tuple[Fact, ...] = ()
    confidence: float = 1.0
    """The tool's estimate of the chance that the claim answers the question rightly."""
    doubts: tuple[str, ...] = ()
    """Reasons, as sentences, why a person should look before relying on it."""
    notes: tuple[str, ...] = ()
    """What a reader should know that casts no doubt: a definition, a restatement, an assumption."""
    series: tuple[Point, ...] = ()
    accounts_for: tuple[str, ...] = ()
    """Left-over words of the question that the tool acted on, though its evidence does not print them."""
