"""Read FinQA, ConvFinQA and TAT-QA files, and turn their records into the reasoner's pages."""

import gzip
import json
import re
from collections.abc import Iterable
from decimal import Decimal
from pathlib import Path
from typing import Any

from ..core.errors import InputError
from ..tools.reasoner.grids import add_table
from ..tools.reasoner.page import Page

Record = dict[str, Any]

# FinQA's text is tokenised, repeats percents and negatives in brackets, and spells curly quotes in hex.
_FINQA_REPAIRS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"(?<=%) \( [-\d.,]* ?% \)", ""),
        (r"(-[\d.]+) \( [\d.,]+ \)", r"\1"),
        (r"(?<=[a-z]) 2019(?=s\b)", "'"),
        (r"\b201[cd]| 201[cd]\b", ""),
        (r"(?: \.){2,}", " ."),
        (r"(?<=\() | (?=\))", ""),
    ]
]
_SENTENCE_END = re.compile(r"(?<=[a-z\d)%][.;])(?<!Inc\.)(?<!No\.)\s+(?=[A-Z•])")


def read_records(path: Path, needed: str) -> list[Record]:
    """A JSON list or JSON Lines, gzipped or not, in which each record has the field `needed`."""
    try:
        raw = path.read_bytes()
        text = (gzip.decompress(raw) if path.suffix == ".gz" else raw).decode("utf-8").strip()
        records = (
            json.loads(text) if text.startswith("[") else [json.loads(line) for line in text.split("\n")]
        )
    except (OSError, EOFError, ValueError) as error:
        raise InputError(f"{path} cannot be read as JSON or JSON Lines: {error}.") from None
    if not records or not all(isinstance(record, dict) and needed in record for record in records):
        raise InputError(f"{path} is not this suite's data: its records must each have {needed!r}.")
    return records


def finqa_page(record: Record) -> Page:
    """The page of a FinQA or ConvFinQA record."""
    page = Page()
    page.add_sentences([repair(sentence) for sentence in record["pre_text"]])
    caption = page.lines[-1].text if page.lines else ""
    add_table(page, [[repair(cell) for cell in row] for row in record["table"]], caption)
    page.add_sentences([repair(sentence) for sentence in record["post_text"]], first=len(record["pre_text"]))
    return page


def tatqa_page(record: Record) -> Page:
    page = Page()
    sentences = [each for part in record["paragraphs"] for each in _SENTENCE_END.split(part["text"])]
    caption = next((each for each in sentences if each.endswith(":") or "table" in each.split()), "")
    add_table(page, record["table"]["table"], caption)
    page.add_sentences(sentences)
    return page


def repair(text: str) -> str:
    for pattern, replacement in _FINQA_REPAIRS:
        text = pattern.sub(replacement, text)
    return text


def gold_lines(keys: Iterable[str], page: Page) -> set[int]:
    """The lines that FinQA's names for facts, such as `table_2` and `text_5`, stand for."""
    named = set(keys)
    return {
        place
        for place, line in enumerate(page.lines)
        if f"{'text' if line.table is None else 'table'}_{line.number}" in named
    }


def is_exe_ans(value: object, exe_ans: float | str) -> bool:
    """FinQA's rule: equal after rounding to five decimals, or the same yes or no."""
    if isinstance(value, bool):
        return exe_ans == ("yes" if value else "no")
    return (
        isinstance(value, Decimal)
        and not isinstance(exe_ans, str)
        and round(float(value), 5) == round(exe_ans, 5)
    )
