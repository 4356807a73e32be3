"""Runs one task of a plan with the tool that it names."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING

from ..core.evidence import Claim, Passage
from ..core.words import listed
from ..ingest.library import Library
from ..tools.figures import Figures, Missing, Request, ranking, values, verdicts
from ..tools.linker import Link, Linker
from ..tools.linker.timing import resolve
from .answer import MAX_CHARACTERS
from .gate import Gate
from .planner import Task

if TYPE_CHECKING:
    from ..tools.reader import Reader
    from ..tools.reasoner import Reasoner
    from ..tools.retriever import Retriever

PASSAGES = 12
PAGES_TO_REASON_OVER = 4

FIGURE_TOOLS: dict[str, Callable[..., Claim]] = {
    "figure": values.figure,
    "change": values.change,
    "growth": values.growth,
    "cagr": values.cagr,
    "average": values.average,
    "total": values.total,
    "share": lambda request, *options: values.share(request, is_reversed=bool(options)),
    "gap": values.gap,
    "compare": verdicts.compare,
    "judge": verdicts.judge,
    "rank": ranking.rank,
}
_DECLINED = {
    "forecast": "Tieout reports what the documents say; it does not predict or advise. Ask for management's guidance.",
    "market": "Share prices, consensus estimates and ratings are market data, which filings do not keep current.",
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

        return Reader(self.library)

    @cached_property
    def reasoner(self) -> "Reasoner":
        from ..tools.reasoner import Reasoner

        return Reasoner(self.library)

    def run(self, task: Task, link: Link) -> Claim:
        """Raises Missing, with the reason, if the tool finds nothing."""
        if task.tool == "decline":
            raise Missing(_DECLINED[task.options[0]])
        link = link if link.companies else _among_all(task, link)
        if task.tool in FIGURE_TOOLS:
            return FIGURE_TOOLS[task.tool](self.request(link), *task.options)
        question, passages = _standalone(link), self.retriever.find(link, PASSAGES)
        if task.tool == "reason":
            pages = list(dict.fromkeys((each.document, each.page) for each in passages))
            claim = self.reasoner.answer(question, pages[:PAGES_TO_REASON_OVER])
            claim = claim and replace(
                claim, accounts_for=tuple(w.word for w in link.leftover if not w.narrows)
            )
        elif task.tool == "explain":
            claim = self._explain(link, question, passages)
        else:
            claim = (self.reader.verify if task.tool == "verify" else self.reader.read)(question, passages)
        if claim is None:
            searched = listed([each.name for each in link.documents[:3]])
            raise Missing(f"Nothing in {searched} answers that.")
        return claim

    def request(self, link: Link) -> Request:
        return Request(self.figures, link, cache(partial(self.linker.guess, link)))

    def _explain(self, link: Link, question: str, passages: list[Passage]) -> Claim | None:
        """The computed change, if it can be had for certain, and then management's account of it."""
        try:
            named = replace(link, leftover=tuple(word for word in link.leftover if word.narrows))
            moved = values.change(self.request(named)) if len(link.measures) == 1 else None
        except Missing:
            moved = None
        if moved is None or moved.doubts or moved.value is None or moved.confidence < 0.8:
            return self.reader.explain(question, passages)
        if moved.value * link.direction < 0:
            raise Missing(f"The question's premise is mistaken. {moved.text}", is_final=True)
        reason = self.reader.explain(question, passages, limit=MAX_CHARACTERS - len(moved.text) - 1)
        return reason and replace(
            reason, text=f"{moved.text} {reason.text}", citations=(*reason.citations, *moved.citations)
        )


def _among_all(task: Task, link: Link) -> Link:
    """ "Which company..." ranges over the library; any other question has to name one."""
    if task.tool == "rank" and link.candidates and not any(word.narrows for word in link.leftover):
        return replace(link, companies=link.candidates)
    if not link.candidates:
        raise Missing("The library is empty. Add a filing first, with `tieout add FILE`.", is_final=True)
    names = [company.name for company in link.candidates]
    known = listed(names[:12], "or") + (f", among {len(names)}" if len(names) > 12 else "")
    raise Missing(
        f"The question names no company that is in the library. Add that company's filing, or say which is meant: {known}.",
        is_final=True,
    )


def _standalone(link: Link) -> str:
    """A follow-up, with what it leaves unsaid spelt out for the tools that read text."""
    if link.earlier is None:
        return link.plain
    periods = [resolve(when, link.companies[0]) for when in link.periods]
    names = [link.companies[0].calendar.name(period) for period in periods if period]
    unsaid = [term for term in link.terms if term not in link.plain]
    return f"{link.plain.rstrip('?.')} ({' '.join([*unsaid, *names])})?" if unsaid or names else link.plain
