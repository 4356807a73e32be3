"""Expand the model-written templates into masked questions and their plans.

Notation, one template a line: `[a|b|]` picks an alternative, `{name}` picks a line of fragments.toml,
`M1` is a slot and `M#` is a slot that is mentioned nowhere else.

`python -m training.planner.examples COUNT` prints examples in the form that evals/routing.py reads.
"""

import itertools
import json
import random
import re
import sys
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tieout.assistant.planner.plan import SLOT, Task, format_plan, slots_in

HERE = Path(__file__).parent
# Each folder holds fragments.toml and templates/. A stage of training adds its own to the earlier ones.
STAGES = (HERE, HERE / "idioms")
CHOICE = re.compile(r"\[([^\[\]]*)\]")
FRAGMENT = re.compile(r"\{(\w+)\}")
FRESH_SLOT = re.compile(r"\b([CPMN])#")
CLOSING_PERIOD = re.compile(r"^([^P]*) ((?:in|for|during|as of|from|between) P1(?: (?:to|and) P2)?)(\??)$")
# Slots of later parts are numbered from 11, those of everyday words from 50, and fresh ones from 1000.
TEMPLATE_SLOT = re.compile(r"\b[CM][12]?\d\b")
ANY_SLOT = re.compile(r"\b[CPMN]\d+")

COMPOUND_RATE = 0.075
OPENING_RATE = 0.07
CLOSING_RATE = 0.05
OWN_CLOSING_RATE = 0.11
FRONTED_PERIOD_RATE = 0.1
MEASURE_WORD_RATE = 0.6
UNKNOWN_ITEM_RATE = 0.14
QUALIFIER_RATE = 0.08
UNKNOWN_COMPANY_RATE = 0.05
TYPO_RATE = 0.1
DROPPED_WORD_RATE = 0.08
LONGEST_PART = 11
SMALL_WORDS = {"the", "a", "was", "is", "did", "in", "for", "its"}


@dataclass(frozen=True)
class Example:
    """A masked question and its plan, with only the slots that set the tasks apart."""

    masked: str
    tasks: tuple[Task, ...]

    @property
    def plan(self) -> str:
        return format_plan(self.tasks)


def examples(count: int, seed: int = 0, folders: Sequence[Path] = STAGES) -> list[Example]:
    """Distinct examples, the same ones for the same seed."""
    writer = _Writer(random.Random(seed), folders)
    found: dict[str, Example] = {}
    while len(found) < count:
        example = writer.example()
        found.setdefault(example.masked, example)
    return list(found.values())


