"""The whole way from a question and a page to ranked answers: shortlist, read, decode, run, rank."""

import gzip
import json
from collections import defaultdict
from collections.abc import Collection
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple

import lightgbm
import numpy as np
from tokenizers import Tokenizer

from ...core.errors import ModelError
from .candidates import Candidate, coverage, ranking_features, unmet
from .decoding import Decoder, Decoding, quoted
from .features import Description, describe, line_coverage
from .problem import Problem
from .shapes import Act, Reading, Shape, carry_out
from .window import Window, WindowMaker

WEIGHTS = Path(__file__).with_name("weights")
ARITHMETIC = frozenset({Act.COMPUTE, Act.AGGREGATE})
NUMERIC = ARITHMETIC | {Act.LOOK_UP}
EVERY_ACT = frozenset(Act) - {Act.NONE}
_RULED_OUT = -20.0
_PER_GIVEN_LINE = 4.0
"""What a candidate's score gains for each of the given lines that it draws on."""
_SUPPORT = 0.1
"""The weight of repeating an operand or the question, beside that of holding an operand."""


class Solution(NamedTuple):
    problem: Problem
    description: Description
    odds: np.ndarray
    window: Window
    decoding: Decoding
    candidates: list[Candidate]

    def ranked_lines(self) -> list[int]:
        """The page's lines, by the chance that the answer rests on each."""
        problem, used = self.problem, np.zeros(len(self.problem.lines))
        for each in self.candidates:
            used[list({item.line for item in each.outcome.operands})] += each.chance
        odds = self.odds.copy()
        odds[self.window.items] = (odds[self.window.items] + self.decoding.relevance) / 2
        alone = np.zeros(len(used))
        np.maximum.at(alone, [item.line for item in problem.items], 1 / (1 + np.exp(-odds)))
        support = self._echoes() + line_coverage(problem, self.description)
        return np.argsort(-(used + alone + _SUPPORT * support)[: len(problem.page.lines)]).tolist()

    def _echoes(self) -> np.ndarray:
        """For each line, the chance that it prints a number that the answer uses, from there or elsewhere."""
        chances: dict[Decimal | None, float] = defaultdict(float)
        for each in self.candidates:
            for number in {item.number for item in each.outcome.operands if item.number}:
                chances[number] += each.chance
        items, echoes = self.problem.items, np.zeros(len(self.problem.lines))
        np.maximum.at(echoes, [item.line for item in items], [chances[item.number] for item in items])
        return echoes

    def signals(self, best: Candidate) -> list[float]:
        """What the confidence in a pooled candidate is estimated from."""
        weakest = min(self.odds[self.window.items[place]] for place in best.proposal.places)
        covered = coverage(best, self.window, self.description)
        is_lookup = best.proposal.shape.act == Act.LOOK_UP
        return [
            _logit(best.chance),
            _logit(self.decoding.absent),
            max(best.proposal.log_chance, -8),
            best.merit,
            float(weakest),
            covered,
            is_lookup,
            is_lookup * covered,
            *unmet(best, self.problem),
        ]


class Solver:
    def __init__(self, folder: Path = WEIGHTS) -> None:
        try:
            self._settings: dict[str, Any] = json.loads(
                (folder / "settings.json").read_text(encoding="utf-8")
            )
            self._windows = WindowMaker(Tokenizer.from_str(_unzip(folder / "tokenizer.json.gz")))
            self._shortlists, self._rankers = (
                [lightgbm.Booster(model_str=_unzip(path)) for path in sorted(folder.glob(f"{name}-*.txt.gz"))]
                for name in ("shortlist", "ranker")
            )
        except (OSError, EOFError, ValueError) as error:
            raise ModelError(
                f"The reasoner's weights in {folder} cannot be read. Reinstall Tieout."
            ) from error
        shapes = [
            Shape(Act(act), arity, form, Reading(how)) for act, arity, form, how in self._settings["shapes"]
        ]
        self._decoder = Decoder(folder, shapes)

    def solve(
        self, problem: Problem, acts: Collection[Act] = NUMERIC, lines: Collection[int] | None = None
    ) -> Solution:
        """Given `lines`, operands come from them alone, and should from each. The page must have items."""
        description = describe(problem)
        odds = _predict(self._shortlists, description.features)
        if lines is not None:
            barred = [index for index, item in enumerate(problem.page.items) if item.line not in lines]
            odds[barred] = _RULED_OUT
        return self.rank(self.propose(problem, description, odds, acts), lines or ())

    def propose(
        self, problem: Problem, description: Description, odds: np.ndarray, acts: Collection[Act]
    ) -> Solution:
        """The network's proposals that have a result, not yet ranked."""
        window = self._windows.make(problem, description, odds)
        decoding = self._decoder.decode(window, acts)
        candidates = []
        for proposal in decoding.proposals:
            chosen = [window.items[place] for place in proposal.places]
            outcome = carry_out(proposal.shape, [problem.items[index] for index in chosen], problem)
            if outcome and proposal.shape.act == Act.QUOTE:
                line = problem.lines[outcome.operands[0].line]
                outcome = outcome._replace(
                    value=(line.text[quoted(window, proposal.places[0], decoding.bounds)],)
                )
            if outcome and odds[chosen].min() > _RULED_OUT:
                candidates.append(Candidate(proposal, outcome))
        return Solution(problem, description, odds, window, decoding, candidates)

    def rank(self, solution: Solution, lines: Collection[int] = ()) -> Solution:
        """The network and the trees are multiplied as experts."""
        if not solution.candidates:
            return solution
        features = ranking_features(
            solution.candidates, solution.problem, solution.description, solution.window
        )
        merits = _predict(self._rankers, features)
        scores = np.column_stack([[each.proposal.log_chance for each in solution.candidates], merits])
        drawn_on = [
            len({item.line for item in each.outcome.operands}.intersection(lines))
            for each in solution.candidates
        ]
        chances = softmax(scores @ self._settings["blend"] + _PER_GIVEN_LINE * np.array(drawn_on))
        ranked = [
            each._replace(chance=float(chance), merit=float(merit))
            for each, chance, merit in zip(solution.candidates, chances, merits, strict=True)
        ]
        return solution._replace(candidates=ranked)

    def confidence(self, solution: Solution, best: Candidate) -> float:
        """The chance that a pooled candidate is right, on a page that may not hold the answer at all."""
        odds = np.dot([*solution.signals(best), 1], self._settings["calibration"])
        return float(1 / (1 + np.exp(-odds)))


def softmax(scores: np.ndarray) -> np.ndarray:
    raised = np.exp(scores - scores.max())
    return raised / raised.sum()


def _logit(chance: float) -> float:
    bounded = min(max(chance, 1e-3), 1 - 1e-3)
    return float(np.log(bounded / (1 - bounded)))


def _predict(models: list[lightgbm.Booster], features: np.ndarray) -> np.ndarray:
    scores = [np.asarray(model.predict(features, raw_score=True, num_threads=1)) for model in models]
    return np.mean(scores, axis=0) if scores else np.zeros(len(features))


def _unzip(path: Path) -> str:
    return gzip.decompress(path.read_bytes()).decode("utf-8")
