"""What Word and Excel files share: each is a ZIP archive of XML."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from zipfile import BadZipFile, ZipFile

from ...core.errors import InputError
from .limits import MAX_OFFICE_XML_BYTES, MAX_UNPACKED_BYTES, check_size

_OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"
_DAMAGE = (
    BadZipFile,
    zlib.error,
    KeyError,
    ValueError,
    TypeError,
    SyntaxError,
    OSError,
    EOFError,
    RuntimeError,
)


@contextmanager
def opening(data: bytes, name: str, kind: str) -> Iterator[ZipFile]:
    """Checks the archive's size, and turns a library's failure to load it into one clear line."""
    if data.startswith(_OLE_SIGNATURE):
        raise InputError(
            f"{name} is locked with a password or in an old format. Save it as an unlocked {kind}."
        )
    try:
        with ZipFile(BytesIO(data)) as archive:
            sizes = {entry.filename: entry.file_size for entry in archive.infolist()}
            check_size(sum(sizes.values()), MAX_UNPACKED_BYTES, f"{name}, once unpacked,")
            text = sum(size for part, size in sizes.items() if part.endswith(".xml"))
            check_size(text, MAX_OFFICE_XML_BYTES, f"The unpacked text of {name}")
            yield archive
    except _DAMAGE as error:
        raise InputError(f"{name} is damaged, or is not a {kind}. Open it and save it again.") from error
