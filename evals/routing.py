"""How often the planner picks the right tools, beside two routers that need no fine-tuning.

The data is JSON Lines of `masked` (or a raw `question`) and `tools`, such as `["rank max", "explain"]`.
Options are scored where a line gives them.
"""

import json
import statistics
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ..assistant.planner import TOOLS, Planner, Task, builtin
from ..assistant.planner.plan import parse_plan, slots_in
from ..core.errors import InputError
from ..core.models import encoder
from ..ingest.library import Library
from ..tools.linker import Linker

Router = Callable[[str], list[Task]]


class Case(NamedTuple):
    masked: str
    tools: list[list[str]]
    """Each task's tool and options."""


def run(
    data: Path,
    library: Path | None = None,
    llm: str | None = None,
    baselines: bool = True,
    examples: Path | None = None,
) -> dict[str, Any]:
    """Score the planner (the built-in one, or `llm`) and, if asked, the baselines.

    Raw questions are masked against `library`. The embedding classifier learns from `examples`, a file like
    `data`, or else from the examples that the few-shot prompt has.
    """
    cases = _cases(data, library)
    routers: dict[str, Router] = {"planner": Planner(llm).plan}
    if baselines:
        routers["few_shot"] = Planner(str(builtin.base_model())).plan
        routers["embedding"] = _classifier(_cases(examples, library) if examples else _prompt_cases())
    return {"questions": len(cases)} | {name: _score(router, cases) for name, router in routers.items()}


def _cases(data: Path, library: Path | None) -> list[Case]:
    try:
        rows = [json.loads(line) for line in data.read_text("utf-8").splitlines() if line.strip()]
        tools = [[task.split() for task in row["tools"]] for row in rows]
        raw = [(row["question"], row.get("history", ())) for row in rows if "masked" not in row]
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{data} must be JSON Lines of `masked` or `question`, and `tools`.") from error
    if not rows:
        raise InputError(f"{data} holds no questions.")
    linked = iter(_masked(raw, library) if raw else ())
    return [
        Case(row["masked"] if "masked" in row else next(linked), expected)
        for row, expected in zip(rows, tools, strict=True)
    ]


def _masked(questions: Sequence[tuple[str, Sequence[str]]], library: Path | None) -> list[str]:
    if library is None:
        raise InputError("Raw questions are masked against a library's companies. Name the library.")
    with Library(library) as opened:
        linker = Linker(opened)
        return [linker.link(question, history).masked for question, history in questions]


def _prompt_cases() -> list[Case]:
    return [
        Case(masked, _words(parse_plan(plan, slots_in(masked))))
        for tool in TOOLS.values()
        for masked, plan in tool.examples.items()
    ]


def _words(tasks: Sequence[Task]) -> list[list[str]]:
    return [[task.tool, *task.options] for task in tasks]


def _classifier(examples: Sequence[Case]) -> Router:
    """Logistic regression over frozen sentence vectors, with each distinct plan as a class."""
    from sklearn.linear_model import LogisticRegression

    plans = ["; ".join(map(" ".join, case.tools)) for case in examples]
    vectors = encoder().encode([case.masked for case in examples])
    classifier = LogisticRegression(C=30, max_iter=300).fit(vectors, plans)
    return lambda masked: parse_plan(classifier.predict(encoder().encode([masked]))[0], ())


def _score(router: Router, cases: Sequence[Case]) -> dict[str, Any]:
    router(cases[0].masked)
    right_tools, seconds, misses = 0, [], []
    for masked, expected in cases:
        started = time.process_time()
        planned = _words(router(masked))
        seconds.append(time.process_time() - started)
        same_tools = {words[0] for words in planned} == {words[0] for words in expected}
        right_tools += same_tools
        if not same_tools or any(words[1:] and words not in planned for words in expected):
            misses.append({"masked": masked, "expected": expected, "planned": planned})
    return {
        "accuracy": right_tools / len(cases),
        "accuracy_with_options": 1 - len(misses) / len(cases),
        "median_cpu_seconds": statistics.median(seconds),
        "misses": misses,
    }
