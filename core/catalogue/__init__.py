"""The line items and metrics that Tieout knows by name, with a firm's own definitions laid over them."""

import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Any

from .. import formulas
from ..errors import InputError
from ..evidence import Statement
from ..formulas import Formula

DAYS_IN_PERIOD = "days"
"""The one name in a formula that is not an entry: 365 for a year, and its share for a shorter period."""

_BUILT_IN = [Path(__file__).with_name("line_items.toml"), Path(__file__).with_name("metrics.toml")]
_CHOICES = {
    "statement": [None, *Statement],
    "unit": ["money", "per_share", "count", "percent", "ratio", "days"],
    "sign": ["printed", "cost", "tax"],
    "better": ["higher", "lower"],
}


@dataclass(frozen=True)
class Entry:
    """A line item, which is read from a statement, or a metric, which is computed. See docs/catalogue.md."""

    key: str
    name: str
    statement: Statement | None = None
    unit: str = "money"
    synonyms: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    may_add: str = ""
    unless: str = ""
    within: str = ""
    concepts: tuple[str, ...] = ()
    sign: str = "printed"
    top_line: bool = False
    adds_up: bool = False
    formula: str = ""
    what_if: str = ""
    approximate: bool = False
    mention: str = ""
    better: str = "higher"
    not_for_banks: bool = False
    linked: bool = True

    @property
    def is_line_item(self) -> bool:
        return self.statement is not None

    @property
    def lower_is_better(self) -> bool:
        return self.better == "lower" or self.sign != "printed"

    @cached_property
    def parsed(self) -> Formula | None:
        return formulas.parse(self.formula) if self.formula else None


class Catalogue(Mapping[str, Entry]):
    """The built-in entries. `extra` is a TOML file whose fields add to them or replace theirs."""

    def __init__(self, extra: Path | None = None) -> None:
        tables: dict[str, dict[str, Any]] = {}
        for path in [*_BUILT_IN, *([extra] if extra else [])]:
            for key, table in _read(path).items():
                tables[key] = {"name": key.replace("_", " "), **tables.get(key, {}), **table}
        self._entries = {key: _entry(key, table) for key, table in tables.items()}
        self.custom = frozenset(_read(extra) if extra else ())
        """The keys that the firm's own file defines or changes."""
        for key in self.custom:
            self.ingredients(key)

    def __getitem__(self, key: str) -> Entry:
        return self._entries[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def ingredients(self, key: str, trail: tuple[str, ...] = ()) -> list[Entry]:
        """The entry and everything its formula draws on, at any depth."""
        if key in trail:
            raise InputError(f"The catalogue defines {key} in a circle: {' > '.join([*trail, key])}.")
        if key not in self:
            raise InputError(f"The formula of {trail[-1]} uses {key!r}, which is not in the catalogue.")
        entry = self[key]
        used = [term.key for term in formulas.terms(entry.parsed)] if entry.parsed else []
        deeper = (self.ingredients(each, (*trail, key)) for each in used if each and each != DAYS_IN_PERIOD)
        return list(dict.fromkeys([entry, *(each for found in deeper for each in found)]))

    def said(self, formula: Formula) -> str:
        """A formula in the entries' names."""

        def name(term: formulas.Term) -> str:
            return " ".join(
                [*term.qualifiers, self[term.key].name if term.key and term.key in self else term.key or ""]
            ).strip()

        return formulas.write(formula, name)

    def is_balance(self, key: str) -> bool:
        """Whether it stands at a date, rather than adding up over a period."""
        return all(each.statement in (None, Statement.BALANCE) for each in self.ingredients(key))


def _read(path: Path) -> dict[str, dict[str, Any]]:
    try:
        tables = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise InputError(f"{path} cannot be read as UTF-8 TOML: {error}") from None
    for key, table in tables.items():
        if not isinstance(table, dict):
            raise InputError(f"{path}: {key!r} stands outside any entry. Put it under a [heading].")
    return tables


def _entry(key: str, table: dict[str, Any]) -> Entry:
    defaults = {field.name: field.default for field in fields(Entry) if field.name != "key"}
    for name, value in table.items():
        if name not in defaults:
            raise InputError(f"Catalogue entry {key} has no field {name!r}. Use: {', '.join(defaults)}.")
        kind = {tuple: list, bool: bool}.get(type(defaults[name]), str)
        if not isinstance(value, kind):
            raise InputError(f"Catalogue entry {key}: {name} must be a {kind.__name__}, not {value!r}.")
        if value not in _CHOICES.get(name, [value]):
            choices = ", ".join(filter(None, _CHOICES[name]))
            raise InputError(f"Catalogue entry {key}: {name} is {value!r}, but must be one of {choices}.")
    if not (table.get("formula") or (table.get("statement") and table.get("labels"))):
        raise InputError(f"Catalogue entry {key} needs a formula, or a statement and labels.")
    values: dict[str, Any] = {name: tuple(v) if isinstance(v, list) else v for name, v in table.items()}
    if "statement" in values:
        values["statement"] = Statement(values["statement"])
    return Entry(key, **values)
