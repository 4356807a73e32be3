import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from tieout.core import models
from tieout.core.errors import ModelError
from tieout.core.models.encoders import Encoder
from tieout.core.models.store import prepared

REPO = "sentence-transformers/all-MiniLM-L6-v2"


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.setenv("TIEOUT_MODELS", str(tmp_path))
    return tmp_path


def run_python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)


def test_threads_that_arrive_together_share_one_conversion(store, capsys):
    conversions = []

    def convert(downloaded, folder):
        conversions.append(folder)
        (folder / "settings").write_bytes((downloaded / "config.json").read_bytes())

    with ThreadPoolExecutor(4) as pool:
        folders = set(pool.map(lambda _: prepared("small", REPO, ["config.json"], convert), range(4)))
    assert folders == {store / "small"}
    assert len(conversions) == 1
    assert b"hidden_size" in (store / "small" / "settings").read_bytes()
    assert not list(store.rglob("config.json"))
    assert capsys.readouterr().out == ""


def test_an_interrupted_conversion_leaves_no_model_and_starts_afresh(store):
    def interrupted(_, folder):
        (folder / "half").touch()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        prepared("small", REPO, [], interrupted)
    assert not (store / "small").exists()
    folder = prepared("small", REPO, [], lambda _, folder: (folder / "whole").touch())
    assert [path.name for path in folder.iterdir()] == ["whole"]


def test_offline_with_no_model_says_what_to_do(store, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HUB_CACHE", str(store / "hub"))
    error = run_python("from tieout.core.models import encoder; encoder()").stderr.splitlines()[-1]
    assert f"ModelError: The model {REPO} is not in {store}" in error


def test_a_folder_that_cannot_be_written_is_named(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("TIEOUT_MODELS", str(tmp_path / "file"))
    with pytest.raises(ModelError, match="Set TIEOUT_MODELS"):
        prepared("small", REPO, [], lambda *_: None)


def test_a_damaged_model_says_which_folder_to_delete(tmp_path):
    (tmp_path / "tokenizer.json").write_text("{")
    with pytest.raises(ModelError, match="Delete the folder"):
        Encoder(tmp_path)


def test_libraries_load_only_when_needed():
    models.encoder()
    loaded = run_python(
        "import sys; from tieout.core import models\n"
        "def heavy(): print(*{'onnxruntime', 'onnx', 'huggingface_hub', 'torch'} & set(sys.modules))\n"
        "heavy(); models.encoder(); heavy()"
    )
    assert loaded.stdout.splitlines() == ["", "onnxruntime"]


def test_a_model_loads_once_across_threads():
    load = models.once(object)
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(lambda _: load(), range(8)))) == 1


def test_vectors_are_unit_length_and_follow_meaning():
    sales, revenue, weather = models.encoder().encode(["Sales rose.", "Revenue grew.", "It may rain."])
    assert np.linalg.norm(sales) == pytest.approx(1, abs=1e-5)
    assert sales @ revenue > sales @ weather + 0.3
    assert models.encoder().encode([]).shape == (0, 384)


def test_a_result_does_not_depend_on_its_batch():
    texts = ["The auditor is Birch & Co.", "", "Dividends " * 900]
    assert np.array_equal(models.encoder().encode(texts)[0], models.encoder().encode(texts[:1])[0])
    scores = models.cross_encoder().score("Who is the auditor?", texts)
    assert scores[0] == models.cross_encoder().score("Who is the auditor?", texts[:1])[0]
    assert scores[0] > 0 > scores[1:].max()


def test_windows_overlap_and_cover_the_text():
    text = "The plant makes valves. " * 150
    windows = list(models.span_model().windows("What does it make?", text))
    assert windows[0].offsets[0][0] == 0
    assert windows[-1].offsets[-1][1] == len(text.rstrip())
    assert windows[1].offsets[0][0] < windows[0].offsets[-1][0]


def test_the_instructed_model_chooses_and_writes():
    model = models.instructed_model()
    yes, no = model.choose("The firm closed its Leeds plant.\n\nDid the firm close a plant?", ["yes", "no"])
    assert yes > 0.7 > no
    assert "Leeds" in model.generate(
        "Read and answer.\n\nThe firm closed its plant in Leeds.\n\nWhere was the plant?"
    )
    with pytest.raises(ValueError, match="different token"):
        model.choose("Pick one.", ["net sales", "net income"])
