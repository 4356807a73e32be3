import json
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import replace
from decimal import Decimal

import pytest

from tieout.assistant import Assistant
from tieout.assistant.review import Conflict
from tieout.assistant.review.binding import rebind
from tieout.core.errors import InputError, ProgramError
from tieout.evals import answers
from tieout.ingest.sample import SAMPLE

MARGIN, SALES = "What was gross margin in 2024?", "What was revenue in 2024?"
DOUBTFUL = "What was return on assets in 2022?"
MILLION = 10**6


def cell(assistant, item, label, operand=0):
    return next(fact for fact in assistant.review.choices(item.id, operand) if fact.label == label)


def stored_bytes(assistant):
    return b"".join(path.read_bytes() for path in assistant.library.path.rglob("*") if path.is_file())


def test_a_doubtful_answer_is_queued_once_and_a_decision_on_it_lasts(own):
    with Assistant(own.library.path, replans=False, reviews=False) as scoring:
        assert scoring.ask(DOUBTFUL).status == "needs_review"
        assert (own.ask(SALES).status, own.review.queue()) == ("answered", [])
        first, again = own.ask(DOUBTFUL), own.ask(DOUBTFUL.upper().replace("?", ""))
        [item] = own.review.queue()
        assert (item.kind, item.question, item.id) == ("answer", DOUBTFUL, again.standing.item)

        own.review.approve(item.id, reviewer="Ann")
        approved = own.ask(DOUBTFUL)
        assert (approved.status, approved.value, own.review.queue()) == ("answered", first.value, [])
        assert "Approved by Ann" in approved.text
        assert own.review.refreshed([first])[0].review_status == "Approved by Ann"
        assert scoring.ask(DOUBTFUL).status == "needs_review"

    own.review.reject(item.id, "No such measure.", reviewer="Ann")
    rejected = own.ask(DOUBTFUL)
    assert (rejected.status, rejected.value) == ("refused", None)
    assert "No such measure." in rejected.text
    assert [each.standing.is_stale for each in own.review.refreshed([first, approved, rejected])] == [1, 1, 0]

    assert [own.review.undo(item.id, reviewer="Ann").state for _ in range(2)] == ["approved", "open"]
    with pytest.raises(InputError, match="no decision to undo"):
        own.review.undo(item.id, reviewer="Ann")
    assert [(each.action, each.before.state, each.after.state) for each in own.review.log()] == [
        ("approve", "open", "approved"),
        ("reject", "approved", "rejected"),
        ("undo", "rejected", "approved"),
        ("undo", "approved", "open"),
    ]


def test_an_edited_figure_serves_every_answer_until_it_is_undone(own):
    sales, tax = own.ask(SALES), own.ask("What was income tax expense in 2024?")
    dependent = own.review.approve(own.review.send(sales).id, reviewer="Bob")
    item, reading = own.review.send(own.ask(MARGIN)), own.library.contents(SAMPLE.name)
    assert own.review.preview(item.id, {1: "5 billion"}, reviewer="Ann").value == Decimal("41.46")
    assert own.library.contents(SAMPLE.name) == reading

    corrected = own.review.correct(item.id, {1: "$5,000 million"}, reviewer="Ann").answer
    assert corrected.value == own.calc(corrected.program) == own.ask(MARGIN).value == Decimal("41.46")
    assert own.library.contents(SAMPLE.name) != reading
    change = own.ask("How much did revenue change from 2023 to 2024, in dollars?")
    assert (change.status, change.value) == ("answered", 590 * MILLION)
    assert "corrected by Ann" in change.text
    assert [each.standing.is_stale for each in own.review.refreshed([sales, tax, change])] == [1, 0, 0]
    [stale] = own.review.queue()
    assert (stale.id, stale.is_stale, stale.answer.value) == (dependent.id, True, 5000 * MILLION)
    with pytest.raises(Conflict):
        own.review.approve(dependent.id, reviewer="Bob", version=dependent.version)

    own.review.undo(item.id, reviewer="Ann")
    assert own.ask(SALES).value == 4820 * MILLION
    assert [each.standing.is_stale for each in own.review.refreshed([sales, tax, change])] == [0, 0, 1]
    assert [each.id for each in own.review.queue()] == [item.id]


def test_a_picked_cell_stands_in_everywhere_only_for_a_named_line_item(own):
    worded = own.review.send(own.ask("What was federal income tax in 2024?"))
    was = worded.answer.operands[0]
    own.review.correct(worded.id, {0: cell(own, worded, "State")}, reviewer="Ann")
    assert own.ask(worded.question).value == 18 * MILLION
    assert was in own.facts(SAMPLE.name)

    named = own.review.send(own.ask("What was net income in 2024?"))
    assert not own.review.is_named(own.review.send(replace(own.ask(SALES), question="Revenue in 2023?")).id)
    picked = cell(own, named, "Income before income taxes")
    own.review.correct(named.id, {0: picked}, reviewer="Ann")
    margin = own.ask("What was net margin in 2024?")
    assert (margin.status, round(margin.value, 2)) == ("answered", Decimal("14.11"))
    assert picked.citation in margin.citations


