"""Opens a PDF and reads it a page at a time."""

from contextlib import closing

import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_raw

from ....core.errors import InputError
from ...layout import Layout, Page
from ..limits import check_pages
from ..ocr import ocr_available
from .glyphs import printed_glyphs, scanned_glyphs
from .grids import lay_out
from .spelling import is_legible

# A scan often carries a stamped page number or header as real text.
_FEW_CHARACTERS = 80
_THUMBNAIL_PIXELS = 400
_SCAN_COVERAGE = 0.4
# Lettering saved as outlines is one path a letter.
_OUTLINED_TEXT_OBJECTS = 400
_LOCKED = (pdfium_raw.FPDF_ERR_PASSWORD, pdfium_raw.FPDF_ERR_SECURITY)


def read_pdf(data: bytes, name: str) -> Layout:
    with closing(_open(data, name)) as pdf:
        check_pages(len(pdf), name)
        read = [_read_page(pdf, index) for index in range(len(pdf))]
    pages = [page or Page(number, "") for number, page in enumerate(read, 1)]
    unusable = [number for number, page in enumerate(read, 1) if page is None]
    scanned = [page.number for page in pages if page.ocr]
    warnings = []
    if unusable:
        advice = "" if ocr_available() else " Install tieout[ocr] to read scans and garbled text."
        warnings.append(f"No usable text on {_name_pages(unusable)}.{advice}")
    if scanned:
        warnings.append(f"OCR was used for {_name_pages(scanned)}: check figures against the page.")
    return Layout(pages, warnings)


def _open(data: bytes, name: str) -> pdfium.PdfDocument:
    if not data:
        raise InputError(f"{name} is empty. Download it again.")
    if b"%PDF-" not in data[:1024]:
        raise InputError(f"{name} is not a PDF. Check that the download gave you the document itself.")
    try:
        return pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in _LOCKED:
            raise InputError(
                f"{name} is locked with a password. Save an unlocked copy and add that."
            ) from error
        if b"%%EOF" not in data[-1024:]:
            raise InputError(f"{name} is cut short: it has no page index. Download it again.") from error
        raise InputError(f"{name} is damaged or has no pages. Download it again.") from error


def _read_page(pdf: pdfium.PdfDocument, index: int) -> Page | None:
    """None if the page shows something that cannot be read. A blank page is merely empty."""
    try:
        with closing(pdf[index]) as page, closing(page.get_textpage()) as text_page:
            glyphs = printed_glyphs(text_page)
            is_sound, length = is_legible(glyphs.text), len(glyphs.text.strip())
            if is_sound and (length > _FEW_CHARACTERS or not _is_all_picture(page)):
                return Page(index + 1, *lay_out(glyphs))
            if not is_sound or _is_ink_on_paper(page):
                if not ocr_available():
                    return None
                scanned = scanned_glyphs(page)
                if len(scanned.text) > _FEW_CHARACTERS:
                    return Page(index + 1, *lay_out(scanned), ocr=True)
            return Page(index + 1, *lay_out(glyphs)) if is_sound and length else None
    except pdfium.PdfiumError:
        return None


def _is_ink_on_paper(page: pdfium.PdfPage) -> bool:
    """OCR takes a thousand times as long as a page of text, so photographs and blank sheets are spared it."""
    scale = _THUMBNAIL_PIXELS / max(page.get_size())
    shades = page.render(scale=scale).to_pil().convert("L").histogram()  # pyright: ignore[reportArgumentType]
    paper = max(range(128, 256), key=shades.__getitem__)
    blank = sum(shades[paper - 24 :]) / sum(shades)
    return 0.5 < blank < 0.999


def _is_all_picture(page: pdfium.PdfPage) -> bool:
    if pdfium_raw.FPDFPage_CountObjects(page) > _OUTLINED_TEXT_OBJECTS:
        return True
    bounds = (image.get_bounds() for image in page.get_objects([pdfium_raw.FPDF_PAGEOBJ_IMAGE]))
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    return covered > _SCAN_COVERAGE * page.get_width() * page.get_height()


def _name_pages(numbers: list[int]) -> str:
    """`page 3`, or `pages 1-4, 9`."""
    present = set(numbers)
    firsts = [number for number in numbers if number - 1 not in present]
    lasts = [number for number in numbers if number + 1 not in present]
    runs = (f"{a}-{b}" if b > a else str(a) for a, b in zip(firsts, lasts, strict=True))
    return f"page{'s' * (len(numbers) > 1)} {', '.join(runs)}"
