"""The Ask page: a conversation on the left, and the page behind any of its figures on the right."""

from collections.abc import Sequence
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ....assistant import Answer
from ....assistant.saved import Conversation, Turn
from ....core.words import listed
from ....ingest.sample import SAMPLE
from ..chat import Chat, Pending
from ..desk import Desk, kept
from ..widgets.answers import card, first_evidence, step_line
from ..widgets.charts import chart
from ..widgets.exports import export_dialog
from ..widgets.sample import example_questions, offer_sample
from ..widgets.scope import scope_picker
from ..widgets.uploads import follow_upload, tell_added
from ..widgets.view import Element, Node, el, link, reported, show, show_messages, tell
from .review import review_link

_LISTED_CONVERSATIONS = 30
_QUICK_SECONDS = 0.5


def page(desk: Desk) -> None:
    chat = kept("chat", lambda: Chat(_conversation_in_address()))
    _collect_finished(chat)
    saved = desk.assistant.conversations.all(desk.login)
    current = next((each for each in saved if each.id == chat.conversation), None)
    if current is None and chat.conversation is not None:
        chat.switch(None)
    _put_in_address(chat.conversation)
    left, right = st.columns(2, gap="medium")
    with left:
        _toolbar(desk, chat, current)
        with st.container(key="thread", height=600, border=False), st.container():
            _thread(desk, chat, current)
            waiting = st.container()
        st.chat_input(
            "Ask a question, or attach a filing",
            key="question",
            accept_file="multiple",
            on_submit=partial(_submit, desk, chat),
        )
    with st.sidebar:
        _conversation_list(chat, saved)
    with right, st.container(key="source"):
        chat.source.draw(desk.assistant.library)
    if answers := chat.to_export:
        chat.export(())
        export_dialog(desk.assistant, answers)
    if chat.pending:
        _wait(chat.pending, waiting)
        st.rerun()


def _conversation_in_address() -> int | None:
    given = st.query_params.get("conversation", "")
    return int(given) if given.isdecimal() and len(given) < 10 else None


def _put_in_address(conversation: int | None) -> None:
    """So that a reload or a bookmark comes back to it."""
    if conversation != _conversation_in_address():
        st.query_params.from_dict({"conversation": str(conversation)} if conversation else {})


def _submit(desk: Desk, chat: Chat) -> None:
    if given := st.session_state["question"]:
        with reported():
            chat.ask(desk, given.text, [] if given.files else st.session_state.get("scope", []), given.files)


def _collect_finished(chat: Chat) -> None:
    # Most answers come sooner than their progress could be read, and drawing it would only delay them.
    if chat.pending:
        chat.pending[0].job.wait(_QUICK_SECONDS)
    while chat.pending and chat.pending[0].job.is_done:
        question, job, upload = chat.pending.pop(0)
        with reported():
            if upload:
                tell_added(added := upload.result())
                if added.documents:
                    st.session_state["scope"] = [each.name for each in added.documents]
            if answer := job.result():
                chat.receive(answer)
            elif question.strip():
                tell(f"Not asked, because a file could not be added: {question}", "doubt")


def _wait(pending: Sequence[Pending], slot: DeltaGenerator) -> None:
    """Shows the first question's progress until it is answered."""
    (question, job, upload), *later = pending
    with slot:
        show("asked", el("p.question" if question else "p", question, data_newest=str(id(job))))
        line, rest = st.empty(), st.container()
    with rest:
        show("queued", *(el("p.question.muted", each.question) for each in later))
    if upload:
        follow_upload(upload, line)
    for steps in job.follow():
        line.text("\n".join([*map(step_line, steps), "Checking…" if steps else "Planning…"]))


def _toolbar(desk: Desk, chat: Chat, current: Conversation | None) -> None:
    with st.container(horizontal=True, wrap=False):
        scope_picker(desk.assistant.list(), "scope", "Scope", "Asking of the whole library", is_compact=True)
        if (
            st.button("Export", icon=":material/download:", disabled=not (current and current.turns))
            and current
        ):
            chat.export([turn.answer for turn in desk.assistant.conversations.turns(current.id)])
        if st.button("Rename or delete", disabled=current is None) and current:
            _manage(desk, current)


