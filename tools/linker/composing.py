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
from .clauses import split
from .link import Measure
from .pieces import Piece, pieces_of
from .spans import Kind, Span

_MOST_PIECES = 80
_PERCENT_NAMES = frozenset({"margin", "return", "rate", "yield", "share"})


@dataclass
class Composition:
    spans: list[Span]
    """With each formula as one measure span."""
    definitions: dict[str, Formula] = field(default_factory=dict)
    units: dict[str, str | None] = field(default_factory=dict)


class _Found(NamedTuple):
    formula: Formula
    start: int
    stop: int
    unit: str | None


def compose(text: str, spans: Sequence[Span], catalogue: Catalogue, earlier: Measure | None) -> Composition:
    """`earlier` is the previous turn's measure, which "as a % of revenue?" starts from."""
    result = Composition(list(spans))
    coined: dict[tuple[str, ...], Formula] = {}
    for sentence in split(spans, ".?!;"):
        for found in _formulas(pieces_of(text, sentence, catalogue, earlier)[:_MOST_PIECES], catalogue):
            _place(text, found, result, coined)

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


def _formulas(pieces: Sequence[Piece], catalogue: Catalogue) -> Iterator[_Found]:
    """The longest runs that read as formulas, from left to right."""
    start = 0
    while start < len(pieces):
        limit = next((n for n in range(start, len(pieces)) if pieces[n].symbol == ";"), len(pieces))
        for stop in range(limit, start + 2, -1):
            if found := _read(pieces[start:stop], catalogue):
                yield found
                start = stop - 1
                break
        start += 1


def _read(run: Sequence[Piece], catalogue: Catalogue) -> _Found | None:
    if run[-1].symbol not in ("", ")") or run[0].symbol not in ("", "(") or not _is_arithmetic(run):
        return None
    names = {f"x{n}": piece.operand for n, piece in enumerate(run) if piece.operand}
    written = ""
    for n, piece in enumerate(run):
        # After a pause, an operator takes all that came before it: "a less b, divided by c".
        written = f"({written})" if piece.after_pause and written.count("(") == written.count(")") else written
        written += f" {piece.symbol.replace('%', '/') or f'x{n}'}"
    readings = []
    for loose in (False, True):
        try:
            readings.append(formulas.parse(written, names, loose))
        except InputError:
            return None
    formula = next((each for each in readings if dimension(each, catalogue) is not None), readings[0])
    unit = PERCENT if any(piece.symbol == "%" for piece in run) else None
    constants = [piece.operand.value for piece in run if isinstance(piece.operand, Number)]
    if isinstance(formula, Binary) and formula.operator == "*" and Number(Decimal(100)) in (formula.left, formula.right):
        formula, unit = formula.right if isinstance(formula.left, Number) else formula.left, PERCENT
    elif any(value in (360, 365, 366) for value in constants):
        unit = DAYS
    return _Found(formula, run[0].start, max(piece.stop for piece in run), unit)


def _is_arithmetic(run: Sequence[Piece]) -> bool:
    """A dash or an "over" between words that the catalogue does not know is only punctuation or prose."""
    operators = [piece for piece in run if piece.symbol not in ("", "(", ")")]
    terms = [term for piece in run if piece.operand for term in formulas.terms(piece.operand)]
    if not operators or not terms or (len(terms) == 1 and all(piece.is_weak for piece in operators)):
        return False
    return not all(piece.is_weak for piece in operators) or all(term.key for term in terms)


def _place(text: str, found: _Found, result: Composition, coined: dict[tuple[str, ...], Formula]) -> None:
    """Put one measure span in the formula's place, or record it as the definition of the name before it."""
    before = [span for span in result.spans if span.start < found.start]
    inside = [span for span in result.spans if found.start <= span.start < found.stop]
    after = [span for span in result.spans if span.start >= found.stop]
    kept = [span for span in inside if span.kind in (Kind.COMPANY, Kind.STATEMENT, Kind.SOURCE)]
    if len({span.value for span in inside if span.kind is Kind.PERIOD}) == 1 or _dated(found.formula):
        kept += [span.turned(Kind.PERIOD, span.value) for span in inside if span.kind is Kind.PERIOD][-1:] * (
            not any(span.kind is Kind.PERIOD for span in (*before, *after))
        )
    name = _name(before, opens_bracket=text[found.start] == "(")
    typed = text[name[0].start : name[-1].stop] if name else text[found.start : found.stop]
    said = [span.value for span in name if span.kind is Kind.WORD]
    unit = found.unit or (PERCENT if _PERCENT_NAMES.intersection(said) else None)
    span = Span(Kind.MEASURE, Measure(found.formula, typed, unit), found.start, found.stop)
    if len(name) == 1 and name[0].kind is Kind.MEASURE and name[0].value.key:
        result.definitions[name[0].value.key] = found.formula
        result.units[name[0].value.key] = unit
        span = span._replace(value=name[0].value)
    elif name:
        coined[tuple(said)] = found.formula
        coined_name = [each.turned(Kind.FILLER) if each.kind is Kind.WORD else each for each in name]
        repeats = [n for n, s in enumerate([*before, *after]) if s.kind is Kind.MEASURE and s.value.text in typed]
        rest = [s.turned(Kind.FILLER) if n in repeats else s for n, s in enumerate([*before, *after])]
        before, after = rest[: len(before)], rest[len(before) :]
        before = [next((c for c in coined_name if c.start == s.start and c.kind is Kind.FILLER), s) for s in before]
    result.spans = [*before, span, *sorted(kept, key=lambda each: each.start), *after]


def _dated(formula: Formula) -> bool:
    if isinstance(formula, Binary):
        return _dated(formula.left) or _dated(formula.right)
    return isinstance(formula, At) or (isinstance(formula, Call) and _dated(formula.argument))


def _name(before: Sequence[Span], opens_bracket: bool) -> list[Span]:
    """The words that a formula is given as the meaning of: "X is defined as", "X =", "X (", "define X as"."""
    is_linked, at = opens_bracket, len(before)
    while at and before[at - 1].kind not in (Kind.MEASURE, Kind.WORD):
        span = before[at - 1]
        if span.is_a(Kind.MARK, ".", "?", "!", ";") or span.kind is Kind.ASIDE:
            return []
        is_linked |= span.is_a(Kind.MARKER, "defines", "using") or span.value in (":", "is", "as", "(", "be")
        at -= 1
    stop = at
    while at and (before[at - 1].kind in (Kind.MEASURE, Kind.WORD, Kind.FORMAT) or before[at - 1].value == "-"):
        at -= 1
    return list(before[at:stop]) if is_linked else []
