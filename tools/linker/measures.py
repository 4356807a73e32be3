"""Which of a question's measures it asks for, and which it names only to say how to compute them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from ...core import formulas
from ...core.catalogue import Catalogue
from ...core.formulas import Formula, Term
from .composing import Composition
from .link import Measure
from .settling import is_basis
from .spans import Kind, Span


def asked_for(composed: Composition, catalogue: Catalogue) -> tuple[list[Measure], list[str]]:
    """The measures wanted, and a doubt for each instruction that their definitions do not follow."""
    definitions, mentions = composed.definitions, _mentions(composed)
    ingredients = {
        key for each, _ in mentions for key in keys_behind(each.formula, definitions, catalogue) - {each.key}
    }
    asked: list[Measure] = []
    doubts: list[str] = []
    for measure, is_method in mentions:
        if measure.key in ingredients and (is_method or measure.key in definitions):
            continue
        if is_method and len(asked) == 1 and asked[0].key and not measure.key:
            definitions[asked[0].key] = measure.formula
            asked[0] = replace(asked[0], unit=measure.unit)
        elif is_method and asked and measure.key not in definitions:
            doubts.append(f"The question says to use {measure.text}, which the definition applied does not.")
        else:
            asked.append(measure)
    return asked, doubts


def _mentions(composed: Composition) -> list[tuple[Measure, bool]]:
    """Each measure once, and whether it first comes after a word such as "using"."""
    found: dict[Formula, tuple[Measure, bool]] = {}
    is_method = False
    for span in composed.spans:
        is_method |= bool(found) and (span.is_a(Kind.MARKER, "using", "defines") or is_basis(span))
        is_method |= bool(found) and span.is_a(Kind.FILLER, "calculate", "compute") and _uses(span, composed)
        if span.kind is Kind.MEASURE and (key := span.value.key):
            found.setdefault(Term(key), (replace(span.value, unit=composed.units.get(key)), is_method))
        elif span.kind is Kind.MEASURE:
            found.setdefault(span.value.formula, (span.value, is_method))
    return list(found.values())


def _uses(verb: Span, composed: Composition) -> bool:
    """ "Calculate EBITDA using..." is about method, unlike "calculate EBITDA"."""
    return any(span.is_a(Kind.MARKER, "using") and span.start > verb.start for span in composed.spans)


def keys_behind(formula: Formula, definitions: Mapping[str, Formula], catalogue: Catalogue) -> set[str]:
    """Every entry that a formula draws on, by the catalogue's definitions or the question's."""
    return set(_keys(formula, definitions, catalogue))


def _keys(formula: Formula, definitions: Mapping[str, Formula], catalogue: Catalogue) -> Iterator[str]:
    named = (term.key for term in formulas.terms(formula) if term.key and term.key in catalogue)
    for key in {entry.key for each in named for entry in catalogue.ingredients(each)}:
        yield key
        if key in definitions:
            rest = {other: each for other, each in definitions.items() if other != key}
            yield from _keys(definitions[key], rest, catalogue)


def with_line_items(measure: Measure, definitions: Mapping[str, Formula], catalogue: Catalogue) -> Measure:
    is_printed = measure.key and catalogue[measure.key].is_line_item and measure.key not in definitions
    keys = {measure.key} if is_printed else keys_behind(measure.formula, definitions, catalogue)
    return replace(
        measure, line_items=tuple(e for key, e in catalogue.items() if key in keys and e.is_line_item)
    )


def idle_assumptions(asked: Sequence[Measure], composed: Composition, catalogue: Catalogue) -> list[str]:
    used = {key for each in asked for key in keys_behind(each.formula, composed.definitions, catalogue)}
    idle = [key for key in composed.assumed if key not in used]
    return [f"The assumed {catalogue[key].name} does not enter the result." for key in idle]
