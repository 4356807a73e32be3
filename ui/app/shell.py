"""What every run of the app starts with: the login, the styles and the choice of page."""

from functools import partial
from pathlib import Path

import streamlit as st

from ...assistant import Assistant
from ...core.errors import TieoutError
from .access import Access
from .desk import Desk
from .pages import ask, check, compare, library, review
from .widgets.view import STYLES, notice, show

LOGO = Path(__file__).with_name("logo.svg")
PAGES = {
    "Ask": (ask.page, "chat"),
    "Library": (library.page, "folder_open"),
    "Compare": (compare.page, "table_chart"),
    "Check a draft": (check.page, "fact_check"),
    "Review": (review.page, "approval"),
}


def draw(assistant: Assistant, access: Access) -> None:
    # A ":material/" icon would be fetched from Google here, unlike everywhere else.
    st.set_page_config("Tieout", "✔️", layout="wide", initial_sidebar_state=270)
    st.html(STYLES)
    st.logo(str(LOGO))
    if access.login_url and not st.user.get("is_logged_in"):
        st.title("Tieout")
        st.button("Sign in", type="primary", on_click=st.login)
        return
    desk = Desk(
        assistant, _login() if access.login_url else "", partial(st.session_state.__setitem__, "go_to")
    )
    pages = {
        title: st.Page(
            partial(page, desk), title=title, icon=f":material/{icon}:", url_path=title.split()[0].lower()
        )
        for title, (page, icon) in PAGES.items()
    }
    if desk.login:
        pages["Sign out"] = st.Page(st.logout, title="Sign out", icon=":material/logout:")
    chosen = st.navigation(list(pages.values()), position="top")
    if wanted := st.session_state.pop("go_to", None):
        st.switch_page(pages[wanted])
    try:
        chosen.run()
    except TieoutError as error:
        show("failure", notice(str(error), "bad"))


def _login() -> str:
    return str(st.user.get("email") or st.user.get("preferred_username") or st.user["sub"])
