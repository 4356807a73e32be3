"""Draws text from documents and users as text.

Streamlit reads Markdown in nearly every label, caption and message, and escaping does not stop its links or
emoji. So those hold only our own words. Everything else is a tree of elements, whose strings the browser
receives as text nodes.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import streamlit as st
from streamlit.components.v2 import component
from streamlit.runtime import get_instance

from ....core.errors import TieoutError

Action = Callable[[], object]
STYLES = Path(__file__).with_name("view.css")
_view = component(
    "tieout_view", js=Path(__file__).with_name("view.js").read_text("utf-8"), isolate_styles=False
)


class Element(NamedTuple):
    tag: str
    attributes: dict[str, str | bytes]
    """Bytes are a JPEG, which the browser is given an address for."""
    children: list["Element | str"]
    action: Action | None


Node = Element | str | None


def el(kind: str, *children: Node, action: Action | None = None, **attributes: str | bytes) -> Element:
    """`kind` is a tag and its classes, as in `p.muted`. A click calls `action` before the page is redrawn."""
    tag, *classes = kind.split(".")
    named = {name.replace("_", "-"): value for name, value in attributes.items()}
    return Element(tag, named | {"class": " ".join(classes)}, [each for each in children if each], action)


def link(label: str, action: Action, **attributes: str) -> Element:
    return el("button.link", label, action=action, **attributes)


def badge(label: str, tone: str) -> Element:
    """The tones are `good`, `doubt`, `bad` and `plain`."""
    return el(f"span.badge.{tone}", label)


def notice(message: str, tone: str = "plain") -> Element:
    return el(f"p.notice.{tone}", message, role="alert" if tone == "bad" else "status")


def table(headings: list[str], rows: Sequence[Sequence[Node]]) -> Element:
    body = (el("tr", *(el("td", cell) for cell in row)) for row in rows)
    return el("table", el("thead", el("tr", *(el("th", each) for each in headings))), el("tbody", *body))


def details(pairs: dict[str, Node]) -> Element:
    return el("dl", *(el("div", el("dt", name), el("dd", value)) for name, value in pairs.items() if value))


def show(key: str, *nodes: Element | None) -> None:
    """`key` must be the only one of its name on the page."""
    actions: list[Action] = []

    def encoded(node: Element | str) -> Any:
        if isinstance(node, str):
            return node
        number = None
        if node.action:
            number = len(actions)
            actions.append(node.action)
        attributes = {name: _sendable(value, key) for name, value in node.attributes.items()}
        return [node.tag, attributes, number, [encoded(child) for child in node.children]]

    def clicked() -> None:
        # A click can arrive for a drawing that has since been replaced.
        number = st.session_state[key].get("clicked")
        if number in range(len(actions)):
            with reported():
                actions[number]()

    _view(key=key, data={"nodes": [encoded(each) for each in nodes if each]}, on_clicked_change=clicked)


def _sendable(value: str | bytes, key: str) -> str:
    return value if isinstance(value, str) else get_instance().media_file_mgr.add(value, "image/jpeg", key)


def tell(message: str, tone: str = "good") -> None:
    """Leave a message for `show_messages`."""
    st.session_state.setdefault("messages", []).append(notice(message, tone))


@contextmanager
def reported() -> Iterator[None]:
    """An error that the user can act on ends the block and becomes a message."""
    try:
        yield
    except TieoutError as error:
        tell(str(error), "bad")


def show_messages(key: str = "told") -> None:
    if messages := st.session_state.pop("messages", None):
        show(key, *messages)
