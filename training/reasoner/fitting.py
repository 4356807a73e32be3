"""Train the network on the summed chance of each example's derivations."""

import logging
import random
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from tieout.tools.reasoner.shapes import Shape
from tieout.tools.reasoner.window import Window, WindowMaker

from .examples import Example
from .network import IMPOSSIBLE, Decoder, Encoder

BATCH = 16
PRETRAINED_RATE, FRESH_RATE = 1.6e-4, 9e-4
WARM_UP = 0.05

log = logging.getLogger(__name__)


class Lesson(NamedTuple):
    """A window with the ways to answer in it: each is the places of its items and the index of its shape."""

    window: Window
    paths: list[tuple[tuple[int, ...], int]]
    scale: int
    bounds: tuple[int, int] | None


def lesson(example: Example, odds: np.ndarray, maker: WindowMaker, shapes: dict[Shape, int]) -> Lesson | None:
    """Where the shortlist misses every derivation, the likeliest one's items are put into the window."""
    likeliest = max(
        example.derivations, key=lambda each: (each.shape in shapes, odds[list(each.items)].sum())
    )
    windows = (maker.make(example.problem, example.description, odds, keep) for keep in ((), likeliest.items))
    return next(filter(None, (_in_window(example, window, shapes) for window in windows)), None)


def _in_window(example: Example, window: Window, shapes: dict[Shape, int]) -> Lesson | None:
    places = {index: place for place, index in enumerate(window.items)}
    usable = [
        each for each in example.derivations if each.shape in shapes and places.keys() >= set(each.items)
    ]
    if not usable or not window.items:
        return None
    bounds = None
    if span := usable[0].span:
        first, last = window.spans[places[usable[0].items[0]], 0]
        starts, stops = window.characters[first:last].T
        bounds = first + int(np.abs(starts - span[0]).argmin()), first + int(np.abs(stops - span[1]).argmin())
    paths = [(tuple(places[index] for index in each.items), shapes[each.shape]) for each in usable]
    compact = window._replace(
        features=window.features.astype(np.float16), relations=window.relations.astype(np.float16)
    )
    return Lesson(compact, paths, example.scale, bounds)


def fit(encoder: Encoder, decoder: Decoder, epochs: Sequence[Sequence[Lesson]], seed: int) -> None:
    chance = random.Random(seed)
    batches = [batch for lessons in epochs for batch in _batches(lessons, chance)]
    optimizers = _optimizers(encoder, decoder)

    def rate(step: int) -> float:
        return min((step + 1) / (WARM_UP * len(batches)), (1 - step / len(batches)) / (1 - WARM_UP))

    schedules = [torch.optim.lr_scheduler.LambdaLR(each, rate) for each in optimizers]
    network = torch.nn.ModuleList([encoder, decoder]).train()
    losses = []
    for batch in batches:
        with torch.autocast("cpu", torch.bfloat16):
            loss = batch_loss(encoder, decoder, batch)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0, foreach=True)
        for optimizer, schedule in zip(optimizers, schedules, strict=True):
            optimizer.step()
            optimizer.zero_grad()
            schedule.step()
        losses.append(loss.item())
        if len(losses) % 100 == 0:
            log.info("step %d of %d: loss %.3f", len(losses), len(batches), np.mean(losses[-100:]))


def batch_loss(encoder: Encoder, decoder: Decoder, batch: Sequence[Lesson]) -> Tensor:
    tokens, spans, features, relations = inputs([each.window for each in batch])
    question, items, relevance, bounds = encoder(tokens, spans, features, relations)
    real = spans[:, :, 0, 1] > 0
    owners = torch.tensor([row for row, each in enumerate(batch) for _ in each.paths])
    paths = [path for each in batch for path in each.paths]
    arities = torch.tensor([len(places) for places, _ in paths])
    targets = _padded([np.array([*places, items.shape[1] + shape]) for places, shape in paths], 1)
    steps, scales = decoder(
        question[owners], items[owners], relations[owners], targets, ~real[owners] * IMPOSSIBLE
    )
    taken = steps.gather(-1, targets[..., None])[..., 0] * (
        torch.arange(targets.shape[1]) <= arities[:, None]
    )
    wanted = torch.tensor([each.scale for each in batch])[owners]
    chances = taken.sum(1) + 0.5 * scales[torch.arange(len(paths)), arities, wanted] * (wanted >= 0)
    others = (owners != torch.arange(len(batch))[:, None]) * IMPOSSIBLE
    loss = -(chances + others).logsumexp(1).sum()
    return (loss + 0.3 * _relevance_loss(relevance, real, batch) + 0.5 * _bounds_loss(bounds, batch)) / len(
        batch
    )


def inputs(windows: Sequence[Window]) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """Sizes are rounded up because the CPU kernels are compiled anew for each size."""
    return (
        _padded([each.tokens for each in windows], 8),
        _padded([each.spans for each in windows], 8),
        _padded([each.features for each in windows], 8).float(),
        _padded([each.relations for each in windows], 8, axes=2).float(),
    )


def _padded(arrays: Sequence[np.ndarray], multiple: int, axes: int = 1) -> Tensor:
    size = -(-max(map(len, arrays)) // multiple) * multiple
    stacked = np.zeros((len(arrays), *[size] * axes, *arrays[0].shape[axes:]), arrays[0].dtype)
    for row, array in zip(stacked, arrays, strict=True):
        row[(slice(len(array)),) * axes] = array
    return torch.from_numpy(stacked)


def _relevance_loss(relevance: Tensor, real: Tensor, batch: Sequence[Lesson]) -> Tensor:
    used = torch.zeros(relevance.shape)
    for row, each in enumerate(batch):
        used[row, [place for places, _ in each.paths for place in places]] = 1
    return functional.binary_cross_entropy_with_logits(relevance[real].float(), used[real], reduction="sum")


def _bounds_loss(bounds: Tensor, batch: Sequence[Lesson]) -> Tensor:
    loss = torch.zeros(())
    for row, each in enumerate(batch):
        if each.bounds:
            first, last = each.window.spans[each.paths[0][0][0], 0]
            wanted = torch.tensor(each.bounds) - first
            loss = loss + functional.cross_entropy(bounds[row, first:last].T.float(), wanted, reduction="sum")
    return loss


def _batches(lessons: Sequence[Lesson], chance: random.Random) -> list[list[Lesson]]:
    """Windows of like length go together, which spares the padding."""
    ordered = sorted(lessons, key=lambda each: len(each.window.tokens) + 6 * chance.random())
    batches = [ordered[start : start + BATCH] for start in range(0, len(ordered), BATCH)]
    chance.shuffle(batches)
    return batches


def _optimizers(encoder: Encoder, decoder: Decoder) -> list[torch.optim.Optimizer]:
    """The new layers' matrices take Muon's steps, since they must learn from nothing in few epochs."""
    pretrained = {*encoder.reader.layers.parameters(), *encoder.reader.embeddings.parameters()}
    trained = [each for each in (*encoder.parameters(), *decoder.parameters()) if each.requires_grad]
    fresh = [each for each in trained if each not in pretrained]
    matrices = dict.fromkeys(each for each in fresh if each.ndim == 2 and min(each.shape) >= 64)
    groups = [
        {"params": [each for each in trained if each in pretrained], "lr": PRETRAINED_RATE},
        {"params": [each for each in fresh if each not in matrices], "lr": FRESH_RATE},
    ]
    return [
        torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.05, fused=True),
        torch.optim.Muon(list(matrices), FRESH_RATE, weight_decay=0.1, adjust_lr_fn="match_rms_adamw"),
    ]
