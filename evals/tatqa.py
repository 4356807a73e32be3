"""TAT-QA: exact match and F1 over spans, counts and arithmetic, each with its scale."""

from collections import defaultdict
from decimal import Decimal
from pathlib import Path
from statistics import fmean
from typing import Any

from ..core import dsl
from ..core.quantities import PERCENT
from ..tools.reasoner.candidates import Candidate, pool
from ..tools.reasoner.page import Page
from ..tools.reasoner.problem import Problem
from ..tools.reasoner.shapes import SCALE_NAMES, Act, Reading, steps_of
from ..tools.reasoner.solver import EVERY_ACT, Solver
from .reasoning_data import read_records, tatqa_page
from .tatqa_scoring import score, to_number, written

Answer = tuple[list[str], str]


def run(data: Path) -> dict[str, Any]:
    records = read_records(data, "questions")
    solver = Solver()
    by_type = defaultdict(list)
    for record in records:
        page = tatqa_page(record)
        for asked in record["questions"]:
            spans, scale = predict(solver, asked["question"], page)
            gold = asked["answer"] if isinstance(asked["answer"], list) else [asked["answer"]]
            exact, f1 = score(spans, scale, [str(each) for each in gold], asked["scale"])
            is_numeric = asked["answer_type"] in ("arithmetic", "count")
            by_type[asked["answer_type"]].append(
                (exact, float(exact) if is_numeric else f1, scale == asked["scale"])
            )
    exact, f1, scale = map(fmean, zip(*(each for scores in by_type.values() for each in scores), strict=True))
    return {
        "questions": sum(map(len, by_type.values())),
        "accuracy": exact,
        "f1": f1,
        "scale_accuracy": scale,
        "accuracy_by_type": {name: fmean(each[0] for each in scores) for name, scores in by_type.items()},
    }


def predict(solver: Solver, question: str, page: Page) -> Answer:
    candidates = solver.solve(Problem.pose(question, page), EVERY_ACT).candidates
    ranked = pool(candidates, lambda each: written(*_answer(each)))
    return _answer(ranked[0]) if ranked else ([], "")


def _answer(candidate: Candidate) -> Answer:
    """A candidate in TAT-QA's conventions: spans as printed, and percents in points."""
    shape, (value, program, operands) = candidate.proposal.shape, candidate.outcome
    scale = SCALE_NAMES[candidate.proposal.scale]
    if isinstance(value, bool):
        return ["yes" if value else "no"], ""
    if isinstance(value, tuple) or shape.act == Act.LOOK_UP:
        spans = list(value) if isinstance(value, tuple) else [operands[0].text]
        is_bare = all(
            item.number is not None and not item.scale and item.unit != PERCENT for item in operands
        )
        return spans, scale if is_bare and shape.act != Act.NAME and to_number(spans[0]) is not None else ""
    if shape.act == Act.COUNT:
        return [f"{value:f}"], ""
    if scale == PERCENT and _is_fraction(candidate):
        value = Decimal(
            dsl.run([*program, dsl.Step("multiply", (dsl.Reference(len(program) - 1), Decimal(100)))])
        )
    return [f"{value:.4f}"], scale


def _is_fraction(candidate: Candidate) -> bool:
    """A quotient not yet multiplied by 100, or a sum of figures that were printed as percents."""
    shape = candidate.proposal.shape
    if shape.form.endswith(" 100") and candidate.outcome.program[-1].operation == "multiply":
        return False
    steps = [step for step in steps_of(shape.form) if step[:1] == ("divide",)]
    if any(not step[2][0].isdigit() for step in steps):
        return True
    return shape.reading != Reading.POINTS and all(
        item.unit == PERCENT for item in candidate.outcome.operands
    )
