"""The built-in controller: a small base model from the hub and the adapter that we ship."""

import re
from collections.abc import Callable
from pathlib import Path

from ...core.models.store import prepared
from .plan import SLOT

BASE_REPO = "HuggingFaceTB/SmolLM2-135M-Instruct"
BASE_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors")
ADAPTER = Path(__file__).with_name("adapter.gguf")
START, END = 1, 2
LONGEST_QUESTION = 192
_RANGE_DASH = re.compile(r"(?<=P\d) ?[-–—] ?(?=P\d)")


def base_model() -> Path:
    """The base model as a GGUF file, fetched and converted on first use."""

    def convert_into(downloaded: Path, folder: Path) -> None:
        from .convert import convert

        convert(downloaded, folder / "model.gguf")

    return prepared("smollm2-135m-1", BASE_REPO, BASE_FILES, convert_into) / "model.gguf"


def prompt_tokens(masked: str, tokenize: Callable[[str], list[int]]) -> list[int]:
    """The adapter's prompt, in training and in use: the bare question, since each token costs time.

    Case says nothing about a plan, so it is folded. A long question keeps its two ends.
    """
    text = _RANGE_DASH.sub(" - ", masked.replace("’", "'"))
    words = (word if SLOT.search(word) else word.lower() for word in text.split())
    tokens = tokenize(" " + " ".join(words) + " ->")
    if len(tokens) > LONGEST_QUESTION:
        tokens = tokens[: LONGEST_QUESTION // 2] + tokens[-LONGEST_QUESTION // 2 :]
    return [START, *tokens]
