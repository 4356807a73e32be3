"""The reader as the controller uses it."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from functools import lru_cache

from ...core.evidence import Claim, Document, Passage
from ...ingest.library import Library
from ..linker import Linker
from . import explaining, reading, verifying
from .objections import DOUBTFUL
from .prose import Prose
from .question import Question, measure_term, understand
from .quoting import LONGEST_ANSWER
from .shortlist import Search
from .wording import COMPONENTS, MOVEMENT, direction, stems

_CACHED_DOCUMENTS = 12
_BY_COMPONENTS = 0.75


class Reader:
    """Each method takes the retriever's passages, best first, and reads on in the documents they come from.

    None means that nothing there bears on the question.
    """

    def __init__(self, library: Library, linker: Linker | None = None) -> None:
        self._library = library
        self._linker = linker or Linker(library)
        self._prose = lru_cache(_CACHED_DOCUMENTS)(Prose)

    def read(self, question: str, passages: Sequence[Passage]) -> Claim | None:
        """Answer who, what, which, where or how much, or quote management's guidance."""
        return reading.read(self._search(question, passages), LONGEST_ANSWER) if passages else None

    def explain(
        self, question: str, passages: Sequence[Passage], limit: int = LONGEST_ANSWER
    ) -> Claim | None:
        """Quote management's reasons, in at most `limit` characters."""
        if not passages:
            return None
        search = self._search(question, passages)
        is_movement = MOVEMENT.search(search.question.text)
        is_of_an_item = is_movement or any(term.key for term in search.question.terms)
        direct = explaining.explain(search, limit) if is_of_an_item else None
        if direct and not direct.doubts:
            return direct
        other = self._by_components(search, passages, limit)
        if other is None and not is_movement:
            other = reading.read(search, limit)
        return max(filter(None, (direct, other)), key=lambda claim: claim.confidence, default=None)

    def verify(self, question: str, passages: Sequence[Passage]) -> Claim | None:
        """Answer yes or no, with the sentence that says so."""
        return verifying.verify(self._search(question, passages)) if passages else None

    def _by_components(self, search: Search, passages: Sequence[Passage], limit: int) -> Claim | None:
        """Many filings explain a margin only through the costs behind it."""
        question, claims = search.question, []
        keys = COMPONENTS.get(question.terms[0].key, []) if len(question.terms) == 1 else []
        for key in keys:
            term = measure_term(self._linker.catalogue[key])
            asked = f"What drove {term.typed}?"
            part = Search(
                replace(question, text=asked, timeless=asked, terms=(term,)), search.documents, passages
            )
            claims.append(explaining.explain(part, limit // len(keys) - 1))
        if not claims or any(each is None or each.doubts for each in claims):
            return None
        notes = (f"Management explains {question.terms[0].typed} only through the costs behind it.",)
        # Nothing here confirms which way the margin itself moved.
        doubts = ("The quoted text does not say that it moved that way.",) * bool(direction(question.text))
        return Claim(
            " ".join(each.text for each in claims),
            tuple(citation for each in claims for citation in each.citations),
            confidence=DOUBTFUL if doubts else _BY_COMPONENTS,
            doubts=doubts,
            notes=notes,
        )

    def _search(self, text: str, passages: Sequence[Passage]) -> Search:
        names = list(dict.fromkeys(passage.document for passage in passages))
        question = understand(self._linker.link(text, documents=names), self._linker.catalogue)
        documents = _worth_reading(question, [self._library.document(name) for name in names], passages)
        prose = [self._prose(each, self._library.contents(each.name)) for each in documents]
        return Search(question, prose, passages)


def _worth_reading(
    question: Question, documents: Sequence[Document], passages: Sequence[Passage]
) -> list[Document]:
    """Two documents of one company, from those that have the question's names, if any do.

    A question with no period is about now, so the newest leads.
    """
    wanted = [term for term in question.terms if term.is_name]
    naming = {each.document for each in passages if all(term.is_in(stems(each.text)) for term in wanted)}
    documents = [each for each in documents if each.name in naming] or documents
    own = [each for each in documents if each.company == documents[0].company]
    newest = [] if question.periods else [max(own, key=lambda each: each.period_end or date.min)]
    return list(dict.fromkeys([*newest, *own]))[:2]
