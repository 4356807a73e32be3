"""What a plan is: its tasks, the tool table, and the one-line form in which every LLM writes it."""

import re
import tomllib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

MAX_TASKS = 3
SLOT = re.compile(r"\b[CPMN][1-9]\d?\b")
# Keeps the longest plan that the grammar allows inside the built-in model's context.
_MOST_NAMED_SLOTS = 24


class Task(NamedTuple):
    """One step of a plan. With no `slots` it takes all of the question's; otherwise exactly those."""

    tool: str
    options: tuple[str, ...] = ()
    slots: tuple[str, ...] = ()


@dataclass(frozen=True)
class Tool:
    """A row of tools.toml."""

    about: str
    examples: dict[str, str]
    required: list[str] = field(default_factory=list)
    optional: list[str] = field(default_factory=list)

    def option_sets(self) -> list[tuple[str, ...]]:
        """Every way to fill in this tool's options."""
        heads = [(word,) for word in self.required] or [()]
        return heads + [(*head, word) for head in heads for word in self.optional]


class MalformedReplyError(ValueError):
    """A reply that is not in the form asked for. The message is worded for the LLM that wrote it."""


TOOLS = {
    name: Tool(**row)
    for name, row in tomllib.loads(Path(__file__).with_name("tools.toml").read_text("utf-8")).items()
}


def slots_in(masked: str) -> tuple[str, ...]:
    """The question's slots, each once, in order of first mention."""
    return tuple(dict.fromkeys(SLOT.findall(masked)))


def format_plan(tasks: Iterable[Task]) -> str:
    """The one-line form, such as `figure M1; compare higher M2`."""
    return "; ".join(" ".join((task.tool, *task.options, *task.slots)) for task in tasks)


def parse_plan(text: str, slots: Sequence[str]) -> list[Task]:
    """Read the one-line form for a question that has these slots. A repeated task counts once."""
    parts = [words for part in text.split(";") if (words := part.split())]
    if not 1 <= len(parts) <= MAX_TASKS:
        raise MalformedReplyError(f"a plan has 1 to {MAX_TASKS} tasks, separated by semicolons")
    return list(dict.fromkeys(_parse_task(words, slots) for words in parts))


def _parse_task(words: Sequence[str], slots: Sequence[str]) -> Task:
    name, *rest = words
    if name not in TOOLS:
        raise MalformedReplyError(f"a task starts with one of: {', '.join(TOOLS)}")
    options = tuple(word for word in rest if word not in slots)
    if options not in TOOLS[name].option_sets():
        forms = " | ".join(" ".join((name, *choice)) for choice in TOOLS[name].option_sets())
        raise MalformedReplyError(f"write {forms}, followed by nothing but slots of the question")
    return Task(name, options, _with_shared_slots([word for word in rest if word in slots], slots))


def _with_shared_slots(named: Sequence[str], slots: Sequence[str]) -> tuple[str, ...]:
    """A plan spends tokens only on the kinds of slot in which its tasks differ; the rest are shared."""
    kinds = {slot[0] for slot in named}
    taken = tuple(slot for slot in slots if slot in named or slot[0] not in kinds)
    return () if len(taken) == len(slots) else taken


def grammar(slots: Sequence[str]) -> str:
    """GBNF for the plans of a question with these slots.

    llama.cpp crashes on an invalid grammar, so nothing a user typed is written into it but slot names.
    """
    heads = (" ".join((name, *choice)) for name, tool in TOOLS.items() for choice in tool.option_sets())
    slot_list = "".join(f' " {slot}"?' for slot in sorted(slots[:_MOST_NAMED_SLOTS]) if SLOT.fullmatch(slot))
    return (
        f'root ::= " "? task ("; " task){{0,{MAX_TASKS - 1}}}\n'
        f"task ::= head{slot_list}\n"
        "head ::= " + " | ".join(f'"{head}"' for head in heads) + "\n"
    )
