import json
import subprocess
import sys
from pathlib import Path

import pytest

from tieout.ingest.sample import SAMPLE

TIEOUT = Path(sys.executable).with_name("tieout")
HEAVY = {"onnxruntime", "faiss", "llama_cpp", "lightgbm", "langgraph", "pandas", "streamlit", "torch"}
ANSWER_FIELDS = {"status", "text", "value", "unit", "verdict", "program", "citations", "steps"}


def tieout(*arguments, status=0):
    done = subprocess.run(
        [TIEOUT, *map(str, arguments)], capture_output=True, text=True, stdin=subprocess.DEVNULL
    )
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    return done


def lines(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.fixture
def in_desk(desk, monkeypatch):
    monkeypatch.setenv("TIEOUT_LIBRARY", str(desk.library.path))


def test_add_list_and_remove_with_a_bad_file_among_the_good(tmp_path):
    (broken := tmp_path / "cut.pdf").write_bytes(SAMPLE.read_bytes()[:2000])
    library = ("--library", tmp_path / "library")
    added = tieout("add", broken, SAMPLE, "--ticker", "HARB", "--json", *library, status=1)
    assert "cut.pdf" in added.stderr
    (document,) = lines(added)
    assert (document["form"], document["period_end"], document["ticker"]) == ("10-K", "2024-12-31", "HARB")
    assert lines(tieout(*library, "--json", "list")) == [document]
    assert lines(tieout("remove", SAMPLE.name, "--json", *library)) == [document]
    assert lines(tieout("list", "--json", *library)) == []


def test_the_sample_answers_without_touching_the_users_library(tmp_path, monkeypatch):
    monkeypatch.setenv("TIEOUT_LIBRARY", str(tmp_path / "library"))
    shown = tieout("ask", "--sample", "What was capex in 2024?").stdout
    assert "$264 million" in shown
    assert "Purchases of property" in shown
    assert not (tmp_path / "library").exists()


def test_a_batch_keeps_its_order_and_survives_a_bad_line(in_desk, tmp_path):
    asked = [
        json.dumps({"id": "a", "question": "and 2023?", "history": ["HBLT revenue 2024"]}),
        "",
        "not json",
        json.dumps({"id": 7, "question": "net sales?", "documents": ["q-2024.md"]}),
    ]
    (batch := tmp_path / "questions.jsonl").write_text("\r\n".join(asked), encoding="utf-8-sig")
    first, bad, last = lines(tieout("ask", "--batch", batch, "--json", status=1))
    assert first.keys() == ANSWER_FIELDS | {"id", "seconds"}
    assert (first["id"], first["value"], last["id"], last["value"]) == ("a", 4_410_000_000, 7, 2_000_000_000)
    assert "line 3" in bad["error"]


def test_search_facts_and_table(in_desk):
    passages = lines(tieout("search", "single supplier", "--doc", SAMPLE.name, "-k", 2, "--json"))
    assert [each.keys() for each in passages] == [{"document", "page", "text"}] * 2
    assert "Taiwan" in passages[0]["text"]
    fact = lines(tieout("facts", "q-2025.md", "--json"))[0]
    assert [fact[name] for name in ("label", "value", "unit", "start", "end")] == [
        "Net sales", 2_400_000_000, "USD", "2024-01-28", "2025-01-25",
    ]  # fmt: skip
    assert "43.01%" in tieout("table", "-c", "hblt", "-m", "gross margin").stdout


def test_eval_answers_scores_a_question_file(in_desk, tmp_path):
    asked = [
        ("HBLT revenue 2024", {"type": "number", "value": 4.82e9, "unit": "USD", "tolerance": 0.001}),
        ("HBLT revenue 2023", {"type": "number", "value": 1, "unit": "USD", "tolerance": 0.001}),
        ("HBLT revenue 2001", {"type": "refuse"}),
        ("HBLT revenue 2002", {"type": "text", "all": [["million"]]}),
    ]
    path = tmp_path / "questions.jsonl"
    path.write_text("\n".join(json.dumps({"question": text, "expect": expect}) for text, expect in asked))
    (result,) = lines(tieout("eval", "answers", path, "--json"))
    assert [result[name] for name in ("correct", "wrong", "flagged", "refused", "unit_agreement")] == [
        2,
        1,
        0,
        1,
        1,
    ]


def test_calc_and_exit_statuses():
    assert lines(tieout("calc", "subtract(120, 100), divide(#0, 100)", "--json")) == [{"value": 0.2}]
    assert "Division by zero" in tieout("calc", "divide(1, 0)", status=1).stderr
    assert "Give a question" in tieout("ask", status=2).stderr


def test_light_commands_load_no_model_library(in_desk):
    script = (
        "import sys; from tieout.ui.cli import app\n"
        "for command in (['--help'], ['list'], ['calc', 'add(1, 2)']): app(command, standalone_mode=False)\n"
        f"print({HEAVY} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert done.stdout.splitlines()[-1] == "set()"
