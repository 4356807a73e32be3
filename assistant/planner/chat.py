"""What our own chat models add to LangChain's interface."""

from abc import abstractmethod
from typing import Any

from langchain_core.language_models import SimpleChatModel
from langchain_core.messages import BaseMessage, convert_to_openai_messages


class GrammarChat(SimpleChatModel):
    """A greedy chat model whose `invoke` also takes `max_tokens` and a GBNF `grammar`."""

    @property
    def _llm_type(self) -> str:
        return type(self).__name__

    def _call(
        self,
        messages: list[BaseMessage],
        stop: list[str] | None = None,
        run_manager: Any = None,
        **kwargs: Any,
    ) -> str:
        request = {"messages": convert_to_openai_messages(messages), "temperature": 0, "stop": stop} | kwargs
        grammar = request.pop("grammar", None)
        return self._answer({name: value for name, value in request.items() if value is not None}, grammar)

    @abstractmethod
    def _answer(self, request: dict[str, Any], grammar: str | None) -> str:
        """The reply to a request in the form of OpenAI's chat completions."""
