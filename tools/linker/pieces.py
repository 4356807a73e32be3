"""Rewrites a sentence's spans as the operands and operators that a formula could be made of."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from ...core.catalogue import Catalogue
from ...core.formulas import Binary, Call, Formula, Number, Term
from ...core.period_mentions import PeriodMention
from ...core.quantities import PERCENT
from .spans import Kind, Span

WEAK_OPERATORS = frozenset({"-", "–", "over", "to", "x", "times", "net of", "per", "add", "less"})
_FUNCTIONS = {"average": "avg", "change": "change", "opening": "opening"}
_PAIRED = {"sum": "+", "difference": "-", "ratio": "/"}
_BREAKING_WORDS = frozenset(
    {"is", "as", "be", "for", "what", "how", "where", "if", "was", "vs", "versus", "or"}
)


class Piece(NamedTuple):
    """An operand, or with `symbol` set an operator, a bracket, or `;` for anything that ends a formula."""

    start: int
    stop: int
    symbol: str = ""
    operand: Formula | None = None
    is_weak: bool = False
    """The word is as often prose as arithmetic."""
    after_pause: bool = False
    defines: bool = False
    """It is a break such as "=" or "defined as", so a formula is expected next."""
    is_changing: bool = False
    """It opens with "change in", which is the question's unless another operand has one too."""
    date: PeriodMention | None = None
    owns_date: bool = False
    """The date can only be this operand's. One at either end of a formula may be the whole question's."""


@dataclass
class _Phrase:
    """The spans of one operand, gathered until an operator or a break ends it."""

    spans: list[Span] = field(default_factory=list)

    def of(self, kind: Kind) -> list[Span]:
        return [span for span in self.spans if span.kind is kind]

    @property
    def is_operand(self) -> bool:
        return any(span.kind in (Kind.MEASURE, Kind.WORD, Kind.NUMBER) for span in self.spans)


def pieces_of(text: str, spans: Sequence[Span], catalogue: Catalogue) -> list[Piece]:
    pieces: list[Piece] = []
    phrase, paired, taxed, paused = _Phrase(), "", False, False
    spans = _without_remarks(spans)
    for at, span in enumerate([*spans, Span(Kind.MARK, ".", len(text), len(text))]):
        symbol = _symbol(span, spans[at + 1 :], phrase, paired)
        if not symbol:
            phrase.spans.append(span)
            continue
        if phrase.is_operand:
            is_inner = any(piece.symbol not in (";", "") for piece in pieces[-1:])
            pieces.append(_operand(text, phrase, catalogue, taxed, is_inner))
            taxed = paused = False
        phrase = _Phrase([] if symbol != ";" or span.kind not in (Kind.MEASURE, Kind.NUMBER) else [span])
        if paired and symbol not in (_PAIRED[paired], ","):
            pieces.append(Piece(pieces[-1].stop, pieces[-1].stop, ")"))
            paired = ""
        if symbol in _PAIRED:
            paired = symbol
            pieces.append(Piece(span.start, span.stop, "("))
        elif symbol == ",":
            paused = True
        else:
            taxed = symbol == "taxed"
            is_weak = text[span.start : span.stop].lower() in WEAK_OPERATORS and not paired
            defines = span.is_a(Kind.MARKER, "defines")
            pieces.append(
                Piece(span.start, span.stop, "*" if taxed else symbol, None, is_weak, paused, defines)
            )
            paused = False
    return pieces


def _without_remarks(spans: Sequence[Span]) -> list[Span]:
    """Drop brackets that hold no arithmetic: "(in millions)", or "(FCF)" after its name."""
    kept: list[Span] = []
    for span in spans:
        kept.append(span)
        opens = [n for n, each in enumerate(kept) if each.is_a(Kind.OPERATOR, "(")]
        if span.is_a(Kind.OPERATOR, ")") and opens:
            inner = kept[opens[-1] + 1 : -1]
            keys = {each.value.key for each in kept[: opens[-1]][-1:] if each.kind is Kind.MEASURE}
            if all(_is_remark(each, keys) for each in inner):
                del kept[opens[-1] :]
    return kept


def _is_remark(span: Span, keys: set[str | None]) -> bool:
    if span.kind is Kind.MEASURE:
        return span.value.key in keys
    return span.kind not in (Kind.WORD, Kind.NUMBER, Kind.OPERATOR)


