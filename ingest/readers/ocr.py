"""Words from a picture of a page, by RapidOCR, whose models come inside its package."""

from collections.abc import Iterable
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...core.errors import ModelError
from ...core.evidence import Box

if TYPE_CHECKING:
    from PIL.Image import Image

_Corners = list[list[int]]

# The engine finds text on a picture of this size, and then reads it at full resolution.
_DETECTION_PIXELS = 1280


def ocr_available() -> bool:
    return find_spec("rapidocr") is not None


def read_words(image: "Image") -> list[tuple[str, Box]]:
    """Each word with its box, in pixels from the bottom left corner."""
    result = _engine()(image.convert("RGB"))
    if not getattr(result, "txts", None):
        return []
    lines = zip(result.txts, result.word_results, strict=False)
    return [
        (word, _box(corners, image.height))
        for text, pieces in lines
        for word, corners in _words(text, pieces)
    ]


def _words(line: str, pieces: Iterable[tuple[str, float, _Corners]]) -> list[tuple[str, _Corners]]:
    """The engine's boxes also break after a wide letter or digit, so its line of text decides the spaces."""
    words: list[tuple[str, _Corners]] = []
    position = 0
    for piece, _, corners in pieces:
        follows_on = bool(words) and line.startswith(piece, position)
        before, around = words.pop() if follows_on else ("", [])
        words.append((before + piece, [*around, *corners]))
        position = line.find(piece, position) + len(piece)
    return words


def _box(corners: _Corners, height: int) -> Box:
    across, down = zip(*corners, strict=True)
    return float(min(across)), float(height - max(down)), float(max(across)), float(height - min(down))


@cache
def _engine() -> Any:
    import rapidocr

    models = Path(rapidocr.__file__).with_name("models")
    settings: dict[str, Any] = {
        "Global.log_level": "error",
        "Global.use_cls": False,
        "Global.return_word_box": True,
        "Global.max_side_len": 4000,
        "Det.limit_type": "max",
        "Det.limit_side_len": _DETECTION_PIXELS,
        # Files are read in parallel, a process to a core.
        "EngineConfig.onnxruntime.intra_op_num_threads": 1,
    }
    # Naming the files stops the engine from going to the network for them.
    for task in ("Det", "Rec"):
        model = next(models.glob(f"*_{task.lower()}_*.onnx"), None)
        if model is None:
            raise ModelError("RapidOCR is installed without its models. Reinstall tieout[ocr].")
        settings[f"{task}.model_path"] = str(model)
    return rapidocr.RapidOCR(params=settings)
