"""Cuts a sentence into the pieces that claims are made of."""

import re
from collections.abc import Container, Iterator, Sequence
from enum import StrEnum, auto
from itertools import pairwise, takewhile
from typing import Any, NamedTuple

from ...core.dates import read_count
from ...core.formulas import Term
from ...core.quantities import find_quantities, is_money
from ...core.words import Token, tokens
from ..linker import Measure, When
from ..linker.spans import Kind, Span
from ..linker.vocabulary import FILLER
from .amounts import Amount, amounts_in_pence, amounts_in_words, read_amount
from .wording import COMPARATIVES, EARLIER, GATHERING, GROWTH_OF, OPENING, ROLES


class Part(StrEnum):
    """What a piece does in its sentence. Those from UP on are the roles of wording.toml."""

    COMPANY = auto()
    PERIOD = auto()
    YEARS = auto()
    MEASURE = auto()
    AMOUNT = auto()
    WORD = auto()
    FILLER = auto()
    UP = auto()
    DOWN = auto()
    BETTER = auto()
    WORSE = auto()
    FLAT = auto()
    ABOVE = auto()
    BELOW = auto()
    GROWTH = auto()
    CHANGE = auto()
    TO = auto()
    BY = auto()
    AGAINST = auto()
    SHARE = auto()
    COMPOUND = auto()
    YEARLY = auto()
    SEQUENTIAL = auto()
    RESPECTIVELY = auto()
    BREAK = auto()
    COMMENT = auto()
    UNREAL = auto()
    POOLED = auto()
    IDLE = auto()


RISING, FALLING = frozenset({Part.UP, Part.ABOVE}), frozenset({Part.DOWN, Part.BELOW})
COMPARING = frozenset({Part.ABOVE, Part.BELOW})
DIRECTIONS = COMPARING | {Part.UP, Part.DOWN, Part.BETTER, Part.WORSE, Part.FLAT}
MOVEMENTS = DIRECTIONS | {Part.GROWTH, Part.CHANGE}
NAMING = (Part.MEASURE, Part.WORD, Part.COMPANY)
_AFTER_OPERATOR = re.compile(
    r"(?:\s(?:[+*/×÷x]|minus|divided by)\s|[\d)](?:\s?[a-z]+)?\s[-−]\s|[\d)][*/×÷])[\s(\[$]*$"
)
_BEFORE_OPERATOR = re.compile(r"[)\]]*(?:\s(?:[-−+*/×÷x]|minus|divided by)\s|[*/×÷])[\s(\[$£€-]*\d")
_SLOTS = {
    Kind.COMPANY: Part.COMPANY,
    Kind.PERIOD: Part.PERIOD,
    Kind.MEASURE: Part.MEASURE,
    Kind.YEARS: Part.YEARS,
}


class Piece(NamedTuple):
    """`value` is the companies meant, a When, a Measure, an Amount, a count, or the first word."""

    part: Part
    value: Any
    start: int
    stop: int


class Run(list[Piece]):
    """Pieces in their order in the sentence."""

    def of(self, *parts: Part) -> "Run":
        return Run(piece for piece in self if piece.part in parts)

    def without(self, *parts: Part) -> "Run":
        return Run(piece for piece in self if piece.part not in parts)

    def before(self, other: Piece) -> "Run":
        return Run(piece for piece in self if piece.start < other.start)

    def after(self, other: Piece) -> "Run":
        return Run(piece for piece in self if piece.start > other.start)

    def opening(self, *parts: Part) -> "Run":
        """The unbroken stretch of these parts that it starts with."""
        return Run(takewhile(lambda piece: piece.part in parts, self))

    def head(self, count: int) -> "Run":
        return Run(self[:count])

    def says(self, words: Container[str]) -> bool:
        return any(isinstance(piece.value, str) and piece.value in words for piece in self)

    @property
    def first(self) -> Piece | None:
        return self[0] if self else None

    @property
    def last(self) -> Piece | None:
        return self[-1] if self else None


