"""How large a file may be. Each limit is several times the largest real filing."""

from ...core.errors import InputError

MEGABYTE = 2**20
MAX_FILE_BYTES = 200 * MEGABYTE
MAX_UNPACKED_BYTES = 200 * MEGABYTE
MAX_OFFICE_XML_BYTES = 50 * MEGABYTE
MAX_TEXT_BYTES = 20 * MEGABYTE
MAX_PAGES = 5000


def check_size(size: int, limit: int, name: str) -> None:
    if size > limit:
        raise InputError(f"{name} is over the limit of {limit // MEGABYTE} MB. Split it and add the parts.")


def check_pages(pages: int, name: str) -> None:
    if pages > MAX_PAGES:
        raise InputError(f"{name} is over the limit of {MAX_PAGES:,} pages. Split it and add the parts.")
