"""Writing an export to disk."""

from pathlib import Path

from ...core.errors import InputError


def write_file(path: Path | str, content: bytes) -> Path:
    file = Path(path).expanduser()
    try:
        file.write_bytes(content)
    except OSError as error:
        raise InputError(
            f"{file} cannot be written: {error.strerror}. Check the folder, and that the file is not open."
        ) from None
    return file


def checked_suffix(path: Path | str) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in (".xlsx", ".pdf"):
        raise InputError(f"{path} must end in .xlsx, for a workbook, or .pdf, for the cited pages.")
    return suffix
