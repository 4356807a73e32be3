"""Each result as the JSON object that `--json` prints."""

import json
from typing import Any

from ..assistant.answer import citation_dict, json_number
from ..core.evidence import Document, Fact, Passage

Record = dict[str, Any]


def emit(record: Record) -> None:
    print(json.dumps(record, default=str), flush=True)


def document(each: Document) -> Record:
    fields = ("name", "company", "form", "period_end", "pages", "ticker", "filed_on", "warnings")
    return {name: getattr(each, name) for name in fields}


def passage(each: Passage) -> Record:
    return {"document": each.document, "page": each.page, "text": each.text}


def fact(each: Fact) -> Record:
    start, end = each.period or (None, None)
    return {
        "page": each.page,
        "label": each.label,
        "value": json_number(each.value),
        "unit": each.unit,
        "start": start,
        "end": end,
        "table": each.table and each.table.title,
        "statement": each.table and each.table.statement,
        **{
            name: getattr(each, name)
            for name in ("parents", "columns", "entity", "printed", "confidence", "ocr")
        },
    }


def cell(each: Any) -> Record:
    citations = [citation_dict(citation) for citation in each.citations]
    shown = {name: value for name, value in each._asdict().items() if name != "operands"}
    return shown | {"value": json_number(each.value), "citations": citations}
