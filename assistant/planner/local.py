"""A GGUF file on llama.cpp, behind LangChain's chat model interface."""

import os
from pathlib import Path
from threading import Lock
from typing import Any

from langchain_core.exceptions import ContextOverflowError
from llama_cpp import Llama, LlamaGrammar
from pydantic import PrivateAttr

from ...core.errors import ModelError
from ...core.models import once
from . import builtin
from .chat import GrammarChat

_BUILT_IN_CONTEXT = 512
# Threads wait on each other after every small step, so the built-in model is slower with many.
_BUILT_IN_THREADS = min(4, max(1, (os.cpu_count() or 1) // 2))


class LlamaChat(GrammarChat):
    """A model in this process, at which threads take turns."""

    llama: Llama
    _lock: Any = PrivateAttr(default_factory=Lock)

    def _answer(self, request: dict[str, Any], grammar: str | None) -> str:
        with self._lock:
            return self._complete(**request, grammar=LlamaGrammar.from_string(grammar) if grammar else None)

    def _complete(self, messages: list[Any], **settings: Any) -> str:
        try:
            reply: Any = self.llama.create_chat_completion(messages, **settings)
        except ValueError as error:
            if "context window" in str(error):
                raise ContextOverflowError from error
            raise
        return reply["choices"][0]["message"]["content"]


class BuiltInChat(LlamaChat):
    """The tuned controller: it reads the last message as a masked question and replies with a plan."""

    def _complete(self, messages: list[Any], **settings: Any) -> str:
        # A reused prefix would be rounded differently, and a plan must not depend on the one before.
        self.llama.reset()
        prompt = builtin.prompt_tokens(messages[-1]["content"], self._tokenize)
        reply: Any = self.llama.create_completion(prompt, **settings)
        return reply["choices"][0]["text"]

    def _tokenize(self, text: str) -> list[int]:
        return self.llama.tokenize(text.encode(errors="replace"), add_bos=False, special=False)


@once
def built_in_chat() -> BuiltInChat:
    """The one copy of the built-in controller that a process needs."""
    base = builtin.base_model()
    llama = _load(
        base,
        f"Delete the folder {base.parent} to have it fetched again, or reinstall Tieout.",
        lora_path=str(builtin.ADAPTER),
        n_ctx=_BUILT_IN_CONTEXT,
        n_threads=_BUILT_IN_THREADS,
        n_threads_batch=_BUILT_IN_THREADS,
    )
    return BuiltInChat(llama=llama, cache=False)


def gguf_chat(path: Path, context: int) -> LlamaChat:
    """A user's GGUF file, with at most `context` tokens and no more than it was trained for."""
    if not path.is_file():
        raise ModelError(f"There is no file {path}. Check the path given as the LLM.")
    llama = _load(path, "It must be a whole GGUF file of a chat model that fits in memory.", n_ctx=context)
    trained = llama.metadata.get(f"{llama.metadata['general.architecture']}.context_length", context)
    return LlamaChat(llama=llama, profile={"max_input_tokens": min(context, int(trained))})


def _load(path: Path, advice: str, **settings: Any) -> Llama:
    try:
        return Llama(str(path), verbose=False, **settings)
    except (ValueError, RuntimeError) as error:
        raise ModelError(f"llama.cpp cannot load {path}. {advice}") from error