@st.dialog("Conversation")
def _manage(desk: Desk, conversation: Conversation) -> None:
    saved = desk.assistant.conversations
    title = st.text_input("Title", conversation.title)
    with st.container(horizontal=True):
        is_renamed, is_deleted = st.button("Rename", type="primary"), st.button("Delete for good")
    if is_renamed or is_deleted:
        with reported():
            saved.rename(conversation.id, title) if is_renamed else saved.delete(conversation.id)
        st.rerun()


def _conversation_list(chat: Chat, saved: Sequence[Conversation]) -> None:
    st.button("New conversation", icon=":material/add:", width="stretch", on_click=chat.switch, args=[None])
    wanted = ""
    if len(saved) > _LISTED_CONVERSATIONS:
        wanted = st.text_input(
            "Find", placeholder="Find an older one", label_visibility="collapsed", live=True
        )
    entries = (
        el(
            "button.entry.clipped" + ".chosen" * (each.id == chat.conversation),
            each.title or "Untitled",
            action=partial(chat.switch, each.id),
            title=each.title,
        )
        for each in [each for each in saved if wanted.casefold() in each.title.casefold()][
            :_LISTED_CONVERSATIONS
        ]
    )
    show("conversations", el("nav.stack.list", *entries))


def _thread(desk: Desk, chat: Chat, current: Conversation | None) -> None:
    """Only the latest turns are read and drawn, so that a long conversation is as quick as a short one."""
    turns = desk.assistant.conversations.turns(current.id, chat.turns_drawn) if current else []
    if turns or chat.pending:
        st.empty()  # In the welcome's place, which would otherwise linger until the first answer.
    else:
        with st.container():
            _welcome(desk, chat)
    if current and current.turns > len(turns):
        show("earlier", link(f"Show earlier turns ({current.turns - len(turns)} more)", chat.draw_more))
    _turns(desk, chat, turns)
    if turns and chat.source.evidence is None and not chat.pending:
        chat.source.open(first_evidence(turns[-1].answer))
    show_messages()


def _turns(desk: Desk, chat: Chat, turns: Sequence[Turn]) -> None:
    """Each drawing costs the browser time on every run, so only a chart ends one."""
    together: list[Turn] = []
    for turn in turns:
        together.append(turn)
        series = () if turn.answer.standing.is_stale else turn.answer.series
        if len(series) > 1 or turn is turns[-1]:
            show(
                f"turns-{together[0].id}", *(_turn(desk, chat, each, each is turns[-1]) for each in together)
            )
            chart(series)
            together = []


def _turn(desk: Desk, chat: Chat, turn: Turn, is_last: bool) -> Element:
    answer, newest = turn.answer, str(turn.id) if is_last else ""
    scope = el("p.muted.push", f"Asked of {listed(list(answer.documents))}") if answer.documents else None
    drawn = card(answer, chat.source.open, *_actions(desk, chat, answer))
    return el("section.turn.stack", el("p.question", answer.question), scope, drawn, data_newest=newest)


def _actions(desk: Desk, chat: Chat, answer: Answer) -> list[Node]:
    if answer.standing.is_stale or not answer.standing.key:
        return [link("Ask again", partial(chat.ask, desk, **answer.asked))]
    export = link("Export", partial(chat.export, [answer])) if answer.citations else None
    return [review_link(desk, answer), export]


def _welcome(desk: Desk, chat: Chat) -> None:
    companies = desk.assistant.tools.linker.roster(st.session_state.get("scope")).companies
    st.subheader("Ask your filings", anchor=False)
    st.caption("Every figure in an answer opens the page that it came from.")
    if not companies:
        offer_sample(desk)
    examples = (
        el("p", link(each, partial(_ask_example, desk, chat, each))) for each in example_questions(companies)
    )
    show("examples", el("p.muted", "Try one of these" + ", on the sample" * (not companies)), *examples)


def _ask_example(desk: Desk, chat: Chat, question: str) -> None:
    if not desk.assistant.list():
        desk.assistant.add(SAMPLE)
    chat.ask(desk, question, st.session_state.get("scope", []))
