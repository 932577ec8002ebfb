"""Charts with a mark at m, which can follow m's slider without asking Python.

Such a chart is an ordinary figure, right for its own m. Its `layout.meta["follow"]` also holds
what changes with m, for the app's chart.js: the mark's label and the x axis at every m.
"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal

import numpy as np
import plotly.graph_objects as go

from eigencore.figures.style import Spec, chart, mark

AXIS_ENDS = (20, 50, 100, 200, 500, 1000)
ROOM = 1.3  # an axis reaches at least this many times as far as m


@dataclass(frozen=True)
class Axis:
    """The x axis for every m up to `last`. Past `middle`, the label goes left of the mark."""

    last: float
    middle: float
    title: str
    settings: Spec


def whole_axis(title: str, most: int) -> list[Axis]:
    """One axis from 0 to `most`, for every m."""
    settings = {"range": [0, 1.02 * most + 0.5], "dtick": 1 if most < 8 else None}
    return [Axis(most, 0.6 * most, title, settings)]


def growing_axis(title: str, most: int, least: int = 0) -> list[Axis]:
    """Axes that leave out the long tail until m nears it, and always reach past `least`.

    >>> [axis.title for axis in growing_axis("m", 150, least=30)]
    ['m (first 50 of 150)', 'm (first 100 of 150)', 'm']
    """
    shorter = [
        Axis(end / ROOM, 0.6 * end, f"{title} (first {end} of {most})", {"range": [0, 1.02 * end]})
        for end in AXIS_ENDS
        if ROOM * least <= end <= most / ROOM
    ]
    return shorter + whole_axis(title, most)


def one_side(side: Literal["kept", "left"], trace: Spec, cut: float) -> Spec:
    """The trace's points up to x = `cut`, or those past it. The rest are stored for a drag."""
    whole = {key: np.asarray(trace[key]) for key in ("x", "y", "customdata") if key in trace}
    is_shown = (whole["x"] <= cut) == (side == "kept")
    shown = {key: values[is_shown] for key, values in whole.items()}
    return trace | shown | {"uid": side, "meta": whole}


def chart_at(
    m: int,
    traces: Sequence[Spec],
    axes: Sequence[Axis],
    y_title: str,
    *,
    labels: Sequence[str] = (),
    low: bool = False,
    cut_after: float = 0,
    p: float | None = None,
    **more: Any,
) -> go.Figure:
    """A chart with a mark at m, as its first shape. Other keywords go to `chart`.

    `labels` holds the mark's text at every m from 0, where "m = 25" is not enough, and `low`
    puts it at the bottom. Traces from `one_side` meet `cut_after` to the right of the mark.
    Where the slider sets a share `p` in place of m, a level line shows it.
    """
    axis = next((axis for axis in axes if m <= axis.last), axes[-1])
    at_m = mark("x", m, labels[m] if labels else f"m = {m}", before=m > axis.middle, low=low)
    at_m["visible"] = m > 0 or axis.settings.get("type") != "log"
    follow = {"axes": list(map(asdict, axes)), "labels": labels, "cut_after": cut_after}
    meta = {"follow": follow | {"has_p": p is not None}}
    shapes = [at_m, mark("y", p, f"p = {p:g}", before=low)] if p else [at_m]
    return chart(traces, axis.title, y_title, x=axis.settings, marks=shapes, meta=meta, **more)
