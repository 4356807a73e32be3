"""The first stage: cheap evidence, for every passage in scope, that it is the one wanted."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from ...ingest.library.index import Index
from ...ingest.library.vectors import static_vectors
from .query import Query, comparable

NEIGHBOURS = 100


class Signals(NamedTuple):
    """Each runs from 0 to 1, with an element for every passage of every document, in order."""

    keywords: np.ndarray
    page_keywords: np.ndarray
    """A table's title and its row, or a heading and its paragraph, often fall in different passages."""
    meaning: np.ndarray
    statement: np.ndarray
    section: np.ndarray
    table: np.ndarray
    document: np.ndarray


def gather(query: Query, indexes: Sequence[Index], preferences: Sequence[float]) -> Signals:
    frequencies = [index.frequencies(list(query.phrases)) for index in indexes]
    pooled = np.hstack(frequencies)
    weights = np.array(list(query.phrases.values())) * rarity(
        np.count_nonzero(pooled, axis=1), pooled.shape[1]
    )
    by_page = np.hstack(
        [_page_maxima(each, index.pages) for each, index in zip(frequencies, indexes, strict=True)]
    )
    spans = [span for index in indexes for span in index.spans]
    is_wanted = cache(lambda section: any(phrase in comparable(section) for phrase in query.sections))
    return Signals(
        _scaled(weights @ pooled),
        _scaled(weights @ by_page),
        _scaled(_closeness(query, indexes)),
        np.array([query.statements.get(span.table.statement, 0) if span.table else 0 for span in spans]),
        np.array([is_wanted(span.section) for span in spans]),
        np.array([query.wants_figure and span.table is not None for span in spans]),
        np.repeat(preferences, [len(index.spans) for index in indexes]),
    )


def rarity(holding: np.ndarray, total: int) -> np.ndarray:
    """BM25's inverse frequency."""
    return np.log1p((total - holding + 0.5) / (holding + 0.5))


def _page_maxima(frequencies: np.ndarray, pages: np.ndarray) -> np.ndarray:
    _, firsts, places = np.unique(pages, return_index=True, return_inverse=True)
    return np.maximum.reduceat(frequencies, firsts, axis=1)[:, places]


def _closeness(query: Query, indexes: Sequence[Index]) -> np.ndarray:
    """How much nearer each passage lies than the farthest of the query's neighbours."""
    [vector] = static_vectors().encode([" ".join(query.phrases)])
    found = [index.nearest(vector, NEIGHBOURS) for index in indexes]
    floor = np.sort(np.concatenate([cosines for cosines, _ in found]))[-NEIGHBOURS:][0]
    closeness = [np.zeros(len(index.spans)) for index in indexes]
    for each, (cosines, ids) in zip(closeness, found, strict=True):
        each[ids] = np.maximum(cosines - floor, 0)
    return np.concatenate(closeness)


def _scaled(scores: np.ndarray) -> np.ndarray:
    return scores / (scores.max() or 1)