def test_corrections_outlast_the_file_and_keep_none_of_its_text(own, tmp_path):
    item, chat = own.review.send(own.ask(MARGIN)), own.conversations.start()
    own.conversations.append(chat, item.answer)
    own.ask(DOUBTFUL)
    own.review.correct(item.id, {1: 5000 * MILLION}, reviewer="Ann")
    own.review.correct(item.id, program="divide(2073000000, 5000000000)", unit="ratio", reviewer="Ann")
    own.library.update(SAMPLE.name, ticker="HARB")
    assert own.ask(SALES).value == 5000 * MILLION

    own.remove(SAMPLE.name)
    assert own.review.queue(everything=True) == []
    assert "removed" in own.conversations.turns(chat)[0].answer.text
    assert not any(text in stored_bytes(own) for text in (b"arborlight", b"Net sales", b"2,073"))

    own.add(shutil.copy(SAMPLE, tmp_path / "renamed.pdf"))
    again = own.ask(MARGIN)
    assert (again.value, again.unit, again.review_status) == (Decimal("0.4146"), "ratio", "Corrected by Ann")
    assert {each.document for each in again.citations} == {"renamed.pdf"}
    assert own.review.purge() == 0

    own.remove("renamed.pdf")
    assert (own.review.purge(), own.review.log()) == (2, [])
    assert b"5000000000" not in stored_bytes(own)


def test_a_correction_wins_over_another_filing_that_prints_the_period(desk, tmp_path):
    with Assistant(shutil.copytree(desk.library.path, tmp_path / "library")) as own:
        question = "What were Quillmoor's net sales in fiscal 2024?"
        first = own.review.send(own.ask(question, documents="q-2024.md"))
        own.review.correct(first.id, {0: "1,950 million"}, reviewer="Ann")
        assert own.ask(question).value == 1950 * MILLION


def test_two_reviewers_cannot_overwrite_each_other(own):
    item = own.review.send(own.ask(SALES))

    def decide(reviewer):
        with Assistant(own.library.path) as theirs, suppress(Conflict):
            return theirs.review.correct(item.id, {0: len(reviewer)}, reviewer=reviewer, version=item.version)

    with ThreadPoolExecutor() as threads:
        [winner] = filter(None, threads.map(decide, ["Al", "Bea", "Cleo"]))
    assert own.review.item(item.id).answer.value == len(winner.reviewer)
    with pytest.raises(Conflict, match=winner.reviewer):
        own.review.reject(item.id, reviewer="Dan")
    assert own.review.reject(item.id, reviewer="Dan", version=winner.version).state == "rejected"

    with closing(sqlite3.connect(own.library.path / "library.sqlite")) as database:
        for statement in ("UPDATE review_log SET reviewer = 'Eve'", "DELETE FROM review_log"):
            with pytest.raises(sqlite3.IntegrityError, match="append-only"):
                database.execute(statement)


def test_a_bad_correction_changes_nothing(own):
    item = own.review.send(own.ask(MARGIN))
    mistakes = {
        "not a figure": {"operands": {0: "lots"}},
        "is in percent": {"operands": {0: "12%"}},
        "no operand 2": {"operands": {2: 1}},
        "Division by zero": {"operands": {0: 1, 1: 0}},
        "cannot be read": {"program": "=1+1"},
        "Give a new program": {"operands": {0: cell(own, item, "Diluted")}},
        "not a unit": {"unit": "furlongs"},
        "changes nothing": {"program": item.answer.program},
        "reviewer's name": {"value": 1, "reviewer": " "},
    }
    for message, changes in mistakes.items():
        with pytest.raises((InputError, ProgramError), match=message):
            own.review.correct(item.id, **{"reviewer": "Ann", **changes})
    with pytest.raises(InputError, match="no review item"):
        own.review.item(10**30)
    assert (own.review.item(item.id), own.review.log()) == (item, [])
    assert not any(fact.corrected_by for fact in own.facts(SAMPLE.name))


def test_a_refusal_can_be_answered_from_a_cell(own):
    question = "What was revenue in 2031?"
    item = own.review.send(own.ask(question))
    with pytest.raises(InputError, match="needs a page"):
        own.review.correct(item.id, value=1, reviewer="Ann")
    fact = own.review.choices(item.id, page=5, document=SAMPLE.name)[0]
    own.review.correct(item.id, {0: fact}, reviewer="Ann")
    answer = own.ask(question)
    assert (answer.status, answer.value, answer.citations) == ("answered", fact.value, (fact.citation,))


def test_reviewed_answers_make_an_eval_set(own, tmp_path):
    right = [SALES, "Did revenue grow in 2024?", "Revenue for 2022, 2023 and 2024?", "Revenue in 2031?"]
    for question in right:
        own.review.approve(own.review.send(own.ask(question)).id, reviewer="Ann")
    own.review.correct(own.review.send(own.ask(MARGIN)).id, value=50, reviewer="Ann")
    own.ask(DOUBTFUL)

    path = tmp_path / "reviewed.jsonl"
    assert own.review.export_eval_set(path) == 5
    kinds = [json.loads(line)["expect"]["type"] for line in path.read_text().splitlines()]
    assert kinds == ["number", "yesno", "text", "refuse", "number"]
    with Assistant(own.library.path, replans=False, reviews=False) as scoring:
        scores = answers.run(path, scoring)
    assert (scores["correct"], scores["wrong"]) == (4, 1)


@pytest.mark.parametrize(
    ("program", "old", "new", "expected"),
    [
        ("subtract(768, 264)", [768, -264], [768, -300], "subtract(768, 300)"),
        ("subtract(5, 5), divide(#0, 5)", [5, 5], [5, 4], "subtract(5, 4), divide(#0, 4)"),
        ("divide(40, 100), multiply(#0, 100)", [40, 100], [40, 80], "divide(40, 80), multiply(#0, 100)"),
    ],
)
def test_only_the_changed_figure_is_replaced_in_a_program(program, old, new, expected):
    assert rebind(program, [*map(Decimal, old)], [*map(Decimal, new)]) == expected
