"""One request to a chat model: fitted to its context, retried within bounds, and never traced."""

import os
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any, TypeVar

from langchain_core import exceptions
from langchain_core.language_models import BaseChatModel
from langsmith import tracing_context

from ...core.errors import ModelError
from .chat import GrammarChat
from .plan import MalformedReplyError
from .prompts import Turns
from .sources import context_size

ATTEMPTS = 3
_FIRST_WAIT, _LONGEST_WAIT = 0.5, 20
_LONGEST_REPLY = 512
# Prose runs to four characters a token, but figures to as few as one.
_CHARACTERS_A_TOKEN = 3
_CAUSES: dict[type[Exception] | tuple[type[Exception], ...], str] = {
    MalformedReplyError: "did not reply in the form asked for. Try a larger model",
    (exceptions.ModelTimeoutError, TimeoutError): "timed out. Raise TIEOUT_LLM_TIMEOUT or use a faster model",
    exceptions.ModelRateLimitError: "is rate-limited (429). Try again later",
    exceptions.ContextOverflowError: "has too small a context. Set TIEOUT_LLM_CONTEXT to its size in tokens",
    (exceptions.ModelConnectionError, ConnectionError): "cannot be reached. Check that its server is running",
    (exceptions.ModelAuthenticationError, exceptions.ModelPermissionDeniedError): (
        "refused the key. Check TIEOUT_LLM_KEY, or the provider's own variable"
    ),
    exceptions.ModelNotFoundError: "was not found. Check the URL and the model's name",
}

_Reply = TypeVar("_Reply")


def ask(
    model: BaseChatModel,
    turns: Callable[[str, int], Turns],
    read: Callable[[str], _Reply],
    grammar: str | None = None,
) -> _Reply:
    """Send `turns(what was wrong with the last reply, room in characters)` until `read` accepts the reply."""
    context, complaint, attempt = context_size(model), "", 0
    while True:
        attempt += 1
        reply_size = min(_LONGEST_REPLY, context // 4)
        messages = turns(complaint, (context - reply_size) * _CHARACTERS_A_TOKEN)
        try:
            return read(_reply(model, messages, grammar=grammar, max_tokens=reply_size))
        # Any chat model may be given, with errors of any type, whose text may quote the key.
        except Exception as error:
            final = isinstance(error, exceptions.ModelError) and not error.is_retryable
            if attempt == ATTEMPTS or (final and not isinstance(error, exceptions.ContextOverflowError)):
                failure = _failure(error, attempt)
                break
            if isinstance(error, MalformedReplyError):
                complaint = str(error)
            elif isinstance(error, exceptions.ContextOverflowError):
                context = min(context, sum(len(text) for _, text in messages) // 2) // 2
            else:
                time.sleep(_wait(error, attempt))
    raise failure


def untraced() -> AbstractContextManager[None]:
    """Inherited LANGSMITH_* variables would otherwise upload the question and its evidence."""
    # LangChain raises if these retired switches are set while tracing is off.
    for name in ("LANGCHAIN_TRACING", "LANGCHAIN_HANDLER"):
        os.environ.pop(name, None)
    return tracing_context(enabled=False)


def _reply(model: BaseChatModel, messages: Turns, **settings: Any) -> str:
    with untraced():
        reply = model.invoke(messages, **(settings if isinstance(model, GrammarChat) else {}))
    return reply.text.rpartition("</think>")[2].strip()


def _wait(error: Exception, attempt: int) -> float:
    asked = getattr(getattr(error, "response", None), "headers", {}).get("retry-after", "")
    return min(_LONGEST_WAIT, int(asked) if asked.isdecimal() else _FIRST_WAIT * 2 ** (attempt - 1))


def _failure(error: Exception, attempts: int) -> ModelError:
    causes = (cause for kinds, cause in _CAUSES.items() if isinstance(error, kinds))
    cause = next(causes, f"failed ({type(error).__name__}). Check its settings and its server's log")
    return ModelError(f"{f'After {attempts} tries, the' if attempts > 1 else 'The'} LLM {cause}.")
