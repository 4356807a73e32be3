"""An OpenAI-compatible server, behind LangChain's chat model interface.

The provider's own client would send an inherited OPENAI_API_KEY to whichever server was named.
"""

import re
from typing import Any

import httpx
from langchain_core import exceptions
from pydantic import SecretStr

from ...core.errors import InputError
from .chat import GrammarChat

_OVERFLOW = re.compile(r"context[ _](length|size|window)", re.IGNORECASE)
_STATUS_ERRORS = {
    401: exceptions.ModelAuthenticationError,
    403: exceptions.ModelAuthenticationError,
    404: exceptions.ModelNotFoundError,
    408: exceptions.ModelTimeoutError,
}


class RateLimitError(exceptions.ModelRateLimitError):
    """A 429 that, like the providers' own errors, carries the response and so its Retry-After."""

    def __init__(self, response: httpx.Response) -> None:
        super().__init__()
        self.response = response


class ServerChat(GrammarChat):
    """Chat completions from llama.cpp's server, Ollama, vLLM and the like."""

    url: str
    model: str
    key: SecretStr
    timeout: float
    takes_grammar: bool = True

    def _answer(self, request: dict[str, Any], grammar: str | None) -> str:
        try:
            self.model = self.model or self._request("GET", "models")["data"][0]["id"]
            reply = self._complete(request | {"model": self.model}, grammar)
            return str(reply["choices"][0]["message"]["content"] or "")
        except (ValueError, LookupError, TypeError) as error:
            raise exceptions.ModelAPIError from error

    def _complete(self, body: dict[str, Any], grammar: str | None) -> Any:
        """llama.cpp obeys a grammar and most servers ignore it, but some reject a field they do not know."""
        if grammar and self.takes_grammar:
            try:
                return self._request("POST", "chat/completions", body | {"grammar": grammar})
            except exceptions.ModelInvalidRequestError:
                self.takes_grammar = False
        return self._request("POST", "chat/completions", body)

    def _request(self, method: str, path: str, body: dict[str, Any] | None = None) -> Any:
        key = self.key.get_secret_value()
        try:
            response = httpx.request(
                method,
                f"{self.url}/{path}",
                json=body,
                headers={"Authorization": f"Bearer {key}"} if key else {},
                timeout=self.timeout,
                # An inherited proxy could read plain HTTP.
                trust_env=self.url.startswith("https:"),
            )
        except httpx.TimeoutException as error:
            raise exceptions.ModelTimeoutError from error
        except httpx.HTTPError as error:
            raise exceptions.ModelConnectionError from error
        if not response.is_success:
            raise _failure(response)
        return response.json()


def server_chat(address: str, key: str, timeout: float) -> ServerChat:
    """The server at `address`, whose fragment may name the model: `http://localhost:11434/v1#qwen3`."""
    try:
        url = httpx.URL(address)
    except httpx.InvalidURL:
        url = httpx.URL()
    if not url.host or url.userinfo or url.query:
        raise InputError(
            "The LLM's URL must look like http://localhost:8080/v1#model, with no password or query. "
            "Put a key in TIEOUT_LLM_KEY."
        )
    path = url.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
    base = str(url.copy_with(path=path, fragment=None))
    return ServerChat(url=base, model=url.fragment, key=SecretStr(key), timeout=timeout)


def _failure(response: httpx.Response) -> exceptions.ModelError:
    if response.status_code == httpx.codes.TOO_MANY_REQUESTS:
        return RateLimitError(response)
    if _OVERFLOW.search(response.text):
        return exceptions.ContextOverflowError()
    other = exceptions.ModelAPIError if response.is_server_error else exceptions.ModelInvalidRequestError
    return _STATUS_ERRORS.get(response.status_code, other)()
