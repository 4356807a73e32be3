"""A document's FAISS index, which is rebuilt from its database whenever it is missing or damaged."""

import math
import uuid
import zlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import faiss
import numpy as np

from .contents import Contents
from .passages import Span
from .vectors import MODEL, static_vectors

FILE = f"{MODEL}.faiss"
CHECKSUM_BYTES = 4
FTS5_LEAST_RARITY = 1e-6


class Index:
    """One document's passages, found by words or by meaning. A passage's id is its place in `spans`."""

    def __init__(self, contents: Contents) -> None:
        self.contents = contents
        self.spans = contents.spans()
        self.pages = np.array([span.page for span in self.spans], np.intp)
        self._vectors = load(contents)

    def nearest(self, vector: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
        """The cosines and ids of the closest passages, closest first."""
        cosines, ids = self._vectors.search(vector[None], count)  # pyright: ignore[reportCallIssue]
        return cosines[ids >= 0], ids[ids >= 0]

    def frequencies(self, phrases: Sequence[str]) -> np.ndarray:
        """Phrases by passages: BM25's weight for how often a phrase occurs, from 0 to 2.2.

        SQLite's weight for the phrase's rarity is divided out, since it knows of this document alone.
        """
        frequencies = np.zeros((len(phrases), len(self.spans)), np.float32)
        for row, matches in zip(frequencies, self.contents.matches(phrases), strict=True):
            if matches:
                ids, scores = zip(*matches, strict=True)
                rarity = math.log((len(self.spans) - len(ids) + 0.5) / (len(ids) + 0.5))
                row[list(ids)] = np.array(scores) / (rarity if rarity > 0 else FTS5_LEAST_RARITY)
        return frequencies


def build(spans: Sequence[Span], pages: Mapping[int, str]) -> faiss.Index:
    vectors = static_vectors().encode(f"{span.heading}\n{span.text(pages[span.page])}" for span in spans)
    index = faiss.IndexScalarQuantizer(
        vectors.shape[1], faiss.ScalarQuantizer.QT_fp16, faiss.METRIC_INNER_PRODUCT
    )
    index.add(vectors)  # pyright: ignore[reportCallIssue]
    return index


def save(index: faiss.Index, folder: Path) -> None:
    """FAISS trusts what it reads, so a checksum follows the index. The file is still one that FAISS opens."""
    data = faiss.serialize_index(index).tobytes()
    draft = folder / uuid.uuid4().hex
    try:
        draft.touch(mode=0o600)
        draft.write_bytes(data + _checksum(data))
        draft.replace(folder / FILE)
    finally:
        draft.unlink(missing_ok=True)


def load(contents: Contents) -> faiss.Index:
    with suppress(OSError):
        stored = (contents.folder / FILE).read_bytes()
        data = stored[:-CHECKSUM_BYTES]
        if data and stored.endswith(_checksum(data)):
            return faiss.deserialize_index(np.frombuffer(data, np.uint8))
    index = build(contents.spans(), contents.page_texts())
    # A library on a full or read-only disk can still be searched.
    with suppress(OSError):
        save(index, contents.folder)
    return index


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(CHECKSUM_BYTES)
