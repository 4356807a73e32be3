"""Finds the rows that are sums of rows above them, and checks them in every column."""

from .rows import Row
from .vocabulary import traits

_LONGEST_SUM = 40
_DISTINCTIVE = 50
"""A smaller figure in an ordinary row may match a sum by chance."""

_Entry = tuple[int, Row, dict[int, float]]
"""The position where a row's own run of rows begins, the row, and its figures by column."""


def foot(rows: list[Row]) -> dict[Row, int]:
    """Marks the rows that tie, and gives each total the position of the first row that it sums."""
    sums: dict[Row, int] = {}
    open_rows: list[_Entry] = []
    for position, row in enumerate(rows):
        if not row.placed:
            continue
        values = {column: float(number.number) for column, (_, number) in row.placed.items()}
        found = traits(row.label)
        expected = not row.label or "total" in found or "subtotal" in found or "closing" in found
        count = _find_sum(row, values, open_rows, expected) if open_rows else 0
        if count:
            position = sums[row] = open_rows[-count][0]
            del open_rows[-count:]
        open_rows.append((position, row, values))
    return sums


def _find_sum(row: Row, values: dict[int, float], open_rows: list[_Entry], expected: bool) -> int:
    """How many of the open rows add up to this one, or come to it when taken from the first of them."""
    key = max(values, key=lambda column: abs(values[column]))
    target = values[key]
    if not target or (abs(target) < _DISTINCTIVE and not expected):
        return 0
    step = 10.0 ** int(row.placed[key][1].number.as_tuple().exponent)
    slack = (1.6 if expected and abs(target) > _DISTINCTIVE * step else 0.01) * step
    total = 0.0
    for count, (_, _, above) in enumerate(open_rows[: -_LONGEST_SUM - 1 : -1], 1):
        value = above.get(key, 0.0)
        if count > 1:
            for sign in (1, -1):
                if abs(value + sign * total - target) <= slack and _ties(row, values, open_rows[-count:], sign, expected):
                    return count
        total += value
    return 0


def _ties(row: Row, values: dict[int, float], parts: list[_Entry], sign: int, expected: bool) -> bool:
    tied, untied = set(), set()
    for column, target in values.items():
        total = parts[0][2].get(column, 0.0) + sign * sum([part[2].get(column, 0.0) for part in parts[1:]])
        error = abs(total - target)
        rounding = (0.1 + len(parts) / 2) * 10.0 ** int(row.placed[column][1].number.as_tuple().exponent) if error > 1e-6 else 1
        (tied if error <= rounding else untied).add(column)
    if len(tied) < len(untied) or (not expected and len(tied) < 2 <= len(values)):
        return False
    if not expected and sum(any(part[2].values()) for part in parts) < 2:
        return False
    row.untied = untied
    row.tied |= tied
    for _, part, _ in parts:
        part.tied |= tied
    return True
