"""Ties out each claim of a text."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from ...core.models import encoder
from ...core.words import squeeze
from ...ingest.library import Library
from ..figures import Figures
from ..linker import Linker
from ..linker.companies import Roster
from ..linker.marking import mark
from ..linker.timing import set_sources
from ..linker.vocabulary import Phrases
from .assertions import Assertion, Context, read
from .drafts import Statement
from .entailment import content, is_entailed, quotations, split
from .findings import Check, Finding, Verdict, overall
from .pieces import Part, Piece, cut
from .prose import Prose
from .tying import Tier

LONGEST_CLAIM = 1_500
_FEWEST_WORDS = 2


class Checker:
    def __init__(self, library: Library, linker: Linker, figures: Figures) -> None:
        self._linker = linker
        self._tier, self._prose = Tier(figures, linker), Prose(library, linker)

    def check(self, statements: Iterable[Statement], documents: Sequence[str] = (), question: str | None = None, figures_only: bool = False) -> Iterator[Finding]:
        """A finding for each claim. Headings and a `question` make none, but say what those after them are about."""
        roster = self._linker.roster(documents)
        context = Context(roster.companies[0] if len(roster.companies) == 1 else None)
        if question:
            context = self._asked(question, documents, context)
        for statement in statements:
            if len(statement.said) > LONGEST_CLAIM:
                reason = f"A sentence of more than {LONGEST_CLAIM:,} characters is not checked."
                yield Finding(statement.line, statement.text, (Check(statement.text, Verdict.UNVERIFIED, reason),))
                continue
            pieces = self._cut(statement.said, roster)
            assertions, after = read(statement.said, pieces, context, self._linker.catalogue)
            context = context if statement.row else after
            checks = self._tier.tie(assertions)
            if not (figures_only or statement.row):
                checks = self._with_words(checks, statement.said, pieces, assertions, after)
            if checks:
                yield Finding(statement.line, statement.text, tuple(checks))

    def follows(self, text: str, evidence: Sequence[str]) -> bool:
        """Whether every figure and sentence of the text is supported by this evidence alone."""
        said = split(text)
        return bool(said and evidence) and all(is_entailed(sentence, evidence) for sentence in said)

    @cached_property
    def _phrases(self) -> Phrases:
        return Phrases(self._linker.catalogue)

    def _cut(self, sentence: str, roster: Roster) -> list[Piece]:
        return cut(sentence, set_sources(mark(sentence, self._phrases, roster, encoder().knows)))

    def _asked(self, question: str, documents: Sequence[str], context: Context) -> Context:
        link = self._linker.link(question, documents=documents)
        return Context(link.companies[0] if link.companies else context.company, link.periods[-1] if link.periods else None)

    def _with_words(self, checks: list[Check], text: str, pieces: Sequence[Piece], assertions: Sequence[Assertion], context: Context) -> list[Check]:
        company = context.company
        quotes = [self._prose.quoted(each, company) for each in quotations(text)] if company else []
        if quotes and not any(each.amount and not _is_quoted(each, text) for each in assertions):
            return quotes
        is_open = overall(check.status for check in checks) is Verdict.UNVERIFIED
        is_sentence = text.rstrip("\"”')").endswith((".", "!")) and len(content(text)) >= _FEWEST_WORDS
        if not is_open or not (checks or is_sentence):
            return checks + quotes
        if any(check.value is not None and check.status is Verdict.UNVERIFIED for check in checks) and not any(each.subjects[0].qualifiers for each in assertions if each.subjects):
            return checks + quotes
        stated = self._prose.stated(text, _bare(text, pieces), context)
        if not checks or stated.status is Verdict.SUPPORTED:
            return [*(check for check in checks if check.status is Verdict.SUPPORTED), stated, *quotes]
        return checks + quotes


def _is_quoted(assertion: Assertion, text: str) -> bool:
    return any(assertion.text in quote for quote in quotations(text))


def _bare(text: str, pieces: Sequence[Piece]) -> str:
    """As the company would say it: without its own name. Periods stay, unless the sentence has only one."""
    periods = [each for each in pieces if each.part is Part.PERIOD]
    for at, piece in list(enumerate(pieces))[::-1]:
        if piece.part is Part.COMPANY:
            is_owner = text[piece.start : piece.stop + 1].rstrip().endswith(("'s", "’s", "'", "’"))
            name = "The company" if piece.start == 0 else "the company"
            text = text[: piece.start] + name + "'s" * is_owner + text[piece.stop :].lstrip("'’")
        elif periods == [piece] and piece.value.mention and not piece.value.mention.day:
            start = pieces[at - 1].start if at and pieces[at - 1].value in ("in", "for", "during", "at") else piece.start
            text = text[:start] + text[piece.stop :]
    return squeeze(text).lstrip(", ").replace(" .", ".")
