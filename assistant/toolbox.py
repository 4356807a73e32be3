"""Runs one task of a plan with the tool that it names."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING

from ..core.evidence import Claim, Passage
from ..core.words import listed, words
from ..ingest.library import Library
from ..tools.figures import (
    Figures,
    Missing,
    Request,
    contrasts,
    judgements,
    movements,
    ranking,
    values,
    verdicts,
)
from ..tools.figures.wording import choices, context, is_idle
from ..tools.linker import Company, Link, Linker
from ..tools.linker.timing import resolve
from .answer import MAX_CHARACTERS
from .gate import Gate
from .planner import Task

if TYPE_CHECKING:
    from ..tools.checker import Checker
    from ..tools.reader import Reader
    from ..tools.reasoner import Reasoner
    from ..tools.retriever import Retriever

PASSAGES = 12
PAGES_TO_REASON_OVER = 4
TURNS_TO_REASON_OVER = 3
_NAMES_SHOWN = 15
_OFTEN = 5

FIGURE_TOOLS: dict[str, Callable[..., Claim]] = {
    "figure": values.figure,
    "change": movements.change,
    "growth": movements.growth,
    "cagr": movements.cagr,
    "average": values.average,
    "total": values.total,
    "share": contrasts.share,
    "gap": contrasts.gap,
    "compare": verdicts.compare,
    "judge": judgements.judge,
    "rank": ranking.rank,
}
_DECLINED = {
    "forecast": "Tieout does not predict or advise. It can quote management's guidance, if you ask.",
    "market": "Prices, consensus estimates and ratings are market data, which filings do not keep current.",
    "other": "That is not something the documents in the library can answer.",
}


class Toolbox:
    """Each tool is set up when a task first needs it, so that a figure question loads no text model."""

    def __init__(self, library: Library) -> None:
        self.library = library
        self.linker = Linker(library)
        self.figures = Figures(library, self.linker.catalogue)
        self.gate = Gate(library, self.linker.catalogue)

    @cached_property
    def retriever(self) -> "Retriever":
        from ..tools.retriever import Retriever

        return Retriever(self.library, self.linker)

    @cached_property
    def reader(self) -> "Reader":
        from ..tools.reader import Reader

        return Reader(self.library, self.linker)

    @cached_property
    def reasoner(self) -> "Reasoner":
        from ..tools.reasoner import Reasoner

        return Reasoner(self.library)

    @cached_property
    def checker(self) -> "Checker":
        from ..tools.checker import Checker

        return Checker(self.library, self.linker, self.figures)

    def run(self, task: Task, link: Link) -> Claim:
        """Raises Missing, with the reason, if the tool finds nothing."""
        if task.tool == "decline":
            raise Missing(_DECLINED[task.options[0]])
        if not link.companies:
            return self._without_company(task, link)
        if task.tool in FIGURE_TOOLS:
            return FIGURE_TOOLS[task.tool](self.request(link), *task.options)
        claim = self._reason(link) if task.tool == "reason" else self._read(task.tool, link)
        if claim is None:
            searched = listed([each.name for each in link.documents[:3]])
            raise Missing(f"Nothing in {searched} answers that.")
        return claim

    def request(self, link: Link) -> Request:
        return Request(self.figures, link, cache(partial(self.linker.guess, link)))

    def _without_company(self, task: Task, link: Link) -> Claim:
        """ "Which company..." ranges over the library, and a segment's name may say whose it is."""
        if not link.candidates:
            raise Missing("The library is empty. Add a filing first, with `tieout add FILE`.", is_final=True)
        if task.tool == "rank" and not any(word.narrows for word in link.leftover):
            return self.run(task, replace(link, companies=link.candidates))
        if task.tool in FIGURE_TOOLS and link.measures and (owner := self._sole_user_of_names(link)):
            with suppress(Missing):
                claim = self.run(task, replace(link, companies=(owner,)))
                if not claim.doubts and all(fact.table for fact in claim.operands):
                    return claim
        names = [company.name for company in link.candidates]
        known = listed(names, "or") if len(names) <= _NAMES_SHOWN else "`tieout list` shows them"
        raise Missing(
            f"The question names no company in the library. Add its filing, or say which is meant: {known}.",
            is_final=True,
        )

    def _sole_user_of_names(self, link: Link) -> Company | None:
        names = [word.typed for word in link.leftover if word.is_name]
        users = [
            company
            for company in link.candidates
            if names and min(self.library.contents(company.documents[0].name).counts(names)) >= _OFTEN
        ]
        return users[0] if len(users) == 1 else None

    def _reason(self, link: Link) -> Claim | None:
        """The reasoner always finds some program, so its operands must be worded like the question."""
        turns = [link]
        while turns[0].earlier and len(turns) <= TURNS_TO_REASON_OVER:
            turns.insert(0, turns[0].earlier)
        terms = tuple(dict.fromkeys(term for turn in turns for term in turn.terms))
        passages = self.retriever.find(replace(link, terms=terms), PASSAGES)
        pages = list(dict.fromkeys((each.document, each.page) for each in passages))[:PAGES_TO_REASON_OVER]
        history: list[tuple[str, Decimal | None]] = []
        for turn in turns[:-1]:
            earlier = self.reasoner.answer(turn.plain, pages, history)
            history.append((turn.plain, earlier and earlier.value))
        claim = self.reasoner.answer(link.plain, pages, history)
        asked = [choices(word) for term in terms for word in words(term) if not is_idle(word)]
        around = frozenset().union(*map(context, claim.operands)) if claim else frozenset()
        if claim is None or 2 * sum(bool(each & around) for each in asked) < len(asked):
            return None
        return replace(claim, accounts_for=tuple(word.word for word in link.leftover if not word.narrows))

    def _read(self, tool: str, link: Link) -> Claim | None:
        question, passages = _standalone(link), self.retriever.find(link, PASSAGES)
        if tool == "explain":
            return self._explain(link, question, passages)
        return (self.reader.verify if tool == "verify" else self.reader.read)(question, passages)

    def _explain(self, link: Link, question: str, passages: list[Passage]) -> Claim | None:
        """The computed change, if it can be had for certain, and then management's account of it."""
        try:
            named = replace(link, leftover=tuple(word for word in link.leftover if word.narrows))
            moved = movements.change(self.request(named)) if len(link.measures) == 1 else None
        except Missing:
            moved = None
        if moved is None or moved.doubts or moved.value is None or moved.confidence < 0.8:
            return self.reader.explain(question, passages)
        says_loss = link.measures[0].key in verdicts.PROFITS and "loss" in words(link.measures[0].text)
        is_no_loss = says_loss and all(fact.value > 0 for fact in moved.operands)
        if is_no_loss or moved.value * link.direction * (-1 if says_loss else 1) < 0:
            raise Missing(f"The question's premise is mistaken. {moved.text}", is_final=True)
        reason = self.reader.explain(question, passages, limit=MAX_CHARACTERS - len(moved.text) - 1)
        return reason and replace(
            reason, text=f"{moved.text} {reason.text}", citations=(*reason.citations, *moved.citations)
        )


def _standalone(link: Link) -> str:
    """A follow-up, with what it leaves unsaid spelt out for the tools that read text."""
    if link.earlier is None:
        return link.plain
    periods = [resolve(when, link.companies[0]) for when in link.periods]
    names = [link.companies[0].calendar.name(period) for period in periods if period]
    unsaid = [term for term in link.terms if term not in link.plain]
    return f"{link.plain.rstrip('?.')} ({' '.join([*unsaid, *names])})?" if unsaid or names else link.plain
