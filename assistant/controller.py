"""The loop: plan, run the next task, check its result, and add tasks until the question is settled."""

import re
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from langgraph.graph import END, START, StateGraph

from ..core.evidence import Claim
from ..tools.figures import Missing
from ..tools.linker import Link
from .answer import MAX_CHARACTERS, Answer, Status, Step, merged, refusal
from .planner import Planner, Task
from .planner.exchange import untraced
from .planner.plan import format_plan
from .replanning import Attempt, as_seen_by, corrections, fallbacks, pruned, repeats
from .toolbox import FIGURE_TOOLS, Toolbox

MAX_STEPS = 8
MAX_SECONDS = 60
_MARKS = re.compile(r"\s*\[\d+\]")


@dataclass
class _Goal:
    """One part of the question: the task chosen for it, the attempts still to make, and their answers."""

    task: Task
    link: Link
    waiting: list[Attempt]
    answers: list[Answer] = field(default_factory=list)
    is_settled: bool = False

    @property
    def best(self) -> Answer:
        """Only a sure answer overturns a plan to decline."""
        usable = (
            a for a in self.answers if self.task.tool != "decline" or a.status is not Status.NEEDS_REVIEW
        )
        wants_figures = self.task.tool in {*FIGURE_TOOLS, "reason"}

        def merit(answer: Answer) -> tuple[bool, bool, float]:
            is_right_kind = bool(answer.citations) and bool(answer.operands) == wants_figures
            return answer.status is Status.ANSWERED, is_right_kind, answer.confidence

        return max(usable, key=merit)


@dataclass
class _Research:
    link: Link
    on_step: Callable[[Step], None]
    deadline: float
    goals: list[_Goal] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)

    @property
    def open_goals(self) -> list[_Goal]:
        return [goal for goal in self.goals if goal.waiting]


class Controller:
    def __init__(self, toolbox: Toolbox, planner: Planner, replans: bool = True) -> None:
        self._toolbox, self._planner, self._replans = toolbox, planner, replans
        graph = StateGraph(_Research)
        graph.add_sequence([("plan", self._plan), ("run", self._run), ("check", self._check)])
        graph.add_edge(START, "plan")
        graph.add_conditional_edges("check", lambda state: "run" if state.open_goals else END)
        self._graph = graph.compile()

    def answer(self, link: Link, on_step: Callable[[Step], None]) -> Answer:
        with untraced():
            state = _Research(**self._graph.invoke(_Research(link, on_step, time.monotonic() + MAX_SECONDS)))
        return replace(merged([self._worded(goal) for goal in state.goals]), steps=tuple(state.steps))

    def _plan(self, state: _Research) -> _Research:
        turn, plan = state.link, self._planner.plan(state.link.masked)
        while turn.earlier and repeats(plan[0], turn):
            turn, plan = turn.earlier, self._planner.plan(turn.earlier.masked)
        plan = pruned([task for task in plan if task.tool != "again"] or [Task("figure")], state.link)
        for number, task in enumerate(plan):
            link = state.link.part(number, len(plan), task.slots) if len(plan) > 1 else state.link
            first = (next(corrections(task, link), None) if self._replans else None) or Attempt(
                task, "planned"
            )
            state.goals.append(_Goal(first.task, link, [first]))
        return state

    def _run(self, state: _Research) -> _Research:
        goal, started = state.open_goals[0], time.perf_counter()
        task, why = goal.waiting[0]
        link = as_seen_by(task, goal.link, [other.task for other in state.goals if other is not goal])
        try:
            answer = self._toolbox.gate.judge(_hedged(self._toolbox.run(task, link), task, goal.task), link)
            goal.is_settled = answer.status is Status.ANSWERED
        except Missing as missing:
            answer, goal.is_settled = refusal(str(missing)), missing.is_final
        goal.answers.append(answer)
        seconds = round(time.perf_counter() - started, 3)
        state.steps.append(Step(format_plan([task]), why, answer.status, answer.text, seconds))
        state.on_step(state.steps[-1])
        return state

    def _check(self, state: _Research) -> _Research:
        goal = state.open_goals[0]
        goal.waiting.pop(0)
        if goal.is_settled or len(state.steps) >= MAX_STEPS or time.monotonic() > state.deadline:
            goal.waiting.clear()
        elif self._replans and len(goal.answers) == 1:
            others = dict(fallbacks(goal.task, goal.link))
            goal.waiting += [
                Attempt(task, why) for task, why in others.items() if task.tool != goal.task.tool
            ]
        return state

    def _worded(self, goal: _Goal) -> Answer:
        """A user's own LLM may reword a quoted answer. Its words stand only if the quotes bear them out."""
        answer = goal.best
        is_quoted = answer.status is Status.ANSWERED and answer.value is None and answer.verdict is None
        if not (self._planner.writes_prose and is_quoted and not answer.operands):
            return answer
        quotes = [citation.quote for citation in answer.citations]
        prose = self._planner.write(goal.link.plain, quotes)
        is_sound = len(prose) <= MAX_CHARACTERS and self._toolbox.checker.follows(
            _MARKS.sub("", prose), quotes
        )
        return replace(answer, text=prose) if is_sound else answer


def _hedged(claim: Claim, task: Task, planned: Task) -> Claim:
    """A tool that stands in for a figure tool was not chosen for the question, so it is trusted less."""
    if planned.tool in FIGURE_TOOLS.keys() - {"rank"} and task.tool == "read":
        return replace(claim, doubts=(*claim.doubts, "This is quoted from the text, not tied to a cell."))
    if planned.tool in FIGURE_TOOLS and task.tool == "reason" and len(claim.operands) > 1:
        return replace(claim, doubts=(*claim.doubts, "The calculation was inferred from the wording."))
    return claim
