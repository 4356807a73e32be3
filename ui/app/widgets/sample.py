"""What an empty library offers."""

from collections.abc import Sequence

import streamlit as st

from ....ingest.sample import SAMPLE
from ....tools.linker import Company
from ..desk import Desk
from .view import reported

_EXAMPLES = (
    "What was {owner} revenue?",
    "What was {owner} gross margin over the last 3 years?",
    "What was {owner} free cash flow?",
    "Why did {owner} gross margin change?",
    "Who is {owner} auditor?",
)


def offer_sample(desk: Desk) -> None:
    st.info("The library is empty. Upload a filing, or try Tieout on a fictional company's annual report.")
    if st.button("Add the sample report", type="primary"):
        with reported(), st.spinner("Reading the sample"):
            desk.assistant.add(SAMPLE)
        st.rerun()


def example_questions(companies: Sequence[Company]) -> list[str]:
    """About the company with the most filings; with none, about the sample."""
    fullest = max(companies, key=lambda each: sum(d.is_filing for d in each.documents), default=None)
    return [each.format(owner=fullest.owner if fullest else "Harborlight's") for each in _EXAMPLES]
