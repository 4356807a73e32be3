"""The form in which a reviewer changes an answer's figures, formula or wording."""

from dataclasses import dataclass, field
from decimal import Decimal
from functools import partial
from typing import Any
from uuid import uuid4

import streamlit as st

from ....assistant import Answer
from ....assistant.review import Item, Review
from ....core.evidence import Fact
from ....core.quantities import read_cell
from .figures import amount, period_name, row_name, scale_name
from .view import Element, el, link, show

_VERDICTS = {True: "Yes", False: "No"}


@dataclass
class CorrectionForm:
    key: str = field(default_factory=lambda: uuid4().hex)
    """In each field's key, so that a new form starts empty."""
    picks: dict[int, Fact] = field(default_factory=dict)

    def draw(self, review: Review, item: Item, on_show: Fact | None) -> dict[str, Any]:
        """Returns the arguments for `Review.correct`, or nothing if nothing has been changed."""
        answer = item.answer
        on_show = None if on_show in answer.operands else on_show
        st.markdown("**Correct it**")
        st.caption("Type the right figure, or click another cell on the page and use that.")
        changes = {at: self._operand(at, fact, on_show) for at, fact in enumerate(answer.operands)}
        changes[len(changes)] = self._added(answer, on_show)
        operands = {at: change for at, change in changes.items() if change is not None}
        given: dict[str, Any] = {"operands": operands or None}
        if any(at < len(answer.operands) for at in self.picks):
            given["everywhere"] = self._reach(review.is_named(item.id))
        with st.expander("Formula, result and wording", expanded=not answer.operands):
            given |= self._overrides(answer)
        return {name: value for name, value in given.items() if value is not None}

    def _operand(self, at: int, fact: Fact, on_show: Fact | None) -> Fact | Decimal | str | None:
        name, entry = st.columns([3, 2], vertical_alignment="center")
        picked = self.picks.get(at)
        with name:
            show(
                f"operand-{at}",
                el(
                    "div",
                    el("div", f"{row_name(fact)} ", el("span.muted.whole", period_name(fact))),
                    self._picker(at, fact, on_show),
                ),
            )
        if picked:
            return picked
        typed = entry.text_input(
            f"Right value of figure {at + 1}",
            key=f"{self.key}-{at}",
            placeholder=f"{fact.value.scaleb(-max(fact.scale, 0)).normalize():,f}"
            + f" ({scale_name(fact).lower()})" * (fact.scale > 0),
            label_visibility="collapsed",
        ).strip()
        cell = read_cell(typed)
        # Someone copying from a table in millions types what the table shows.
        if cell and cell.scale is None and cell.unit in (None, fact.unit) and fact.scale > 0:
            return cell.number * 10**fact.scale
        return typed or None

    def _added(self, answer: Answer, on_show: Fact | None) -> Fact | None:
        at = len(answer.operands)
        if offer := self._picker(at, None, on_show):
            show("operand-added", offer)
        return self.picks.get(at)

    def _picker(self, at: int, old: Fact | None, on_show: Fact | None) -> Element | None:
        if picked := self.picks.get(at):
            about = f"{row_name(picked)}, {period_name(picked)}, {amount(picked)} "
            return el(
                "p.notice.plain",
                "Replaced by " if old else "Added: ",
                about,
                link("Take back", partial(self.picks.pop, at, None)),
            )
        if on_show is None or on_show in self.picks.values():
            return None
        label = f"Use {amount(on_show)} instead" if old else f"Add {amount(on_show)} as a further figure"
        return link(label, partial(self.picks.__setitem__, at, on_show), title=row_name(on_show))

    def _reach(self, is_named: bool) -> bool | None:
        """None leaves the usual choice, which gives way where a cell cannot stand in for the old one."""
        label = "Use the new cell in every answer that used the old one"
        is_everywhere = st.checkbox(label, is_named, key=f"{self.key}-everywhere")
        return None if is_everywhere == is_named else is_everywhere

    def _overrides(self, answer: Answer) -> dict[str, Any]:
        program = st.text_input(
            "Formula, in base units", answer.program or "", key=f"{self.key}-program"
        ).strip()
        value, unit, verdict = st.columns(3)
        return {
            "program": program if program and program != answer.program else None,
            "value": value.text_input("Or the result", key=f"{self.key}-value", placeholder="4,820 million")
            or None,
            "unit": unit.text_input("Unit", key=f"{self.key}-unit", placeholder=answer.unit or "USD") or None,
            "verdict": verdict.selectbox(
                "Yes or no", _VERDICTS, None, _VERDICTS.__getitem__, key=f"{self.key}-verdict"
            ),
            "text": st.text_area("Wording", key=f"{self.key}-text", height=68) or None,
        }
