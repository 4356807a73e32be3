"""The Review page: the queue, one item beside its evidence, and the log of decisions."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from getpass import getuser
from typing import Any

import streamlit as st

from ....assistant import Answer
from ....assistant.review import Decision, Item, Ruling, State
from ....core.errors import TieoutError
from ....core.evidence import Fact
from ..desk import Desk, kept
from ..widgets.answers import card, first_evidence, headline
from ..widgets.correction import CorrectionForm
from ..widgets.exports import export_dialog
from ..widgets.source import Source
from ..widgets.view import Element, badge, el, link, notice, reported, show, show_messages, table, tell

_LISTED = 100
_TONES = {State.OPEN: "doubt", State.APPROVED: "good", State.CORRECTED: "good", State.REJECTED: "bad"}


@dataclass
class Bench:
    """The item in hand. A decision is on the version that was opened, not on one that slipped in since."""

    number: int | None = None
    version: int = 0
    source: Source = field(default_factory=Source)
    form: CorrectionForm = field(default_factory=CorrectionForm)

    def take(self, item: Item) -> None:
        self.number, self.version, self.form = item.id, item.version, CorrectionForm()
        self.source.open(first_evidence(item.answer) or first_evidence(item.proposal))

    @property
    def note_key(self) -> str:
        return f"{self.form.key}-note"

    def decide(self, decision: Callable[..., Item], done: str) -> None:
        with reported():
            self.take(decision(note=st.session_state[self.note_key], version=self.version))
            tell(done)


def review_link(desk: Desk, answer: Answer) -> Element | None:
    """Queues the answer, if need be, and opens it on this page."""

    def send() -> None:
        kept("bench", Bench).take(desk.assistant.review.send(answer))
        desk.go_to("Review")

    return (
        link("Review", send, title="Approve, reject or correct")
        if answer.citations or answer.standing.item
        else None
    )


def page(desk: Desk) -> None:
    bench, items = kept("bench", Bench), desk.assistant.review.queue(everything=True)
    waiting = [each for each in items if each.state is State.OPEN or each.is_stale]
    item = next((each for each in items if each.id == bench.number), None)
    if item is None and waiting:
        bench.take(item := waiting[0])
    with st.sidebar:
        reviewer = _reviewer(desk)
        _queue(bench, waiting, [each for each in items[::-1] if each not in waiting])
        _exports(desk, items)
    if item is None:
        show_messages()
        st.success(
            "Nothing is waiting. Doubtful answers come here, and any answer can be sent with its Review link."
        )
        return
    left, right = st.columns(2, gap="medium")
    with right, st.container(key="source"):
        on_show = bench.source.draw(desk.assistant.library)
    with left:
        _item(bench, item, next((each for each in waiting if each.id != item.id), None))
        _decisions(desk, bench, item, reviewer, on_show)
        if log := desk.assistant.review.log(item.id):
            show("log", el("h4", "Log"), _log(log))


def _reviewer(desk: Desk) -> str:
    if desk.login:
        show("reviewer", el("p.muted", f"Reviewing as {desk.login}"))
        return desk.login
    return st.text_input("Reviewing as", getuser(), key="reviewer_name", persist_state="session")


def _queue(bench: Bench, waiting: Sequence[Item], decided: Sequence[Item]) -> None:
    def entry(item: Item) -> Element:
        kind = "button.entry" + ".chosen" * (item.id == bench.number)
        about = el("div.muted", f"{item.kind.capitalize()} {item.id} ", _state(item))
        return el(
            kind,
            el("div.clipped", item.question),
            about,
            action=partial(bench.take, item),
            title=item.question,
        )

    groups = {f"Waiting ({len(waiting)})": waiting, f"Decided ({len(decided)})": decided}
    nodes = (
        node
        for title, items in groups.items()
        for node in (el("strong", title), *map(entry, items[:_LISTED]))
    )
    show("queue", el("nav.stack.list", *nodes))


def _state(item: Item) -> Element:
    return (
        badge("Figures changed", "doubt")
        if item.is_stale
        else badge(item.state.capitalize(), _TONES[item.state])
    )


def _exports(desk: Desk, items: Sequence[Item]) -> None:
    if st.button("Export all", icon=":material/download:", width="stretch", disabled=not items):
        export_dialog(desk.assistant, [each.answer for each in items])
    st.download_button(
        "Eval set",
        desk.assistant.review.eval_set,
        "tieout-eval-set.jsonl",
        help="Approved and corrected answers, for `tieout eval answers`.",
        on_click="ignore",
        icon=":material/download:",
        width="stretch",
        disabled=not any(each.answer.is_accepted for each in items),
    )


def _item(bench: Bench, item: Item, following: Item | None) -> None:
    earlier = el("p.muted", f"After: {item.proposal.history[-1]}") if item.proposal.history else None
    proposal = el("details", el("summary", "As Tieout gave it"), card(item.proposal, bench.source.open))
    show(
        "item",
        el(
            "div.row",
            el("h3", item.question),
            el("span.push"),
            following and link("Next waiting", partial(bench.take, following)),
        ),
        earlier,
        card(item.answer, bench.source.open),
        None if _is_as_proposed(item) else proposal,
    )


def _is_as_proposed(item: Item) -> bool:
    return item.state in (State.OPEN, State.APPROVED) and item.answer.operands == item.proposal.operands


def _decisions(desk: Desk, bench: Bench, item: Item, reviewer: str, on_show: Fact | None) -> None:
    review, is_outdated = desk.assistant.review, item.version != bench.version
    with st.container():
        show_messages()
        if is_outdated:
            changed = notice("This item has changed since you opened it. This is how it now stands.", "doubt")
            show("outdated", changed, link("I have looked: decide on it", partial(bench.take, item)))
    hint = "A note for the log (optional)"
    st.text_input("Note", key=bench.note_key, placeholder=hint, label_visibility="collapsed")
    verdicts = st.container(horizontal=True)

    def offer(label: str, decision: Callable[..., Item], done: str, held: bool = False, **looks: Any) -> None:
        decide = partial(bench.decide, partial(decision, item.id, reviewer=reviewer), done)
        st.button(label, on_click=decide, disabled=is_outdated or held, **looks)

    with st.container(border=True):
        changes = bench.form.draw(review, item, on_show)
        if changes and _previewed(partial(review.preview, item.id, reviewer=reviewer, **changes), bench):
            offer("Save correction", partial(review.correct, **changes), "Corrected.", type="primary")
    with verdicts:
        # Approving would drop a correction that has been typed but not saved.
        offer("Approve", review.approve, "Approved.", bool(changes), type="primary", icon=":material/check:")
        offer("Reject", review.reject, "Rejected.", icon=":material/close:")
        if item.state is not State.OPEN:
            offer("Undo", review.undo, "Undone.", icon=":material/undo:")


def _previewed(preview: Callable[[], Answer], bench: Bench) -> bool:
    try:
        show("preview", el("p.muted", "Once saved, the answer will be:"), card(preview(), bench.source.open))
    except TieoutError as error:
        show("preview", notice(str(error), "bad"))
        return False
    return True


def _log(decisions: Sequence[Decision]) -> Element:
    rows = [
        [
            f"{each.at.astimezone():%Y-%m-%d %H:%M}",
            each.reviewer,
            each.action,
            _result(each.before),
            _result(each.after),
            each.note,
        ]
        for each in decisions[::-1]
    ]
    return table(["When", "Who", "Action", "Before", "After", "Note"], rows)


def _result(ruling: Ruling) -> str:
    said = headline(ruling) or ruling.text
    return f"{said} ({ruling.state})" if said else ruling.state
