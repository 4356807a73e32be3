"""Train the trees that give each item its odds of being an operand."""

import zlib
from collections.abc import Sequence

import lightgbm
import numpy as np

from .examples import Example

FOLDS = 3
TREES = 260
KEPT_NEGATIVES = 0.3
SETTINGS = {
    "objective": "binary",
    "learning_rate": 0.09,
    "num_leaves": 63,
    "min_data_in_leaf": 40,
    "feature_fraction": 0.3,
    "lambda_l2": 10,
    "max_bin": 31,
    "force_col_wise": True,
    "verbose": -1,
}


def fold_of(example: Example) -> int:
    return zlib.crc32(example.group.partition("/")[0].encode()) % FOLDS


def fit_shortlist(examples: Sequence[Example]) -> list[lightgbm.Booster]:
    """One model for each fold, trained on the others, so that later stages learn from honest odds."""
    chance = np.random.default_rng(0)
    rows, labels, folds = [], [], []
    for example in examples:
        used = np.zeros(len(example.problem.items), bool)
        used[[index for each in example.derivations for index in each.items]] = True
        if used.any():
            kept = used | (chance.random(len(used)) < KEPT_NEGATIVES)
            rows.append(example.description.features[kept])
            labels.append(used[kept])
            folds.append(np.full(kept.sum(), fold_of(example)))
    label, fold = np.concatenate(labels), np.concatenate(folds)
    weight = np.where(label, 1, 1 / KEPT_NEGATIVES)
    data = lightgbm.Dataset(np.vstack(rows, dtype=np.float32), label, weight=weight, params=SETTINGS)
    return [
        lightgbm.train(SETTINGS, data.subset(np.flatnonzero(fold != held).tolist()), TREES)
        for held in range(FOLDS)
    ]


def held_out_odds(example: Example, models: Sequence[lightgbm.Booster]) -> np.ndarray:
    return np.asarray(
        models[fold_of(example)].predict(example.description.features.astype(np.float32), raw_score=True)
    )
