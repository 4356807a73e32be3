"""The gate, given claims that a faulty tool might make."""

from dataclasses import replace

import pytest

from tieout.assistant import Status, Task


@pytest.fixture
def claim_for(desk):
    return lambda question: desk.tools.run(Task("figure"), desk.tools.linker.link(question))


@pytest.fixture
def judge(desk):
    return lambda claim, question: desk.tools.gate.judge(claim, desk.tools.linker.link(question))


@pytest.mark.parametrize(
    ("answered", "asked"),
    [
        ("HBLT revenue 2023", "HBLT revenue 2024"),
        ("HBLT gross profit 2024", "HBLT revenue 2024"),
        ("HBLT cost of sales 2024", "HBLT revenue 2024"),
        ("HBLT revenue in Europe 2024", "HBLT revenue 2024"),
        ("HBLT revenue in Europe 2024", "HBLT revenue in China 2024"),
        ("HBLT revenue 2024", "HBLT revenue in China 2024"),
        ("HBLT net income 2024", "HBLT adjusted net income 2024"),
        ("HBLT revenue 2024", "QMRS revenue 2024"),
        ("QMRS sales, nine months ended October 2024", "QMRS sales, quarter ended October 2024"),
        ("HBLT net income 2024", "HBLT net income 2024, from the balance sheet"),
    ],
)
def test_the_answer_to_another_question_is_not_answered(claim_for, judge, answered, asked):
    assert judge(claim_for(answered), answered).status is Status.ANSWERED
    assert judge(claim_for(answered), asked).status is not Status.ANSWERED


def corrupt_fact(**changes):
    def corrupt(claim):
        fact = claim.operands[0]
        changed = fact._replace(**{name: change(getattr(fact, name)) for name, change in changes.items()})
        return replace(claim, operands=(changed, *claim.operands[1:]))

    return corrupt


@pytest.mark.parametrize(
    "corrupt",
    [
        lambda claim: replace(claim, value=claim.value + 1),
        lambda claim: replace(claim, program="divide(2074000000, 4820000000), multiply(#0, 100)"),
        lambda claim: replace(claim, citations=(claim.citations[0]._replace(page=1),)),
        lambda claim: replace(claim, citations=()),
        lambda claim: replace(claim, confidence=0.1),
        corrupt_fact(value=lambda value: value + 10**6),
        corrupt_fact(value=lambda value: value * 1000),
        corrupt_fact(printed=lambda _: "9,999"),
    ],
)
def test_a_corrupted_claim_is_refused(claim_for, judge, corrupt):
    question = "HBLT gross margin 2024"
    answer = judge(corrupt(claim_for(question)), question)
    assert (answer.status, answer.value) == (Status.REFUSED, None)


def test_a_lone_figure_on_the_wrong_scale_is_refused(claim_for, judge):
    question = "HBLT revenue 2024"
    claim = corrupt_fact(value=lambda value: value * 1000)(claim_for(question))
    assert judge(replace(claim, value=claim.value * 1000), question).status is Status.REFUSED


def test_a_figure_that_does_not_tie_out_needs_review(claim_for, judge):
    question = "HBLT revenue 2024"
    answer = judge(corrupt_fact(confidence=lambda _: 0.5)(claim_for(question)), question)
    assert answer.status is Status.NEEDS_REVIEW
    assert "does not tie out" in answer.text
