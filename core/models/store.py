"""The folder of converted models, and the only code that downloads one."""

import os
import shutil
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from ..errors import ModelError


def models_folder() -> Path:
    chosen = os.environ.get("TIEOUT_MODELS")
    return Path(chosen).expanduser() if chosen else user_cache_path("tieout", appauthor=False) / "models"


def prepared(name: str, repo: str, files: Sequence[str], convert: Callable[[Path, Path], None]) -> Path:
    """The folder that holds the converted model, made on first use by `convert(downloaded, empty_folder)`.

    A folder is only ever seen whole, and is never made again: give a changed conversion a new `name`.
    """
    folder = models_folder() / name
    if folder.is_dir():
        return folder
    workshop = models_folder() / ".unfinished"
    try:
        workshop.mkdir(parents=True, exist_ok=True)
        with FileLock(workshop / f"{name}.lock"):
            if not folder.is_dir():
                _make(folder, workshop / name, repo, files, convert)
    except OSError as error:
        raise ModelError(
            f"Cannot store the model {repo} in {models_folder()}: {error.strerror or error}. "
            "Set TIEOUT_MODELS to a folder with room that you can write to."
        ) from error
    return folder


def _make(
    folder: Path, bench: Path, repo: str, files: Sequence[str], convert: Callable[[Path, Path], None]
) -> None:
    downloaded, converted = bench / "downloaded", bench / "converted"
    print(f"Fetching {repo}. This happens once.", file=sys.stderr)
    _download(repo, files, downloaded)
    shutil.rmtree(converted, ignore_errors=True)
    converted.mkdir()
    convert(downloaded, converted)
    converted.rename(folder)
    shutil.rmtree(bench, ignore_errors=True)


def _download(repo: str, files: Sequence[str], folder: Path) -> None:
    from huggingface_hub import hf_hub_download

    folder.mkdir(parents=True, exist_ok=True)
    for file in files:
        try:
            hf_hub_download(repo, file, local_dir=folder)
        # The hub client lets its HTTP library's own errors through, and they share no base with its own.
        except Exception as error:
            if isinstance(error, OSError) and error.errno:
                raise
            raise ModelError(
                f"The model {repo} is not in {models_folder()} and cannot be downloaded "
                f"({type(error).__name__}). Connect to the internet and try again, or copy that folder "
                "from a machine that has it."
            ) from error
