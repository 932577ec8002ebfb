"""Points in three dimensions, drawn on a flat chart that the app's turning.js can turn.

Plotly's own 3-D charts need WebGL, which takes seconds to start without a graphics card. Here x
and y are a point's place on the screen, and its trace's `meta` holds how far out of it that is.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from eigencore.figures.style import GREY, Spec, chart, rounded
from eigencore.images import Floats

SPIN, TILT = np.radians([-32, 20])  # of the first view: about the upright axis, then toward us
# For each of the three axes, the way it points: to the right, up, and out of the screen.
DIRECTIONS = np.array(
    [
        [np.cos(SPIN), np.sin(SPIN) * np.sin(TILT), -np.sin(SPIN) * np.cos(TILT)],
        [-np.sin(SPIN), np.cos(SPIN) * np.sin(TILT), -np.cos(SPIN) * np.cos(TILT)],
        [0, np.cos(TILT), np.sin(TILT)],
    ]
)
LABELS_AT = 1.13  # half-lengths of an axis from its middle
FLOOR = "rgba(139, 147, 161, 0.12)"  # GREY, faintly


def _centre_and_reach(points: Floats) -> tuple[Floats, Floats]:
    """Where the axes cross, and how far each one goes both ways to hold all the (n, 3) points."""
    centre = points.mean(axis=0)
    reach = np.abs(points - centre).max(axis=0)
    return centre, np.where(reach, reach, 1)


def on_axes(points: Floats) -> Floats:
    """The (n, 3) points' places on axes that go from -1 to 1."""
    centre, reach = _centre_and_reach(points)
    return (points - centre) / reach


def seen(places: Floats) -> Spec:
    """A trace's coordinates for (n, 3) places from `on_axes`."""
    x, y, depth = (places @ DIRECTIONS).T.astype(np.float32)
    return {"x": x, "y": y, "meta": {"depth": depth}}


def turning_chart(
    traces: Sequence[Spec], points: Floats, titles: Sequence[str], chosen: int, **layout: Any
) -> go.Figure:
    """The traces among three axes, with a line from the chosen point to the floor."""
    centre, reach = _centre_and_reach(points)
    places, gap = on_axes(points), np.full(3, np.nan)
    angles = np.linspace(0, 2 * np.pi, 73)
    rim = np.column_stack([np.cos(angles), np.sin(angles), 0 * angles])
    axes = np.array([end for tip in np.eye(3) for end in (-tip, tip, gap)])
    stem = places[chosen] * [[1, 1, 1], [1, 1, 0], [0, 0, 0]]
    ends = [rounded(end) for end in (*(centre + reach), *(centre - reach))]
    ends[:3] = [f"{title}<br>{end}" for title, end in zip(titles, ends, strict=False)]
    labels = {"mode": "text", "text": ends, "cliponaxis": False}

    def guide(uid: str, places: Floats, look: Spec) -> Spec:
        plain = {"type": "scatter", "mode": "lines", "hoverinfo": "skip", "showlegend": False}
        return plain | {"uid": uid} | seen(places) | look

    behind = [
        guide("floor", rim, {"mode": "none", "fill": "toself", "fillcolor": FLOOR}),
        guide("axes", axes, {"line": {"color": GREY, "width": 1.5}}),
        guide("stem", stem, {"line": {"color": GREY, "width": 1.5, "dash": "dot"}}),
    ]
    in_front = guide("labels", LABELS_AT * np.vstack([np.eye(3), -np.eye(3)]), labels)
    # No point leaves this range, however the chart is turned.
    radius = 1.03 * max(np.linalg.norm(places, axis=1).max(), LABELS_AT)
    hidden = {"visible": False, "range": [-radius, radius]}
    return chart(
        [*behind, *traces, in_front],
        "",
        "",
        x=hidden,
        y=hidden | {"scaleanchor": "x"},
        margin={"l": 44, "r": 44, "t": 44, "b": 8},
        dragmode=False,
        meta={"up": DIRECTIONS[2].tolist(), "tilt": float(np.degrees(TILT))},
        **layout,
    )
