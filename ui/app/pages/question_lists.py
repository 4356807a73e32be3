"""Saved lists of questions, to be asked again when a new filing arrives. A part of the Compare page."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from textwrap import shorten

import streamlit as st

from ....assistant import Answer, Assistant
from ....assistant.saved import TITLE_CHARACTERS
from ....core.words import squeeze
from ..desk import Desk, kept
from ..jobs import Job, Report
from ..widgets.answers import card, first_evidence, headline, status_badges
from ..widgets.exports import export_dialog
from ..widgets.scope import scope_picker
from ..widgets.source import Source
from ..widgets.view import el, link, reported, show, show_messages, table, tell
from .review import review_link

_SUMMARY_CHARACTERS = 90


@dataclass
class Run:
    job: Job[list[Answer]] | None = None
    size: int = 0
    answers: list[Answer] = field(default_factory=list)
    chosen: int = 0
    source: Source = field(default_factory=Source)

    def choose(self, at: int) -> None:
        self.chosen = at
        self.source.open(first_evidence(self.answers[at]))


def page(desk: Desk) -> None:
    run, lists = kept("list_run", Run), desk.assistant.question_lists
    with st.sidebar:
        name = st.selectbox(
            "Saved list",
            lists.names(),
            None,
            key="list_name",
            placeholder="A new list",
            persist_state="session",
        )
        scope = scope_picker(desk.assistant.list(), "list_scope", "Ask of", "The whole library")
        if st.button("Ask them all", type="primary", width="stretch", disabled=name is None) and name:
            run.size, run.job = (
                len(lists.questions(name)),
                Job(partial(_ask_all, desk.assistant, name, scope)),
            )
    left, right = st.columns([6, 5], gap="medium")
    with left:
        with st.expander("Questions", expanded=not (run.answers or run.job)):
            _editor(desk, name)
        _follow(run)
        show_messages()
        if run.answers:
            _results(desk, run)
    if run.answers:
        with right, st.container(key="source"):
            run.source.draw(desk.assistant.library)


def _ask_all(assistant: Assistant, name: str, scope: Sequence[str], report: Report) -> list[Answer]:
    answers = []
    for answer in assistant.question_lists.run(name, scope):
        answers.append(answer)
        report(answer)
    return answers


def _editor(desk: Desk, name: str | None) -> None:
    lists, keys = desk.assistant.question_lists, (f"list-title-{name}", f"list-questions-{name}")

    def save() -> None:
        with reported():
            title, questions = (st.session_state[key] for key in keys)
            lists.save(title, questions)
            st.session_state["list_name"] = squeeze(title)
            tell("Saved.")

    with st.form("list", border=False):
        st.text_input("Name", name or "", key=keys[0], max_chars=TITLE_CHARACTERS)
        st.text_area(
            "One question a line. Leave out the company and period to reuse the list on any filing.",
            "\n".join(lists.questions(name)) if name else "",
            height=200,
            key=keys[1],
            placeholder="What was revenue growth?\nWhat was free cash flow?\nWhy did gross margin change?",
        )
        with st.container(horizontal=True):
            st.form_submit_button("Save list", on_click=save)
            if name:
                st.form_submit_button("Delete list", on_click=lists.delete, args=[name])


def _follow(run: Run) -> None:
    slot = st.empty()
    if job := run.job:
        for answers in job.follow():
            slot.progress(min(len(answers) / run.size, 1.0), f"Asked {len(answers)} of {run.size}")
        run.job = None
        with reported():
            run.answers = job.result()
            run.choose(0)
    slot.empty()


def _results(desk: Desk, run: Run) -> None:
    answers = desk.assistant.review.refreshed(run.answers)
    rows = [
        [link(each.question, partial(run.choose, at)), _summary(each), el("div.row", *status_badges(each))]
        for at, each in enumerate(answers)
    ]
    show("list-answers", el("div.scroll.steady.short", table(["Question", "Answer", "Status"], rows)))
    if st.button("Export", icon=":material/download:"):
        export_dialog(desk.assistant, answers)
    chosen = answers[run.chosen]
    show("list-answer", el("h4", chosen.question), card(chosen, run.source.open, review_link(desk, chosen)))


def _summary(answer: Answer) -> str:
    return headline(answer) or shorten(answer.text, _SUMMARY_CHARACTERS, placeholder="…")
