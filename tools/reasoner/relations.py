"""How each of some items stands to each other one: in place, in time, in size and in the question."""

from collections.abc import Callable, Hashable, Sequence

import numpy as np

from ...core.quantities import PERCENT
from .page import Item, Kind
from .wording import stems

PLACE_AND_TIME = 19
"""How many of the features, counted from the first, are about layout and years."""


def relate(items: Sequence[Item], matches: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Items by items by features. `matches` and `weights` are those of the items' description."""
    planes = [*_layout(items), *_time(items), *_size(items), *_wording(items), *_coverage(matches, weights)]
    return np.stack(planes, axis=-1, dtype=np.float32)


def _gap(items: Sequence[Item], read: Callable[[Item], float]) -> np.ndarray:
    values = np.array([read(item) for item in items], float)
    return values[None, :] - values[:, None]


def _same(items: Sequence[Item], read: Callable[[Item], Hashable]) -> np.ndarray:
    codes: dict[Hashable, int] = {}
    return _gap(items, lambda item: codes.setdefault(read(item), len(codes))) == 0


def _both(items: Sequence[Item], holds: Callable[[Item], object]) -> np.ndarray:
    flags = np.array([bool(holds(item)) for item in items])
    return np.outer(flags, flags)


def _layout(items: Sequence[Item]) -> list[np.ndarray]:
    down, across = _gap(items, lambda item: item.line), _gap(items, lambda item: item.column)
    table = _same(items, lambda item: item.table) & _both(items, lambda item: item.table is not None)
    line, column = down == 0, table & (across == 0)
    return [
        *(np.eye(len(items)), table, line, column, _same(items, lambda item: item.kind)),
        *(down == 1, down == -1, np.sign(down), column & (down == 1), column & (down == -1)),
        *(
            line & (across == 1),
            line & (across == -1),
            (line | table) * np.sign(across),
            ~table & (across == 0),
        ),
    ]


def _time(items: Sequence[Item]) -> list[np.ndarray]:
    dated, later = _both(items, lambda item: item.year), _gap(items, lambda item: item.year or 0)
    return [dated & test for test in (later == 0, later == 1, later == -1, later > 1, later < -1)]


def _size(items: Sequence[Item]) -> list[np.ndarray]:
    """Each in decades, as printed."""
    numeric = _both(items, lambda item: item.number)
    decades = numeric * _gap(items, lambda item: np.log10(abs(float(item.number or 1))))
    return [
        *(
            numeric & (decades == 0),
            np.sign(decades),
            np.clip(decades, -6, 6) / 3,
            np.tanh(3 * np.abs(decades)),
        ),
        *(decades > 2.3, decades < -2.3, _same(items, lambda item: (item.number or 0) < 0)),
        *(_same(items, lambda item: item.unit), _same(items, lambda item: item.unit == PERCENT)),
        np.clip(_gap(items, lambda item: item.scale), -9, 9) / 3,
        _same(items, lambda item: "." in item.text) & _both(items, lambda item: item.kind != Kind.EARLIER),
    ]


def _wording(items: Sequence[Item]) -> list[np.ndarray]:
    """The overlap of labels, headings and contexts, years aside."""
    planes = []
    for texts in zip(*((item.label, item.heading, item.context) for item in items), strict=True):
        sets = [{word for word in stems(text) if not word.isdecimal()} for text in texts]
        columns = {word: column for column, word in enumerate(set().union(*sets))}
        has = np.zeros((len(items), len(columns)), np.float32)
        for row, own in enumerate(sets):
            has[row, [columns[word] for word in own]] = 1
        shared, sizes = has @ has.T, has.sum(axis=1)
        planes.append(shared / np.maximum(sizes[:, None] + sizes[None, :] - shared, 1))
    return planes


def _coverage(matches: np.ndarray, weights: np.ndarray) -> list[np.ndarray]:
    """How much of the question two items cover together, and which of them it names first."""
    only_second = matches[None, :, :] & ~matches[:, None, :]
    gain = only_second @ weights
    place = only_second @ (weights * np.arange(len(weights))) / np.maximum(gain, 1e-6)
    together = gain + (matches @ weights)[:, None]
    distinct = (gain > 0) & (gain.T > 0)
    return [gain, gain.T, together, together - together.max(), distinct, distinct * np.sign(place - place.T)]
