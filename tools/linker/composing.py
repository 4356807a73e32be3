"""Finds the formulas that a question spells out, in words or symbols, and what it calls them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import NamedTuple

from ...core import formulas
from ...core.catalogue import Catalogue
from ...core.errors import InputError
from ...core.formulas import At, Binary, Call, Formula, Number, Term
from ...core.quantities import DAYS, PERCENT
from ...core.units import dimension
from ...core.words import listed
from .clauses import split
from .link import Measure
from .pieces import WEAK_OPERATORS, Piece, pieces_of
from .spans import Kind, Span

_MOST_PIECES = 80
_CUES = {"%": "share", "ratio": "share", "difference": "gap", "sum": "total"}
"""What an operator asks for where it is in no formula."""
_PERCENT_NAMES = frozenset({"margin", "return", "rate", "yield", "share"})


@dataclass
class Composition:
    spans: list[Span]
    """With each formula as one measure span."""
    definitions: dict[str, Formula] = field(default_factory=dict)
    units: dict[str, str | None] = field(default_factory=dict)
    assumed: list[str] = field(default_factory=list)


class _Found(NamedTuple):
    formula: Formula
    start: int
    stop: int
    unit: str | None
    is_share: bool
    """It is worded "as a share of"."""


def compose(text: str, spans: Sequence[Span], catalogue: Catalogue) -> Composition:
    result = Composition(list(spans))
    coined: dict[tuple[str, ...], Formula] = {}
    for sentence in split(spans, ".?!;"):
        for found in _formulas(pieces_of(text, sentence, catalogue)[:_MOST_PIECES], catalogue):
            is_known = any(term.key for term in formulas.terms(found.formula))
            is_prose = not is_known and any(span.kind is Kind.MEASURE for span in sentence)
            if not (is_prose or _is_share_of_whole(found)):
                _place(text, found, result, coined)
    result.spans = [
        s.turned(Kind.CUE, _CUES[s.value]) if s.is_a(Kind.OPERATOR, *_CUES) else s for s in result.spans
    ]

    def known(formula: Formula) -> Formula:
        return formulas.substitute(formula, lambda t: t if t.key else coined.get(t.qualifiers, t))

    result.definitions = {key: known(formula) for key, formula in result.definitions.items()}
    names = {word for name in coined for word in name}
    for at, span in enumerate(result.spans):
        if span.kind is Kind.MEASURE:
            result.spans[at] = span._replace(value=replace(span.value, formula=known(span.value.formula)))
        elif span.kind is Kind.WORD and span.value in names:
            result.spans[at] = span.turned(Kind.FILLER)
    return result


def stray_arithmetic(text: str, spans: Sequence[Span]) -> list[str]:
    """A doubt if an operator belongs to no formula. Dashes, slashes and "over" are often only prose."""
    has_formula = any(span.kind is Kind.MEASURE and not span.value.key for span in spans)
    prose = (WEAK_OPERATORS - {"less", "net of"}) | (set() if has_formula else {"/"})
    operators = (text[s.start : s.stop] for s in spans if s.is_a(Kind.OPERATOR, *"+-*/^", "taxed"))
    stray = [f'"{each}"' for each in operators if each.lower() not in prose]
    return [f"The arithmetic around {listed(stray)} was not understood."] if stray else []


def _is_share_of_whole(found: _Found) -> bool:
    """ "Europe as a share of revenue" is Europe's revenue over all of it, or a percent that is printed."""
    match found.formula:
        case Binary("/", Term(key=None), Term()):
            return found.is_share
    return False


def _formulas(pieces: Sequence[Piece], catalogue: Catalogue) -> Iterator[_Found]:
    """The longest runs that read as formulas, from left to right."""
    start = 0
    while start < len(pieces):
        limit = next((n for n in range(start, len(pieces)) if pieces[n].symbol == ";"), len(pieces))
        is_defined = start > 0 and pieces[start - 1].defines
        runs = (pieces[start:stop] for stop in range(limit, start + 2, -1))
        readings = ((run, _read(run, catalogue)) for run in runs if _is_arithmetic(run, is_defined))
        run, found = next((each for each in readings if each[1]), ([], None))
        if found:
            yield found
        start += len(run) or 1


def _read(run: Sequence[Piece], catalogue: Catalogue) -> _Found | None:
    names = {f"x{n}": _pinned(piece, run) for n, piece in enumerate(run) if piece.operand}
    try:
        readings = [formulas.parse(_written(run), names, loose) for loose in (False, True)]
    except InputError:
        return None
    formula = next((each for each in readings if dimension(each, catalogue) is not None), readings[0])
    is_share = any(piece.symbol == "%" for piece in run)
    constants = [piece.operand.value for piece in run if isinstance(piece.operand, Number)]
    unit = DAYS if any(value in (360, 365, 366) for value in constants) else PERCENT if is_share else None
    match formula:
        case Binary("*", inner, Number(100, None)) | Binary("*", Number(100, None), inner):
            formula, unit = inner, PERCENT
    return _Found(formula, run[0].start, max(piece.stop for piece in run), unit, is_share)


