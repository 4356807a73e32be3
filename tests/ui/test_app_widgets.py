"""The parts of the app that need no browser."""

from io import BytesIO
from threading import Event

import pypdf
import pytest
from PIL import Image
from reportlab.pdfgen.canvas import Canvas

from tieout.core.errors import InputError
from tieout.core.evidence import Citation
from tieout.ingest.library import Library
from tieout.ui.app.jobs import Job
from tieout.ui.app.widgets.figures import linked
from tieout.ui.app.widgets.sheets import sheet


def test_a_job_reports_as_it_goes_and_ends_unwatched():
    may_end = Event()
    job = Job(lambda report: report("begun") or may_end.wait())
    assert next(news for news in job.follow() if news) == ["begun"]
    may_end.set()
    assert job.result() is True
    assert list(job.follow()) == []


def test_a_jobs_error_reaches_whoever_collects_it(desk):
    with pytest.raises(InputError, match="empty"):
        Job(lambda _: desk.ask(" ")).result()


def test_only_figures_that_stand_for_an_operand_become_links(desk):
    facts = desk.facts("q-2025.md")
    operands = [
        next(each for each in facts if each.label == label) for label in ("Net sales", "Income tax expense")
    ]
    text = (
        "In 2400 stores, tax of $48 million was 2% of $2.4 billion, not of £2,400 million or $2,401 million."
    )
    pieces = list(linked(text, operands, print))
    assert [each.children for each in pieces if not isinstance(each, str)] == [
        ["$48 million"],
        ["$2.4 billion"],
    ]
    assert "".join(each if isinstance(each, str) else each.children[0] for each in pieces) == text


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_the_highlight_covers_the_quote_on_a_turned_and_cropped_page(tmp_path, rotation):
    quote = "The company opened four new warehouses during the year and closed none of the older ones."
    canvas = Canvas(drawn := BytesIO())
    canvas.setFontSize(8)
    canvas.drawString(80, 600, quote)
    canvas.save()
    pdf = pypdf.PdfWriter(drawn)
    pdf.pages[0].rotate(rotation).cropbox = pypdf.generic.RectangleObject([50, 100, 560, 700])
    pdf.write(tmp_path / "turned.pdf")
    with Library(tmp_path / "library") as library:
        library.add(tmp_path / "turned.pdf")
        image, mark = sheet(library, "turned.pdf", 1, Citation("turned.pdf", 1, quote), [], print).children
    picture = Image.open(BytesIO(image.attributes["src"])).convert("L")
    left, top, right, bottom = picture.point(lambda grey: grey < 128).getbbox()
    width, height = picture.size
    insets = [float(each.rstrip("%")) / 100 for each in mark.attributes["style"].split()[1:]]
    assert insets == pytest.approx(
        [top / height, 1 - right / width, 1 - bottom / height, left / width], abs=0.01
    )
