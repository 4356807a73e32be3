"""A file's bytes to a document with its pages, sections, tables and facts."""

import gzip
import zlib
from collections.abc import Callable, Mapping
from dataclasses import replace
from io import BytesIO
from pathlib import PurePath
from typing import Any

from ..core.errors import InputError
from .identity import identify
from .layout import Layout
from .parsed import ParsedDocument
from .prose import read_prose
from .readers.docx import read_docx
from .readers.html import read_html
from .readers.limits import MAX_FILE_BYTES, MAX_UNPACKED_BYTES, check_pages, check_size
from .readers.markdown import read_markdown
from .readers.pdf import read_pdf
from .readers.text import read_text
from .readers.xlsx import read_xlsx
from .sections import find_sections
from .tables import read_tables

_Reader = Callable[[bytes, str], Layout]
_READERS: dict[str, _Reader] = {
    ".pdf": read_pdf,
    **dict.fromkeys([".htm", ".html", ".xhtml"], read_html),
    ".docx": read_docx,
    **dict.fromkeys([".xlsx", ".xlsm"], read_xlsx),
    ".txt": read_text,
    **dict.fromkeys([".md", ".markdown"], read_markdown),
}
SUFFIXES = (*_READERS, *(f"{suffix}.gz" for suffix in _READERS))
"""The lower-case endings that a folder scan picks up, for `str.endswith`."""


def parse(data: bytes, name: str, overrides: Mapping[str, Any] | None = None) -> ParsedDocument:
    """`overrides` may set company, ticker, form, filed_on and period_end; tables are read in their light."""
    layout = read_layout(data, name)
    document = identify(layout, name, overrides)
    sections = find_sections(layout.pages)
    tables, facts, warnings = read_tables(layout.pages, document, sections)
    document = replace(document, warnings=(*layout.warnings, *warnings))
    facts = [*facts, *read_prose(layout.pages, document, sections)]
    return ParsedDocument(document, layout.pages, sections, tables, facts)


def read_layout(data: bytes, name: str) -> Layout:
    """The file's pages and grids, by whichever reader suits it."""
    check_size(len(data), MAX_FILE_BYTES, name)
    if data.startswith(b"\x1f\x8b"):
        data = _gunzip(data, name)
    if not data or data.isspace():
        raise InputError(f"{name} is empty. Download or save it again.")
    layout = _reader(data, name)(data, name)
    check_pages(len(layout.pages), name)
    if not any(page.text.strip() for page in layout.pages):
        raise InputError(" ".join([f"{name} has no usable text.", *layout.warnings[:1]]))
    return layout


def _gunzip(data: bytes, name: str) -> bytes:
    try:
        unpacked = gzip.GzipFile(fileobj=BytesIO(data)).read(MAX_UNPACKED_BYTES + 1)
    except (OSError, EOFError, zlib.error):
        raise InputError(f"{name} is a damaged or cut-short gzip file. Download it again.") from None
    check_size(len(unpacked), MAX_UNPACKED_BYTES, f"{name}, once unpacked,")
    return unpacked


def _reader(data: bytes, name: str) -> _Reader:
    suffix = PurePath(name.lower().removesuffix(".gz")).suffix
    start = data[:1024].lower()
    is_markup = any(mark in start for mark in (b"<html", b"<!doctype html"))
    if b"%pdf-" in start and not is_markup:
        return read_pdf
    if suffix == ".pdf":
        cause = "a web page, perhaps a sign-in or error page" if is_markup else "something else"
        raise InputError(f"{name} is not a PDF: it holds {cause}. Download it again, or correct its ending.")
    if is_markup and suffix not in (".md", ".markdown"):
        return read_html
    if suffix not in _READERS:
        raise InputError(
            f"{name} is not a kind of file that Tieout reads. Save it as one of {', '.join(_READERS)}."
        )
    return _READERS[suffix]
