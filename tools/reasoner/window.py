"""The part of a page that the network reads: the likeliest lines as tokens, and the items in them."""

from bisect import bisect_left
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from ...core.quantities import PERCENT, is_money
from .features import Description
from .page import Item, Kind
from .problem import Problem
from .relations import relate
from .wording import stems

MAX_ITEMS = 40
PAGE_TOKENS = 170
LINE_TOKENS = 110
QUESTION_TOKENS = 64
CAPTION_TOKENS = 26
HEADING_TOKENS = 60
MIN_LINES = 3
MAX_COLUMN = 9
NEARBY_TOKENS = 7
WORTH_A_TOKEN = 0.0005
"""A line is read if its chance of holding an operand is at least this much for each of its tokens."""


RANKING_FEATURES = 3
"""How many features, at the end of an item's row, come from the shortlist's odds."""


class Part(IntEnum):
    QUESTION = 0
    EARLIER = 1
    CAPTION = 2
    HEADING = 3
    ROW = 4
    SENTENCE = 5


class Piece(NamedTuple):
    """A token, its characters in its line, and the stem of the word it is part of."""

    id: int
    start: int
    stop: int
    stem: str = ""


class Window(NamedTuple):
    items: list[int]
    """Places in the problem's items."""
    tokens: np.ndarray
    """For each token: its id, its part, its column, and how it matches the question."""
    characters: np.ndarray
    """For each token, its start and stop in its line."""
    spans: np.ndarray
    """For each item, the token ranges of itself, its label and its heading."""
    features: np.ndarray
    relations: np.ndarray


class WindowMaker:
    def __init__(self, tokenizer: Tokenizer) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        self._tokenizer = tokenizer
        self._marks = {
            mark: tokenizer.encode(mark, add_special_tokens=False).ids[0]
            for mark in ("[CLS]", "[SEP]", "%", "$", "#")
        }
        # From here on, "[SEP]" in a document is plain text.
        tokenizer.encode_special_tokens = True
        self._pieces = lru_cache(maxsize=5_000)(self._split)

    def make(
        self, problem: Problem, description: Description, odds: np.ndarray, keep: tuple[int, ...] = ()
    ) -> Window:
        """`odds` are the shortlist's log odds for each item. Training names items to `keep` regardless."""
        chances = 1 / (1 + np.exp(-odds))
        ranking = np.stack([odds / 4, (odds - odds.max()) / 4, chances], axis=1)
        chances[list(keep)] += 1
        by_line: list[list[int]] = [[] for _ in problem.lines]
        for index, item in enumerate(problem.items):
            by_line[item.line].append(index)
        lines = self._choose_lines(problem, by_line, chances)
        tokens, characters, ranges = self._write(problem, lines, by_line)
        chosen = sorted(sorted(ranges, key=lambda index: -chances[index])[:MAX_ITEMS])
        items = [problem.items[index] for index in chosen]
        return Window(
            chosen,
            tokens,
            characters,
            np.array([_spans(index, ranges, problem, len(tokens)) for index in chosen]).reshape(-1, 3, 2),
            np.hstack([description.features[chosen], ranking[chosen]], dtype=np.float32),
            relate(items, description.matches[chosen], description.weights),
        )

    def _split(self, text: str) -> list[Piece]:
        encoded = self._tokenizer.encode(text, add_special_tokens=False)
        words: dict[int | None, tuple[int, int]] = {}
        for word, (start, stop) in zip(encoded.word_ids, encoded.offsets, strict=True):
            words[word] = words.get(word, (start, stop))[0], stop
        return [
            Piece(token, *span, "".join(stems(text[slice(*words[word])])))
            for token, span, word in zip(encoded.ids, encoded.offsets, encoded.word_ids, strict=True)
        ]

    def _line(self, text: str, items: list[Item]) -> list[Piece]:
        """A figure shrinks to one token, since its features say more about it than its digits do."""
        pieces = [piece for piece in self._pieces(text) if text[piece.start] != "|"]
        for item in items:
            first, last = _within(pieces, item)
            if item.number is not None and last - first > (item.kind != Kind.CELL):
                mark = "%" if item.unit == PERCENT else "$" if is_money(item.unit) else "#"
                pieces[first:last] = [Piece(self._marks[mark], item.start, item.stop)]
        return pieces[:LINE_TOKENS]

    def _choose_lines(
        self, problem: Problem, by_line: list[list[int]], chances: np.ndarray
    ) -> dict[int, list[Piece]]:
        """The question, the earlier turns, then the page's chosen lines in order, with their headings."""

        def pieces(line: int) -> list[Piece]:
            return self._line(problem.lines[line].text, [problem.items[index] for index in by_line[line]])

        page_lines = problem.page.lines
        worth = [chances[members].max(initial=0) for members in by_line[: len(page_lines)]]
        chosen: dict[int, list[Piece]] = {}
        for line in sorted(range(len(page_lines)), key=lambda line: -worth[line]):
            if len(chosen) >= MIN_LINES and worth[line] < 4 * WORTH_A_TOKEN:
                break
            own = pieces(line)
            fits = sum(map(len, chosen.values())) + len(own) <= PAGE_TOKENS
            if worth[line] > 1 or (
                fits and (len(chosen) < MIN_LINES or worth[line] >= WORTH_A_TOKEN * len(own))
            ):
                chosen[line] = own
        tables = {page_lines[line].table for line in chosen}
        chosen |= {
            n: pieces(n)[:HEADING_TOKENS]
            for n, line in enumerate(page_lines)
            if line.is_heading and line.table in tables
        }
        talk = {
            line: pieces(line)[-QUESTION_TOKENS:]
            for line in range(len(problem.lines) - 1, len(page_lines) - 1, -1)
        }
        return talk | dict(sorted(chosen.items()))

    def _write(
        self, problem: Problem, lines: dict[int, list[Piece]], by_line: list[list[int]]
    ) -> tuple[np.ndarray, np.ndarray, dict[int, tuple[int, int]]]:
        """The tokens, their characters, and the token range of each item that was not cut off."""
        rows = [(Piece(self._marks["[CLS]"], 0, 0), Part.QUESTION)]
        ranges: dict[int, tuple[int, int]] = {}
        captions = dict(enumerate(problem.page.captions))
        for line, pieces in lines.items():
            if (table := problem.lines[line].table) in captions:
                rows += [
                    (piece, Part.CAPTION) for piece in self._pieces(captions.pop(table))[:CAPTION_TOKENS]
                ]
            for index in by_line[line]:
                first, last = _within(pieces, problem.items[index])
                if first < last:
                    ranges[index] = len(rows) + first, len(rows) + last
            rows += [(piece, _part(problem, line)) for piece in [*pieces, Piece(self._marks["[SEP]"], 0, 0)]]
        columns = np.zeros(len(rows), int)
        for index, span in ranges.items():
            if problem.items[index].table is not None:
                columns[slice(*span)] = min(problem.items[index].column + 1, MAX_COLUMN)
        tokens = np.column_stack([[(piece.id, part) for piece, part in rows], columns, _matching(rows)])
        return tokens, np.array([(piece.start, piece.stop) for piece, _ in rows]), ranges


