"""`tieout ui`. Streamlit loads only when the command runs."""

from typing import Annotated

from typer import Option

from .options import LibraryFolder, Llm


def ui(
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free port.")] = 8501,
    host: Annotated[
        str, Option(metavar="ADDRESS", help="Any address but loopback needs a login: see docs/app.md.")
    ] = "127.0.0.1",
    llm: Llm = None,
    library: LibraryFolder = None,
) -> None:
    """Serve the app, to be opened in a browser."""
    from .app.server import serve

    serve(library, llm, host, port)
