"""Flan-T5 as two ONNX graphs: one reads the prompt, the other scores the next token of the reply."""

from pathlib import Path

import numpy as np

from .graph import Checkpoint, Graph, integers, real

_UNSEEN = -1e9


def convert(downloaded: Path, folder: Path) -> None:
    checkpoint = Checkpoint(downloaded)
    _Stack(checkpoint, "encoder").save_encoder(folder / "encoder.onnx")
    _Stack(checkpoint, "decoder").save_decoder(folder / "decoder.onnx")
    checkpoint.copy_tokenizer(folder)


class _Stack:
    def __init__(self, checkpoint: Checkpoint, side: str) -> None:
        self._weights, self._config, self._side = checkpoint, checkpoint.config, side
        self._graph = Graph()
        self._ids = self._graph.input("ids", np.int64)
        self._layers = [f"block.{index}.layer" for index in range(self._config["num_layers"])]

    def save_encoder(self, path: Path) -> None:
        """Its outputs are the decoder's keys and values, which are the same for every token of the reply."""
        graph, bias = self._graph, self._position_bias()
        rows = graph.embedding(self._weights["shared.weight"], self._ids)
        for layer in self._layers:
            rows = self._self_attention(rows, f"encoder.{layer}.0", bias)
            rows = self._feed_forward(rows, f"encoder.{layer}.1")
        rows = self._norm(rows, "encoder.final_layer_norm")
        memory = [f"decoder.{layer}.1.EncDecAttention.{part}" for layer in self._layers for part in "kv"]
        graph.save(path, {name: self._linear(rows, name) for name in memory})

    def save_decoder(self, path: Path) -> None:
        graph, bias = self._graph, self._position_bias()
        rows = graph.embedding(self._weights["shared.weight"], self._ids)
        for layer in self._layers:
            rows = self._self_attention(rows, f"decoder.{layer}.0", bias)
            rows = self._cross_attention(rows, f"decoder.{layer}.1")
            rows = self._feed_forward(rows, f"decoder.{layer}.2")
        last = self._norm(graph.node("Gather", rows, integers(-1)), "decoder.final_layer_norm")
        graph.save(path, {"logits": self._linear(last, "lm_head")})

    def _self_attention(self, rows: str, name: str, bias: str) -> str:
        normed = self._norm(rows, f"{name}.layer_norm")
        queries, keys, values = (self._linear(normed, f"{name}.SelfAttention.{part}") for part in "qkv")
        mixed = self._graph.attention(queries, keys, values, self._config["num_heads"], bias)
        return self._graph.node("Add", rows, self._linear(mixed, f"{name}.SelfAttention.o"))

    def _cross_attention(self, rows: str, name: str) -> str:
        queries = self._linear(self._norm(rows, f"{name}.layer_norm"), f"{name}.EncDecAttention.q")
        keys, values = (self._graph.input(f"{name}.EncDecAttention.{part}", np.float32) for part in "kv")
        mixed = self._graph.attention(queries, keys, values, self._config["num_heads"])
        return self._graph.node("Add", rows, self._linear(mixed, f"{name}.EncDecAttention.o"))

    def _feed_forward(self, rows: str, name: str) -> str:
        graph, normed = self._graph, self._norm(rows, f"{name}.layer_norm")
        gate = graph.node("Gelu", self._linear(normed, f"{name}.DenseReluDense.wi_0"), approximate="tanh")
        wide = graph.node("Mul", gate, self._linear(normed, f"{name}.DenseReluDense.wi_1"))
        return graph.node("Add", rows, self._linear(wide, f"{name}.DenseReluDense.wo"))

    def _norm(self, rows: str, name: str) -> str:
        graph = self._graph
        power = graph.node("ReduceMean", graph.node("Mul", rows, rows), integers(-1))
        size = graph.node("Sqrt", graph.node("Add", power, real(self._config["layer_norm_epsilon"])))
        return graph.node("Mul", graph.node("Div", rows, size), self._weights[f"{name}.weight"])

    def _linear(self, rows: str, name: str) -> str:
        return self._graph.linear(rows, self._weights[f"{name}.weight"])

    def _position_bias(self) -> str:
        """For each head and pair of tokens, what their distance adds to the attention score."""
        graph, reach = self._graph, self._config["relative_attention_max_distance"]
        count = graph.node("Size", self._ids)
        places = graph.node("Range", np.array(0, np.int64), count, np.array(1, np.int64))
        distances = graph.node("Sub", places, graph.node("Unsqueeze", places, integers(1)))
        near = graph.node("Clip", distances, np.array(-reach, np.int64), np.array(reach, np.int64))
        table = self._bias_by_distance(reach).T
        return graph.node("Gather", table, graph.node("Add", near, integers(reach)), axis=1)

    def _bias_by_distance(self, reach: int) -> np.ndarray:
        table = self._weights[f"{self._side}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"]
        distances = np.arange(-reach, reach + 1)
        ahead = distances > 0
        if self._side == "decoder":
            return np.where(ahead[:, None], real(_UNSEEN), table[_bucket(abs(distances), len(table), reach)])
        half = len(table) // 2
        return table[_bucket(abs(distances), half, reach) + half * ahead]


def _bucket(distances: np.ndarray, buckets: int, reach: int) -> np.ndarray:
    """Half the buckets hold one distance each; the others widen logarithmically."""
    exact = buckets // 2
    far = exact + np.log2(np.maximum(distances, exact) / exact) / np.log2(reach / exact) * exact
    return np.where(distances < exact, distances, np.minimum(far.astype(int), buckets - 1))