def cut(text: str, spans: Sequence[Span]) -> Run:
    """The linker's spans, with the claim's own wording read from what lies between its slots."""
    said = tokens(text)
    spans = [span.turned(Kind.WORD) if _is_kind_of_sales(text, span, spans) else span for span in spans]
    pieces = [piece for span in spans if span.kind in _SLOTS for piece in _slot(span, text)]
    for amount in _amounts(text, said, spans):
        pieces = [each for each in pieces if not _yields_to(each, amount)]
        amount = amount._replace(
            stop=min([amount.stop, *(p.start for p in pieces if p.start > amount.start)])
        )
        if not any(_overlap(each, amount) for each in pieces):
            pieces.append(Piece(Part.AMOUNT, amount, amount.start, amount.stop))
    unknown = [span for span in spans if span.kind in (Kind.WORD, Kind.NUMBER)]
    free = [token for token in said if not any(_overlap(token, each) for each in pieces)]
    at = 0
    while at < len(free):
        token = free[at]
        limit = min((each.start for each in pieces if each.start > token.start), default=len(text))
        role, count = ROLES.opening([each for each in free[at : at + 8] if each.start < limit])
        is_word = token.word[0].isalnum() and any(_overlap(token, each) for each in unknown)
        part = Part(role) if role else Part.WORD if is_word else Part.FILLER
        at += count or 1
        pieces.append(Piece(part, token.word, token.start, free[at - 1].stop))
    pieces.sort(key=lambda piece: piece.start)
    return Run(_settled(text, pieces, at) for at in range(len(pieces)))


def measure_of(key: str, text: str) -> Measure:
    return Measure(Term(key, text=text), text)


def _overlap(one: Token | Piece | Span, other: Piece | Span | Amount) -> bool:
    return one.start < other.stop and other.start < one.stop


def _yields_to(piece: Piece, amount: Amount) -> bool:
    """The "quarter" of "a quarter of sales" is no period, and the end of "$7.3m" is no company."""
    is_inside = amount.start <= piece.start and piece.stop <= amount.stop
    return is_inside and (piece.part is not Part.COMPANY or amount.start < piece.start)


def _is_kind_of_sales(text: str, span: Span, spans: Sequence[Span]) -> bool:
    """As the first measure is in "inventory sales" and "Equity Markets revenue"."""
    later = (each for each in spans if each.start > span.start)
    head = next((each for each in later if each.kind is not Kind.WORD or text[each.start].islower()), None)
    if head is None or not span.kind is head.kind is Kind.MEASURE:
        return False
    return head.value.key == "revenue" != span.value.key and text[span.stop] == " "


def _slot(span: Span, text: str) -> Iterator[Piece]:
    if span.kind is Kind.MEASURE and span.value.key in GROWTH_OF:
        measure = measure_of(GROWTH_OF[span.value.key], text[span.start : span.stop].split()[0])
        yield Piece(Part.MEASURE, measure, span.start, span.stop - 1)
        yield Piece(Part.GROWTH, "growth", span.stop - 1, span.stop)
    else:
        yield Piece(
            _SLOTS[span.kind],
            tuple(span.value) if span.kind is Kind.COMPANY else span.value,
            span.start,
            span.stop,
        )


def _amounts(text: str, said: Sequence[Token], spans: Sequence[Span]) -> list[Amount]:
    taken = [span for span in spans if span.kind in (*_SLOTS, Kind.FORM, Kind.SOURCE)]
    found = [*find_quantities(text), *amounts_in_pence(text)]
    quantities = [each for each in found if not any(s.start <= each.start < s.stop for s in taken)]
    for at, (first, second) in enumerate(pairwise(quantities)):
        is_paired = text[first.stop : second.start].strip() in ("to", "and") and first.unit == second.unit
        if is_paired and not first.scale and second.scale > 0 and first.number < 10 * second.number:
            quantities[at] = first._replace(scale=second.scale)  # "from $4.2 to $5.1 billion"
    amounts = [read_amount(quantity, text, said) for quantity in quantities]
    return [*(each for each in amounts if not _is_label(each, text)), *amounts_in_words(said)]


