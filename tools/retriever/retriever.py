"""Search in two stages: cheap signals rank every passage in scope, and a cross-encoder reads the best few."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from ...core.errors import InputError
from ...core.evidence import Passage
from ...core.models import cross_encoder
from ...ingest.library import Library
from ...ingest.library.index import Index
from ..linker import Link, Linker
from .query import Query, understand
from .signals import Signals, gather, rarity

WEIGHTS = {
    "keywords": 1.0,
    "page_keywords": 0.6,
    "meaning": 0.8,
    "statement": 2.5,
    "section": 0.4,
    "table": 0.2,
    "document": 0.3,
}
SAME_PAGE_PENALTY = 0.3
MOST_DOCUMENTS = 12
RESCORED, WORDS_READ = 10, 140
LOGIT_WEIGHT = 0.1
_FURTHER_CELLS = re.compile(r"(?<=[\d)%])(?: +[^\sA-Za-z]+){2,}$", re.MULTILINE)


class Retriever:
    def __init__(self, library: Library, linker: Linker | None = None) -> None:
        self._library = library
        self._linker = linker or Linker(library)

    def search(self, query: str, documents: Sequence[str] | None = None, k: int = 5) -> list[Passage]:
        """The best passages first, from the documents of the companies and periods that the query names."""
        if not query.strip():
            raise InputError("The search is empty. Give it some words.")
        return self.find(self._linker.link(query, documents=documents), k)

    def find(self, link: Link, k: int = 5) -> list[Passage]:
        """The same for a question that is already linked. A larger `k` only adds to the end of the list."""
        if k < 1:
            raise InputError(f"Cannot return {k} passages. Ask for 1 or more.")
        query = understand(link)
        names = self._shortlist(query, link)
        if not names:
            return []
        indexes, preferences = [self._library.index(name) for name in names], _preferences(link)
        signals = gather(query, indexes, [preferences[name] for name in names])
        candidates = _best(signals, indexes, max(k, RESCORED))
        return (_rescored(query, candidates[:RESCORED]) + candidates[RESCORED:])[:k]

    def _shortlist(self, query: Query, link: Link) -> list[str]:
        """Of very many documents, those that use the query's rarer words most."""
        names = [document.name for document in link.documents]
        if len(names) <= MOST_DOCUMENTS:
            return names
        counts = np.array([self._library.contents(name).counts(query.phrases) for name in names])
        weights = np.array(list(query.phrases.values())) * rarity(
            np.count_nonzero(counts, axis=0), len(names)
        )
        best = np.argsort(-np.log1p(counts) @ weights, kind="stable")[:MOST_DOCUMENTS]
        return [names[place] for place in best]


def _preferences(link: Link) -> dict[str, float]:
    """The linker puts each company's likeliest document first, but no company comes before another."""
    places: Counter[str | None] = Counter()
    preferences = {}
    for document in link.documents:
        places[document.company] += 1
        preferences[document.name] = 1 / places[document.company]
    return preferences


def _best(signals: Signals, indexes: Sequence[Index], count: int) -> list[Passage]:
    """The first stage's choice. A page's further passages count for less, so that more pages are seen."""
    scores = np.sum([WEIGHTS[name] * signal for name, signal in signals._asdict().items()], axis=0)
    places = [(index.contents, span) for index in indexes for span in index.spans]
    found = np.flatnonzero(signals.keywords + signals.meaning + signals.statement)
    taken: Counter[tuple[str, int]] = Counter()
    for at in found[np.argsort(-scores[found], kind="stable")]:
        page = (places[at][0].name, places[at][1].page)
        scores[at] -= SAME_PAGE_PENALTY * taken[page]
        taken[page] += 1
    passages = []
    for at in found[np.argsort(-scores[found], kind="stable")[:count]]:
        contents, span = places[at]
        text = span.text(contents.page_text(span.page))
        passages.append(Passage(contents.name, span.page, text, span.section, float(scores[at])))
    return passages


def _rescored(query: Query, passages: Sequence[Passage]) -> list[Passage]:
    """No score falls, so these stay ahead of the passages that were not read."""
    if not passages:
        return []
    texts = [_excerpt(passage) for passage in passages]
    logits = cross_encoder().score(query.question, texts)
    gains = LOGIT_WEIGHT * (logits - logits.min())
    rescored = [
        each._replace(score=each.score + float(gain)) for each, gain in zip(passages, gains, strict=True)
    ]
    return sorted(rescored, key=lambda passage: -passage.score)


def _excerpt(passage: Passage) -> str:
    """One figure a row is enough: the rest would cost most of a table's tokens and tell the model nothing."""
    text = _FURTHER_CELLS.sub("", passage.text)
    return " ".join([f"{passage.section.rpartition(' > ')[2]}:", *text.split()[:WORDS_READ]])
