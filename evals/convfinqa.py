"""ConvFinQA: execution accuracy by turn, each turn building on the reasoner's own earlier answers."""

from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from statistics import fmean
from typing import Any

from ..tools.reasoner.candidates import pool, same_value
from ..tools.reasoner.page import Page
from ..tools.reasoner.problem import Problem, Turn
from ..tools.reasoner.solver import Solver
from .reasoning_data import finqa_page, is_exe_ans, read_records, repair


def run(data: Path) -> dict[str, Any]:
    records = read_records(data, "annotation")
    solver = Solver()
    dialogues = []
    by_turn = defaultdict(list)
    for record in records:
        turns = record["annotation"]
        values = converse(solver, turns["dialogue_break"], finqa_page(record))
        dialogues.append([is_exe_ans(*pair) for pair in zip(values, turns["exe_ans_list"], strict=False)])
        for turn, right in enumerate(dialogues[-1], 1):
            by_turn[str(turn)].append(right)
    return {
        "dialogues": len(dialogues),
        "turns": sum(map(len, dialogues)),
        "accuracy": fmean(right for dialogue in dialogues for right in dialogue),
        "whole_dialogues_right": fmean(map(all, dialogues)),
        "accuracy_by_turn": {turn: fmean(rights) for turn, rights in by_turn.items()},
    }


def converse(solver: Solver, questions: list[str], page: Page) -> Iterator[object]:
    history: list[Turn] = []
    for question in map(repair, questions):
        ranked = pool(solver.solve(Problem.pose(question, page, history)).candidates, same_value)
        value = ranked[0].outcome.value if ranked else None
        history.append((question, value if isinstance(value, Decimal) else None))
        yield value
