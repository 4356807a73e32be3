"""Charts of figures over periods."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from ....core.evidence import Point
from ....core.quantities import PERCENT, write_quantity

HEIGHT = 240
_MOST_BARS = 12
# Vega's own abbreviation for a billion is the physicist's G.
_ABBREVIATED = (
    "abs(datum.value) < 1000 ? format(datum.value, '~f') : replace(format(datum.value, '~s'), 'G', 'B')"
)


def chart(points: Sequence[Point]) -> None:
    """A chart for each unit, since figures in different units cannot share an axis."""
    for unit in dict.fromkeys(point.unit for point in points):
        alike = [point for point in points if point.unit == unit]
        if len(alike) > 1:
            st.vega_lite_chart(_specification(alike, unit), height=HEIGHT)


def _specification(points: Sequence[Point], unit: str | None) -> dict[str, Any]:
    rows = [
        {
            "Series": p.name,
            "Period": p.period,
            "value": float(p.value),
            "Figure": write_quantity(p.value, unit),
        }
        for p in points
    ]
    periods = len({point.period for point in points})
    is_line = periods > 2 and (unit == PERCENT or len(points) > _MOST_BARS)
    series = {"field": "Series", "type": "nominal", "sort": None}
    return {
        "data": {"values": rows},
        "mark": {"type": "line", "point": True} if is_line else {"type": "bar"},
        "encoding": {
            "x": {
                "field": "Period",
                "type": "ordinal",
                "sort": None,
                "title": None,
                "axis": {"labelAngle": 0},
            },
            "y": {
                "field": "value",
                "type": "quantitative",
                "title": unit,
                "scale": {"zero": not is_line},
                "axis": {"labelExpr": _ABBREVIATED},
            },
            "color": series | {"title": None, "legend": {"orient": "top", "columns": 2, "labelLimit": 260}},
            "tooltip": [{"field": name} for name in ("Series", "Period", "Figure")],
            **({} if is_line else {"xOffset": series}),
        },
    }
