"""What a document is, from its content alone: a file's name may say anything."""

from collections.abc import Mapping
from datetime import date
from typing import Any

from ...core.errors import InputError
from ...core.evidence import ANNUAL_FORMS, INTERIM_FORMS, Document
from ..layout import Layout
from .company import find_company
from .currency import find_currency
from .dating import find_calendar, find_filed_on, find_period_end
from .form import find_form
from .ticker import find_ticker
from .wording import Wording

__all__ = ["FORMS", "identify"]

FORMS = (*sorted(ANNUAL_FORMS), *sorted(INTERIM_FORMS), "8-K", "earnings release", "transcript")
_FIELDS = ("company", "ticker", "form", "filed_on", "period_end")


def identify(layout: Layout, name: str, overrides: Mapping[str, Any] | None = None) -> Document:
    """What is overridden is not looked for, and the rest follows from it. What is not found is None."""
    given = {field: _checked(field, value) for field, value in (overrides or {}).items() if value is not None}
    wording = Wording(layout)
    form = given.get("form") or find_form(wording)
    period_end = given.get("period_end") or find_period_end(wording, form)
    return Document(
        name=name,
        pages=len(layout.pages),
        company=given.get("company") or find_company(wording, form),
        ticker=given.get("ticker") or find_ticker(wording),
        form=form,
        filed_on=given.get("filed_on") or find_filed_on(wording, form, period_end),
        period_end=period_end,
        calendar=find_calendar(wording, form, period_end),
        currency=find_currency(wording),
    )


def _checked(field: str, value: Any) -> Any:
    if field not in _FIELDS:
        raise InputError(f"A document has no {field!r} to set. Choose from {', '.join(_FIELDS)}.")
    if field == "form":
        for form in FORMS:
            if form.lower().replace("-", "") == str(value).strip().lower().replace("-", ""):
                return form
        raise InputError(f"{value!r} is not a form that Tieout knows. Choose from {', '.join(FORMS)}.")
    if field in ("filed_on", "period_end"):
        try:
            return date.fromisoformat(str(value)[:10])
        except ValueError:
            raise InputError(f"{value!r} is not a date. Write it like 2024-12-31.") from None
    return str(value).strip().upper() if field == "ticker" else str(value).strip()
