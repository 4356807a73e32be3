"""Finds the rows that are sums of rows above them, and checks them in every column."""

from collections.abc import Iterator
from typing import NamedTuple

from .rows import Row
from .vocabulary import traits

_LONGEST_SUM = 40
_DISTINCTIVE = 50
"""A smaller figure in an ordinary row may match a sum by chance."""
_EXPECTED = frozenset(["total", "subtotal", "closing"])


class _Term(NamedTuple):
    first: int
    """The position of the first row that it sums, or else its own."""
    row: Row
    values: dict[int, float]


class _Match(NamedTuple):
    terms: int
    tied: frozenset[int]
    untied: frozenset[int]


def foot(rows: list[Row]) -> dict[Row, int]:
    """Marks the rows that tie, and gives each total the position of the first row that it sums."""
    sums: dict[Row, int] = {}
    terms: list[_Term] = []
    headed = -1
    for position, row in enumerate(rows):
        if not row.placed:
            headed = position
            continue
        term = _Term(position, row, {column: float(figure[1][0]) for column, figure in row.placed.items()})
        found = traits(row.label)
        if terms and (
            match := _best_match(term, terms, not row.label or not _EXPECTED.isdisjoint(found), headed)
        ):
            term = term._replace(first=terms[-match.terms].first)
            sums[row], row.untied = term.first, match.untied
            for each in (term, *terms[-match.terms :]):
                each.row.tied |= match.tied
            del terms[-match.terms :]
        terms = [] if "total_assets_row" in found else [*terms[-_LONGEST_SUM:], term]
    return sums


def _best_match(total: _Term, terms: list[_Term], expected: bool, headed: int) -> _Match | None:
    best = None
    for count, sign in _candidates(total, terms, expected):
        # The last part of a breakdown is also the whole less the other parts.
        if sign < 0 and not expected and terms[-count].first < headed:
            continue
        match = _check(total, terms[-count:], sign, expected)
        if match and not match.untied:
            return match
        best = best or match
    return best


def _last_place(row: Row, column: int) -> float:
    return 10.0 ** int(row.placed[column][1].number.as_tuple().exponent)


def _candidates(total: _Term, terms: list[_Term], expected: bool) -> Iterator[tuple[int, int]]:
    """Each run of terms that gives the total in one column, added or else taken from its first."""
    key, target = next((each for each in total.values.items() if abs(each[1]) >= _DISTINCTIVE), (-1, 0.0))
    slack = 1e-6
    if expected:
        if not target:
            key, target = max(total.values.items(), key=lambda each: abs(each[1]))
        step = _last_place(total.row, key)
        slack = step * (
            2.6
            if abs(target) > 10 * _DISTINCTIVE * step
            else 1.1
            if abs(target) > _DISTINCTIVE * step
            else 0.01
        )
    if not target:
        return
    rest = terms[-1].values.get(key, 0.0)
    if not total.row.label and abs(rest - target) < 1e-6:
        yield 1, 1
    for count, term in enumerate(terms[-2::-1], 2):
        value = term.values.get(key, 0.0)
        if abs(value + rest - target) <= slack:
            yield count, 1
        if rest and abs(value - rest - target) <= slack:
            yield count, -1
        rest += value


def _check(total: _Term, terms: list[_Term], sign: int, expected: bool) -> _Match | None:
    tied, untied = [], []
    first, rest = terms[0].values, [term.values for term in terms[1:]]
    for column, target in total.values.items():
        error = abs(first.get(column, 0.0) + sign * sum([each.get(column, 0.0) for each in rest]) - target)
        ties = error < 1e-6 or error <= (0.1 + len(terms) / 2 + len(terms) // 4) * _last_place(
            total.row, column
        )
        (tied if ties else untied).append(column)
    telling = sum(1 for column in tied if total.values[column])
    if telling < len(untied):
        return None
    if not expected and (
        telling < 2 <= len(total.values) or sum(any(term.values.values()) for term in terms) < 2
    ):
        return None
    return _Match(len(terms), frozenset(tied), frozenset(untied))
