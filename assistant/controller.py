"""The loop: plan, run the next task, check its result, and add tasks until the question is settled."""

import re
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from langgraph.graph import END, START, StateGraph

from ..tools.figures import Missing
from ..tools.linker import Link
from .answer import MAX_CHARACTERS, Answer, Status, Step, merged, refusal
from .planner import Planner, Task
from .planner.exchange import untraced
from .planner.plan import format_plan
from .replanning import alternatives, as_seen_by, objection, pruned
from .toolbox import FIGURE_TOOLS, Toolbox

MAX_STEPS = 8
MAX_SECONDS = 60
_MARKS = re.compile(r"\s*\[\d+\]")


class _Pending(NamedTuple):
    task: Task
    goal: Task
    """The planned task that this one stands in for."""
    why: str = "planned"


@dataclass
class _Research:
    link: Link
    on_step: Callable[[Step], None]
    deadline: float
    plan: list[Task] = field(default_factory=list)
    queue: list[_Pending] = field(default_factory=list)
    done: list[tuple[_Pending, Answer]] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    is_settled: bool = False
    """The last task's result leaves nothing more to try for its goal."""


class Controller:
    def __init__(self, toolbox: Toolbox, planner: Planner, replans: bool = True) -> None:
        self._toolbox, self._planner, self._replans = toolbox, planner, replans
        graph = StateGraph(_Research)
        graph.add_sequence([("plan", self._plan), ("run", self._run), ("check", self._check)])
        graph.add_edge(START, "plan")
        graph.add_conditional_edges("check", lambda state: "run" if state.queue else END)
        self._graph = graph.compile()

    def answer(self, link: Link, on_step: Callable[[Step], None]) -> Answer:
        with untraced():
            state = _Research(**self._graph.invoke(_Research(link, on_step, time.monotonic() + MAX_SECONDS)))
        best = [
            _best(goal, [answer for each, answer in state.done if each.goal == goal]) for goal in state.plan
        ]
        return replace(merged([self._worded(each, link) for each in best]), steps=tuple(state.steps))

    def _worded(self, answer: Answer, link: Link) -> Answer:
        """A user's own LLM may reword a quoted answer. Its words stand only if the quotes bear them out."""
        is_quoted = answer.status is Status.ANSWERED and answer.value is None and answer.verdict is None
        if not (self._planner.writes_prose and is_quoted and not answer.operands):
            return answer
        quotes = [citation.quote for citation in answer.citations]
        prose = self._planner.write(link.plain, quotes)
        is_sound = len(prose) <= MAX_CHARACTERS and self._toolbox.checker.follows(
            _MARKS.sub("", prose), quotes
        )
        return replace(answer, text=prose) if is_sound else answer

    def _plan(self, state: _Research) -> _Research:
        link: Link | None = state.link
        plan = [Task("again")]
        while link and plan[0].tool == "again":
            plan, link = self._planner.plan(link.masked), link.earlier
        plan = pruned([task for task in plan if task.tool != "again"] or [Task("figure")], state.link)
        return replace(
            state, plan=plan, queue=[each for task in plan for each in self._openers(task, state.link)]
        )

    def _openers(self, task: Task, link: Link) -> list[_Pending]:
        """The planned task itself or, if it does not fit the question, what does."""
        is_unfit = self._replans and objection(task, link)
        return (_others(task, link) if is_unfit else []) or [_Pending(task, task)]

    def _run(self, state: _Research) -> _Research:
        pending, started = state.queue[0], time.perf_counter()
        link = as_seen_by(pending.task, pending.goal, state.link, state.plan)
        try:
            claim = self._toolbox.run(pending.task, link)
            if pending.task.tool == "read" and pending.goal.tool in FIGURE_TOOLS:
                claim = replace(
                    claim, doubts=(*claim.doubts, "This is quoted from the text, not tied to a cell.")
                )
            answer = self._toolbox.gate.judge(claim, link)
            is_settled = answer.status is Status.ANSWERED
        except Missing as missing:
            answer, is_settled = refusal(str(missing)), missing.is_final
        seconds = round(time.perf_counter() - started, 3)
        step = Step(format_plan([pending.task]), pending.why, answer.status, answer.text, seconds)
        state.on_step(step)
        done, steps = [*state.done, (pending, answer)], [*state.steps, step]
        return replace(state, queue=state.queue[1:], done=done, steps=steps, is_settled=is_settled)

    def _check(self, state: _Research) -> _Research:
        last = state.done[-1][0]
        queue = state.queue
        if state.is_settled or len(state.steps) + len(queue) > MAX_STEPS or time.monotonic() > state.deadline:
            queue = [each for each in queue if each.goal != last.goal]
        elif self._replans and last.task == last.goal:
            queue = [*_others(last.goal, state.link), *queue]
        return replace(state, queue=queue)


def _others(goal: Task, link: Link) -> list[_Pending]:
    others = dict(alternatives(goal, link))
    return [
        _Pending(task, goal, why)
        for task, why in others.items()
        if task != goal and not objection(task, link)
    ]


def _best(goal: Task, answers: list[Answer]) -> Answer:
    """The surest. Only a sure answer overturns a plan to decline."""
    usable = [each for each in answers if goal.tool != "decline" or each.status is not Status.NEEDS_REVIEW]
    return max(
        usable,
        key=lambda answer: (answer.status is Status.ANSWERED, bool(answer.operands), answer.confidence),
    )
