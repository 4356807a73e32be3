"""The Check a draft page: each claim coloured by what the filings say, and linked to its evidence."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from tempfile import TemporaryDirectory

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from ....assistant import Assistant
from ....assistant.checking import Tieout
from ....tools.checker import Finding, Verdict
from ..desk import Desk, kept
from ..jobs import Job, Report
from ..widgets.figures import citation_list
from ..widgets.sample import offer_sample
from ..widgets.scope import scope_picker
from ..widgets.source import Source
from ..widgets.uploads import saved
from ..widgets.view import Element, Node, badge, el, link, notice, reported, show, show_messages

_TONES = {Verdict.CONTRADICTED: "bad", Verdict.UNVERIFIED: "doubt", Verdict.SUPPORTED: "good"}
"""Worst first."""


@dataclass
class Sheet:
    job: Job[Tieout] | None = None
    result: Tieout | None = None
    chosen: Finding | None = None
    source: Source = field(default_factory=Source)

    def choose(self, finding: Finding | None) -> None:
        self.chosen = finding
        self.source.open(next(iter(finding.citations), None) if finding else None)


def page(desk: Desk) -> None:
    documents = desk.assistant.list()
    if not documents:
        return offer_sample(desk)
    sheet = kept("draft_sheet", Sheet)
    with st.sidebar:
        scope_picker(documents, "draft_scope", "Check against", "The whole library")
    left, right = st.columns(2, gap="medium")
    with left:
        is_fresh = not (sheet.result or sheet.job)
        with st.expander("Draft", expanded=is_fresh), st.form("draft", border=False):
            hint = "Paste a note, a model's commentary or a chatbot's answer."
            st.text_area(
                "Text to check", height=220, key="draft_text", placeholder=hint, persist_state="session"
            )
            st.file_uploader("Or a file: Word, PDF, Excel, Markdown or text", key="draft_file")
            st.form_submit_button("Check", type="primary", on_click=_start, args=[desk, sheet])
        _follow(sheet)
        show_messages()
        if sheet.result is not None:
            _results(sheet, sheet.result)
    with right, st.container(key="source"):
        sheet.source.draw(desk.assistant.library)
    return None


def _start(desk: Desk, sheet: Sheet) -> None:
    text, file, scope = (st.session_state[f"draft_{name}"] for name in ("text", "file", "scope"))
    sheet.job, sheet.result = Job(partial(_check, desk.assistant, file or text, scope)), None
    sheet.choose(None)


def _check(assistant: Assistant, draft: UploadedFile | str, scope: Sequence[str], _: Report) -> Tieout:
    with TemporaryDirectory() as folder:
        return assistant.check(draft if isinstance(draft, str) else saved(draft, folder), documents=scope)


def _follow(sheet: Sheet) -> None:
    slot = st.empty()
    if job := sheet.job:
        for _ in job.follow():
            slot.info("Checking each claim against the filings…")
        sheet.job = None
        with reported():
            sheet.result = job.result()
            sheet.choose(min(sheet.result, key=lambda each: list(_TONES).index(each.status), default=None))
    slot.empty()


def _results(sheet: Sheet, result: Tieout) -> None:
    if not result.findings:
        return show("draft-claims", notice("The draft makes no claim that can be checked."))
    counts = Counter(finding.status for finding in result)
    summary = el("div.row", *(badge(f"{counts[status]} {status}", tone) for status, tone in _TONES.items()))
    show(
        "draft-claims", summary, el("div.scroll.steady.short", el("div.prose.stack", *_lines(sheet, result)))
    )
    return show("draft-claim", sheet.chosen and _claim(sheet, sheet.chosen, result.findings))


def _lines(sheet: Sheet, result: Tieout) -> Iterator[Element]:
    """The draft as it was read. A finding about the whole of it, rather than a sentence, comes last."""
    unplaced = {(finding.line, finding.text): finding for finding in result}
    for line, statements in groupby(result.statements, key=lambda each: each.line):
        pieces: list[Node] = []
        for statement in statements:
            finding = unplaced.pop((line, statement.text), None)
            pieces += [_coloured(sheet, finding) if finding else statement.text, " "]
        yield el("p", *pieces)
    yield from (el("p", _coloured(sheet, finding)) for finding in unplaced.values())


def _coloured(sheet: Sheet, finding: Finding) -> Element:
    kind = f"span.claim.{_TONES[finding.status]}" + ".chosen" * (finding == sheet.chosen)
    about = f"{finding.status.capitalize()}. {finding.reason}"
    return el(
        kind, finding.text, action=partial(sheet.choose, finding), title=about, role="button", tabindex="0"
    )


def _claim(sheet: Sheet, finding: Finding, findings: Sequence[Finding]) -> Element:
    at = findings.index(finding)
    problems = (
        each for each in (*findings[at + 1 :], *findings[:at]) if each.status is not Verdict.SUPPORTED
    )
    following = next(problems, None)
    checks = (
        el(
            "div.stack",
            el("div.row", badge(check.status.capitalize(), _TONES[check.status]), el("strong", check.text)),
            el("p", check.reason),
            *citation_list(check.citations, sheet.source.open),
        )
        for check in finding.checks
    )
    onward = following and link("Next problem", partial(sheet.choose, following))
    return el(
        "article.card.stack",
        el("div.row", el("span.muted", f"Line {finding.line}"), el("span.push"), onward),
        *checks,
    )
