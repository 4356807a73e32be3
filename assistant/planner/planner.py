"""The planner. Making one is free: its model and that model's libraries load with the first question."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ...core.errors import ModelError
from ...core.models import once
from .plan import MalformedReplyError, Task, grammar, parse_plan, slots_in
from .prompts import Turns, planning_turns, writing_turns

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel


class Planner:
    """Plans masked questions with the built-in LLM, or with the user's own. Threads may share one."""

    def __init__(self, llm: "str | BaseChatModel | None" = None) -> None:
        """`llm` is a LangChain chat model, or a GGUF file, hub file, URL or provider (docs/planner.md)."""
        self.writes_prose = llm is not None
        self._model = once(lambda: _open(llm))

    def plan(self, masked: str) -> list[Task]:
        """One to three tasks for a question whose companies, periods, measures and numbers are slots."""
        from .exchange import ask

        slots = slots_in(masked)

        def turns(complaint: str, room: int) -> Turns:
            return planning_turns(masked, complaint, room) if self.writes_prose else [("user", masked)]

        return ask(
            self._model(), turns, lambda reply: parse_plan(reply.strip("`\"'. \n"), slots), grammar(slots)
        )

    def write(self, question: str, evidence: Sequence[str]) -> str:
        """A few sentences that cite the evidence as [1], [2]. They are unchecked: gate them before use."""
        from .exchange import ask

        if not self.writes_prose:
            raise ModelError("The built-in LLM only plans. Name your own with --llm to have it write.")
        return ask(self._model(), lambda _, room: writing_turns(question, evidence, room), _prose)


def _open(llm: "str | BaseChatModel | None") -> "BaseChatModel":
    if llm is None:
        from .local import built_in_chat

        return built_in_chat()
    from .sources import open_llm

    return open_llm(llm) if isinstance(llm, str) else llm


def _prose(reply: str) -> str:
    if not reply:
        raise MalformedReplyError("the reply is empty")
    return " ".join(reply.split())
