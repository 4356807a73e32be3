"""Who may reach the app: this machine's own browser, or anyone who has signed in."""

from contextlib import suppress
from importlib.util import find_spec
from ipaddress import ip_address
from typing import NamedTuple
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from ...core.errors import InputError

LOOPBACK_NAMES = ["localhost", "127.0.0.1", "::1"]
LOGIN_SETTINGS = ("redirect_uri", "cookie_secret", "client_id", "client_secret", "server_metadata_url")
# Whatever a page came to hold, the browser would fetch nothing from elsewhere. No other site may frame it.
CONTENT_POLICY = "default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'; frame-ancestors 'self'"


class Access(NamedTuple):
    host: str
    login_url: str | None
    """Where the identity provider sends people back to, if a login is set up."""

    @classmethod
    def at(cls, host: str) -> "Access":
        login_url = _login_url()
        if not (login_url or _is_loopback(host)):
            raise InputError(
                f"Serving on {host!r} would open your library to the network, so it needs a login. "
                "Add an [auth] section to .streamlit/secrets.toml (see docs/app.md), or leave out --host."
            )
        return cls(host, login_url)

    @property
    def names(self) -> list[str]:
        """The host names that a browser may use."""
        return [urlsplit(self.login_url).hostname or ""] if self.login_url else [self.host, *LOOPBACK_NAMES]

    def address(self, port: int) -> str:
        if self.login_url:
            return self.login_url.rpartition("/")[0]
        return f"http://[{self.host}]:{port}" if ":" in self.host else f"http://{self.host}:{port}"


def _is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host == "localhost"


def _login_url() -> str | None:
    try:
        settings = st.secrets.get("auth") if st.secrets.load_if_toml_exists() else None
    except FileNotFoundError as error:
        raise InputError(f"Streamlit's secrets cannot be read. {error}") from None
    if settings is None:
        return None
    if lacking := [name for name in LOGIN_SETTINGS if name not in settings or not settings[name]]:
        raise InputError(f"The [auth] section of secrets.toml lacks {', '.join(lacking)}. See docs/app.md.")
    if not find_spec("authlib"):
        raise InputError("A login needs Authlib. Install it with: pip install 'tieout[login]'")
    return settings["redirect_uri"]


class Doorkeeper:
    """Refuses a foreign Host or Origin.

    Streamlit checks them on its WebSocket only, and answers a foreign Origin by looking up the machine's
    public address, so such a request must not reach it.
    """

    def __init__(self, app: ASGIApp, names: list[str]) -> None:
        self._app, self._names = app, names

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)["Content-Security-Policy"] = CONTENT_POLICY
            await send(message)

        if scope["type"] == "lifespan" or self._admits(Headers(scope=scope)):
            await self._app(scope, receive, send_with_policy)
        elif scope["type"] == "websocket":
            await WebSocketClose()(scope, receive, send)
        else:
            await PlainTextResponse("Open Tieout at the address that it printed.", 403)(scope, receive, send)

    def _admits(self, headers: Headers) -> bool:
        host = headers.get("host", "")
        with suppress(ValueError):
            is_same_origin = urlsplit(headers.get("origin", f"//{host}")).netloc == host
            return is_same_origin and urlsplit(f"//{host}").hostname in self._names
        return False
