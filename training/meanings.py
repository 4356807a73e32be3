"""Trains the linker's match by meaning: a softmax over catalogue entries, on MiniLM's vectors.

python -m training.meanings     # about a minute; writes tools/linker/meanings.npz
"""

import random
import tomllib
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict

from tieout.core.catalogue import Catalogue
from tieout.core.models import encoder
from tieout.core.words import spellings
from tieout.tools.linker.meaning import LIKELY, UNLISTED, WEIGHTS

SPELLINGS_AN_ENTRY = 10


def examples() -> tuple[list[str], list[str], list[bool]]:
    """Phrases, their keys, and whether each is a wording that the catalogue does not list."""
    chance = random.Random(0)
    written = tomllib.loads(Path(__file__).with_name("wordings.toml").read_text("utf-8"))
    rows = [(phrase.strip(), key, True) for key, text in written.items() for phrase in text.split(";")]
    for entry in Catalogue().values():
        listed = sorted(
            {phrase for pattern in entry.synonyms for phrase in spellings(pattern) if " " in phrase}
        )
        chosen = chance.sample(listed, min(len(listed), SPELLINGS_AN_ENTRY))
        rows += [(phrase, entry.key, False) for phrase in (entry.name, *chosen) if entry.key in written]
    phrases, keys, are_new = zip(*rows, strict=True)
    return list(phrases), list(keys), list(are_new)


def main() -> None:
    phrases, keys, are_new = examples()
    vectors, truth = encoder().encode(phrases), np.array(keys)
    model = LogisticRegression(C=200, max_iter=500)
    folds = GroupKFold(5, shuffle=True, random_state=0)
    held_out = cross_val_predict(model, vectors, truth, groups=phrases, cv=folds, method="predict_proba")
    model.fit(vectors, truth)
    guessed = model.classes_[held_out.argmax(1)]
    taken = (held_out.max(1) >= LIKELY) & (guessed != UNLISTED) & np.array(are_new)
    right, wanted = (taken & (guessed == truth)).sum(), (np.array(are_new) & (truth != UNLISTED)).sum()
    print(f"held-out wordings: precision {right / taken.sum():.2f}, recall {right / wanted:.2f}")
    np.savez_compressed(
        WEIGHTS, keys=model.classes_, weights=model.coef_.astype(np.float16), bias=model.intercept_
    )


if __name__ == "__main__":
    main()
