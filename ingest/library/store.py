"""The library's folder, and the order of writes that keeps it whole through a crash.

A document is built under `incoming/`, moved into `contents/` and then entered in the register. Removal runs
the other way. Either way a crash leaves only a folder that no entry names, which the next write sweeps up.
"""

import os
import shutil
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

from ...core.errors import LibraryError
from .register import Entry, Register, unusable

OWNER_ONLY = 0o700
# The user may point at a folder that holds other things, so only names of our own making are ever deleted.
OUR_FOLDERS = "[0-9a-f]" * 32


class Store:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._contents = root / "contents"
        self._incoming = root / "incoming"
        file = root / "library.sqlite"
        try:
            root.mkdir(OWNER_ONLY, parents=True, exist_ok=True)
            # A folder that already holds the user's things keeps its mode; our files in it are still private.
            if not any(root.iterdir()):
                with suppress(PermissionError):
                    root.chmod(OWNER_ONLY)
            is_lost = any(self._contents.glob(OUR_FOLDERS)) and not (file.exists() and file.stat().st_size)
        except OSError as error:
            raise unusable(root, error) from error
        if is_lost:
            raise LibraryError(
                f"{file} is missing or empty. Restore it from a backup, or use another folder: "
                f"your files are still under {self._contents}."
            )
        self.register = Register(file)

    def folder(self, entry: Entry) -> Path:
        return self._contents / entry.folder

    @contextmanager
    def workspace(self) -> Iterator[Path]:
        """A place to build documents in. Its lock tells other writers that its owner is alive."""
        from filelock import FileLock

        self.sweep()
        with self.register.writing():
            self._contents.mkdir(OWNER_ONLY, exist_ok=True)
            self._incoming.mkdir(OWNER_ONLY, exist_ok=True)
            workspace = new_folder(self._incoming)
            lock = FileLock(workspace / "lock", mode=0o600)
            lock.acquire()
        try:
            yield workspace
        finally:
            lock.release()
            shutil.rmtree(workspace, ignore_errors=True)

    def admit(self, entry: Entry, built: Path, replacing: Entry | None) -> Entry | None:
        """Take in a built folder, unless another writer has changed this content's entry meanwhile."""
        for file in built.iterdir():
            file.chmod(0o600)
            _sync_file(file)
        _sync_folder(built)
        with self.register.writing():
            if self.register.with_digest(entry.digest) != replacing:
                return None
            if replacing is None:
                name = free_name(entry.document.name, self.register.names())
                entry = entry._replace(document=replace(entry.document, name=name))
            built.rename(self.folder(entry))
            _sync_folder(self._contents)
            self.register.put(entry)
        if replacing:
            shutil.rmtree(self.folder(replacing), ignore_errors=True)
        return entry

    def remove(self, names: Iterable[str]) -> list[Entry]:
        try:
            with self.register.writing():
                entries = [self.register.named(name) for name in dict.fromkeys(names)]
                for entry in entries:
                    self.register.delete(entry)
                    self.register.erase_quotations(entry)
        finally:
            self.sweep()
        return entries

    def sweep(self) -> None:
        """Delete the folders of removed documents, and whatever a killed writer left."""
        with self.register.writing():
            named = self.register.folders()
            strays = [folder for folder in self._contents.glob(OUR_FOLDERS) if folder.name not in named]
            strays += filter(_is_abandoned, self._incoming.glob(OUR_FOLDERS))
        for folder in strays:
            # Windows keeps a file that another process is reading; a later sweep gets it.
            shutil.rmtree(folder, ignore_errors=True)


def new_folder(parent: Path) -> Path:
    folder = parent / uuid.uuid4().hex
    folder.mkdir(OWNER_ONLY)
    return folder


def split_name(name: str) -> tuple[str, str]:
    """The stem and the suffix, which for `10-k.html.gz` is `.html.gz`."""
    path = Path(name)
    suffix = "".join(path.suffixes[-2:]) if path.suffix.lower() == ".gz" else path.suffix
    return name.removesuffix(suffix), suffix


def free_name(name: str, taken: set[str]) -> str:
    """`report.pdf`, or else `report-2.pdf`, `report-3.pdf` and so on."""
    if name not in taken:
        return name
    stem, suffix = split_name(name)
    return next(free for number in count(2) if (free := f"{stem}-{number}{suffix}") not in taken)


def _is_abandoned(workspace: Path) -> bool:
    from filelock import FileLock

    with suppress(OSError), FileLock(workspace / "lock", mode=0o600, timeout=0):
        return True
    return False


def _sync_file(file: Path) -> None:
    with file.open("rb+") as stream:
        os.fsync(stream.fileno())


def _sync_folder(folder: Path) -> None:
    # Windows, and some network drives, cannot open or sync a folder.
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
