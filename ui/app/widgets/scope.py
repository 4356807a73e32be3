"""Choosing the documents that a question or a check may draw on."""

from collections.abc import Sequence

import streamlit as st

from ....core.evidence import Document


def scope_picker(
    documents: Sequence[Document], key: str, label: str, everything: str, is_compact: bool = False
) -> list[str]:
    """`everything` is shown while nothing is chosen. A company's name finds its documents."""
    described = {each.name: _described(each) for each in documents}
    return st.multiselect(
        label,
        described,
        format_func=lambda name: described.get(name) or name,
        key=key,
        placeholder=everything,
        label_visibility="collapsed" if is_compact else "visible",
        filter_mode="contains",
        # A wrapping box shrinks as it loses focus, which moves the button below from under the click.
        wrap=False,
        persist_state="session",
    )


def _described(document: Document) -> str:
    about = " ".join(str(each) for each in (document.company, document.form, document.period_end) if each)
    return f"{document.name} · {about}" if about else document.name
