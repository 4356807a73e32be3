"""What every page is given."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

import streamlit as st

from ...assistant import Assistant

_State = TypeVar("_State")


class Desk(NamedTuple):
    assistant: Assistant
    """One for all tabs, so that each model loads once."""
    login: str
    """Who has signed in; empty where there is no login."""
    go_to: Callable[[str], None]
    """Opens the page with this title."""


def kept(key: str, make: Callable[[], _State]) -> _State:
    """An object that lasts as long as the browser's tab."""
    if key not in st.session_state:
        st.session_state[key] = make()
    return st.session_state[key]
