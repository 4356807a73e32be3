"""Tells a cell that was taken for a named line item from one that only came nearest to a question."""

from ...core.evidence import Fact
from ...core.formulas import terms
from ...core.periods import Period
from ...tools.figures.filing import is_same
from ...tools.linker import Linker
from ...tools.linker.timing import resolve
from ..answer import Answer


def names_its_operands(answer: Answer, linker: Linker) -> bool:
    """The question names line items and nothing else, and the operands are for the periods that it asks.

    Asked for "adjusted operating income", the row "Operating income" is the wrong answer, but is still right
    for its own label. So is a cell of another year.
    """
    link = linker.link(answer.question, answer.history, sorted({fact.document for fact in answer.operands}))
    named = [term for measure in link.measures for term in terms(measure.formula)]
    if link.leftover or not named or any(term.qualifiers or not term.key for term in named):
        return False
    periods = (resolve(when, company) for company in link.companies for when in link.periods)
    return all(period and any(_is_for(fact, period) for fact in answer.operands) for period in periods)


def _is_for(fact: Fact, period: Period) -> bool:
    return fact.period is not None and any(
        is_same(fact.period, p) for p in (period, Period(None, period.end))
    )
