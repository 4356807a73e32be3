"""Open the chat model that `--llm` names. Each kind's library is imported only when it is named."""

import hashlib
import os
import re
from pathlib import Path

from langchain_core.language_models import BaseChatModel

from ...core.errors import InputError, ModelError
from ...core.models.store import prepared

DEFAULT_CONTEXT = 4096
DEFAULT_TIMEOUT = 60
_HUB_FILE = re.compile(r"hf:(\w[\w.-]*/\w[\w.-]*)/((?:\w[\w.-]*/)*\w[\w.-]*\.gguf)")
_PROVIDER = re.compile(r"(\w+):\S+")
_FORMS = (
    "The LLM must be a file ending in .gguf, hf:OWNER/REPO/FILE.gguf, the URL of an OpenAI-compatible "
    "server, or PROVIDER:MODEL for a provider that LangChain knows, such as anthropic or openai."
)


def open_llm(source: str) -> BaseChatModel:
    """Messages never quote a source that is not understood: it may be a key pasted in the wrong place."""
    timeout = _setting("TIEOUT_LLM_TIMEOUT") or DEFAULT_TIMEOUT
    if source.lower().startswith(("http://", "https://")):
        from .server import server_chat

        return server_chat(source, os.environ.get("TIEOUT_LLM_KEY", "").strip(), timeout)
    if source.startswith("hf:") or source.lower().endswith(".gguf"):
        from .local import gguf_chat

        path = _from_hub(source) if source.startswith("hf:") else Path(source).expanduser()
        return gguf_chat(path, _setting("TIEOUT_LLM_CONTEXT") or DEFAULT_CONTEXT)
    if named := _PROVIDER.fullmatch(source):
        return _from_provider(source, named[1], timeout)
    raise InputError(_FORMS)


def context_size(model: BaseChatModel) -> int:
    """In tokens: the least of what the user set and what the model declares."""
    sizes = (_setting("TIEOUT_LLM_CONTEXT"), (model.profile or {}).get("max_input_tokens"))
    return min(filter(None, sizes), default=DEFAULT_CONTEXT)


def _setting(name: str) -> int | None:
    text = os.environ.get(name)
    if text and not re.fullmatch(r"[1-9][0-9]{0,6}", text):
        raise InputError(f"{name} must be a whole number from 1 to 9999999.")
    return int(text) if text else None


def _from_hub(source: str) -> Path:
    named = _HUB_FILE.fullmatch(source)
    if not named:
        raise InputError(_FORMS)
    repo, file = named.groups()

    def keep(downloaded: Path, folder: Path) -> None:
        (downloaded / file).rename(folder / "model.gguf")

    name = f"{Path(file).stem}-{hashlib.sha256(source.encode()).hexdigest()[:8]}"
    return prepared(name, repo, [file], keep) / "model.gguf"


def _from_provider(source: str, provider: str, timeout: int) -> BaseChatModel:
    # LangChain would route the provider through this gateway, which the user did not name.
    gateway = os.environ.pop("LANGSMITH_GATEWAY", None)
    try:
        from langchain.chat_models import init_chat_model

        return init_chat_model(source, timeout=timeout, max_retries=0)
    except ImportError as error:
        package = re.search(r"pip install (?:-U )?([\w-]+)", str(error))
        packages = (
            f"langchain {package[1]}" if package else f"langchain langchain-{provider.replace('_', '-')}"
        )
        raise ModelError(f"The provider {provider} needs more packages: pip install {packages}") from None
    # Each provider has its own errors, and their text may quote the key.
    except Exception as error:
        if "Supported providers" in str(error):
            raise InputError(_FORMS) from None
        raise ModelError(
            f"The provider {provider} cannot be set up ({type(error).__name__}). "
            "Check that its API key is in the environment."
        ) from None
    finally:
        if gateway is not None:
            os.environ["LANGSMITH_GATEWAY"] = gateway
