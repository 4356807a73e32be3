"""Write the trained parts in the forms that the reasoner loads."""

import gzip
import json
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import lightgbm
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, nn

from tieout.tools.reasoner.window import Window

from .fitting import inputs
from .network import Decoder, Encoder


class _LastStep(nn.Module):
    """The decoder as a beam search calls it: many paths over one window, and only the next move."""

    def __init__(self, decoder: Decoder) -> None:
        super().__init__()
        self.decoder = decoder

    def forward(
        self, question: Tensor, items: Tensor, relations: Tensor, chosen: Tensor
    ) -> tuple[Tensor, Tensor]:
        moves, scales = self.decoder(question, items, relations, chosen, items[..., 0] * 0)
        return moves[:, -1], scales[:, -1]


@torch.no_grad()
def write_network(encoder: Encoder, decoder: Decoder, sample: Window, folder: Path) -> None:
    given: dict[str, Tensor] = dict(
        zip(("tokens", "spans", "features", "relations"), inputs([sample]), strict=True)
    )
    question, items, *_ = encoder.eval()(*given.values())
    with tempfile.TemporaryDirectory() as scratch:
        full = Path(scratch, "encoder.onnx")
        _export(encoder, given, ["question", "items", "relevance", "bounds"], full)
        # Seven-bit weights cannot overflow the products of CPUs without VNNI, so every CPU agrees.
        quantize_dynamic(
            full, folder / "encoder.onnx", weight_type=QuantType.QInt8, per_channel=True, reduce_range=True
        )
    step = {
        "question": question,
        "items": items,
        "relations": given["relations"],
        "chosen": torch.tensor([[0, 1, 0]] * 2),
    }
    _export(_LastStep(decoder).eval(), step, ["moves", "scales"], folder / "decoder.onnx")


def write_zipped(text: str, path: Path) -> None:
    path.write_bytes(gzip.compress(text.encode("utf-8"), mtime=0))


def write_trees(models: Sequence[lightgbm.Booster], name: str, folder: Path) -> None:
    for number, model in enumerate(models):
        write_zipped(model.model_to_string(), folder / f"{name}-{number}.txt.gz")


def write_settings(folder: Path, **changes: Any) -> None:
    path = folder / "settings.json"
    settings = json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
    path.write_text(json.dumps(settings | changes) + "\n", encoding="utf-8")


def _export(module: nn.Module, given: dict[str, Tensor], outputs: list[str], path: Path) -> None:
    sizes = {
        "tokens": {1: "tokens"},
        "relations": {1: "items", 2: "items"},
        "chosen": {0: "paths", 1: "depth"},
        "question": {},
    }
    torch.onnx.export(
        module,
        tuple(given.values()),
        path,
        input_names=list(given),
        output_names=outputs,
        dynamic_axes={name: sizes.get(name, {1: "items"}) for name in given},
        dynamo=False,
    )
