"""How answers, tables and checks look in Jupyter, and each as a DataFrame."""

import html
import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from ..core.evidence import Citation
from ..core.quantities import write_quantity
from ..core.words import squeeze
from ..tools.figures.grid import Cell, Grid
from .answer import Answer, Status
from .checking import Tieout
from .exports.entries import pages_cited, review_mark
from .review.working import period_in_words

if TYPE_CHECKING:
    import pandas as pd

# Translucent, so that they suit light and dark themes alike.
_GREEN, _AMBER, _RED = "#2e9e5b33", "#e6a70040", "#d6454533"
_COLOURS = {
    "answered": _GREEN, "needs_review": _AMBER, "refused": _RED,
    "supported": _GREEN, "unverified": _AMBER, "contradicted": _RED,
}  # fmt: skip


class RichGrid(Grid):
    def _repr_html_(self) -> str:
        periods = list(dict.fromkeys(cell.period for cell in self.cells))
        lines: dict[tuple[str, str], dict[str, Cell]] = {}
        for cell in self.cells:
            lines.setdefault((cell.company, cell.metric), {})[cell.period] = cell
        rows = [
            [
                *map(_cell, names),
                *(_figure(line.get(period)) for period in periods),
                _cell(pages_cited(each for cell in line.values() for each in cell.citations)),
            ]
            for names, line in lines.items()
        ]
        doubts = (cell.text for cell in self.cells if cell.text and (cell.needs_review or cell.value is None))
        notes = (f"<p>{_text(note)}</p>" for note in dict.fromkeys([*self.warnings, *doubts]))
        return _block(_table(["Company", "Figure", *periods, "Sources"], rows), *notes)


class RichTieout(Tieout):
    def to_frame(self) -> "pd.DataFrame":
        rows = [
            (each.line, each.text, str(each.status), each.reason, pages_cited(each.citations))
            for each in self
        ]
        return _frame(rows, ["line", "text", "status", "reason", "sources"])

    def _repr_html_(self) -> str:
        rows = [
            [
                *map(_cell, (each.line, each.text)),
                _cell(each.status, _COLOURS[each.status]),
                *map(_cell, (each.reason, pages_cited(each.citations))),
            ]
            for each in self
        ]
        return _block(f"<p>{_text(self)}</p>", _table(["Line", "Claim", "Status", "Reason", "Sources"], rows))


def answer_html(answer: Answer) -> str:
    colour = _AMBER if answer.standing.is_stale else _COLOURS[answer.status]
    is_plain = answer.status is Status.ANSWERED and answer.review_status == "Not reviewed"
    badge = "Answered" if is_plain else review_mark(answer)
    operands = [
        [
            *map(_cell, (", ".join([fact.label, *fact.columns]), period_in_words(fact.period))),
            _cell(write_quantity(fact.value, fact.unit, max(fact.scale, 0)), align="right"),
            _cell(pages_cited([fact.citation]), title=fact.quote),
        ]
        for fact in answer.operands
    ]
    tabled = {fact.citation for fact in answer.operands}
    return _block(
        f'<p><b style="background:{colour};padding:2px 8px;border-radius:4px">{_text(badge)}</b> '
        f"{_text(answer.text)}</p>",
        f"<p><code>{_text(answer.program)}</code></p>" if answer.program else "",
        _table(["Figure", "Period", "Value", "Source"], operands) if operands else "",
        *(_quoted(each) for each in answer.citations if each not in tabled),
    )


def evidence_frame(answer: Answer) -> "pd.DataFrame":
    tabled = {fact.citation for fact in answer.operands}
    figures = [
        (*fact.citation[:3], fact.label, float(fact.value), fact.unit, *(fact.period or (None, None)))
        for fact in answer.operands
    ]
    quotes = [(*each[:3], *[None] * 5) for each in answer.citations if each not in tabled]
    columns = ["document", "page", "quote", "label", "value", "unit", "start", "end"]
    return _frame([*figures, *quotes], columns)


def answers_frame(answers: Iterable[Answer]) -> "pd.DataFrame":
    """One row for each answer."""
    fields = ["status", "value", "unit", "verdict", "text", "program"]
    rows = [
        (each.question, *map(each.to_dict().get, fields), pages_cited(each.citations), review_mark(each))
        for each in answers
    ]
    return _frame(rows, ["question", *fields, "sources", "review"])


def _frame(rows: Sequence[Sequence[object]], columns: list[str]) -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame(rows, columns=pd.Index(columns))


def _text(text: object) -> str:
    """Some front ends ignore the classes that keep LaTeX out, but none pairs delimiters across elements."""
    return re.sub(r"[$\\]", r"<span>\g<0></span>", html.escape(str(text)))


def _block(*parts: str) -> str:
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    head = "".join(f'<th style="text-align:left">{_text(each)}</th>' for each in headings)
    body = "".join(f"<tr>{''.join(row)}</tr>" for row in rows)
    return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"


def _cell(text: object, colour: str = "none", align: str = "left", title: str = "") -> str:
    style = f"text-align:{align};background:{colour}"
    return f'<td style="{style}" title="{html.escape(title)}">{_text(text)}</td>'


def _figure(cell: Cell | None) -> str:
    if cell is None or cell.value is None:
        return _cell("–", align="right")
    shown = write_quantity(cell.value, cell.unit) + "?" * cell.needs_review
    return _cell(shown, _AMBER if cell.needs_review else "none", "right", cell.text)


def _quoted(citation: Citation) -> str:
    quote, place = _text(squeeze(citation.quote)), _text(pages_cited([citation]))
    return f"<blockquote>{quote}<br><small>{place}</small></blockquote>"
