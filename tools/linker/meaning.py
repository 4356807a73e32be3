"""Matches wording that the vocabulary does not list to the catalogue, by learned similarity."""

from functools import cached_property
from itertools import islice

import numpy as np

from ...core.catalogue import Catalogue
from ...core.models import encoder
from ...core.words import spellings

_SPELLINGS_AN_ENTRY = 3


class Meanings:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue

    @cached_property
    def _known(self) -> tuple[list[str], np.ndarray]:
        keys, phrases = [], []
        for entry in self._catalogue.values():
            said = (next(spellings(pattern)).split("|")[0] for pattern in entry.synonyms)
            worded = (phrase for phrase in said if " " in phrase and "/" not in phrase)
            for phrase in {entry.name, *islice(worded, _SPELLINGS_AN_ENTRY - 1)} if entry.synonyms else ():
                keys.append(entry.key)
                phrases.append(phrase)
        return keys, encoder().encode(phrases)

    def nearest(self, phrase: str) -> tuple[str, float]:
        """The closest entry's key, and the cosine between their wordings."""
        keys, vectors = self._known
        similarity = vectors @ encoder().encode([phrase])[0]
        return keys[int(similarity.argmax())], float(similarity.max())
