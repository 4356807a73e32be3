"""Uploaded files."""

from collections.abc import Sequence
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory, mkdtemp

from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.uploaded_file_manager import UploadedFile

from ....assistant import Assistant
from ....core.errors import InputError
from ....core.words import listed
from ....ingest.library import AddReport, Failure
from ..jobs import Job, Report
from .view import tell

_MOST_NAMED = 5


def saved(file: UploadedFile, folder: str) -> Path:
    """In a folder of its own, as two may share a name. Windows' rules drop directories written either way."""
    try:
        path = Path(mkdtemp(dir=folder), PureWindowsPath(file.name).name)
        path.write_bytes(file.getbuffer())
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise InputError(
            f"{file.name} cannot be saved: {cause}. Rename it, or free some disk space."
        ) from None
    return path


def add_uploads(assistant: Assistant, files: Sequence[UploadedFile], report: Report) -> AddReport:
    paths, unsaved = [], []
    with TemporaryDirectory() as folder:
        for file in files:
            try:
                paths.append(saved(file, folder))
            except InputError as error:
                unsaved.append(Failure(Path(file.name), str(error)))
        added = assistant.add(paths, lambda done, total, _: report((done, total)))
    return AddReport(added.documents, [*unsaved, *added.failures])


def follow_upload(job: Job[AddReport], slot: DeltaGenerator) -> None:
    for news in job.follow():
        done, total = news[-1] if news else (0, 1)
        slot.progress(done / total, f"Reading: {done} of {total} done. You can use other pages meanwhile.")
    # Also the point at which a run that a click has replaced stops, so that two never collect one job.
    slot.empty()


def tell_added(report: AddReport) -> None:
    if names := [each.name for each in report.documents]:
        tell(f"Added {listed(names) if len(names) <= _MOST_NAMED else f'{len(names)} documents'}.")
    for failure in report.failures:
        tell(failure.message, "bad")
