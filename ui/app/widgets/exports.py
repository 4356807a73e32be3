"""Downloads of answers and tables."""

from collections.abc import Sequence

import streamlit as st

from ....assistant import Answer, Assistant
from ....tools.figures.grid import Grid
from .view import reported, show_messages


@st.dialog("Export")
def export_dialog(assistant: Assistant, results: Sequence[Answer] | Grid) -> None:
    """Both files are made before they are offered, so that one that cannot be made can say why."""
    kinds = [
        ("Excel workbook", "tieout.xlsx", assistant.workbook, "Sourced inputs and live formulas."),
        ("Evidence PDF", "tieout-evidence.pdf", assistant.evidence_pdf, "The cited pages, highlighted."),
    ]
    for label, name, make, about in kinds:
        with reported(), st.container(horizontal=True, vertical_alignment="center"):
            with st.spinner("Preparing"):
                content = make(results)
            st.download_button(label, content, name, on_click="ignore", icon=":material/download:", width=170)
            st.caption(about)
    st.caption("Both show what is still unreviewed.")
    show_messages("export-messages")