def _symbol(span: Span, rest: Sequence[Span], phrase: _Phrase, paired: str) -> str:
    """What this span does to a formula; empty if it is only part of the operand being gathered."""
    following = next((each for each in rest if each.kind is not Kind.FILLER), None)
    if span.kind is Kind.OPERATOR:
        is_range = span.value == "-" and not phrase.is_operand and following and following.kind is Kind.PERIOD
        return "" if is_range else span.value
    if paired and span.value in ("and", ",", "to") and phrase.is_operand and not phrase.of(Kind.PERIOD)[1:]:
        is_between_dates = phrase.of(Kind.PERIOD) and following and following.kind is Kind.PERIOD
        is_paused = following and following.kind is Kind.OPERATOR
        if not (is_between_dates or is_paused):
            return _PAIRED[paired]
    if span.is_a(Kind.FILLER, "to", "per") and phrase.spans and phrase.spans[-1].kind is Kind.MEASURE:
        return "/" if rest and rest[0].kind is Kind.MEASURE else ""
    if (
        span.is_a(Kind.FILLER, "and", "then")
        and phrase.is_operand
        and following
        and following.is_a(Kind.OPERATOR, "*", "/")
    ):
        return ","
    if span.is_a(Kind.MARK, ","):
        return "," if following and following.kind is Kind.OPERATOR else ";"
    if span.kind is Kind.MARK:
        return "" if span.value in "-'’\"“”$" else ";"
    if span.kind in (Kind.MEASURE, Kind.NUMBER):
        is_second = phrase.of(Kind.MEASURE) or phrase.of(Kind.NUMBER)
        return ";" if is_second or (span.kind is Kind.NUMBER and phrase.is_operand) else ""
    if span.kind is Kind.WORD and phrase.of(Kind.NUMBER):
        return ";"
    is_break = span.is_a(Kind.MARKER, "defines", "define", "using") or span.kind is Kind.ASIDE
    is_other_cue = span.kind is Kind.CUE and span.value not in ("average", "change")
    return (
        ";"
        if is_break or is_other_cue or (span.kind is Kind.FILLER and span.value in _BREAKING_WORDS)
        else ""
    )


def _operand(text: str, phrase: _Phrase, catalogue: Catalogue, taxed: bool, is_inner: bool) -> Piece:
    """`is_inner`: an operator or bracket comes before. At the very front, "change in" is the question's."""
    core = [span for span in phrase.spans if span.kind in (Kind.MEASURE, Kind.WORD, Kind.NUMBER)]
    start, stop = core[0].start, core[-1].stop
    if numbers := phrase.of(Kind.NUMBER):
        quantity = numbers[0].value
        is_given = quantity.unit is not None or bool(quantity.scale)
        number = Number(quantity.value, quantity.unit if is_given else None, assumed=is_given)
        is_rate = taxed and quantity.unit == PERCENT
        return Piece(start, stop, operand=Binary("-", Number(Decimal(1)), number) if is_rate else number)
    key = next((span.value.key for span in phrase.of(Kind.MEASURE)), None)
    said = tuple(span.value for span in phrase.of(Kind.WORD))
    formula: Formula = Term(key, said, text[start:stop], unit=None if key else "money")
    dates = phrase.of(Kind.PERIOD)
    prefixes = [
        s
        for s in phrase.spans
        if s.kind in (Kind.CUE, Kind.FUNCTION) and s.value in _FUNCTIONS and s.start < stop
    ]
    is_balance = key is None or catalogue.is_balance(key)
    applied = [span for span in prefixes if is_inner or (is_balance and span.value != "change")]
    for span in reversed(applied):
        formula, start = Call(_FUNCTIONS[span.value], formula), span.start
        stop = max([stop, *(each.stop for each in dates)])
    if any(each.value.mention is None and each.value.back == 12 and each.start < stop for each in dates):
        formula = Call("prior", formula)
    is_changing = any(span.value == "change" for span in prefixes if span not in applied)
    piece = Piece(start, stop, operand=formula, is_changing=is_changing)
    years = [each.value.mention for each in dates if each.value.mention and each.value.mention.is_anchored]
    if len(years) != 1 and not (years and applied):
        return piece
    latest = max(years, key=lambda mention: mention.year or mention.date_year)
    return piece._replace(date=latest, owns_date=is_inner and dates[0].start < start)
