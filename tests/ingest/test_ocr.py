from io import BytesIO

import pypdfium2
import pytest

from tieout.ingest.parse import parse
from tieout.ingest.readers.ocr import ocr_available, read_words
from tieout.ingest.sample import SAMPLE

pytestmark = pytest.mark.skipif(not ocr_available(), reason="needs the ocr extra")


@pytest.fixture(scope="module")
def scan():
    """The sample's cash flow statement, as a picture."""
    return pypdfium2.PdfDocument(SAMPLE)[6].render(scale=2.5).to_pil()


def test_boxes_count_from_the_bottom_left(scan):
    top = scan.crop((0, 0, scan.width, 300))
    boxes = dict(read_words(top))
    assert boxes["Consolidated"][1] > boxes["2024"][3]
    assert boxes["2024"][2] < boxes["2023"][0]
    assert read_words(scan.crop((0, 0, 100, 100))) == []


def test_figures_from_a_scan_say_so(scan):
    pdf = BytesIO()
    scan.save(pdf, "PDF", resolution=180)
    facts = parse(pdf.getvalue(), "scan.pdf").facts
    capex = [fact.value / 10**6 for fact in facts if fact.label.startswith("Purchases of property")]
    assert capex == [-264, -215, -188]
    assert all(fact.ocr for fact in facts)
