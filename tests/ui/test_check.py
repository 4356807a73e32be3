import json

import docx
import pytest
from lxml import html
from reportlab.pdfgen.canvas import Canvas
from typer.testing import CliRunner

from tieout.core.errors import InputError
from tieout.ui.cli import app

LINES = ["Harborlight in 2024", "Net sales rose 9.3% to $4.82 billion.", "Net income was $350 million."]


def run(desk, *arguments):
    return CliRunner().invoke(
        app, ["check", *map(str, arguments), "--library", str(desk.library.path)], catch_exceptions=False
    )


def save(path):
    if path.suffix == ".docx":
        document = docx.Document()
        for line in LINES:
            document.add_paragraph().add_run(line).bold = True
        document.save(path)
    elif path.suffix == ".pdf":
        canvas = Canvas(str(path))
        for at, line in enumerate(LINES):
            canvas.drawString(72, 700 - 30 * at, line)
        canvas.save()
    else:
        path.write_text("\n\n".join(LINES), encoding="utf-8")
    return path


@pytest.mark.parametrize(
    ("suffix", "lines"), [(".md", [3, 5]), (".txt", [3, 5]), (".docx", [2, 3]), (".pdf", [2, 3])]
)
def test_each_format_gives_its_claims_with_lines_and_pages(desk, tmp_path, suffix, lines):
    result = run(desk, save(tmp_path / f"note{suffix}"), "--json")
    claims = [json.loads(line) for line in result.stdout.splitlines()]
    assert result.exit_code == 0
    assert [(c["line"], c["text"], c["status"]) for c in claims] == list(
        zip(lines, LINES[1:], ["supported", "contradicted"], strict=True)
    )
    assert all(claim["citations"][0]["page"] for claim in claims)


def test_strict_fails_only_on_a_contradiction(desk, tmp_path):
    draft = save(tmp_path / "note.md")
    result = run(desk, draft, "--strict")
    assert result.exit_code == 1 and "$530 million" in result.stdout
    draft.write_text("Harborlight's 2031 sales were $9 billion.", encoding="utf-8")
    assert run(desk, draft, "--strict").exit_code == 0


def test_the_web_copy_keeps_the_drafts_text_as_text(desk, tmp_path):
    draft = tmp_path / "a&b.txt"
    draft.write_text(
        "Harborlight's 2024 sales were $5.8 billion.\n\n<script>alert(1)</script>", encoding="utf-8"
    )
    run(desk, draft, "-o", tmp_path / "copy.html")
    page = html.parse(tmp_path / "copy.html").getroot()
    assert not page.xpath("//script") and "<script>alert(1)</script>" in page.text_content()
    assert page.xpath("//mark[@class='contradicted']/text()") == [
        "Harborlight's 2024 sales were $5.8 billion."
    ]


@pytest.mark.parametrize("suffix", [".md", ".docx"])
def test_the_word_copy_has_a_comment_for_each_claim(desk, tmp_path, suffix):
    run(desk, save(tmp_path / f"note{suffix}"), "-o", tmp_path / "copy.docx")
    copy = docx.Document(tmp_path / "copy.docx")
    assert [each.text.strip() for each in copy.paragraphs] == LINES
    assert copy.paragraphs[1].runs[0].bold is (True if suffix == ".docx" else None)
    assert ["Contradicted" in each.text and "$530 million" in each.text for each in copy.comments] == [
        False,
        True,
    ]


def test_bad_requests_are_refused_with_their_cause(desk, tmp_path):
    draft = save(tmp_path / "note.docx")
    for arguments, cause in [
        ([draft, "-o", draft], "is the draft itself"),
        ([draft, "-o", tmp_path / "copy.pdf"], ".html or .docx"),
        ([tmp_path / "absent.md"], "cannot be read"),
    ]:
        with pytest.raises(InputError, match=cause):
            run(desk, *arguments)
    with pytest.raises(InputError, match="the limit is 2,000"):
        desk.check("Sales rose. " * 2001)


@pytest.mark.parametrize(
    ("question", "answer", "is_trusted"),
    [
        ("What was Harborlight's 2024 free cash flow in USD millions?", "768 - 264 = 504", True),
        ("What was Harborlight's 2024 free cash flow in USD millions?", "It was $553 million.", False),
        ("Did Harborlight's gross margin improve in 2024?", "Yes, it rose to 43.0%.", True),
        ("Did Harborlight's gross margin improve in 2024?", "No.", False),
    ],
)
def test_another_models_answer_is_held_against_tieouts_own(desk, question, answer, is_trusted):
    assert desk.check(answer, question=question).is_trusted is is_trusted
