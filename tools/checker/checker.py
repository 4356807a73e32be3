"""Ties out each claim of a text."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from ...core.models import encoder
from ...ingest.library import Library
from ..figures import Figures
from ..linker import Linker
from ..linker.companies import Roster
from ..linker.marking import mark
from ..linker.timing import set_sources
from ..linker.vocabulary import Phrases
from .assertions import Context
from .drafts import Statement
from .entailment import content, is_entailed, quotations, split
from .findings import Check, Finding, Verdict, overall
from .pieces import Piece, Run, cut
from .prose import Prose
from .telling import read
from .tying import Tier

LONGEST_CLAIM = 1_500
_FEWEST_WORDS = 2


class Checker:
    def __init__(self, library: Library, linker: Linker, figures: Figures) -> None:
        self._linker = linker
        self._tier, self._prose = Tier(figures, linker), Prose(library, linker)

    def check(
        self,
        statements: Iterable[Statement],
        documents: Sequence[str] = (),
        question: str | None = None,
        figures_only: bool = False,
    ) -> Iterator[Finding]:
        """A finding for each claim. Headings and `question` only say what the claims are about."""
        roster = self._linker.roster(documents)
        context = Context(roster.companies[0] if len(roster.companies) == 1 else None)
        if question:
            context = self._asked(question, documents, context)
        for statement in statements:
            if len(statement.said) > LONGEST_CLAIM:
                reason = f"A sentence of more than {LONGEST_CLAIM:,} characters is not checked."
                yield Finding(
                    statement.line, statement.text, (Check(statement.text, Verdict.UNVERIFIED, reason),)
                )
                continue
            pieces = self._cut(statement.said, roster)
            assertions, after = read(statement.said, pieces, context, self._linker.catalogue)
            context = context if statement.row else after
            checks = self._tier.tie(assertions)
            if not (figures_only or statement.row):
                checks = self._with_words(checks, statement.said, pieces, after)
            if checks:
                yield Finding(statement.line, statement.text, tuple(checks))

    def follows(self, text: str, evidence: Sequence[str]) -> bool:
        """Whether every figure and sentence of the text is supported by this evidence alone."""
        said = split(text)
        return bool(said and evidence) and all(is_entailed(sentence, evidence) for sentence in said)

    @cached_property
    def _phrases(self) -> Phrases:
        return Phrases(self._linker.catalogue)

    def _cut(self, sentence: str, roster: Roster) -> Run:
        return cut(sentence, set_sources(mark(sentence, self._phrases, roster, encoder().knows)))

    def _asked(self, question: str, documents: Sequence[str], context: Context) -> Context:
        link = self._linker.link(question, documents=documents)
        return Context(
            link.companies[0] if link.companies else context.company,
            link.periods[-1] if link.periods else None,
        )

    def _with_words(
        self, checks: list[Check], text: str, pieces: Sequence[Piece], context: Context
    ) -> list[Check]:
        """Add the check of any quotes, and ask the filings' prose about what their figures left open."""
        quoted = quotations(text)
        quotes = [self._prose.quoted(each, context.company) for each in quoted if context.company]
        checks = [check for check in checks if not any(check.text in each for each in quoted)]
        is_sentence = text.rstrip("\"”')").endswith((".", "!")) and len(content(text)) >= _FEWEST_WORDS
        if not checks:
            return quotes or ([self._prose.stated(text, pieces, context)] if is_sentence else [])
        if overall(check.status for check in checks) is Verdict.UNVERIFIED:
            stated = self._prose.stated(text, pieces, context)
            if stated.status is Verdict.SUPPORTED:
                return [*(check for check in checks if check.status is Verdict.SUPPORTED), stated, *quotes]
        return checks + quotes
