"""Turn the solver's candidates on one sheet into a claim in base units, with its evidence."""

from collections.abc import Callable
from decimal import Decimal

from ...core import dsl
from ...core.errors import ProgramError
from ...core.evidence import Claim, Fact
from ...core.quantities import COUNT, write_quantity
from ...core.words import listed
from .candidates import Candidate
from .page import Item, Kind
from .shapes import Act, Reading
from .sheets import Sheet
from .solver import NUMERIC
from .units import CONSTANT, Term, restate

MAX_NAMED_OPERANDS = 4
MAX_LABEL_WORDS = 12

Recall = Callable[[int], Term | None]
"""The term behind the answer of that many turns ago, if it can be traced to a page."""


def claim_of(candidate: Candidate, sheet: Sheet, as_percent: bool, recall: Recall) -> Claim | None:
    """None if an operand cannot be traced or the units do not agree."""
    shape, outcome = candidate.proposal.shape, candidate.outcome
    if shape.act not in NUMERIC:
        return _in_words(candidate, sheet)
    terms = [_term(item, sheet, shape.reading == Reading.SIZE, recall) for item in outcome.operands]
    traced = [term for term in terms if term]
    term = restate(shape, traced, as_percent) if len(traced) == len(terms) else None
    if term is None or not term.facts or term.unit == CONSTANT:
        return None
    citations = tuple(dict.fromkeys(fact.citation for fact in term.facts))
    if "(" not in term.text:
        text = f"{_name(term.facts[0], sheet)}: {write_quantity(Decimal(term.text), term.unit)}."
        return Claim(text, citations, Decimal(term.text), term.unit, operands=term.facts)
    try:
        steps = dsl.parse(term.text)
        result = dsl.run(steps)
    except ProgramError:
        return None
    working = listed(
        [
            f"{_name(fact, sheet)} of {write_quantity(fact.value, fact.unit)}"
            for fact in term.facts[:MAX_NAMED_OPERANDS]
        ]
        + ["others"] * (len(term.facts) > MAX_NAMED_OPERANDS)
    )
    if isinstance(result, bool):
        return Claim(
            f"{'Yes' if result else 'No'}, from {working}.",
            citations,
            verdict=result,
            program=dsl.write(steps),
            operands=term.facts,
        )
    text = f"{write_quantity(result, term.unit)}, from {working}."
    return Claim(text, citations, result, term.unit, program=dsl.write(steps), operands=term.facts)


def _term(item: Item, sheet: Sheet, signless: bool, recall: Recall) -> Term | None:
    if item.kind == Kind.EARLIER:
        return recall(item.row)
    if item.kind == Kind.ASKED:
        return Term.given((item.number or Decimal(0)).scaleb(item.scale), item.unit)
    return Term.of(sheet.facts[item], signless) if item in sheet.facts else None


def _in_words(candidate: Candidate, sheet: Sheet) -> Claim | None:
    """A count, a name or spans. The solver's confidence is calibrated on figures, so these need a look."""
    value, program, operands = candidate.outcome
    if not operands or any(item.kind in (Kind.ASKED, Kind.EARLIER) for item in operands):
        return None
    citations = tuple(dict.fromkeys(map(sheet.cite, operands)))
    doubts = ("The answer was picked out of the page, not calculated or checked.",)
    if candidate.proposal.shape.act == Act.COUNT and isinstance(value, Decimal):
        return Claim(f"{value}.", citations, value, COUNT, program=dsl.write(program), doubts=doubts)
    return Claim(listed(list(value)), citations, doubts=doubts) if isinstance(value, tuple) else None


def _name(fact: Fact, sheet: Sheet) -> str:
    label = " ".join(fact.label.split()[-MAX_LABEL_WORDS:]) or "the figure"
    details = [
        *fact.parents[-1:],
        *fact.columns,
        *([sheet.calendar.name(fact.period)] if fact.period else []),
    ]
    return f"{label} ({', '.join(details)})" if any(details) else label
