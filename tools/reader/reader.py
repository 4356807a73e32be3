"""The reader as the controller uses it."""

from collections.abc import Sequence
from functools import lru_cache

from ...core.evidence import Claim, Passage
from ...ingest.library import Library
from ..linker import Linker
from . import explaining, reading, verifying
from .prose import Prose
from .question import understand
from .quoting import LONGEST_ANSWER
from .shortlist import Search
from .wording import MOVEMENT

_MOST_DOCUMENTS = 2
_CACHED_DOCUMENTS = 12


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
        return reading.read(self._search(question, passages)) if passages else None

    def explain(
        self, question: str, passages: Sequence[Passage], limit: int = LONGEST_ANSWER
    ) -> Claim | None:
        """Quote management's reasons, in at most `limit` characters."""
        if not passages:
            return None
        search = self._search(question, passages)
        claims = [explaining.explain(search, limit)]
        if not (claims[0] and not claims[0].doubts) and not MOVEMENT.search(search.question.text):
            claims.append(reading.read(search, limit))
        return max(filter(None, claims), key=lambda claim: claim.confidence, default=None)

    def verify(self, question: str, passages: Sequence[Passage]) -> Claim | None:
        """Answer yes or no, with the sentence that says so."""
        return verifying.verify(self._search(question, passages)) if passages else None

    def _search(self, question: str, passages: Sequence[Passage]) -> Search:
        names = list(dict.fromkeys(passage.document for passage in passages))
        link = self._linker.link(question, documents=names)
        library = self._library
        documents = [
            self._prose(library.document(name), library.contents(name)) for name in names[:_MOST_DOCUMENTS]
        ]
        return Search(understand(link, self._linker.catalogue), documents, passages)
