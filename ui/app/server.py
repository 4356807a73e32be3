"""Starts Streamlit with settings that keep everything on this machine."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware
from streamlit.web.bootstrap import load_config_options

from ...assistant import Assistant
from ...ingest.readers.limits import MAX_FILE_BYTES, MEGABYTE
from .. import render
from .access import Access, Doorkeeper
from .shell import draw

# These outrank the user's own Streamlit settings and environment.
SETTINGS = {
    "browser.gatherUsageStats": False,
    "client.allowedOrigins": [],
    "client.disableDataExport": True,  # A table's own CSV download would let a cell start a formula.
    "client.showErrorDetails": "none",
    "client.showErrorLinks": False,
    "client.toolbarMode": "minimal",
    "logger.hideWelcomeMessage": True,  # Writing it looks up the machine's public address.
    "runner.postScriptGC": False,  # A full collection after each click takes longer than a question.
    "server.allowedHosts": [],  # The doorkeeper checks them, on every request.
    "server.baseUrlPath": "",
    "server.enableAgentApi": False,
    "server.enableCORS": True,
    "server.enableStaticServing": False,
    "server.enableXsrfProtection": True,
    "server.fileWatcherType": "none",
    "server.headless": True,
    "server.maxUploadSize": MAX_FILE_BYTES // MEGABYTE,
    "server.showEmailPrompt": False,
    "theme.baseFontSize": 15,
    "theme.chartCategoricalColors": [
        "#2f74c0",
        "#e08a1e",
        "#3a9d6e",
        "#9467bd",
        "#c9504a",
        "#4fb6c9",
        "#8c8c8c",
    ],
    "theme.light.primaryColor": "#1f5fa8",
    "theme.dark.primaryColor": "#4f94e0",
}


def serve(library: Path | None, llm: str | None, host: str, port: int) -> None:
    settings = SETTINGS | {"server.address": host, "server.port": port}
    # Reading the login would otherwise load the default settings, and Streamlit would warn that they changed.
    load_config_options(settings)
    access = Access.at(host)

    @asynccontextmanager
    async def announced(_: st.App) -> AsyncIterator[None]:
        render.warn(f"Tieout is at {access.address(st.get_option('server.port'))} (Ctrl+C stops it)", "bold")
        yield

    with Assistant(library, llm) as assistant:
        app = st.App(
            partial(draw, assistant, access),
            lifespan=announced,
            middleware=[Middleware(Doorkeeper, access.names)],
        )
        app.run(config=settings)