def _is_label(amount: Amount, text: str) -> bool:
    """A bare number that names something: "the 737 MAX", "Tier 1", "COVID-19", or a list's "2."."""
    typed, before = text[amount.start : amount.stop], text[: amount.start]
    if amount.unit or not typed.isdecimal() or len(typed) > 3:
        return False
    last = before.split()[-1:]
    is_named = (
        bool(last)
        and last[0].lower() not in FILLER
        and last[0][0].isupper()
        and last[0].isalpha()
        and len(typed) < 3
    )
    after = text[amount.stop :]
    return (
        is_named
        or before.endswith(("-", "the ", "The "))
        or after[1:3].isupper()
        or (not before and after[:1] in ".)")
    )


def _settled(text: str, pieces: Sequence[Piece], at: int) -> Piece:
    """A piece in the light of its neighbours."""
    piece, after = pieces[at], pieces[at + 1 : at + 5]
    if piece.part is Part.AMOUNT:
        return piece._replace(part=Part.IDLE, value="") if _is_operand(text, piece) else piece
    mention = piece.value.mention if piece.part is Part.PERIOD else None
    if mention and not mention.is_anchored and after and after[0].value in EARLIER:
        back = mention.months or round((mention.weeks or 0) * 12 / 52)
        return piece._replace(value=When(None, back, back)) if back else piece
    if (
        mention
        and not mention.is_anchored
        and any(each.value in OPENING for each in pieces[max(at - 3, 0) : at])
    ):
        return piece._replace(part=Part.IDLE, value="")
    if part := _part_by_next(text, piece, Run(after).first):
        return piece._replace(part=part)
    if piece.value in EARLIER and at and pieces[at - 1].part in (Part.PERIOD, Part.YEARS):
        return piece._replace(part=Part.IDLE)
    if (
        piece.part is Part.WORD
        and after
        and text.startswith("years", after[0].start)
        and read_count(piece.value)
    ):
        return piece._replace(part=Part.YEARS, value=read_count(piece.value))
    is_before_name = bool(after) and _is_name(text, after[0])
    if piece.value == "," and is_before_name and _is_name(text, pieces[at - 1]):
        is_one_name = any(each.value == "and" for each in after)  # "Europe, Middle East & Africa"
        return piece._replace(part=Part.FILLER) if is_one_name else piece
    if at and piece.part in MOVEMENTS and is_before_name and text[piece.start].isupper():
        return piece._replace(part=Part.WORD)
    is_adjective = piece.part in COMPARING and text[piece.start : piece.stop].lower() in COMPARATIVES
    if is_adjective and after and after[0].part in (Part.WORD, Part.MEASURE):
        # "On higher prices" gives a reason, where "it reported higher sales" makes a claim.
        is_reason = any(each.part in (Part.MEASURE, Part.AMOUNT) for each in pieces[:at])
        return piece._replace(
            part=Part.COMMENT if is_reason else Part.UP if piece.part is Part.ABOVE else Part.DOWN
        )
    return piece


def _part_by_next(text: str, piece: Piece, following: Piece | None) -> Part | None:
    """ "Less $5 million" compares nothing, "raised $5 million" is no rise, "average price" names a row."""
    if following and following.part is Part.AMOUNT and is_money(following.value.unit):
        if text[piece.start : piece.stop].lower() == "less":
            return Part.BREAK
        return Part.IDLE if piece.part is Part.UP and piece.value in GATHERING else None
    return Part.WORD if piece.value == "average" and following and following.part is Part.WORD else None


def _is_name(text: str, piece: Piece) -> bool:
    return piece.part is Part.WORD and text[piece.start].isupper()


def _is_operand(text: str, piece: Piece) -> bool:
    """In worked arithmetic only the result is a claim about the subject."""
    return bool(_AFTER_OPERATOR.search(text[: piece.start]) or _BEFORE_OPERATOR.match(text, piece.stop))
