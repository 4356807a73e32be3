"""Reads one term for one period from a set of filings: as printed, or derived from other periods."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta
from functools import reduce
from operator import itemgetter

from ...core.catalogue import Catalogue, Entry
from ...core.evidence import Fact, Statement
from ...core.models import encoder
from ...core.periods import FiscalCalendar, Period
from ...core.quantities import is_money, write_quantity
from ...core.words import words
from .figure import Figure, calculate
from .filing import Filing, printed_as
from .lookup import LEAST_SCORE, Match, Query, search
from .wording import THESAURUS

_WHOLE_COMPANY = frozenset(words(THESAURUS["whole_company"]))
_OUTFLOWS = frozenset(words(THESAURUS["outflows"]))
_ALIKE_IN_MEANING = 0.72
_IN_STATEMENT = 0.08
_TOO_CLOSE_TO_CALL, _TOO_CLOSE_IN_PROSE = 0.045, 0.2


def as_stated(entry: Entry, period: Period) -> Period:
    return Period(None, period.end) if entry.statement is Statement.BALANCE else period


def has_statement(entry: Entry, period: Period, filings: Sequence[Filing]) -> bool:
    asked = as_stated(entry, period)
    return any(printed_as(asked, filing.statements.periods(entry.statement)) for filing in filings)


def from_statement(entry: Entry, period: Period, filings: Sequence[Filing]) -> Figure | None:
    for filing in filings:
        printed = printed_as(as_stated(entry, period), filing.statements.periods(entry.statement))
        if printed and (figure := filing.statements.find(entry, printed)):
            return figure
    return None


def from_meaning(
    entry: Entry, period: Period, filings: Sequence[Filing], catalogue: Catalogue
) -> Figure | None:
    """The statement row whose unlisted label means most nearly the same."""
    others = [each for each in catalogue.values() if each.statement is entry.statement and each != entry]
    for filing in filings:
        printed = printed_as(as_stated(entry, period), filing.statements.periods(entry.statement))
        if printed and (rows := filing.statements.unclaimed(entry, printed, others)):
            name, *labels = encoder().encode([entry.name, *(row.operands[0].label for row in rows)])
            likeness, best = max(
                zip((float(name @ each) for each in labels), rows, strict=True), key=itemgetter(0)
            )
            if likeness >= _ALIKE_IN_MEANING:
                return best.doubting(
                    f'"{best.operands[0].label}" was taken to be {entry.name}.', 0.65 * likeness
                )
    return None


def derived(
    entry: Entry, period: Period, filings: Sequence[Filing], calendar: FiscalCalendar
) -> Figure | None:
    """Q4 is the year less nine months; the trailing year is a year, plus this year to date, less last.

    Each is a shortest walk from the period's first quarter-end to its last, over the periods printed.
    """
    if period.start is None or entry.statement is Statement.BALANCE or entry.unit == "count":
        return None

    def ends(each: Period) -> tuple[tuple[int, int], tuple[int, int]]:
        return calendar.locate((each.start or date.min) - timedelta(days=1)), calendar.locate(each.end)

    printed = [
        each for filing in filings for each in filing.statements.periods(entry.statement) if each.start
    ]
    origin, goal = ends(period)
    if abs(calendar.quarter(*goal).end - period.end) > timedelta(days=27) or period.months % 3:
        return None
    walks = deque([(origin, list[tuple[str, Period]]())])
    seen = {origin}
    while walks and walks[0][0] != goal:
        here, walk = walks.popleft()
        for each in sorted(set(printed), key=lambda each: (-each.months, each.end)):
            for sign, (source, target) in (("+", ends(each)), ("-", ends(each)[::-1])):
                if source == here and target not in seen:
                    seen.add(target)
                    walks.append((target, [*walk, (sign, each)]))
    steps = sorted(walks[0][1], key=lambda step: (step[0], -step[1].months)) if walks else []
    parts = [figure for _, each in steps if (figure := from_statement(entry, each, filings))]
    if not steps or len(parts) < len(steps):
        return None
    signed = zip([sign for sign, _ in steps[1:]], parts[1:], strict=True)
    figure = reduce(lambda total, part: calculate(part[0], total, part[1]), signed, parts[0])
    said = " ".join(f"{'plus' if sign == '+' else 'less'} {calendar.name(each)}" for sign, each in steps)
    figure = replace(figure, confidence=min(figure.confidence, 0.95)).noting(f"Derived as {said[5:]}.")
    if entry.unit == "per_share":
        return figure.doubting("Per-share figures do not add up exactly across periods.")
    return figure


def from_wording(
    query: Query, entry: Entry | None, period: Period, filings: Sequence[Filing]
) -> Figure | None:
    """The best-worded figure anywhere in the filings, doubted if another is worded as well."""
    matches = [
        _weighed(match, query, period, filing.document.currency)
        for filing in filings
        for match in search(query, filing.facts_for(period), filing.document)
    ]
    matches = [match for match in matches if match.score > LEAST_SCORE]
    if not matches:
        return None
    best = max(matches, key=lambda match: round(match.score, 2))
    alike = [m for m in matches if (m.fact.document, m.fact.unit) == (best.fact.document, best.fact.unit)]
    margin = _TOO_CLOSE_TO_CALL if best.fact.table else _TOO_CLOSE_IN_PROSE
    near = [match.fact for match in alike if match.score > best.score - margin]
    rivals = [each for each in near if not (agree(each, best.fact) or best.fact.corrected_by)]
    # Prose rounds what a table prints in full.
    exact = (m.fact for m in alike if m.fact.table and not best.fact.table and agree(m.fact, best.fact))
    fact = next(exact, best.fact)
    is_cost = (entry is not None and entry.sign == "cost") or _is_outflow(fact)
    figure = Figure.of(fact, abs(fact.value) if is_cost else None, min(best.score, 0.97))
    if len(rivals) * 2 >= len(near):
        other = write_quantity(rivals[0].value, rivals[0].unit)
        return figure.doubting(f'"{rivals[0].label}" on page {rivals[0].page} fits as well, and is {other}.')
    return (
        figure if best.score >= 0.7 else figure.doubting(f'The nearest wording found is "{describe(fact)}".')
    )


def _is_outflow(fact: Fact) -> bool:
    """A payment in brackets is a positive payment, so that a formula can subtract it."""
    said = set(words(fact.label))
    is_cash_flow = fact.table is not None and fact.table.statement is Statement.CASH_FLOW
    return is_cash_flow and not said.isdisjoint(_OUTFLOWS) and said.isdisjoint({"net", "proceed", "change"})


def _weighed(match: Match, query: Query, period: Period, currency: str | None) -> Match:
    fact, score, entry = match.fact, match.score, query.entry
    if currency and is_money(fact.unit) and fact.unit != currency:
        score -= 0.2
    if fact.table and fact.table.statement not in (None, Statement.EQUITY):
        score += _IN_STATEMENT
    if fact.period is None:
        score -= 0.08 if fact.table else 0.15
    elif entry and entry.is_line_item and fact.period.months != as_stated(entry, period).months:
        score = min(score, 1) - (0.35 if query.qualifiers else 1)
    if entry and entry.is_line_item and not query.qualifiers:
        # The statement's own rows have been tried by stricter rules, and so have their parts.
        is_tried = fact.table.statement is entry.statement if fact.table else fact.period is None
        is_doubtful = (
            entry.within or fact.columns or not fact.table or (fact.parents and entry.unit == "money")
        )
        score -= 1 if is_tried else 0 if _speaks_for_company(fact) else 0.35 if is_doubtful else 0.2
    return Match(score, fact)


def _speaks_for_company(fact: Fact) -> bool:
    """Outside the statements, a row called "Net sales" may be a segment's or an investee's."""
    return fact.table is not None and bool(
        fact.table.statement not in (None, Statement.EQUITY)
        or _WHOLE_COMPANY.intersection(words(" ".join([fact.table.title, *fact.parents])))
    )


def agree(one: Fact, other: Fact) -> bool:
    """Equal but for sign, within the coarser one's rounding."""
    last_digit = max(
        int(fact.value.scaleb(-fact.scale).normalize().as_tuple().exponent) + fact.scale
        for fact in (one, other)
    )
    return abs(abs(one.value) - abs(other.value)) <= min(10**last_digit / 2, float(abs(one.value)) / 50)


def describe(fact: Fact) -> str:
    return ", ".join([*fact.parents[-1:], fact.label, *fact.columns] if fact.table else [fact.label])[:90]
