"""What every run of the app starts with: the login, the styles and the choice of page."""

from functools import partial

import streamlit as st

from ...assistant import Assistant
from ...core.errors import TieoutError
from .access import Access
from .desk import Desk
from .pages import ask, check, compare, library, review
from .widgets.view import STYLES, notice, show

LOGO = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 132 32" width="132" height="32" fill="#2f74c0">
<rect width="32" height="32" rx="7"/>
<path d="M9 14l5 5 9-11M8 24.5h16" fill="none" stroke="#fff" stroke-width="3" stroke-linecap="round"/>
<text x="41" y="25" font-family="system-ui, sans-serif" font-size="24" font-weight="600">Tieout</text>
</svg>"""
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
    st.logo(LOGO)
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
