"""A filing printed to PDF by headless Chromium, as a user would save it from EDGAR."""

import os
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from ..core.errors import InputError

_BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome")
_FLAGS = (
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-pdf-header-footer",
    "--disable-pdf-tagging",
)
_SECONDS = 600


def print_to_pdf(html: bytes, target: Path) -> bytes:
    """Prints only if `target` is not there yet."""
    if not target.exists():
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            printed = _print(html, Path(folder))
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(printed, target)
    return target.read_bytes()


def _print(html: bytes, folder: Path) -> Path:
    browser = next(filter(None, map(shutil.which, _BROWSERS)), None)
    if browser is None:
        raise InputError("Printing filings needs Chromium or Chrome. Install one and put it on PATH.")
    page, pdf = folder / "filing.html", folder / "filing.pdf"
    page.write_bytes(html)
    # Chromium will not start as root with its sandbox on.
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    paths = [f"--user-data-dir={folder / 'profile'}", f"--print-to-pdf={pdf}", page.as_uri()]
    try:
        subprocess.run(
            [browser, *_FLAGS, *as_root, *paths], capture_output=True, timeout=_SECONDS, check=True
        )
    except subprocess.SubprocessError:
        raise InputError(
            f"{browser} could not print a filing. Check that it starts with --headless."
        ) from None
    return pdf