def _written(run: Sequence[Piece]) -> str:
    """In the catalogue's grammar. After a pause, an operator takes all before it: "a less b, over c"."""
    written = ""
    for n, piece in enumerate(run):
        if piece.after_pause and written.count("(") == written.count(")"):
            written = f"({written})"
        written += f" {piece.symbol.replace('%', '/') or f'x{n}'}"
    return written


def _pinned(piece: Piece, run: Sequence[Piece]) -> Formula:
    """An operand keeps a date of its own only where that differs from the others'."""
    operand = piece.operand or Number(Decimal(0))
    match operand, [each.operand for each in run if each.operand][-1]:
        case Term(key=None), Term(str(shared), qualifiers) if qualifiers:  # "Europe less China sales"
            operand = Term(shared, operand.qualifiers, operand.text)
    if piece.is_changing and any(
        isinstance(each.operand, Call) and each.operand.function == "change" for each in run
    ):
        operand = Call("change", operand)
    dated = [each.date[2:] for each in run if each.date]
    is_own = len(set(dated)) > 1 or (piece.owns_date and len(dated) == 1)
    return At(operand, piece.date) if piece.date and is_own else operand


def _is_arithmetic(run: Sequence[Piece], is_defined: bool) -> bool:
    """A dash or an "over" between words that the catalogue does not know is only punctuation or prose."""
    operators = [piece for piece in run if piece.symbol not in ("", "(", ")")]
    terms = [term for piece in run if piece.operand for term in formulas.terms(piece.operand)]
    if not operators or not terms or (len(terms) == 1 and all(piece.is_weak for piece in operators)):
        return False
    if (
        not is_defined
        and not any(term.key for term in terms)
        and all(each.symbol == "/" for each in operators)
    ):
        return False  # "The Acme / Zenith merger"
    return is_defined or not all(piece.is_weak for piece in operators) or all(term.key for term in terms)


def _place(text: str, found: _Found, result: Composition, coined: dict[tuple[str, ...], Formula]) -> None:
    """Put one measure span in the formula's place, and record it as the definition of any name beside it."""
    before = [span for span in result.spans if span.start < found.start]
    inside = [span for span in result.spans if found.start <= span.start < found.stop]
    after = [span for span in result.spans if span.start >= found.stop]
    name = _name_before(before, opens_bracket=text[found.start] == "(") or _name_after(after)
    typed = text[name[0].start : name[-1].stop] if name else text[found.start : found.stop]
    said = tuple(span.value for span in name if span.kind is Kind.WORD)
    unit = found.unit or (PERCENT if _PERCENT_NAMES.intersection(said) else None)
    measure = Measure(found.formula, typed, unit)
    named = [span.value for span in name if span.kind is Kind.MEASURE]
    if len(named) == 1 and named[0].key and not said:
        measure = named[0]
        result.definitions[named[0].key], result.units[named[0].key] = found.formula, unit
    elif name:
        coined[said] = found.formula
        keys = {each.key for each in named}
        before, after = ([_unless_part_of_name(span, keys) for span in side] for side in (before, after))
    is_dated = any(span.kind is Kind.PERIOD for span in (*before, *after))
    kept = [span for at, span in enumerate(inside) if _outlives_formula(span, inside[:at], is_dated)]
    result.spans = [*before, Span(Kind.MEASURE, measure, found.start, found.stop), *kept, *after]


def _unless_part_of_name(span: Span, keys: set[str | None]) -> Span:
    """The "inventory" of "net program inventory means..." is not a measure of its own."""
    return span.turned(Kind.FILLER) if span.kind is Kind.MEASURE and span.value.key in keys - {None} else span


def _outlives_formula(span: Span, earlier: Sequence[Span], is_dated: bool) -> bool:
    """Spans among a formula's words that still speak of the whole question."""
    if span.kind is Kind.PERIOD:
        return (
            not is_dated
            and not any(each.kind is Kind.PERIOD for each in earlier)
            and bool(span.value.mention)
        )
    if span.kind is Kind.CUE:
        return bool(earlier) and earlier[-1].kind is Kind.MEASURE
    return span.kind in (Kind.COMPANY, Kind.STATEMENT, Kind.SOURCE)


def _name_after(after: Sequence[Span]) -> list[Span]:
    """As in "operating income plus D&A (EBITDA)"."""
    telling = [span for span in after if span.kind not in (Kind.FILLER, Kind.STATEMENT)][:3]
    is_bracketed = [span.value for span in telling[::2]] == ["(", ")"] and telling[1].kind is Kind.MEASURE
    return telling[1:2] if is_bracketed else []


def _name_before(before: Sequence[Span], opens_bracket: bool) -> list[Span]:
    """The words that a formula is given as the meaning of: "X is defined as", "X =", "X (", "define X as"."""
    is_linked, at = opens_bracket, len(before)
    while at and before[at - 1].kind not in (Kind.MEASURE, Kind.WORD):
        span = before[at - 1]
        if span.is_a(Kind.MARK, ".", "?", "!", ";") or span.kind is Kind.ASIDE:
            return []
        is_linked |= span.is_a(Kind.MARKER, "defines", "using") or span.value in (":", "is", "as", "(", "be")
        at -= 1
    stop = at
    while at and (
        before[at - 1].kind in (Kind.MEASURE, Kind.WORD, Kind.FORMAT) or before[at - 1].value == "-"
    ):
        at -= 1
    return list(before[at:stop]) if is_linked else []
