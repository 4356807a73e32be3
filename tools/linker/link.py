"""What the linker makes of a question."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ...core.catalogue import Entry
from ...core.evidence import Document
from ...core.formulas import Formula, Term
from ...core.period_mentions import PeriodMention
from ...core.periods import Period
from ...core.quantities import Quantity
from ...core.words import words
from .companies import Company
from .spans import Kind, Span, parts
from .vocabulary import ASKING, AUXILIARIES, DOWN, NARROWING, UP

_SLOT = re.compile(r"[cpmn]\d+")
_COMPARING = frozenset({"gap", "compare"})


class When(NamedTuple):
    """A period as asked for. With no `mention` it counts back from the latest in the library."""

    mention: PeriodMention | None = None
    back: int = 0
    """Months before the mention, as in "the year before"."""
    months: int = 0
    """The length wanted, where the words give one without a date."""

    @classmethod
    def of(cls, period: Period) -> "When":
        end = period.end
        return cls(
            PeriodMention(month=end.month, day=end.day, date_year=end.year, months=period.months or None)
        )


@dataclass(frozen=True)
class Measure:
    """A line item, a metric, or a formula that the question spells out."""

    formula: Formula
    text: str
    unit: str | None = None
    """The unit that a spelt-out formula's wording calls for."""
    line_items: tuple[Entry, ...] = ()
    """The statement rows behind it."""
    confidence: float = 1.0
    """Below 1 where it was matched by meaning rather than by vocabulary."""

    @property
    def key(self) -> str | None:
        return self.formula.key if isinstance(self.formula, Term) else None


class Word(NamedTuple):
    """A word that nothing accounted for."""

    word: str
    typed: str
    narrows: bool
    """By its place or its spelling, it narrows the measure or names something ("in China", "adjusted")."""

    @property
    def is_name(self) -> bool:
        return self.narrows and self.typed[0].isupper() and self.word not in NARROWING


@dataclass(frozen=True)
class Link:
    question: str
    spans: tuple[Span, ...] = ()
    masked: str = ""
    """The question as the planner sees it: asides dropped, and slots written C1, P1, M1 and N1."""
    slots: dict[str, Span] = field(default_factory=dict)
    plain: str = ""
    """The question without its asides and formatting instructions, for the tools that read text."""
    terms: tuple[str, ...] = ()
    """Its content words as typed, without companies and periods, for search."""
    companies: tuple[Company, ...] = ()
    """Named, carried over from an earlier turn, or the only one in scope."""
    candidates: tuple[Company, ...] = ()
    """Where no company is settled, those that could be meant."""
    periods: tuple[When, ...] = ()
    is_range: bool = False
    years: int = 0
    """The count in "3-year average" or "the last five years"."""
    measures: tuple[Measure, ...] = ()
    definitions: dict[str, Formula] = field(default_factory=dict)
    """The question's own definitions of catalogue entries."""
    numbers: tuple[Quantity, ...] = ()
    leftover: tuple[Word, ...] = ()
    cues: frozenset[str] = frozenset()
    markers: frozenset[str] = frozenset()
    formats: frozenset[str] = frozenset()
    places: int | None = None
    statements: frozenset[str] = frozenset()
    sources: tuple[str, ...] = ()
    """The documents that the question itself points to, as in "per the 2022 10-K"."""
    documents: tuple[Document, ...] = ()
    """Where to search, best first: the companies' documents for the periods asked about."""
    doubts: tuple[str, ...] = ()
    earlier: "Link | None" = None
    """The turn before, if this one leans on it."""

    @property
    def direction(self) -> int:
        """1 if the question speaks of a rise, -1 of a fall, and 0 of both or neither."""
        said = set(words(self.plain))
        return bool(said & UP) - bool(said & DOWN)

    @property
    def is_yes_no(self) -> bool:
        """Whether any part of it could be answered by a yes or a no."""
        clauses = re.split(r"[,.?!;:]|\s[-–—]\s|\b(?:and|but|so)\b", self.masked.lower())
        said = [[word for word in words(clause) if not _SLOT.fullmatch(word)] for clause in clauses]
        if any(clause[0] in AUXILIARIES or "whether" in clause for clause in said if clause):
            return True
        return (
            "?" in self.masked
            and ASKING.isdisjoint(words(self.masked))
            and bool(self.cues & _COMPARING or AUXILIARIES.intersection(words(self.masked)))
        )

    @property
    def wants_number(self) -> bool:
        return not {"much", "many", "rate", "amount"}.isdisjoint(words(self.plain))

    def part(self, number: int, count: int, slots: Sequence[str]) -> "Link":
        """One of a question's several parts: the slots given, and the words of its own clause."""
        taken = [self.slots[slot] for slot in slots if slot in self.slots]
        keys = {span.value.key or span.value.text for span in taken if span.kind is Kind.MEASURE}
        companies = [span.value[0] for span in taken if span.kind is Kind.COMPANY]
        periods = [span.value for span in taken if span.kind is Kind.PERIOD]
        clauses = parts(self.spans)
        own = clauses[number] if len(clauses) == count else self.spans
        has_subject = any(span.kind in (Kind.MEASURE, Kind.WORD) for span in own)
        typed = self.question[own[0].start : own[-1].stop] if has_subject else self.question
        return replace(
            self,
            measures=tuple(each for each in self.measures if (each.key or each.text) in keys)
            or self.measures,
            companies=tuple(each for each in self.companies if each in companies) or self.companies,
            periods=tuple(each for each in self.periods if each in periods) or self.periods,
            leftover=tuple(
                each for each in self.leftover if each.typed in typed or each.typed not in self.question
            ),
            cues=frozenset(span.value for span in own if span.kind is Kind.CUE),
            plain=typed if number and not any(span.is_a(Kind.CUE, "explain") for span in own) else self.plain,
        )
