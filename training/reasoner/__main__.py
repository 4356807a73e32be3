"""Train the reasoner: `python -m training.reasoner DATA [--out FOLDER]`.

DATA holds `finqa/`, `convfinqa/` and `tatqa/`.
Dev sets fix the blend and the confidence; no test set is read.
"""

import argparse
import logging
import random
from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import torch
from tokenizers import Tokenizer

from tieout.tools.reasoner.solver import WEIGHTS, Solution, Solver
from tieout.tools.reasoner.window import WindowMaker

from . import examples as data_sets
from .examples import Example
from .export import write_network, write_settings, write_trees, write_zipped
from .fitting import Lesson, fit, lesson
from .network import BASE_MODEL, Decoder, Encoder
from .ranker import ACTS, contest, fit_blend, fit_calibration, fit_ranker
from .shortlist import fit_shortlist, held_out_odds

LAYERS = 4
UNANSWERABLE, UNANSWERABLE_DEV = 4_000, 400
MIX = {"finqa": 4_500, "reworded": 1_400, "convfinqa": 1_600, "tatqa": 2_800, "none": 600}
"""How many examples of each source an epoch has."""
EPOCHS = 4

Scored = Sequence[tuple[Example, np.ndarray]]


def train(data: Path, folder: Path) -> None:
    chance = random.Random(0)
    finqa = list(data_sets.finqa(data / "finqa/train.jsonl.gz"))
    turns = list(data_sets.convfinqa(data / "convfinqa/train.partial.jsonl.gz"))
    tatqa = list(data_sets.tatqa(data / "tatqa/train.partial.jsonl.gz"))
    added = [*data_sets.reworded(finqa, chance), *data_sets.unanswerable(finqa + tatqa, UNANSWERABLE, chance)]
    shortlists = fit_shortlist(finqa + turns + tatqa)
    write_trees(shortlists, "shortlist", folder)
    scored = [
        (each, held_out_odds(each, shortlists)) for each in finqa + turns + tatqa + added if each.derivations
    ]
    train_network(scored, folder)
    train_ranker(scored, folder)
    tune(data, folder)


def train_network(scored: Scored, folder: Path) -> None:
    torch.manual_seed(0)
    chance = random.Random(0)
    shapes = data_sets.common_shapes([example for example, _ in scored if example.source != "reworded"])
    tokenizer = Tokenizer.from_pretrained(BASE_MODEL)
    write_zipped(tokenizer.to_str(), folder / "tokenizer.json.gz")
    maker, numbered = WindowMaker(tokenizer), {shape: number for number, shape in enumerate(shapes)}
    lessons: dict[str, list[Lesson]] = {source: [] for source in MIX}
    for example, odds in scored:
        if made := lesson(example, odds, maker, numbered):
            lessons[example.source].append(made)
    streams = {source: cycle(chance.sample(own, len(own))) for source, own in lessons.items()}
    epochs = [
        [each for source, count in MIX.items() for each in islice(streams[source], count)]
        for _ in range(EPOCHS)
    ]
    sample = epochs[0][0].window
    encoder = Encoder(sample.features.shape[-1], sample.relations.shape[-1], LAYERS)
    decoder = Decoder(sample.relations.shape[-1], shapes)
    fit(encoder, decoder, epochs, seed=0)
    write_network(encoder, decoder, sample, folder)
    write_settings(folder, shapes=shapes, blend=[1, 1])


def train_ranker(scored: Scored, folder: Path) -> None:
    solver = Solver(folder)
    sources = ("finqa", "convfinqa", "tatqa")
    contests = (
        contest(example, solver.propose(example.problem, example.description, odds, ACTS[example.source]))
        for index, (example, odds) in enumerate(scored)
        if example.source == "finqa" or (example.source in sources and index % 2 == 0)
    )
    write_trees([fit_ranker(list(filter(None, contests)))], "ranker", folder)


def tune(data: Path, folder: Path) -> None:
    def solved(examples: list[Example]) -> Iterator[tuple[Example, Solution]]:
        solver = Solver(folder)
        return ((each, solver.solve(each.problem, ACTS[each.source])) for each in examples)

    dev = list(data_sets.finqa(data / "finqa/dev.jsonl.gz"))
    write_settings(folder, blend=fit_blend(solved(dev)))
    # FinQA has no plain lookups, so TAT-QA's figures join in. Confidence does not change any answer.
    figures = [each for each in data_sets.tatqa(data / "tatqa/dev.jsonl.gz") if each.is_numeric][::2]
    absent = list(data_sets.unanswerable(dev + figures, UNANSWERABLE_DEV, random.Random(0)))
    write_settings(folder, calibration=fit_calibration(solved(dev + figures + absent)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--out", type=Path, default=WEIGHTS)
    arguments = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    arguments.out.mkdir(parents=True, exist_ok=True)
    train(arguments.data, arguments.out)
