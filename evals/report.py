"""Any suite's result as a web page, alone or beside an earlier run."""

import json
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from html import escape
from itertools import groupby
from pathlib import Path
from typing import Any

from ..core.errors import InputError
from .labelled import Record, rate

_Z = 1.96
_LEFT, _TOP, _WIDTH, _HEIGHT = 60, 15, 460, 240
_COLOURS = ("#1f5fbf", "#999")
_PAGE = """<!doctype html>
<html lang="en"><head><meta charset="utf-8"><title>{title}</title>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'"><style>
body {{ font: 15px/1.5 system-ui, sans-serif; max-width: 70rem; margin: 2rem auto; padding: 0 1rem }}
table {{ border-collapse: collapse }} svg text {{ font-size: 12px }}
td, th {{ border-top: 1px solid #ddd; padding: .3rem .8rem; text-align: left;
  vertical-align: top; white-space: pre-wrap }}
</style></head><body><h1>{title}</h1>
{body}
</body></html>
"""


def read_result(path: Path) -> Record:
    try:
        result = json.loads(path.read_bytes())
    except (OSError, ValueError):
        result = None
    if not isinstance(result, dict):
        raise InputError(f"{path} is not a suite's result. Save one with: tieout eval SUITE --json > FILE")
    return result


def write(result: Record, target: Path, baseline: Record | None = None) -> None:
    try:
        target.write_text(page(result, baseline, target.stem), encoding="utf-8", errors="replace")
    except OSError as error:
        raise InputError(f"{target} cannot be written: {error.strerror}.") from None


def page(result: Record, baseline: Record | None = None, title: str = "Evaluation") -> str:
    """`records`, where a result has them, each hold `id, question, outcome, confidence, text`."""
    runs = [result, baseline] if baseline else [result]
    measured = [dict(_metrics(run)) for run in runs]
    rows = [[name, *(each.get(name, "") for each in measured)] for name in measured[0] | measured[-1]]
    parts = [
        "<p>Brackets hold 95% Wilson intervals.</p>",
        _table(["Measure", "This run", "Baseline"][: len(runs) + 1], rows),
    ]
    if records := _records(result):
        parts += ["<h2>Risk against coverage</h2>", _plot([_records(run) for run in runs])]
        parts += _changes(records, _records(baseline)) if baseline else []
        failures = [each for each in records if each["outcome"] != "correct"]
        failures.sort(key=lambda each: each["outcome"] != "wrong")
        fields = ["id", "outcome", "question", "text"]
        parts += [
            f"<h2>Failures ({len(failures)})</h2>",
            _table(fields, [[e.get(f, "") for f in fields] for e in failures]),
        ]
    return _PAGE.format(title=escape(title), body="\n".join(parts))


def interval(count: int, total: int) -> tuple[float, float]:
    """Wilson's, which stays sound at none and at all."""
    centre = (count + _Z**2 / 2) / (total + _Z**2)
    reach = _Z * math.sqrt(count * (total - count) / total + _Z**2 / 4) / (total + _Z**2)
    return max(centre - reach, 0), min(centre + reach, 1)


def risk_curve(records: Sequence[Record]) -> list[tuple[float, float]]:
    """At each confidence threshold, the share of cases attempted, and the share of those not correct."""
    attempts = sorted(
        (e for e in records if e["outcome"] != "refused"), key=lambda each: -(each.get("confidence") or 0)
    )
    points, taken, missed = [], 0, 0
    for _, group in groupby(attempts, key=lambda each: each.get("confidence") or 0):
        outcomes = [each["outcome"] for each in group]
        taken, missed = taken + len(outcomes), missed + sum(each != "correct" for each in outcomes)
        points.append((taken / len(records), missed / taken))
    return points


def sign_test(gained: int, lost: int) -> float:
    """The chance of a split at least this uneven between two runs that are equally good."""
    return min(
        1, 2 * sum(math.comb(gained + lost, n) for n in range(min(gained, lost) + 1)) / 2 ** (gained + lost)
    )


def _records(result: Record) -> list[Record]:
    listed = result.get("records")
    return (
        [each for each in listed if isinstance(each, dict) and "outcome" in each]
        if isinstance(listed, list)
        else []
    )


