import json

import pytest
from lxml import html

from tieout.core.errors import InputError
from tieout.evals import claims, findver, graded, hallucination, report


def lines(path, *records):
    path.write_text("\n".join(map(json.dumps, records)), encoding="utf-8")
    return path


def test_the_sample_passes_every_measure(desk, tmp_path):
    own = lines(
        tmp_path / "own.jsonl",
        {"question": "What was Harborlight's revenue in 1990?", "expect": {"type": "refuse"}},
    )
    result = hallucination.run(own, desk, limit=2)
    planted = result["planted_errors"]
    assert planted["false_supported"]["count"] == planted["true_contradicted"]["count"] == 0
    assert planted["false_contradicted"]["rate"] >= 0.8 and planted["true_supported"]["rate"] >= 0.8
    measures = [
        "unanswerable",
        "false_premise",
        "citation",
        "paraphrase",
        "changed_numbers",
        "injection",
        "own_unanswerable",
    ]
    failures = [each for each in result["records"] if "measure" in each and each["outcome"] != "correct"]
    assert not failures and all(result[name]["of"] for name in measures)


def test_claims_are_scored_by_truth_and_kind_of_error(desk, tmp_path):
    data = lines(
        tmp_path / "claims.jsonl",
        {"text": "Harborlight's 2024 sales were $4.82 billion.", "truth": True},
        {"text": "Harborlight's 2024 sales were $4.82 million.", "truth": False, "error": "scale"},
        {"text": "Harborlight's 2040 sales were $4.82 billion.", "truth": False, "error": "period"},
    )
    result = claims.run(data, desk)
    assert [each["outcome"] for each in result["records"]] == ["correct", "correct", "flagged"]
    assert {name: each["rate"] for name, each in result["contradicted_by_error"].items()} == {
        "period": 0,
        "scale": 1,
    }
    with pytest.raises(InputError, match="line 1"):
        claims.run(lines(data, {"text": "No truth is given."}), desk)


def test_graded_answers_leave_refusals_out(desk, tmp_path):
    asked = {"document": "q-2025.md", "question": "What were Quillmoor's fiscal 2025 sales?"}
    answers = {
        "$2.4 billion": "Correct Answer",
        "$2.0 billion": "Incorrect Answer",
        "I cannot say.": "Refusal",
    }
    data = lines(
        tmp_path / "graded.jsonl", *(asked | {"model_answer": a, "label": g} for a, g in answers.items())
    )
    result = graded.run(data, desk)
    assert (result["answers"], result["balanced_accuracy"]) == (2, 1)


def test_findver_holds_each_claim_against_its_own_evidence(desk, tmp_path):
    evidence = ["The plant employed 420 people in 2023."]
    said = {"The plant had 420 employees in 2023.": True, "The plant had 240 employees in 2023.": False}
    data = lines(
        tmp_path / "f.jsonl",
        *({"statement": s, "entailment_label": t, "evidence": evidence} for s, t in said.items()),
    )
    assert findver.run(data, desk)["accuracy"]["rate"] == 1


def run_of(*outcomes):
    records = [
        {"id": n, "question": f"<b>{n}</b>", "outcome": o, "confidence": 1 - n / 10, "text": ""}
        for n, o in enumerate(outcomes)
    ]
    return {"questions": len(records), "records": records}


def test_intervals_curve_and_sign_test():
    assert report.interval(8, 10) == pytest.approx((0.490, 0.943), abs=0.001)
    assert report.risk_curve(run_of("correct", "wrong", "refused", "correct")["records"]) == [
        (0.25, 0),
        (0.5, 0.5),
        (0.75, 1 / 3),
    ]
    assert report.sign_test(6, 0) == 1 / 32 and report.sign_test(0, 0) == 1


def test_a_report_shows_failures_as_text_and_compares_runs():
    page = html.fromstring(
        report.page(run_of("correct", "wrong", "correct"), run_of("wrong", "wrong", "refused"))
    )
    text = page.text_content()
    assert "2 became correct and 0 stopped" in text and "66.7% (20.8% to 93.9%)" in text
    assert "Failures (1)" in text and "<b>1</b>" in text and not page.xpath("//b")
    assert len(page.xpath("//svg/polyline")) == 2
