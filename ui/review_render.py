"""Review items and decisions, for people or as JSON Lines."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..assistant.answer import json_number
from ..core.evidence import Fact
from ..core.quantities import write_quantity
from . import records, render

if TYPE_CHECKING:
    from ..assistant.review import Decision, Item, Ruling


def queue(items: Sequence["Item"], as_json: bool) -> None:
    if not items:
        render.warn("Nothing is waiting for review.", "")
    for each in items:
        if as_json:
            records.emit(_item_record(each))
        else:
            _heading(each)
            _line(f"  {each.answer.text}")


def item(each: "Item", as_json: bool) -> None:
    if as_json:
        return records.emit(_item_record(each))
    _heading(each)
    render.answer(each.answer)
    return numbered(each.answer.operands, "Operand", as_json=False)


def numbered(facts: Sequence[Fact], word: str, as_json: bool) -> None:
    for number, fact in enumerate(facts):
        if as_json:
            records.emit({word.lower(): number, **_fact_record(fact)})
        else:
            print(f"{word} {number:<3} ", end="")
            render.facts([fact])


def log(decisions: Sequence["Decision"], as_json: bool) -> None:
    if not decisions:
        render.warn("No decision has been taken.", "")
    for each in decisions:
        if as_json:
            sides = {"before": _ruling_record(each.before), "after": _ruling_record(each.after)}
            records.emit(each._asdict() | sides | {"at": each.at.isoformat()})
        else:
            _line(f"{each.at:%Y-%m-%d %H:%M} UTC  item {each.item}  {each.action}  {each.reviewer}", "bold")
            _line(f"  {_in_brief(each.before)} -> {_in_brief(each.after)}  {each.note}")


def _heading(each: "Item") -> None:
    state = f"{each.state}{', stale' * each.is_stale}"
    _line(f"{each.id}. {each.question}  ({state}; version {each.version})", "italic")


def _line(text: str, style: str = "") -> None:
    render.out.print(render.plain(text.rstrip(), style), soft_wrap=True)


def _in_brief(ruling: "Ruling") -> str:
    verdict = {True: "yes", False: "no", None: ruling.text or ""}[ruling.verdict]
    result = verdict if ruling.value is None else write_quantity(ruling.value, ruling.unit)
    return f"{ruling.state} {result}".strip()


def _item_record(each: "Item") -> records.Record:
    return {
        **{name: getattr(each, name) for name in ("id", "kind", "state", "version", "question", "reviewer")},
        "stale": each.is_stale,
        "answer": each.answer.to_dict(),
        "operands": [_fact_record(fact) for fact in each.answer.operands],
    }


def _fact_record(fact: Fact) -> records.Record:
    return {"document": fact.document, **records.fact(fact), "corrected_by": fact.corrected_by}


def _ruling_record(ruling: "Ruling") -> records.Record:
    return {
        **{name: getattr(ruling, name) for name in ("state", "unit", "verdict", "program", "text")},
        "value": json_number(ruling.value),
        "figures": [json_number(each) for each in ruling.figures],
    }
