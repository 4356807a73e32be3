"""The Library page: add documents, see and amend what was recognised, and find the gaps."""

from collections.abc import Sequence
from datetime import date
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ....core.evidence import ANNUAL_FORMS, Document
from ....ingest.identity import FORMS
from ....ingest.library import AddReport
from ....tools.linker.companies import Company, group_companies
from ..desk import Desk
from ..jobs import Job
from ..widgets.sample import offer_sample
from ..widgets.uploads import add_uploads, follow_upload, tell_added
from ..widgets.view import (
    Element,
    badge,
    details,
    el,
    link,
    notice,
    reported,
    show,
    show_messages,
    table,
    tell,
)

_EARLIEST, _LATEST = date(1950, 1, 1), date(2099, 12, 31)


def page(desk: Desk) -> None:
    st.file_uploader(
        "Add filings: PDF, HTML, Word, Excel, text or Markdown",
        accept_multiple_files=True,
        key=_uploader_key(),
        on_change=partial(_start_upload, desk),
    )
    progress, messages = st.empty(), st.container()
    _follow_uploads(progress)
    with messages:
        show_messages()
    if not (documents := desk.assistant.list()):
        return offer_sample(desk)
    with st.sidebar:
        wanted = st.text_input("Filter", placeholder="Name, company, ticker or form", live=True)
        documents = [each for each in documents if _matches(each, wanted)]
        companies = group_companies(documents)
        counts = {
            "Companies": len(companies),
            "Documents": len(documents),
            "Pages": sum(d.pages for d in documents),
        }
        show("counts", details({name: f"{count:,}" for name, count in counts.items()}))
    listing, coverage, warnings = st.tabs(["Documents", "Coverage", "Tie-out warnings"])
    with listing:
        _listing(documents)
    with coverage:
        show("coverage", _coverage(companies))
    with warnings:
        show("warnings", _warnings(documents))
    name = st.session_state.pop("library_document", None)
    if chosen := next((each for each in documents if each.name == name), None):
        _edit(desk, chosen)
    return None


def _uploader_key() -> str:
    """A new key is the only way to empty an uploader."""
    return f"uploader-{st.session_state.get('uploads_started', 0)}"


def _start_upload(desk: Desk) -> None:
    if files := st.session_state[_uploader_key()]:
        st.session_state.setdefault("uploads", []).append(Job(partial(add_uploads, desk.assistant, files)))
        st.session_state["uploads_started"] = st.session_state.get("uploads_started", 0) + 1


def _follow_uploads(slot: DeltaGenerator) -> None:
    jobs: list[Job[AddReport]] = st.session_state.get("uploads", [])
    while jobs:
        follow_upload(jobs[0], slot)
        with reported():
            tell_added(jobs.pop(0).result())


def _name(document: Document, label: str | None = None) -> Element:
    chosen = partial(st.session_state.__setitem__, "library_document", document.name)
    return link(label or document.name, chosen, title=document.name)


def _listing(documents: Sequence[Document]) -> None:
    rows = [
        [
            _name(each),
            each.company or badge("Not recognised", "doubt"),
            each.ticker,
            each.form,
            *(day and el("span.whole", str(day)) for day in (each.period_end, each.filed_on)),
            str(each.pages),
            badge(str(len(each.warnings)), "doubt") if each.warnings else None,
        ]
        for each in documents
    ]
    headings = ["Document", "Company", "Ticker", "Form", "Period end", "Filed", "Pages", "Warnings"]
    show("documents", el("p.muted", "Click a name to amend or remove it."), table(headings, rows))


def _matches(document: Document, wanted: str) -> bool:
    described = f"{document.name} {document.company} {document.ticker} {document.form}".casefold()
    return all(word in described for word in wanted.casefold().split())


def _coverage(companies: Sequence[Company]) -> Element:
    found: dict[tuple[str, str], list[Element]] = {}
    for company in companies:
        for document in company.documents[::-1]:
            year, label = _place(company, document)
            found.setdefault((company.name, year), []).append(el("div", _name(document, label)))
    years = sorted({year for _, year in found})
    rows = [
        [company.name, *(el("div", *found.get((company.name, year), [])) for year in years)]
        for company in companies
    ]
    return table(["Company", *years], rows)


def _place(company: Company, document: Document) -> tuple[str, str]:
    """The fiscal year that a document falls in, and what to call it there."""
    form = document.form or "other"
    if document.period_end is None:
        return "Undated", form
    year, quarter = company.calendar.locate(document.period_end)
    return f"FY{year}", form if form in {*ANNUAL_FORMS, "8-K"} else f"Q{quarter} {form}"


def _warnings(documents: Sequence[Document]) -> Element:
    rows = [[el("span.whole", _name(each)), warning] for each in documents for warning in each.warnings]
    return table(["Document", "Warning"], rows) if rows else notice("No document has a warning.", "good")


@st.dialog("Document", width="medium")
def _edit(desk: Desk, document: Document) -> None:
    show("document", el("h3", document.name), *(notice(each, "doubt") for each in document.warnings))
    with st.form("identity", border=False):
        company = st.text_input("Company", document.company)
        left, right = st.columns(2)
        entered = {
            "company": company,
            "ticker": left.text_input("Ticker", document.ticker),
            "form": right.selectbox("Form", FORMS, FORMS.index(document.form) if document.form else None),
            "period_end": left.date_input("Period end", document.period_end, _EARLIEST, _LATEST),
            "filed_on": right.date_input("Filed", document.filed_on, _EARLIEST, _LATEST),
        }
        st.caption("Saving reads the document again. Empty a field to have it recognised afresh.")
        is_saved = st.form_submit_button("Save", type="primary")
    if is_saved:
        changes = {name: value or None for name, value in entered.items() if value != getattr(document, name)}
        with reported(), st.spinner("Reading it again"):
            desk.assistant.library.update(document.name, **changes)
            tell(f"Saved {document.name}.")
        st.rerun()
    with st.popover("Remove", icon=":material/delete:"):
        st.write("The library's copy is deleted, along with the saved answers that quote it.")
        if st.button("Remove for good"):
            with reported():
                desk.assistant.remove(document.name)
                tell(f"Removed {document.name}.")
            st.rerun()