class _Writer:
    def __init__(self, rng: random.Random, folders: Sequence[Path]) -> None:
        self.rng = rng
        self.fragments = {
            name: text.splitlines()
            for folder in folders
            for name, text in _load(folder / "fragments.toml").items()
        }
        self.measure_words = re.compile(rf"\b({'|'.join(self.fragments['measure_words'])})\b(?!-)")
        self.families = [
            (plan, family)
            for folder in folders
            for path in sorted(folder.glob("templates/*.toml"))
            for plan, family in _load(path).items()
        ]

    def example(self) -> Example:
        draft = self._compound() if self._chance(COMPOUND_RATE) else self._framed()
        draft = _renumbered(self._unmasked(draft))
        return Example(self._mistyped(draft.masked), draft.tasks)

    def _chance(self, rate: float) -> bool:
        return self.rng.random() < rate

    def _expand(self, text: str) -> str:
        while FRAGMENT.search(text):
            text = FRAGMENT.sub(lambda match: self.rng.choice(self.fragments[match[1]]), text)
        while CHOICE.search(text):
            text = CHOICE.sub(lambda match: self.rng.choice(match[1].split("|")), text)
        return text

    def _plain(self) -> tuple[Example, dict[str, Any]]:
        weights = [family["weight"] for _, family in self.families]
        ((plan, family),) = self.rng.choices(self.families, weights)
        text = self._expand(self.rng.choice(family["templates"].splitlines()))
        if self._chance(MEASURE_WORD_RATE):
            text = self.measure_words.sub(
                lambda word: f"M{50 + self.fragments['measure_words'].index(word[0])}", text
            )
        return Example(_tidy(text), tuple(_task(part.split()) for part in plan.split(";"))), family

    def _framed(self) -> Example:
        """A question inside the role-play and instructions that must not change its plan."""
        question, family = self._plain()
        if question.tasks[0].tool == "again" or not slots_in(question.masked):
            return question
        closings = [name for name in family["closings"] if self._chance(OWN_CLOSING_RATE)][:1]
        closings += ["closing"] * self._chance(CLOSING_RATE)
        text = question.masked
        if self._chance(FRONTED_PERIOD_RATE):
            text = CLOSING_PERIOD.sub(r"\2, \1\3", text)
        for name in closings:
            stop = "" if text[-1] in "?." else self.rng.choice([".", ","])
            text += f"{stop} {{{name}}}"
        opening = "{opening} " * self._chance(OPENING_RATE)
        return Example(self._expand(opening + text), question.tasks)

    def _part(self) -> Example:
        while True:
            part, _ = self._plain()
            alone = len(part.tasks) == 1 and part.tasks[0].tool not in ("again", "decline")
            if alone and "C1" in part.masked and len(part.masked.split()) <= LONGEST_PART:
                return part

    def _compound(self) -> Example:
        """Two or three questions asked as one, about different measures."""
        first, *rest = (self._part() for _ in range(3 if self._chance(0.12) else 2))
        texts = [first.masked, *(self._later_part(part.masked, n) for n, part in enumerate(rest, 1))]
        text = "".join(part.rstrip("?.") + self._expand("{joint} ") for part in texts[:-1]) + texts[-1]
        tasks = (
            part.tasks[0]._replace(slots=tuple(dict.fromkeys(ANY_SLOT.findall(words))))
            for part, words in zip((first, *rest), texts, strict=True)
        )
        return Example(text, tuple(tasks))

    def _later_part(self, text: str, place: int) -> str:
        new_kinds = "MN" + "P" * self._chance(0.4) + "C" * self._chance(0.15)
        text = ANY_SLOT.sub(lambda m: f"{m[0][0]}{place}{m[0][1:]}" if m[0][0] in new_kinds else m[0], text)
        if self._chance(0.7):
            text = re.sub(
                r"\bC1\b", "it", re.sub(r"\b(at|for|of) C1\b(?!')", "", text.replace("C1's", "its"))
            )
        return re.sub(r"\b(in|for) P1\b(?= ?\??$)", "", text) if self._chance(0.6) else text

    def _unmasked(self, example: Example) -> Example:
        """Put back words that the linker would not have known."""
        text = example.masked
        for slot in dict.fromkeys(TEMPLATE_SLOT.findall(text)):
            words = slot
            if slot[0] == "M" and self._chance(UNKNOWN_ITEM_RATE):
                words = "{item}"
            elif slot[0] == "M" and self._chance(QUALIFIER_RATE):
                words = f"{{qualifier}} {slot}"
            elif slot[0] == "C" and self._chance(UNKNOWN_COMPANY_RATE):
                words = "{company}"
            text = re.sub(rf"\b{slot}\b", self._expand(words), text)
        return Example(_tidy(text), example.tasks)

    def _mistyped(self, text: str) -> str:
        words = text.split()
        if self._chance(DROPPED_WORD_RATE):
            words = [word for word in words if word not in SMALL_WORDS or self._chance(0.4)] or words
            words = [word.removesuffix("'s") for word in words]
        long_words = [n for n, word in enumerate(words) if len(word) > 3 and word.isalpha()]
        if long_words and self._chance(TYPO_RATE):
            n = self.rng.choice(long_words)
            words[n] = self._typo(words[n])
        text = " ".join(words)
        if self._chance(0.3):
            return text.rstrip("?.")
        return text + "." if text[-1].isalnum() and self._chance(0.4) else text

    def _typo(self, word: str) -> str:
        at = self.rng.randrange(1, len(word) - 1)
        head, letter, following, tail = word[:at], word[at], word[at + 1], word[at + 2 :]
        return head + self.rng.choice([following + letter, following, letter * 2 + following]) + tail


def _load(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text("utf-8"))


def _tidy(text: str) -> str:
    return re.sub(r" (?=[?,.:;])", "", " ".join(text.split())).replace("the the ", "the ")


def _task(words: Sequence[str]) -> Task:
    tool, *rest = words
    slots = tuple(filter(SLOT.fullmatch, rest))
    return Task(tool, tuple(word for word in rest if word not in slots), slots)


def _renumbered(example: Example) -> Example:
    """Number each kind of slot in order of first mention, as the linker does."""
    unused = itertools.count(1000)
    text = FRESH_SLOT.sub(lambda match: f"{match[1]}{next(unused)}", example.masked)
    counters: dict[str, Iterator[int]] = {kind: itertools.count(1) for kind in "CPMN"}
    names = {old: f"{old[0]}{next(counters[old[0]])}" for old in dict.fromkeys(ANY_SLOT.findall(text))}
    tasks = [
        task._replace(slots=tuple(names[slot] for slot in task.slots if slot in names))
        for task in example.tasks
    ]
    text = ANY_SLOT.sub(lambda match: names[match[0]], text)
    return Example(text, _shortest(tasks, slots_in(text)))


def _shortest(tasks: Sequence[Task], slots: Sequence[str]) -> tuple[Task, ...]:
    """Name only the kinds of slot of which a task takes some but not all, and say nothing twice."""

    def telling(task: Task) -> Task:
        kinds = {slot[0] for slot in slots if slot not in task.slots} - {"N"}
        return task._replace(slots=tuple(sorted(slot for slot in task.slots if slot[0] in kinds)))

    short = [telling(task) for task in tasks]
    kinds = {slot[0] for task in short for slot in task.slots}
    if len(kinds) <= 1 and all(task.tool == "figure" for task in short):
        return (Task("figure"),)
    return tuple(dict.fromkeys(short))


if __name__ == "__main__":
    for each in examples(int(sys.argv[1])):
        tools = [" ".join((task.tool, *task.options)) for task in each.tasks]
        print(json.dumps({"masked": each.masked, "tools": tools}))
