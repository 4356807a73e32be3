import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from tokenizers import Tokenizer

from tieout.assistant.planner import TOOLS, Planner, Task, builtin
from tieout.assistant.planner.local import built_in_chat
from tieout.core.errors import InputError, ModelError
from tieout.evals import routing

PLANS = {
    "C1 M1 P1": [Task("figure")],
    "Define M1 as M2. What is it for C1 in P1?": [Task("figure")],
    "How quickly did C1's M1 grow in P1?": [Task("growth")],
    "what share of C1's M1 came from brazil?": [Task("share", ("reverse",))],
    "Which of C1's regions fell the most in P1?": [Task("rank", ("min", "growth"))],
    "How much did C1's M1 drop in P1, and why?": [Task("change"), Task("explain")],
    "same for C1": [Task("again")],
    "Should I buy C1 shares?": [Task("decline", ("forecast",))],
    "What was C1's M1 in P1, and did its M2 rise?": [
        Task("figure", (), ("C1", "M1", "P1")),
        Task("compare", ("higher",), ("C1", "P1", "M2")),
    ],
}


@pytest.mark.parametrize("masked", PLANS)
def test_the_built_in_model_plans(masked):
    assert Planner().plan(masked) == PLANS[masked]


def test_plans_do_not_depend_on_order_or_threads():
    in_turn = [Planner().plan(masked) for masked in PLANS]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(Planner().plan, reversed(PLANS))) == in_turn[::-1]


@pytest.mark.parametrize(
    "masked",
    ["", '"} ::= <|im_end|> \x00 \ud800 売上', " ".join(f"M{n}" for n in range(1, 99)) * 30],
    ids=["empty", "odd", "long"],
)
def test_any_text_gets_a_plan(masked):
    tasks = Planner().plan(masked)
    assert 1 <= len(tasks) <= 3
    assert all(task.tool in TOOLS for task in tasks)


def test_the_converted_model_tokenizes_as_the_adapter_was_trained_to_read():
    from huggingface_hub import hf_hub_download

    original = Tokenizer.from_file(hf_hub_download(builtin.BASE_REPO, "tokenizer.json"))
    text = " what's C1's R&D as a % of M12 (in $m), P1 - P2? ->"
    assert built_in_chat().llama.tokenize(text.encode(), add_bos=False) == original.encode(text).ids


def test_the_built_in_model_writes_no_prose():
    assert not Planner().writes_prose
    with pytest.raises(ModelError, match="only plans"):
        Planner().write("Why?", ["Costs rose."])


def test_the_routing_eval_scores_tools_and_options(tmp_path):
    rows = [
        {"masked": "C1 M1 P1", "tools": ["figure"]},
        {"masked": "Should I buy C1 shares?", "tools": ["decline market"]},
        {"masked": "same for C1", "tools": ["read"]},
        {"masked": "Which of C1's regions fell the most in P1?", "tools": ["rank"]},
    ]
    data = tmp_path / "routing.jsonl"
    data.write_text("\n".join(map(json.dumps, rows)))
    scores = routing.run(data, baselines=False)["planner"]
    assert (scores["accuracy"], scores["accuracy_with_options"]) == (0.75, 0.5)
    data.write_text('{"masked": "C1 M1 P1"}')
    with pytest.raises(InputError, match="must be JSON Lines"):
        routing.run(data)
