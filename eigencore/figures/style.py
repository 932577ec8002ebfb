"""The look that all charts share. Its colours read on light and dark pages alike."""

from collections.abc import Sequence
from html import escape
from typing import Any

import plotly.graph_objects as go

from eigencore.images import Array

BLUE, ORANGE, GREEN, GREY = "#4c78dd", "#e8833a", "#2fa584", "#8b93a1"
PEOPLE = [BLUE, ORANGE, GREEN, "#d65db1", "#c9a514", "#8e6bd8", "#e05252", "#33b5d1", "#9c755f"]

type Spec = dict[str, Any]


def as_text(label: str) -> str:
    """A user's label, written so that Plotly shows it as typed and never takes it for markup.

    >>> as_text('<b>"Al" & $x$')
    '&lt;b&gt;"Al" &amp; &#36;x&#36;'
    """
    # Plotly does not know &quot;. It reads $...$ as LaTeX, and %{...} as a template's field.
    return escape(label, quote=False).replace("$", "&#36;").replace("%{", "&#37;{")


def rounded(value: float) -> str:
    """A weight or a distance, to three digits or else to the nearest whole number.

    >>> rounded(-1234.5678), rounded(1.234)
    ('−1,235', '1.23')
    """
    return (f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}").replace("-", "−")


def chart(
    traces: Sequence[Spec],
    x_title: str,
    y_title: str,
    *,
    x: Spec | None = None,
    y: Spec | None = None,
    marks: Sequence[Spec] = (),
    **layout: Any,
) -> go.Figure:
    """A figure with titled axes and the legend above it."""
    defaults = {
        "height": 360,
        # Plotly lays a chart out again if it has to widen a margin, so the top holds the legend.
        "margin": {"l": 72, "r": 12, "t": 44, "b": 48},
        "uirevision": f"{x_title}{y_title}{(y or {}).get('type')}",  # the zoom outlasts updates
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        "xaxis": {"title": {"text": x_title}} | (x or {}),
        "yaxis": {"title": {"text": y_title}} | (y or {}),
        "shapes": list(marks),
    }
    return go.Figure({"data": list(traces), "layout": defaults | layout})


def line(name: str, x: Array, y: Array, colour: str, hover: str, **more: Any) -> Spec:
    """A curve, with markers while there are few enough points to tell apart."""
    return {
        "type": "scatter",
        "name": as_text(name),
        "x": x,
        "y": y,
        "mode": "lines+markers" if len(x) <= 40 else "lines",
        "line": {"color": colour, "width": 2.5},
        "hovertemplate": f"{hover}<extra>{as_text(name)}</extra>",
    } | more


def mark(axis: str, value: float, text: str, *, before: bool = False, low: bool = False) -> Spec:
    """A dashed line right across the chart, at this value of "x" or "y".

    The label goes right of it or above it, or with `before` on the other side. On an upright
    line it sits at the top, or with `low` at the bottom.
    """
    other = "y" if axis == "x" else "x"
    if axis == "x":
        place = {
            "textposition": "start" if low else "end",
            "xanchor": "right" if before else "left",
            "yanchor": "bottom" if low else "top",
        }
    else:
        place = {
            "textposition": "end",
            "xanchor": "right",
            "yanchor": "top" if before else "bottom",
        }
    return {
        "type": "line",
        f"{axis}0": value,
        f"{axis}1": value,
        f"{other}0": 0,
        f"{other}1": 1,
        f"{other}ref": "paper",
        "line": {"color": GREY, "width": 1.5, "dash": "dash"},
        "label": {"text": text, "textangle": 0, "padding": 5} | place,
    }