def _within(pieces: list[Piece], item: Item) -> tuple[int, int]:
    first, last = (
        bisect_left(pieces, place, key=lambda piece: piece.start) for place in (item.start, item.stop)
    )
    return first, last


def _part(problem: Problem, place: int) -> Part:
    line = problem.lines[place]
    if place >= len(problem.page.lines):
        return Part.EARLIER if line.number else Part.QUESTION
    return Part.SENTENCE if line.table is None else Part.HEADING if line.is_heading else Part.ROW


def _matching(rows: list[tuple[Piece, Part]]) -> list[int]:
    """Two bits. A page's word: in the question, in an earlier turn. A question's: in a table, in the text."""
    seen: dict[Part, set[str]] = {part: set() for part in Part}
    for piece, part in rows:
        seen[part].update([piece.stem] if piece.stem else [])
    of_talk = seen[Part.HEADING] | seen[Part.ROW], seen[Part.CAPTION] | seen[Part.SENTENCE]
    of_page = seen[Part.QUESTION], seen[Part.EARLIER]
    return [
        sum(
            2**bit * (piece.stem in others)
            for bit, others in enumerate(of_talk if part <= Part.EARLIER else of_page)
        )
        for piece, part in rows
    ]


def _spans(
    index: int, ranges: dict[int, tuple[int, int]], problem: Problem, length: int
) -> list[tuple[int, int]]:
    item, own = problem.items[index], ranges[index]
    if item.kind not in (Kind.CELL, Kind.LABEL):
        return [own, (max(own[0] - NEARBY_TOKENS, 0), own[0]), (own[1], min(own[1] + NEARBY_TOKENS, length))]
    label = heading = (0, 0)
    for other, span in ranges.items():
        cell = problem.items[other]
        if cell.kind == Kind.LABEL and cell.table == item.table:
            if (cell.line, cell.column) == (item.line, 0):
                label = span
            elif cell.column == item.column and problem.lines[cell.line].is_heading:
                heading = span
    return [own, label, heading]
