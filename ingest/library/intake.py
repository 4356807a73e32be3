"""Adding files: finding them, telling new from known, and having each read and admitted."""

import hashlib
import os
import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from ...core.errors import InputError, TieoutError
from ...core.evidence import Document
from ..parse import SUFFIXES
from ..readers.limits import MAX_FILE_BYTES, check_size
from .contents import READER_VERSION, Contents
from .register import Entry, storable, unusable
from .report import AddReport, Failure, Progress
from .store import Store, free_name, new_folder, split_name
from .vectors import MODEL as VECTOR_MODEL
from .workers import Workers, worker_count

SKIPPED_PREFIXES = (".", "~$")
"""Hidden files, and the lock files that Office leaves beside an open document."""


class Candidate(NamedTuple):
    path: Path
    name: str
    digest: str
    size: int


def add(
    store: Store, paths: Iterable[Path], overrides: Mapping[str, Any], progress: Progress | None
) -> AddReport:
    changes = _as_json({field: value for field, value in overrides.items() if value is not None})
    inputs = _survey(store, paths)
    copies: dict[str, list[Candidate]] = {}
    for found in inputs:
        if isinstance(found, Candidate):
            copies.setdefault(found.digest, []).append(found)
    outcomes = _take_all(store, list(copies.values()), changes, progress) if copies else {}
    results = [outcomes.get(found) if isinstance(found, Candidate) else found for found in inputs]
    return AddReport(
        [result for result in results if isinstance(result, Document)],
        [result for result in results if isinstance(result, Failure)],
    )


def update(store: Store, entry: Entry, overrides: Mapping[str, Any]) -> Document:
    candidate = Candidate(store.folder(entry) / entry.source, entry.document.name, entry.digest, 0)
    with store.workspace() as workspace, closing(Workers()) as workers:
        outcome = Intake(store, workspace, workers, _as_json(overrides), reread=True).take(candidate)
    if isinstance(outcome, Failure):
        raise InputError(outcome.message)
    return outcome


def _as_json(overrides: Mapping[str, Any]) -> dict[str, Any]:
    try:
        return msgspec.json.decode(msgspec.json.encode(dict(overrides)))
    except (TypeError, UnicodeError) as error:
        raise InputError(f"Overrides must be text, numbers or dates: {error}.") from error


def _survey(store: Store, paths: Iterable[Path]) -> list[Candidate | Failure]:
    """Names are settled here, by the order given, so that they do not depend on which file is read first."""
    taken, digests = store.register.names(), set()
    inputs: list[Candidate | Failure] = []
    for path in dict.fromkeys(file for given in paths for file in _expand(given, store.root)):
        try:
            size, digest = _measure(path)
        except InputError as error:
            inputs.append(Failure(path, str(error)))
            continue
        known = store.register.with_digest(digest)
        name = known.document.name if known else free_name(storable(path.name), taken)
        if digest not in digests:
            taken.add(name)
        digests.add(digest)
        inputs.append(Candidate(path, name, digest, size))
    return inputs


def _expand(path: Path, library: Path) -> list[Path]:
    """A folder's readable files. One that has none stands for itself, to be reported."""
    return sorted(_walk(path, library)) or [path]


def _walk(top: Path, library: Path) -> Iterator[Path]:
    unlisted: list[OSError] = []
    for parent, folders, files in os.walk(top, onerror=unlisted.append):
        if Path(parent).resolve() == library:
            folders.clear()
        folders[:] = [name for name in folders if not name.startswith(SKIPPED_PREFIXES)]
        for name in files:
            if name.lower().endswith(SUFFIXES) and not name.startswith(SKIPPED_PREFIXES):
                yield Path(parent, name)
    yield from (Path(error.filename) for error in unlisted)


def _measure(path: Path) -> tuple[int, str]:
    try:
        size = path.stat().st_size
        if path.is_dir():
            os.scandir(path).close()
            raise InputError(f"{path} has no file that Tieout reads ({', '.join(sorted(SUFFIXES))}).")
        if not path.is_file():
            raise InputError(f"{path} is not an ordinary file. Save it to disk first.")
        check_size(size, MAX_FILE_BYTES, path.name)
        return size, _digest(path)
    except OSError as error:
        raise InputError(f"{path} cannot be opened: {error.strerror}. Check the path.") from error


def _digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _take_all(
    store: Store, groups: Sequence[list[Candidate]], changes: dict[str, Any], progress: Progress | None
) -> dict[Candidate, Document | Failure]:
    """Each group holds the files that have one content."""
    outcomes = {}
    if progress:
        progress(0, len(groups), "")
    with store.workspace() as workspace:
        threads, workers = ThreadPoolExecutor(worker_count()), Workers()
        intake = Intake(store, workspace, workers, changes)
        try:
            # Largest first, so that no core is left alone with a long file at the end.
            largest_first = sorted(groups, key=lambda group: -group[0].size)
            names = {threads.submit(intake.take_one_of, group): group[0].name for group in largest_first}
            for done, future in enumerate(as_completed(names), 1):
                outcomes |= future.result()
                if progress:
                    progress(done, len(groups), names[future])
        finally:
            threads.shutdown(wait=False, cancel_futures=True)
            workers.close()
            threads.shutdown()
    return outcomes


class Intake(NamedTuple):
    """What the files of one batch share. In `changes`, None withdraws an override."""

    store: Store
    workspace: Path
    workers: Workers
    changes: dict[str, Any]
    reread: bool = False

    def take_one_of(self, copies: Sequence[Candidate]) -> dict[Candidate, Document | Failure]:
        """A copy is tried only if those before it failed, as one with the wrong ending may."""
        outcomes = {}
        for candidate in copies:
            outcomes[candidate] = self.take(candidate)
            if isinstance(outcomes[candidate], Document):
                break
        return outcomes

    def take(self, candidate: Candidate) -> Document | Failure:
        try:
            # Another round is needed only when another writer has changed the same document meanwhile.
            while (entry := self._try_to_admit(candidate)) is None:
                pass
        except TieoutError as error:
            return Failure(candidate.path, str(error))
        except OSError as error:
            return Failure(
                candidate.path, f"{candidate.name} was not stored. {unusable(self.store.root, error)}"
            )
        return entry.document

    def _try_to_admit(self, candidate: Candidate) -> Entry | None:
        register = self.store.register
        known = register.named(candidate.name) if self.reread else register.with_digest(candidate.digest)
        merged = (known.overrides if known else {}) | self.changes
        overrides = {field: value for field, value in merged.items() if value is not None}
        if known and not self.reread and overrides == known.overrides and self._is_current(known):
            return known
        name = known.document.name if known else storable(candidate.path.name)
        original = self.store.folder(known) / known.source if known and self.reread else candidate.path
        source = new_folder(self.workspace) / f"source{split_name(name)[1].lower()}"
        shutil.copyfile(original, source)
        if _digest(source) != candidate.digest:
            raise InputError(f"{name} changed while it was being read. Add it again.")
        read = self.workers.read(source, name, overrides)
        document = read if known else replace(read, name=candidate.name)
        built = source.parent
        entry = Entry(
            document, candidate.digest, built.name, source.name, overrides, READER_VERSION, VECTOR_MODEL
        )
        return self.store.admit(entry, built, replacing=known)

    def _is_current(self, entry: Entry) -> bool:
        source = self.store.folder(entry) / entry.source
        return (
            entry.reader_version >= READER_VERSION
            and source.is_file()
            and _digest(source) == entry.digest
            and Contents(source.parent, entry.document.name).is_intact()
        )
