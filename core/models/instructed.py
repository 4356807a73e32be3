"""Flan-T5, which follows short written instructions."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from .runtime import Network, load_tokenizer

_START, _END = 0, 1


def softmax(logits: np.ndarray) -> np.ndarray:
    weights = np.exp(logits - logits.max())
    return weights / weights.sum()


class InstructedModel:
    """A prompt past 512 tokens loses its start, so put the evidence first and the question last."""

    def __init__(self, folder: Path) -> None:
        self._tokenizer = load_tokenizer(folder)
        self._tokenizer.enable_truncation(512, direction="left")
        self._encoder = Network(folder / "encoder.onnx")
        self._decoder = Network(folder / "decoder.onnx")

    def choose(self, prompt: str, options: Sequence[str]) -> np.ndarray:
        """The chance of each option, given that the reply is one of them. They must start differently."""
        firsts = [self._tokenizer.encode(option).ids[0] for option in options]
        if len(set(firsts)) < len(firsts):
            raise ValueError(f"The options {list(options)} do not each start with a different token.")
        return softmax(self._next_logits(self._read(prompt), [_START])[firsts])

    def generate(self, prompt: str, most_tokens: int = 32) -> str:
        """The likeliest reply, token by token."""
        memory, reply = self._read(prompt), [_START]
        while len(reply) <= most_tokens and reply[-1] != _END:
            reply.append(int(self._next_logits(memory, reply).argmax()))
        return self._tokenizer.decode(reply)

    def _read(self, prompt: str) -> dict[str, np.ndarray]:
        return self._encoder(ids=np.array(self._tokenizer.encode(prompt).ids, np.int64))

    def _next_logits(self, memory: dict[str, np.ndarray], reply: list[int]) -> np.ndarray:
        return self._decoder(ids=np.array(reply, np.int64), **memory)["logits"][0]
