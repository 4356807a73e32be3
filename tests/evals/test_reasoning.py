import gzip
import json

import pytest

from tieout.core import dsl
from tieout.core.errors import InputError
from tieout.evals import convfinqa, finqa, tatqa
from tieout.evals.tatqa_scoring import score

TABLE = [["", "2031", "2030"], ["net sales", "$ 660", "$ 600"], ["net loss", "-20 ( 20 )", "-35 ( 35 )"]]
PAGE = {"pre_text": ["results were as follows ( in millions ) ."], "table": TABLE, "post_text": []}
GROWTH = {
    "question": "what was the growth rate in net sales from 2030 to 2031?",
    "program": "subtract(660, 600), divide(#0, 600)",
    "exe_ans": 0.1,
    "gold_inds": {"table_1": "net sales"},
}


def test_finqa_reads_the_official_form_and_gold_fields_only_score(tmp_path):
    mislabelled = GROWTH | {"program": "add(660, 600)", "exe_ans": 1261}
    path = tmp_path / "dev.json"
    path.write_text(json.dumps([PAGE | {"id": "a", "qa": GROWTH}, PAGE | {"id": "b", "qa": mislabelled}]))
    metrics = finqa.run(path)
    assert (metrics["accuracy"], metrics["program_accuracy"], metrics["recall_at_3"]) == (0.5, 0.5, 1)
    assert metrics["gold_programs_not_reproduced"] == ["b"]


def test_convfinqa_scores_each_turn(tmp_path):
    turns = ["what were net sales in 2031?", "and in 2030?", "what is the difference?"]
    record = PAGE | {"annotation": {"dialogue_break": turns, "exe_ans_list": [660, 601, 60]}}
    path = tmp_path / "dev.jsonl.gz"
    path.write_bytes(gzip.compress(json.dumps(record).encode()))
    assert convfinqa.run(path)["accuracy_by_turn"] == {"1": 1, "2": 0, "3": 1}


def test_tatqa_gives_answers_with_their_scale(tmp_path):
    table = [["(in millions)", "2019", "2018"], ["Net sales", "$660", "$600"], ["Taxes", "20", "35"]]
    questions = [
        ("What was the percentage change in net sales from 2018 to 2019?", 10, "arithmetic", "percent"),
        ("What were taxes in 2018?", ["35"], "span", "million"),
        ("In which year were taxes larger?", ["2018"], "span", ""),
    ]
    asked = [
        dict(zip(("question", "answer", "answer_type", "scale"), each, strict=True)) for each in questions
    ]
    path = tmp_path / "dev.json"
    path.write_text(json.dumps([{"table": {"table": table}, "paragraphs": [], "questions": asked}]))
    assert tatqa.run(path)["accuracy"] == 1


@pytest.mark.parametrize("content", ["", "{", "[1]", '{"table": []}'])
def test_other_data_is_refused_in_one_line(tmp_path, content):
    path = tmp_path / "dev.json"
    path.write_text(content)
    with pytest.raises(InputError, match=r"dev\.json"):
        finqa.run(path)


@pytest.mark.parametrize(
    ("ours", "gold", "same"),
    [
        ("add(3, 4), add(#0, 5)", "add(5, 4), add(3, #0)", True),
        ("subtract(9, 4), divide(#0, 4)", "divide(9, 4), subtract(#0, const_1)", False),
        ("subtract(9, 4)", "greater(9, 4)", False),
        ("add(2, 2)", "multiply(2, 2)", False),
    ],
)
def test_programs_are_the_same_if_they_are_as_symbols(ours, gold, same):
    assert finqa.same_program(dsl.parse(ours), dsl.parse(gold)) == same


@pytest.mark.parametrize(
    ("spans", "scale", "gold", "gold_scale", "exact"),
    [
        (["6.2"], "million", ["$6.2 million"], "", True),
        (["6.2"], "thousand", ["6.2"], "million", False),
        (["0.2512"], "", ["25.12"], "percent", True),
        (["the North."], "", ["North"], "", True),
        (["2030", "2031"], "", ["2031", "2030"], "", True),
    ],
)
def test_tatqa_exact_match(spans, scale, gold, gold_scale, exact):
    assert score(spans, scale, gold, gold_scale)[0] == exact
