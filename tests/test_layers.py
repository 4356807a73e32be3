"""Imports run down the layers, never up."""

import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
LAYERS = ["ui", "evals", "assistant", "tools", "ingest", "core"]


def imported_layers(path):
    package = path.relative_to(ROOT).parts[:-1]
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom):
            base = package[: len(package) - node.level + 1] if node.level else ()
            names = [".".join([*base, *filter(None, [node.module]), each.name]) for each in node.names]
        else:
            names = [each.name for each in node.names] if isinstance(node, ast.Import) else []
        yield from (name.removeprefix("tieout.").split(".")[0] for name in names)


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_imports_none_above_it(layer):
    above = {*LAYERS[: LAYERS.index(layer)], "training"}
    paths = list((ROOT / layer).rglob("*.py"))
    assert paths
    assert [(path.name, name) for path in paths for name in imported_layers(path) if name in above] == []
