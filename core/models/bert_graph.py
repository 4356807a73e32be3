"""BERT and DistilBERT as ONNX graphs. The checkpoint's own head decides what a graph returns."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from .graph import Checkpoint, Graph, integers


class _Names(NamedTuple):
    """What a family of checkpoints calls its settings and the parts of a layer."""

    layers: str
    heads: str
    layer: str
    attention: tuple[str, ...]
    """Query, key, value, output and the norm after them."""
    feed_forward: tuple[str, ...]
    """Widening, narrowing and the norm after them."""


_FAMILIES = {
    "bert": _Names(
        "num_hidden_layers",
        "num_attention_heads",
        "encoder.layer",
        (
            "attention.self.query",
            "attention.self.key",
            "attention.self.value",
            "attention.output.dense",
            "attention.output.LayerNorm",
        ),
        ("intermediate.dense", "output.dense", "output.LayerNorm"),
    ),
    "distilbert": _Names(
        "n_layers",
        "n_heads",
        "transformer.layer",
        ("attention.q_lin", "attention.k_lin", "attention.v_lin", "attention.out_lin", "sa_layer_norm"),
        ("ffn.lin1", "ffn.lin2", "output_layer_norm"),
    ),
}


def convert(downloaded: Path, folder: Path) -> None:
    checkpoint = Checkpoint(downloaded)
    _Bert(checkpoint).save(folder / "model.onnx")
    checkpoint.copy_tokenizer(folder)


class _Bert:
    def __init__(self, checkpoint: Checkpoint) -> None:
        self._checkpoint = checkpoint
        family = checkpoint.config["model_type"]
        self._names = _FAMILIES[family]
        self._stored = {name.removeprefix(f"{family}."): name for name in checkpoint.names}
        self._graph = Graph()

    def save(self, path: Path) -> None:
        rows = self._embeddings()
        for index in range(self._checkpoint.config[self._names.layers]):
            layer = f"{self._names.layer}.{index}"
            rows = self._feed_forward(self._attention(rows, layer), layer)
        self._graph.save(path, {"output": self._head(rows)})

    def _embeddings(self) -> str:
        graph = self._graph
        ids, types = graph.input("ids", np.int64), graph.input("types", np.int64)
        words = graph.embedding(self._weight("embeddings.word_embeddings.weight"), ids)
        positions = self._weight("embeddings.position_embeddings.weight")
        rows = graph.node("Add", words, graph.node("Slice", positions, integers(0), graph.node("Shape", ids)))
        if (table := "embeddings.token_type_embeddings.weight") in self._stored:
            rows = graph.node("Add", rows, graph.node("Gather", self._weight(table), types))
        return self._norm(rows, "embeddings.LayerNorm")

    def _attention(self, rows: str, layer: str) -> str:
        graph, heads = self._graph, self._checkpoint.config[self._names.heads]
        query, key, value, output, norm = (f"{layer}.{part}" for part in self._names.attention)
        weight, bias = self._pair(query)
        scale = (len(bias) / heads) ** -0.5
        mixed = graph.attention(
            graph.linear(rows, weight * scale, bias * scale),
            graph.linear(rows, *self._pair(key)),
            graph.linear(rows, *self._pair(value)),
            heads,
        )
        return self._norm(graph.node("Add", rows, graph.linear(mixed, *self._pair(output))), norm)

    def _feed_forward(self, rows: str, layer: str) -> str:
        graph = self._graph
        widen, narrow, norm = (f"{layer}.{part}" for part in self._names.feed_forward)
        wide = graph.node("Gelu", graph.linear(rows, *self._pair(widen)))
        return self._norm(graph.node("Add", rows, graph.linear(wide, *self._pair(narrow))), norm)

    def _head(self, rows: str) -> str:
        graph = self._graph
        if "qa_outputs.weight" in self._stored:
            return graph.exact_linear(rows, *self._pair("qa_outputs"))
        if "classifier.weight" in self._stored:
            pooled = graph.exact_linear(graph.node("Gather", rows, integers(0)), *self._pair("pooler.dense"))
            return graph.exact_linear(graph.node("Tanh", pooled), *self._pair("classifier"))
        return graph.node("LpNormalization", graph.node("ReduceMean", rows, integers(0)))

    def _norm(self, rows: str, name: str) -> str:
        return self._graph.node("LayerNormalization", rows, *self._pair(name), epsilon=1e-12)

    def _pair(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        return self._weight(f"{name}.weight"), self._weight(f"{name}.bias")

    def _weight(self, name: str) -> np.ndarray:
        return self._checkpoint[self._stored[name]]
