import shutil
from pathlib import Path

import pytest

from tieout.assistant import Assistant
from tieout.core.errors import InputError


def test_a_conversation_comes_back_whole_after_a_restart(own):
    chat, other = own.conversations.start(), own.conversations.start("Bob's", owner="bob")
    first = own.ask("What was gross margin in 2024?")
    own.conversations.append(chat, first)
    second = own.ask("and the year before?", history=own.conversations.history(chat))
    own.conversations.append(chat, second)

    with Assistant(own.library.path) as restarted:
        saved = restarted.conversations
        assert [(each.id, each.title, each.turns) for each in saved.all()] == [(chat, first.question, 2)]
        assert [each.id for each in saved.all("bob")] == [other]
        assert [turn.answer for turn in saved.turns(chat)] == [first, second]
        assert [turn.question for turn in saved.turns(chat, last=1)] == [second.question]

        restarted.review.correct(restarted.review.send(first).id, {0: "2 billion"}, reviewer="Ann")
        assert [turn.answer.standing.is_stale for turn in saved.turns(chat)] == [True, False]
        saved.rename(chat, "'); DROP TABLE turns; --")
        assert saved.all()[0].title == "'); DROP TABLE turns; --"
        saved.delete(chat)
    with pytest.raises(InputError, match="no conversation"):
        own.conversations.append(chat, first)


def test_a_question_list_is_saved_and_rerun(own):
    lists = own.question_lists
    lists.save("Monthly", ["Goodwill?"])
    lists.save("Monthly", "What was revenue?\n\nWhat was net income?\n")
    assert lists.names() == ["Monthly"]
    assert [answer.value for answer in lists.run("Monthly")] == [4_820_000_000, 530_000_000]
    with pytest.raises(InputError, match="needs a name"):
        lists.save("Empty", [" "])
    lists.delete("Monthly")
    with pytest.raises(InputError, match="no question list"):
        lists.run("Monthly")


def test_work_saved_in_the_first_released_format_still_opens(tmp_path):
    shutil.unpack_archive(Path(__file__).parents[1] / "ingest" / "library-format-1.zip", tmp_path)
    with Assistant(tmp_path) as old:
        [item], [decision] = old.review.queue(everything=True), old.review.log()
        assert (item.answer.value, decision.before.value, decision.reviewer) == (71e6, 70e6, "Ann")
        assert old.conversations.turns(old.conversations.all()[0].id)[0].answer.standing.is_stale
        assert [answer.review_status for answer in old.question_lists.run("Costs")] == ["Corrected by Ann"]
