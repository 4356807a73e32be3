"""A copy of a draft with each claim marked, as a web page or a Word document with comments."""

import re
from collections.abc import Iterator, Sequence
from html import escape
from io import BytesIO
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

from ..core.errors import InputError
from ..core.words import squeeze, words
from ..tools.checker import Finding, Verdict
from .checking import Tieout

if TYPE_CHECKING:
    from docx.document import Document
    from docx.text.paragraph import Paragraph

SUFFIXES = (".html", ".htm", ".docx")
_MOST_SOURCES = 4
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_PAGE = """<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title><style>
body {{ font: 16px/1.55 system-ui, sans-serif; max-width: 72rem; margin: 2rem auto; padding: 0 1rem }}
section {{ display: grid; grid-template-columns: 1fr 1fr; gap: 2rem; border-top: 1px solid #ddd }}
aside p {{ font-size: 13px }} aside q {{ color: #555 }}
.supported {{ background: #dcf3df }} .contradicted {{ background: #ffd3d0 }}
.unverified {{ background: #fff1bf }}
</style></head><body><h1>{title}</h1><p>{summary}</p>
{body}
</body></html>
"""


def check_target(target: Path, draft: Path | None) -> None:
    """Refuse a copy that could not be written, before any time is spent on checking."""
    if target.suffix.lower() not in SUFFIXES:
        raise InputError(
            f"An annotated copy cannot be written as {target.name}. End its name with .html or .docx."
        )
    if draft and target.exists() and draft.exists() and target.samefile(draft):
        raise InputError(f"{target} is the draft itself. Give the annotated copy another name.")


def annotate(tieout: Tieout, target: Path) -> None:
    check_target(target, tieout.source)
    data = (
        _word_copy(tieout) if target.suffix.lower() == ".docx" else _web_copy(tieout).encode(errors="replace")
    )
    try:
        target.write_bytes(data)
    except OSError as error:
        raise InputError(f"{target} cannot be written: {error.strerror}.") from None


def _paragraphs(tieout: Tieout) -> Iterator[list[tuple[str, list[Finding]]]]:
    """Each line's sentences or cells, with their findings."""
    found: dict[tuple[int, str], list[Finding]] = {}
    for finding in tieout:
        found.setdefault((finding.line, finding.text), []).append(finding)
    for _, line in groupby(tieout.statements, key=lambda statement: statement.line):
        yield [(each.text + ";" * bool(each.row), found.pop((each.line, each.text), [])) for each in line]


def _sources(finding: Finding) -> list[tuple[str, str]]:
    cited = ((f"{each.document}, page {each.page}", squeeze(each.quote)) for each in finding.citations)
    return list(dict.fromkeys(cited))[:_MOST_SOURCES]


def _web_copy(tieout: Tieout) -> str:
    sections, count = [], 0
    for paragraph in _paragraphs(tieout):
        marked, notes = [], []
        for text, findings in paragraph:
            html = escape(text)
            for finding in findings:
                count += 1
                html = f'<mark class="{finding.status}">{html}</mark><sup>{count}</sup>'
                sources = "".join(
                    f"<br>{escape(place)}: <q>{escape(quote)}</q>" for place, quote in _sources(finding)
                )
                status = f'<b class="{finding.status}">{finding.status}</b>'
                notes.append(f"<p>{count}. {status} {escape(finding.reason)}{sources}</p>")
            marked.append(html)
        sections.append(f"<section><p>{' '.join(marked)}</p><aside>{''.join(notes)}</aside></section>")
    title = f"Tie-out of {tieout.source.name}" if tieout.source else "Tie-out"
    return _PAGE.format(title=escape(title), summary=tieout, body="\n".join(sections))


def _word_copy(tieout: Tieout) -> bytes:
    """A Word draft keeps its own formatting and only gains comments."""
    import docx

    if tieout.source and tieout.source.suffix.lower() == ".docx":
        document = docx.Document(str(tieout.source))
        _comment_in_place(document, tieout)
    else:
        document = docx.Document()
        _write_out(document, tieout)
    saved = BytesIO()
    document.save(saved)
    return saved.getvalue()


def _comment(finding: Finding, is_quoted: bool = False) -> str:
    lines = [
        f"{finding.status.capitalize()}: {finding.reason}",
        *(f"{place}: {quote}" for place, quote in _sources(finding)),
    ]
    return _NOT_IN_XML.sub("", "\n".join([f"“{finding.text}”"] * is_quoted + lines))


def _write_out(document: "Document", tieout: Tieout) -> None:
    from docx.enum.text import WD_COLOR_INDEX as Colour

    colours = {
        Verdict.SUPPORTED: Colour.BRIGHT_GREEN,
        Verdict.CONTRADICTED: Colour.PINK,
        Verdict.UNVERIFIED: Colour.YELLOW,
    }
    for sentences in _paragraphs(tieout):
        paragraph = document.add_paragraph()
        for text, findings in sentences:
            run = paragraph.add_run(_NOT_IN_XML.sub("", text))
            paragraph.add_run(" ")
            for finding in findings:
                run.font.highlight_color = colours[finding.status]
                document.add_comment(run, _comment(finding), author="Tieout")


def _comment_in_place(document: "Document", tieout: Tieout) -> None:
    from docx.oxml.ns import qn
    from docx.text.paragraph import Paragraph

    paragraphs = [Paragraph(each, document) for each in document.element.body.iter(qn("w:p"))]
    paragraphs = [each for each in paragraphs if each.runs]
    rows = {(each.line, each.text) for each in tieout.statements if each.row}
    at = 0
    for finding in tieout:
        wanted = finding.text.rpartition(": ")[2] if (finding.line, finding.text) in rows else finding.text
        place = _place(wanted, paragraphs, at)
        at = at if place is None else place
        runs = (
            [document.add_paragraph().add_run(_NOT_IN_XML.sub("", finding.text))]
            if place is None
            else paragraphs[at].runs
        )
        document.add_comment(runs, _comment(finding, is_quoted=True), author="Tieout")


def _place(text: str, paragraphs: Sequence["Paragraph"], start: int) -> int | None:
    wanted = f" {' '.join(words(text))} "
    return next(
        (at for at in range(start, len(paragraphs)) if wanted in f" {' '.join(words(paragraphs[at].text))} "),
        None,
    )
