"""Turn the solver's candidates on one sheet into a claim in base units, with its evidence."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal

from ...core import dsl
from ...core.errors import ProgramError
from ...core.evidence import Claim, Fact
from ...core.quantities import COUNT, PERCENT, RATIO, write_quantity
from ...core.words import listed
from .candidates import Candidate, pool
from .decoding import Proposal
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
    try:
        return _stated(term, sheet)
    except ProgramError:
        return None


def likeliest(
    candidates: Sequence[Candidate], claims: Mapping[Proposal, Claim], kind: str
) -> tuple[Candidate, Claim] | None:
    """The best claim that is the kind of figure asked for, with its candidate's pooled chance."""
    stated = [each for each in candidates if each.proposal in claims]
    fitting = [each for each in stated if _suits(claims[each.proposal], kind)]
    if not fitting:
        return None
    best = pool(fitting, lambda each: gist(claims[each.proposal]))[0]
    if kind == "amount":
        # FinQA often answers "by how much" with a percent, so the chance given to percents is no doubt.
        as_percent = sum(each.chance for each in stated) - sum(each.chance for each in fitting)
        best = best._replace(chance=best.chance / max(1 - as_percent, 0.1))
    return best, claims[best.proposal]


def gist(claim: Claim) -> Hashable:
    """Equal for claims that give the same answer."""
    if claim.value is not None:
        return f"{claim.value:.8e}", claim.unit
    return claim.text if claim.verdict is None else claim.verdict


def _suits(claim: Claim, kind: str) -> bool:
    """A percent or a ratio is not answered with an amount, nor an amount with a quotient of amounts."""
    is_relative = claim.unit in (PERCENT, RATIO)
    if kind == "amount":
        return not is_relative or all(fact.unit == claim.unit for fact in claim.operands)
    is_unmarked = claim.program is None and claim.unit == COUNT and kind == RATIO
    return kind == "any" or claim.unit is None or is_relative or is_unmarked


def _term(item: Item, sheet: Sheet, signless: bool, recall: Recall) -> Term | None:
    if item.kind == Kind.EARLIER:
        return recall(item.row)
    if item.kind == Kind.ASKED:
        return Term.given((item.number or Decimal(0)).scaleb(item.scale), item.unit)
    return Term.of(sheet.facts[item], signless) if item in sheet.facts else None


def _stated(term: Term, sheet: Sheet) -> Claim:
    bare = Claim("", tuple(dict.fromkeys(fact.citation for fact in term.facts)), operands=term.facts)
    if "(" not in term.text:
        value = Decimal(term.text)
        text = f"{_name(term.facts[0], sheet)}: {write_quantity(value, term.unit)}."
        return replace(bare, text=text, value=value, unit=term.unit)
    steps = dsl.parse(term.text)
    result, program = dsl.run(steps), dsl.write(steps)
    named = [f"{_name(fact, sheet)} of {write_quantity(fact.value, fact.unit)}" for fact in term.facts]
    working = listed(named if len(named) <= MAX_NAMED_OPERANDS else [*named[:MAX_NAMED_OPERANDS], "others"])
    if isinstance(result, bool):
        return replace(
            bare, text=f"{'Yes' if result else 'No'}, from {working}.", verdict=result, program=program
        )
    text = f"{write_quantity(result, term.unit)}, from {working}."
    return replace(bare, text=text, value=result, unit=term.unit, program=program)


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
