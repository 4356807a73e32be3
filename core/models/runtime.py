"""Opening a converted model's files."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from ..errors import ModelError

# These models are too small to gain from more.
_MOST_THREADS = 4


class Network:
    """One ONNX graph. It may be called from several threads at once."""

    def __init__(self, path: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = min(_MOST_THREADS, os.cpu_count() or 1)
        # Several models take turns, and the idle ones' spinning threads would slow the one at work.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        with _reading(path):
            self._session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])

    def __call__(self, **inputs: np.ndarray) -> dict[str, Any]:
        names = [output.name for output in self._session.get_outputs()]
        return dict(zip(names, self._session.run(names, inputs), strict=True))


def load_tokenizer(folder: Path) -> Tokenizer:
    """A tokenizer that neither pads nor cuts, and for which `</s>` in a document is plain text."""
    path = folder / "tokenizer.json"
    with _reading(path):
        tokenizer = Tokenizer.from_file(str(path))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True
    return tokenizer


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    # Both libraries raise plain `Exception`.
    except Exception as error:
        raise ModelError(
            f"{path} is missing or damaged. Delete the folder {path.parent} to have it fetched again."
        ) from error
