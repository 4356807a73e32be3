"""The layers of a transformer, written as an ONNX graph straight from its published weights.

Exporting would need torch and transformers: gigabytes to install, for a job that is done once.
A graph reads one unpadded text, so nothing else in a batch can change that text's result.
"""

import json
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper
from safetensors import safe_open

# Without VNNI, x86 adds pairs of products in 16 bits, which full 8-bit weights would overflow.
_LARGEST_WEIGHT = 63
_CONTRIB = "com.microsoft"

Operand = str | np.ndarray


class Checkpoint:
    """A downloaded model, whose weights are read one at a time to keep memory low."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.config: dict[str, Any] = json.loads((folder / "config.json").read_bytes())
        self._weights = safe_open(folder / "model.safetensors", "numpy")
        self.names = frozenset(self._weights.keys())

    def __getitem__(self, name: str) -> np.ndarray:
        return self._weights.get_tensor(name).astype(np.float32, copy=False)

    def copy_tokenizer(self, folder: Path) -> None:
        shutil.copyfile(self.folder / "tokenizer.json", folder / "tokenizer.json")


def integers(*values: int) -> np.ndarray:
    return np.array(values, np.int64)


def real(value: float) -> np.ndarray:
    return np.array(value, np.float32)


class Graph:
    """Each method adds nodes and returns the name of their result."""

    def __init__(self) -> None:
        opsets = [helper.make_opsetid("", 20), helper.make_opsetid(_CONTRIB, 1)]
        self._model = helper.make_model(onnx.GraphProto(name="model"), opset_imports=opsets, ir_version=10)
        self._graph = self._model.graph

    def input(self, name: str, kind: type) -> str:
        element = helper.np_dtype_to_tensor_dtype(np.dtype(kind))
        self._graph.input.append(helper.make_tensor_value_info(name, element, None))
        return name

    def node(self, operator: str, *operands: Operand, **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self._constant(each) for each in operands]
        result = f"n{len(self._graph.node)}"
        self._graph.node.append(helper.make_node(operator, names, [result], **attributes))
        return result

    def embedding(self, table: np.ndarray, ids: str) -> str:
        return self.node(
            "Cast", self.node("Gather", table.astype(np.float16), ids), to=onnx.TensorProto.FLOAT
        )

    def linear(self, rows: str, weight: np.ndarray, bias: np.ndarray | None = None) -> str:
        """A dense layer in 8-bit arithmetic."""
        steps = np.maximum(np.abs(weight).max(axis=1), 1e-12) / _LARGEST_WEIGHT
        whole = np.rint(weight.T / steps).astype(np.int8)
        # One range serves the whole input, so a token with huge values would flatten the others.
        sizes = self.node("Max", self.node("ReduceMax", self.node("Abs", rows), integers(-1)), real(1e-12))
        product = self.node(
            "DynamicQuantizeMatMul", self.node("Div", rows, sizes), whole, steps, domain=_CONTRIB
        )
        result = self.node("Mul", product, sizes)
        return result if bias is None else self.node("Add", result, bias)

    def exact_linear(self, rows: str, weight: np.ndarray, bias: np.ndarray) -> str:
        return self.node("Gemm", rows, weight, bias, transB=1)

    def attention(self, queries: str, keys: str, values: str, heads: int, bias: str | None = None) -> str:
        """Unscaled attention, from and to one row a token."""

        def by_head(rows: str, *order: int) -> str:
            return self.node("Transpose", self.node("Reshape", rows, integers(0, heads, -1)), perm=order)

        scores = self.node("MatMul", by_head(queries, 1, 0, 2), by_head(keys, 1, 2, 0))
        if bias:
            scores = self.node("Add", scores, bias)
        mixed = self.node("MatMul", self.node("Softmax", scores), by_head(values, 1, 0, 2))
        return self.node("Reshape", self.node("Transpose", mixed, perm=(1, 0, 2)), integers(0, -1))

    def save(self, path: Path, outputs: Mapping[str, str]) -> None:
        for name, result in outputs.items():
            self._graph.node.append(helper.make_node("Identity", [result], [name]))
            self._graph.output.append(helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None))
        onnx.save(self._model, path)

    def _constant(self, array: np.ndarray) -> str:
        name = f"c{len(self._graph.initializer)}"
        self._graph.initializer.append(numpy_helper.from_array(array, name))
        return name
