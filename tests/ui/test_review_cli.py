import json

import pytest
from typer.testing import CliRunner

from tieout.core.errors import TieoutError
from tieout.ingest.sample import SAMPLE
from tieout.ui.cli import app


def test_an_answer_is_reviewed_from_the_command_line(tmp_path, monkeypatch):
    monkeypatch.setenv("TIEOUT_REVIEWER", "Ann")

    def run(*arguments, status=0):
        done = CliRunner().invoke(
            app, ["--library", *map(str, (tmp_path, *arguments))], catch_exceptions=False
        )
        assert done.exit_code == status, done.output
        return done.stdout

    def review(*arguments):
        return [json.loads(line) for line in run("review", "--json", *arguments).splitlines()]

    run("add", SAMPLE)
    assert review() == []
    [item] = review("send", "What was gross margin in 2024?")
    assert review() == review("show", 1) == [item]
    assert "Operand 1" in run("review", "show", 1)

    choice = next(each["choice"] for each in review("choices", 1, 0) if each["label"] == "Operating income")
    [item] = review("correct", 1, "--pick", f"0={choice}", "--only-here", "--set", "1=5,000 million")
    assert (item["state"], item["answer"]["value"]) == ("corrected", 14.6)
    assert (review(), review("--all")) == ([], [item])
    assert review("export", tmp_path / "set.jsonl") == [{"questions": 1, "unreviewed": 0}]

    run("review", "correct", 1, "--set", "first", status=2)
    with pytest.raises(TieoutError, match="no choice '999'"):
        review("correct", 1, "--pick", "0=999")
    with pytest.raises(TieoutError, match="now at version 2"):
        review("undo", 1, "--reviewer", "Bob")
    assert review("undo", 1, "--reviewer", "Bob", "--version", 2)[0]["state"] == "open"
    assert [(each["reviewer"], each["after"]["figures"][1]) for each in review("log")] == [
        ("Ann", 5_000_000_000),
        ("Bob", 4_820_000_000),
    ]
    assert "open 43.01% -> corrected 14.6%" in run("review", "log", 1)
    run("remove", SAMPLE.name)
    assert review("purge") == [{"decisions": 2}]
