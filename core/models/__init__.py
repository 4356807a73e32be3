"""Pretrained models: each is fetched and converted once, and loaded once a process.

Imports wait inside the functions, so that a command which needs no model loads no model library.
"""

from collections.abc import Callable
from functools import cache, wraps
from importlib import import_module
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, TypeVar

from .store import prepared

if TYPE_CHECKING:
    from .encoders import CrossEncoder, Encoder, SpanModel
    from .instructed import InstructedModel

__all__ = ["cross_encoder", "encoder", "instructed_model", "once", "span_model"]

_Model = TypeVar("_Model")
_FILES = ("config.json", "tokenizer.json", "model.safetensors")


def once(load: Callable[[], _Model]) -> Callable[[], _Model]:
    """Like `functools.cache`, but threads that arrive together share one load."""
    cached, lock = cache(load), Lock()

    @wraps(load)
    def loaded() -> _Model:
        with lock:
            return cached()

    return loaded


@once
def encoder() -> "Encoder":
    """Turns texts into vectors that lie close where the meanings do."""
    from .encoders import Encoder

    return Encoder(_converted("minilm-1", "sentence-transformers/all-MiniLM-L6-v2"))


@once
def cross_encoder() -> "CrossEncoder":
    """Scores how well passages answer a query."""
    from .encoders import CrossEncoder

    return CrossEncoder(_converted("ms-marco-minilm-1", "cross-encoder/ms-marco-MiniLM-L6-v2"))


@once
def span_model() -> "SpanModel":
    """Marks where in a text the answer to a question starts and ends."""
    from .encoders import SpanModel

    return SpanModel(_converted("distilbert-squad-1", "distilbert/distilbert-base-cased-distilled-squad"))


@once
def instructed_model() -> "InstructedModel":
    """Follows an instruction: answers yes or no, judges entailment, writes a line."""
    from .instructed import InstructedModel

    return InstructedModel(_converted("flan-t5-base-1", "google/flan-t5-base", "t5_graph"))


def _converted(name: str, repo: str, converter: str = "bert_graph") -> Path:
    def convert(downloaded: Path, folder: Path) -> None:
        import_module(f".{converter}", __name__).convert(downloaded, folder)

    return prepared(name, repo, _FILES, convert)
