"""The reasoner as a tool: a question and some pages in, one claim out."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cache, cached_property

from ...core import dsl
from ...core.errors import InputError
from ...core.evidence import Claim, Document
from ...core.period_mentions import find_periods
from ...core.quantities import RATIO
from ...ingest.library import Library
from .claims import Recall, claim_of, gist, likeliest
from .grids import Grid
from .problem import MAX_TURNS, Problem, Turn
from .shapes import Act
from .sheets import GIVEN, Sheet, given_sheet, library_sheet
from .solver import EVERY_ACT, NUMERIC, Solver
from .units import Term
from .wording import asked_for

MAX_PAGES = 6
MAX_ITEMS = 3_000
MAX_QUESTION_CHARACTERS = 2_000
RANK_DISCOUNT = 0.75
"""Each page's odds of being the right one against those of the page ranked above it."""
SAME_WITHIN = 0.01
"""Prose rounds what a table prints in full."""
UNCHECKED_CONFIDENCE = 0.6


class Reasoner:
    """Answers from a library's pages with `answer`, or from any text and table with `answer_from`."""

    def __init__(self, library: Library | None = None) -> None:
        self._library = library

    @cached_property
    def _solver(self) -> Solver:
        return Solver()

    def answer(
        self, question: str, pages: Sequence[tuple[str, int]], history: Sequence[Turn] = ()
    ) -> Claim | None:
        """`pages` are document names and page numbers, best first; `history` holds values in base units."""
        if self._library is None:
            raise InputError("This reasoner has no library. Give it one, or call answer_from with a text.")
        by_date = any(mention.date_year for mention in find_periods(question))
        sheets = [
            library_sheet(self._library, *page, by_date) for page in list(dict.fromkeys(pages))[:MAX_PAGES]
        ]
        for name in {sheet.document for sheet in sheets}:
            question = _without_company(question, self._library.document(name))
        return self._best(
            question, [sheet for sheet in sheets if len(sheet.page.items) <= MAX_ITEMS], history
        )

    def answer_from(
        self, question: str, text: str = "", table: Grid = (), history: Sequence[Turn] = ()
    ) -> Claim | None:
        """`table` is rows of printed cells, with the headings first and a label at the start of each row."""
        sheet = given_sheet(text, table)
        if len(sheet.page.items) > MAX_ITEMS:
            raise InputError(
                f"The text and table hold over {MAX_ITEMS:,} cells, figures and sentences. Pass one page."
            )
        return self._best(question, [sheet], history)

    def _best(self, question: str, sheets: list[Sheet], history: Sequence[Turn]) -> Claim | None:
        if not 0 < len(question.strip()) <= MAX_QUESTION_CHARACTERS:
            raise InputError(f"Ask a question of 1 to {MAX_QUESTION_CHARACTERS:,} characters.")
        history = history[-MAX_TURNS:]

        @cache
        def trace(turn: int) -> Term | None:
            """An earlier answer is worked out again, so that a result built on it still cites its page."""
            asked, value = history[turn]
            printed = (fact for sheet in sheets for fact in sheet.facts.values() if fact.value == value)
            claim = self._contest(asked, sheets, history[:turn], lambda back: trace(turn - back))
            if claim and claim.unit and claim.operands and _is_same(claim.value, value):
                return Term(_nested(claim), claim.unit, claim.operands)
            return next(map(Term.of, printed), None)

        return self._contest(question, sheets, history, lambda back: trace(len(history) - back))

    def _contest(
        self, question: str, sheets: list[Sheet], history: Sequence[Turn], recall: Recall
    ) -> Claim | None:
        """At most one of the different answers is right, so each one's odds count against the others."""
        rivals: list[tuple[float, Claim]] = []
        for rank, sheet in enumerate(sheets):
            if claim := self._on_sheet(question, sheet, history, recall):
                rivals.append((claim.confidence / (1 - claim.confidence + 1e-9) * RANK_DISCOUNT**rank, claim))
        distinct: list[tuple[float, Claim]] = []
        for odds, claim in sorted(rivals, key=lambda rival: -rival[0]):
            if not any(_agree(claim, other) for _, other in distinct):
                distinct.append((odds, claim))
        if not distinct:
            return None
        odds, best = distinct[0]
        confidence = odds / (1 + sum(each for each, _ in distinct))
        return replace(best, confidence=min(confidence, UNCHECKED_CONFIDENCE) if best.doubts else confidence)

    def _on_sheet(self, question: str, sheet: Sheet, history: Sequence[Turn], recall: Recall) -> Claim | None:
        if not sheet.page.items:
            return None
        turns = [(asked, _as_printed(value, sheet)) for asked, value in history]
        solution = self._solver.solve(Problem.pose(question, sheet.page, turns), _acts(sheet))
        kind = asked_for(question)
        claims = {each.proposal: claim_of(each, sheet, kind != RATIO, recall) for each in solution.candidates}
        chosen = likeliest(solution.candidates, {key: claim for key, claim in claims.items() if claim}, kind)
        if chosen is None:
            return None
        best, claim = chosen
        return replace(claim, confidence=self._solver.confidence(solution, best))


def _acts(sheet: Sheet) -> frozenset[Act]:
    """In a library, answers in words are the reader's job."""
    return EVERY_ACT if sheet.document == GIVEN else NUMERIC | {Act.NAME}


def _without_company(question: str, document: Document) -> str:
    """A company's own pages call it "we", so its name would only look like something they lack."""
    parts = re.findall(r"[\w&]+", document.company or "")
    names = [
        " ".join(parts[:count]) for count in range(len(parts), 0, -1) if parts[count - 1].lower() != "the"
    ]
    names += filter(None, [document.ticker])
    pattern = rf"(?:\b(?:for|at|of|by) )?\b(?:{'|'.join(map(re.escape, names))})\b(?:['’]s?)?"
    return (re.sub(pattern, "", question, flags=re.I).strip() or question) if names else question


def _as_printed(value: Decimal | None, sheet: Sheet) -> Decimal | None:
    """An earlier answer in the scale of the sheet's figures, which is how the network has met them."""
    if value is None:
        return None
    scales = [fact.scale for fact in sheet.facts.values() if fact.value == value]
    scales += [fact.scale for fact in sheet.facts.values() if 0 < fact.scale <= value.adjusted() + 1]
    return value.scaleb(-scales[0]) if scales else value


def _nested(claim: Claim) -> str:
    """The claim's program as one nested call, so that it can stand inside another."""
    calls: list[str] = []
    for operation, arguments in dsl.parse(claim.program) if claim.program else ():
        written = (calls[each.step] if isinstance(each, dsl.Reference) else f"{each:f}" for each in arguments)
        calls.append(f"{operation}({', '.join(written)})")
    return calls[-1] if calls else f"{claim.value:f}"


def _is_same(first: Decimal | None, second: Decimal | None) -> bool:
    return first is not None and second is not None and math.isclose(first, second, rel_tol=SAME_WITHIN)


def _agree(first: Claim, second: Claim) -> bool:
    return gist(first) == gist(second) or (first.unit == second.unit and _is_same(first.value, second.value))