def _metrics(result: Record, prefix: str = "") -> Iterator[tuple[str, str]]:
    records = _records(result)
    outcomes = {
        f"share {name}": rate(e["outcome"] == name for e in records)
        for name in Counter(e["outcome"] for e in records)
    }
    for name, value in (outcomes | result).items():
        label = f"{prefix}{name.replace('_', ' ')}"
        if isinstance(value, dict) and value.keys() == {"rate", "count", "of"}:
            yield label, _share(value["count"], value["of"])
        elif isinstance(value, dict):
            yield from _metrics(value, f"{label}: ")
        elif not isinstance(value, list):
            yield label, "" if value is None else str(value)


def _share(count: int, total: int) -> str:
    if not total:
        return "no cases"
    low, high = interval(count, total)
    return f"{count / total:.1%} ({low:.1%} to {high:.1%}), {count} of {total}"


def _changes(records: Sequence[Record], earlier: Sequence[Record]) -> list[str]:
    before = {str(each.get("id")): each["outcome"] for each in earlier}
    pairs = [(each, before[str(each.get("id"))]) for each in records if str(each.get("id")) in before]
    changed = [(each, was) for each, was in pairs if each["outcome"] != was]
    gained = sum(each["outcome"] == "correct" for each, _ in changed)
    lost = sum(was == "correct" for _, was in changed)
    return [
        "<h2>Changes from the baseline</h2>",
        f"<p>Of {len(pairs)} cases in both runs, {gained} became correct and {lost} stopped being correct "
        f"(sign test, p = {sign_test(gained, lost):.2g}).</p>",
        _table(
            ["id", "was", "now", "question"],
            [[e.get("id"), was, e["outcome"], e.get("question", "")] for e, was in changed],
        ),
    ]


def _table(headings: Sequence[str], rows: Sequence[Sequence[Any]]) -> str:
    def line(tag: str, cells: Sequence[Any]) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(str(cell))}</{tag}>" for cell in cells) + "</tr>"

    return (
        "\n".join(["<table>", line("th", headings), *(line("td", row) for row in rows), "</table>"])
        if rows
        else ""
    )


def _plot(runs: Sequence[Sequence[Record]]) -> str:
    curves = [risk_curve(records) for records in runs]
    ceiling = math.ceil(max([0.05, *(risk for curve in curves for _, risk in curve)]) * 20) / 20
    bottom, marks = _TOP + _HEIGHT, []
    for share in (0, 0.2, 0.4, 0.6, 0.8, 1):
        x, y = _LEFT + share * _WIDTH, bottom - share * _HEIGHT
        marks += [
            f'<path d="M{_LEFT} {y}h{_WIDTH}" stroke="#e3e3e3"/>',
            f'<text x="{_LEFT - 6}" y="{y + 4}" text-anchor="end">{share * ceiling:.0%}</text>',
            f'<text x="{x}" y="{bottom + 16}" text-anchor="middle">{share:.0%}</text>',
        ]
    for at, (curve, colour, name) in enumerate(zip(curves, _COLOURS, ("This run", "Baseline"), strict=False)):
        points = [(round(_LEFT + x * _WIDTH, 1), round(bottom - y / ceiling * _HEIGHT, 1)) for x, y in curve]
        marks.append(
            f'<polyline points="{" ".join(f"{x},{y}" for x, y in points)}" fill="none" stroke="{colour}"/>'
        )
        marks += [f'<circle cx="{x}" cy="{y}" r="2.5" fill="{colour}"/>' for x, y in points]
        marks.append(f'<text x="{_LEFT + 10}" y="{_TOP + 16 * (at + 1)}" fill="{colour}">{name}</text>')
    across, upright = (
        f"translate({_LEFT + _WIDTH / 2} {bottom + 36})",
        f"translate(14 {bottom / 2}) rotate(-90)",
    )
    for place, label in (
        (across, "Cases attempted, most confident first"),
        (upright, "Of those, not correct"),
    ):
        marks.append(f'<text transform="{place}" text-anchor="middle">{label}</text>')
    size = f'width="{_LEFT + _WIDTH + 30}" height="{bottom + 45}"'
    return f'<svg {size} role="img" aria-label="Risk against coverage">{"".join(marks)}</svg>'
