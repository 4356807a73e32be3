"""The panel that shows where a figure or a quote is printed."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import streamlit as st

from ....core.errors import TieoutError
from ....core.evidence import Citation, Document, Fact
from ....ingest.library import Library
from .figures import Evidence, amount, period_name, row_name, scale_name
from .sheets import sheet
from .view import Element, badge, details, el, link, notice, show

_DOUBTED_BELOW = 0.7


@dataclass
class Source:
    """What one panel is open at. A page keeps it in the tab's state."""

    evidence: Evidence | None = None
    page: int = 1
    is_zoomed: bool = False
    was_clicked_on_page: bool = False

    def open(self, evidence: Evidence | None, on_page: bool = False) -> None:
        self.evidence, self.was_clicked_on_page = evidence, on_page
        self.page = evidence.page if evidence else 1

    def turn(self) -> None:
        self.page, self.was_clicked_on_page = st.session_state["source_page"], False

    def zoom(self) -> None:
        self.is_zoomed, self.was_clicked_on_page = not self.is_zoomed, False

    def draw(self, library: Library) -> Fact | None:
        """Returns the figure on show, as the library now has it."""
        if self.evidence is None:
            show("source-view", notice("Click a figure or a citation to see its page here."))
            return None
        try:
            return self._draw(library, self.evidence)
        except TieoutError as error:
            show("source-failure", notice(f"The page cannot be shown. {error}", "doubt"))
            return None

    def _draw(self, library: Library, evidence: Evidence) -> Fact | None:
        document = library.document(evidence.document)
        facts = [fact for fact in library.facts(document.name) if fact.page == self.page]
        fact = _current(evidence, facts)
        marked = (fact or evidence) if evidence.page == self.page else None
        self._heading(document, evidence)
        drawn = sheet(library, document.name, self.page, marked, facts, partial(self.open, on_page=True))
        frame = "div.scroll" + ".zoomed" * self.is_zoomed + ".steady" * self.was_clicked_on_page
        described = _described(marked, document.company) if isinstance(marked, Fact) else el("div")
        show("source-view", described, el(frame, drawn, tabindex="0"))
        return fact

    def _heading(self, document: Document, evidence: Evidence) -> None:
        title = el(
            "div.row",
            el("strong", f"{document.name}, page {self.page} of {document.pages}"),
            el("span.push"),
            None if evidence.page == self.page else link("Back", partial(self.open, evidence)),
            link("Zoom out" if self.is_zoomed else "Zoom in", self.zoom),
        )
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            show("source-title", title)
            st.session_state["source_page"] = self.page
            st.number_input(
                "Page",
                1,
                document.pages,
                key="source_page",
                on_change=self.turn,
                label_visibility="collapsed",
                width=130,
            )


def _current(evidence: Evidence, facts: Sequence[Fact]) -> Fact | None:
    """The library's fact for this cell. A citation with no box names a row, and so perhaps no one cell."""
    if isinstance(evidence, Citation):
        found = [fact for fact in facts if fact.citation == evidence and (fact.box or fact.table)]
        found = [fact for fact in found if fact.corrected_by and fact.box] or found
        return found[0] if len(found) == 1 else None
    cell = (evidence.citation, evidence.row, evidence.column, evidence.printed)
    return next(
        (fact for fact in facts if (fact.citation, fact.row, fact.column, fact.printed) == cell), None
    )


def _described(fact: Fact, company: str | None) -> Element:
    flags = [
        badge(f"Corrected by {fact.corrected_by}", "good") if fact.corrected_by else None,
        badge("Read by OCR", "doubt") if fact.ocr else None,
        badge("Doubtful reading", "doubt") if fact.confidence < _DOUBTED_BELOW else None,
    ]
    return el(
        "div.stack",
        el(
            "div.row",
            el("span", " › ".join([*fact.parents[-1:], row_name(fact)])),
            el("strong", amount(fact)),
            *flags,
        ),
        details(
            {
                "Entity": fact.entity or company,
                "Period": period_name(fact),
                "Scale": scale_name(fact),
                "Printed as": fact.printed,
            }
        ),
    )
