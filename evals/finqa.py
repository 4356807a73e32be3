"""FinQA: execution and program accuracy, retrieval, calibration, and a check of the DSL on gold programs."""

import random
import time
from collections.abc import Sequence
from decimal import Decimal
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from ..core import dsl
from ..core.errors import ProgramError
from ..core.quantities import PERCENT, read_cell
from ..tools.reasoner.candidates import Candidate, pool, same_value
from ..tools.reasoner.problem import Problem
from ..tools.reasoner.solver import ARITHMETIC, Solution, Solver
from .reasoning_data import Record, finqa_page, gold_lines, is_exe_ans, read_records, repair

CONFIDENCE_BANDS = ((0.0, 0.3), (0.3, 0.7), (0.7, 1.01))


class Result(NamedTuple):
    right: bool
    same_program: bool
    confidence: float
    seconds: float
    right_from_gold_facts: bool | None = None
    recall_at_3: float | None = None
    recall_at_5: float | None = None


def run(data: Path) -> dict[str, Any]:
    records = read_records(data, "qa")
    solver = Solver()
    results = [_result(solver, record) for record in records]
    surest = sorted(results, key=lambda each: -each.confidence)[: (len(results) + 1) // 2]
    exceptions = [record.get("id") for record in records if not reproduces(record)]
    return {
        "questions": len(results),
        "accuracy": fmean(each.right for each in results),
        "program_accuracy": fmean(each.same_program for each in results),
        "accuracy_on_confident_half": fmean(each.right for each in surest),
        "questions_with_gold_facts": sum(each.recall_at_3 is not None for each in results),
        "accuracy_given_gold_facts": _mean([each.right_from_gold_facts for each in results]),
        "recall_at_3": _mean([each.recall_at_3 for each in results]),
        "recall_at_5": _mean([each.recall_at_5 for each in results]),
        "calibration": [_band(results, low, high) for low, high in CONFIDENCE_BANDS],
        "cpu_seconds_per_question": fmean(each.seconds for each in results),
        "gold_programs_reproduced": len(records) - len(exceptions),
        "gold_programs_not_reproduced": exceptions,
    }


def reproduces(record: Record) -> bool:
    """Whether the DSL gives the gold answer when it runs the gold program."""
    try:
        return is_exe_ans(dsl.run(record["qa"]["program"] or "", _rows(record)), record["qa"]["exe_ans"])
    except ProgramError:
        return False


def same_program(ours: Sequence[dsl.Step], gold: Sequence[dsl.Step]) -> bool:
    """The same function of the same numbers, found by giving each number and table step a random value."""
    chance = random.Random(0)
    symbols: dict[object, Decimal] = {}

    def symbol(key: object) -> Decimal:
        return symbols.setdefault(key, Decimal(chance.uniform(1, 2)))

    def abstract(step: dsl.Step) -> dsl.Step:
        if step.operation in dsl.AGGREGATES:
            return dsl.Step("table_sum", (symbol(step),))
        arguments = tuple(
            each if isinstance(each, dsl.Reference) else symbol(each) for each in step.arguments
        )
        return dsl.Step("subtract" if step.operation == "greater" else step.operation, arguments)

    try:
        first, second = (Decimal(dsl.run([abstract(step) for step in each])) for each in (ours, gold))
    except ProgramError:
        return False
    both_or_neither = (ours[-1].operation == "greater") == (gold[-1].operation == "greater")
    return both_or_neither and abs(first - second) < Decimal("1e-20")


def _result(solver: Solver, record: Record) -> Result:
    gold = record["qa"]
    started = time.process_time()
    problem = Problem.pose(repair(gold["question"]), finqa_page(record))
    solution = solver.solve(problem, ARITHMETIC)
    best = _best(solution)
    result = Result(
        _is_right(best, gold),
        _is_right(best, gold) and best is not None and _has_gold_program(best, record),
        solver.confidence(solution, best) if best else 0.0,
        time.process_time() - started,
    )
    if not gold.get("gold_inds"):
        return result
    facts, ranked = gold_lines(gold["gold_inds"], problem.page), solution.ranked_lines()
    return result._replace(
        right_from_gold_facts=_is_right(_best(solver.solve(problem, ARITHMETIC, facts)), gold),
        recall_at_3=len(facts.intersection(ranked[:3])) / len(gold["gold_inds"]),
        recall_at_5=len(facts.intersection(ranked[:5])) / len(gold["gold_inds"]),
    )


def _best(solution: Solution) -> Candidate | None:
    return next(iter(pool(solution.candidates, same_value)), None)


def _is_right(best: Candidate | None, gold: Record) -> bool:
    return best is not None and is_exe_ans(best.outcome.value, gold["exe_ans"])


def _has_gold_program(best: Candidate, record: Record) -> bool:
    """Our table steps list their numbers, so the gold ones are spelt out too."""
    rows = _rows(record)
    try:
        gold = [
            step._replace(arguments=tuple(rows.get(row.label, ())))
            if isinstance(row := step.arguments[0], dsl.Row)
            else step
            for step in dsl.parse(record["qa"]["program"] or "")
        ]
    except ProgramError:
        return False
    return same_program(best.outcome.program, gold)


def _rows(record: Record) -> dsl.Rows:
    """Each row's numbers, less anything in brackets after them, as FinQA reads a row."""
    return {
        label: [
            cell.number.scaleb(-2 if cell.unit == PERCENT else 0)
            for text in cells
            if (cell := read_cell(text.partition("(")[0].strip()))
        ]
        for label, *cells in filter(None, record["table"])
    }


def _band(results: Sequence[Result], low: float, high: float) -> dict[str, Any]:
    within = [each for each in results if low <= each.confidence < high]
    return {
        "from": low,
        "questions": len(within),
        "confidence": _mean([each.confidence for each in within]),
        "accuracy": _mean([each.right for each in within]),
    }


def _mean(values: Sequence[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return fmean(known) if known else None
