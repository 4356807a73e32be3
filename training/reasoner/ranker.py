"""Train the trees that rank the network's proposals, then the blend of the two and its confidence."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import lightgbm
import numpy as np
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

from tieout.tools.reasoner.candidates import Candidate, pool, ranking_features, same_value
from tieout.tools.reasoner.shapes import Act, carry_out
from tieout.tools.reasoner.solver import ARITHMETIC, EVERY_ACT, NUMERIC, Solution, softmax

from .examples import Example

ACTS = {"finqa": ARITHMETIC, "convfinqa": NUMERIC, "tatqa": EVERY_ACT, "none": NUMERIC}
TREES = 450
SETTINGS = {
    "learning_rate": 0.06,
    "num_leaves": 40,
    "min_data_in_leaf": 30,
    "feature_fraction": 0.2,
    "lambda_l2": 8,
    "max_bin": 31,
    "force_col_wise": True,
    "verbose": -1,
}


class Contest(NamedTuple):
    """One question's candidates: their features, and which are right."""

    features: np.ndarray
    right: np.ndarray


def is_right(candidate: Candidate, example: Example, solution: Solution) -> bool:
    """Any program that gives the gold result counts; a quotation need only be from the right sentence."""
    problem = example.problem
    if candidate.proposal.shape.act == Act.QUOTE:
        chosen = tuple(solution.window.items[place] for place in candidate.proposal.places)
        return any(each.shape.act == Act.QUOTE and each.items == chosen for each in example.derivations)
    outcomes = (
        carry_out(each.shape, [problem.items[index] for index in each.items], problem)
        for each in example.derivations
    )
    return same_value(candidate) in {
        same_value(candidate._replace(outcome=each)) for each in outcomes if each
    }


def contest(example: Example, solution: Solution) -> Contest | None:
    right = np.array([is_right(each, example, solution) for each in solution.candidates])
    if not right.any() or right.all():
        return None
    return Contest(
        ranking_features(solution.candidates, example.problem, example.description, solution.window), right
    )


def fit_ranker(contests: Sequence[Contest]) -> lightgbm.Booster:
    """The loss is listwise: the log of the summed softmax chance of a question's right candidates."""
    right = np.concatenate([each.right for each in contests])
    sizes = [len(each.right) for each in contests]
    starts = np.cumsum([0, *sizes[:-1]])

    def shares(weights: np.ndarray) -> np.ndarray:
        return weights / np.repeat(np.add.reduceat(weights, starts), sizes)

    def objective(scores: np.ndarray, _: lightgbm.Dataset) -> tuple[np.ndarray, np.ndarray]:
        raised = np.exp(scores.astype(float))
        chances = shares(raised)
        return chances - shares(raised * right), chances * (1 - chances) + 1e-6

    data = lightgbm.Dataset(np.vstack([each.features for each in contests]), right, params=SETTINGS)
    return lightgbm.train(SETTINGS | {"objective": objective}, data, TREES)


def fit_blend(solved: Iterable[tuple[Example, Solution]]) -> list[float]:
    """The weights of the network's and the trees' scores that make held-out answers likeliest."""
    contests = []
    for example, solution in solved:
        right = np.array([is_right(each, example, solution) for each in solution.candidates])
        if right.any():
            contests.append(
                Contest(
                    np.array([(each.proposal.log_chance, each.merit) for each in solution.candidates]), right
                )
            )

    def loss(blend: np.ndarray) -> float:
        # The floor keeps mistaken gold programs from flattening every chance.
        return -sum(np.log(softmax(each.features @ blend) @ each.right + 0.01) for each in contests)

    return minimize(loss, [0.5, 0.5], method="Nelder-Mead").x.round(4).tolist()


def fit_calibration(solved: Iterable[tuple[Example, Solution]]) -> list[float]:
    signals, right = [], []
    for example, solution in solved:
        for best in pool(solution.candidates, same_value)[:1]:
            signals.append(solution.signals(best))
            right.append(is_right(best, example, solution))
    model = LogisticRegression(max_iter=1000).fit(signals, right)
    return np.append(model.coef_, model.intercept_).round(4).tolist()
