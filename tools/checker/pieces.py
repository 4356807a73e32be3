"""Cuts a sentence into the pieces that claims are made of."""

from collections.abc import Iterator, Sequence
from enum import StrEnum, auto
from itertools import pairwise
from typing import Any, NamedTuple

from ...core.formulas import Term
from ...core.quantities import find_quantities
from ...core.words import Token, tokens
from ..linker import Measure
from ..linker.spans import Kind, Span
from ..linker.vocabulary import FILLER
from .amounts import Amount, amounts_in_words, read_amount
from .wording import GROWTH_OF, IMPLIED, ROLES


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


COMPARING = frozenset({Part.ABOVE, Part.BELOW})
DIRECTIONS = COMPARING | {Part.UP, Part.DOWN, Part.BETTER, Part.WORSE, Part.FLAT}
MOVEMENTS = DIRECTIONS | {Part.GROWTH, Part.CHANGE}
_SLOTS = {Kind.COMPANY: Part.COMPANY, Kind.PERIOD: Part.PERIOD, Kind.MEASURE: Part.MEASURE, Kind.YEARS: Part.YEARS}


class Piece(NamedTuple):
    """`value` is the companies meant, a When, a Measure, an Amount, a count of years, or else the first word."""

    part: Part
    value: Any
    start: int
    stop: int


def cut(text: str, spans: Sequence[Span]) -> list[Piece]:
    """The linker's spans, with the claim's own wording read from what lies between its slots."""
    said = tokens(text)
    pieces = [piece for span in spans if span.kind in _SLOTS for piece in _slot(span, text)]
    for amount in _amounts(text, said, spans):
        pieces = [each for each in pieces if not _yields_to(each, amount)]
        amount = amount._replace(stop=min([amount.stop, *(p.start for p in pieces if p.start > amount.start)]))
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
    return _within_names(text, sorted(pieces, key=lambda piece: piece.start))


def measure_of(key: str, text: str) -> Measure:
    return Measure(Term(key, text=text), text)


def implied_measure(pieces: Sequence[Piece], text: str) -> Piece | None:
    """The measure that a verb such as "earned" names."""
    verb = next((each for each in pieces if isinstance(each.value, str) and each.value in IMPLIED), None)
    return verb and verb._replace(part=Part.MEASURE, value=measure_of(IMPLIED[verb.value], text[verb.start : verb.stop]))


def _overlap(one: Token | Piece | Span, other: Piece | Span | Amount) -> bool:
    return one.start < other.stop and other.start < one.stop


def _yields_to(piece: Piece, amount: Amount) -> bool:
    """The "quarter" of "a quarter of sales" is no period, and "per diluted share" is no measure."""
    return piece.part is not Part.COMPANY and amount.start <= piece.start and piece.stop <= amount.stop


def _slot(span: Span, text: str) -> Iterator[Piece]:
    if span.kind is Kind.MEASURE and span.value.key in GROWTH_OF:
        measure = measure_of(GROWTH_OF[span.value.key], text[span.start : span.stop].split()[0])
        yield Piece(Part.MEASURE, measure, span.start, span.stop - 1)
        yield Piece(Part.GROWTH, "growth", span.stop - 1, span.stop)
    else:
        yield Piece(_SLOTS[span.kind], tuple(span.value) if span.kind is Kind.COMPANY else span.value, span.start, span.stop)


def _amounts(text: str, said: Sequence[Token], spans: Sequence[Span]) -> list[Amount]:
    taken = [span for span in spans if span.kind in (*_SLOTS, Kind.FORM, Kind.SOURCE)]
    quantities = [each for each in find_quantities(text) if not any(s.start <= each.start < s.stop for s in taken)]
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
    is_named = bool(last) and last[0].lower() not in FILLER and last[0][0].isupper() and last[0].isalpha() and len(typed) < 3
    after = text[amount.stop :]
    return is_named or before.endswith(("-", "the ", "The ")) or after[1:3].isupper() or (not before and after[:1] in ".)")


def _within_names(text: str, pieces: list[Piece]) -> list[Piece]:
    """The comma of "Defense, Space & Security" ends no clause, and "Growth Markets" does not grow."""
    for at in range(1, len(pieces) - 1):
        before, piece, after = pieces[at - 1 : at + 2]
        is_before_name = after.part is Part.WORD and text[after.start].isupper()
        if piece.value == "," and is_before_name and before.part is Part.WORD and text[before.start].isupper():
            if any(each.value == "and" for each in pieces[at + 2 : at + 5]):
                pieces[at] = piece._replace(part=Part.FILLER)
        elif piece.part in MOVEMENTS and is_before_name and text[piece.start].isupper():
            pieces[at] = piece._replace(part=Part.WORD)
    return pieces
