"""Charts of what m components keep, lose and cost. All of them can follow m's slider."""

from collections.abc import Mapping
from itertools import cycle

import numpy as np
import plotly.graph_objects as go

from eigencore.figures.following import chart_at, growing_axis, one_side, whole_axis
from eigencore.figures.style import BLUE, GREEN, GREY, ORANGE, PEOPLE, Spec, line
from eigencore.images import Array, Floats
from eigencore.pca import Model

COUNT_TITLE = "Eigenfaces kept, m"
BETWEEN = 0.5  # from the last component kept to the first one left out
SHADE = "rgba(76, 120, 221, 0.18)"  # BLUE, faintly


def scree(model: Model, m: int, *, log: bool = False, threshold: float | None = None) -> go.Figure:
    """Each component's share of the variance, with the first m picked out."""
    components, shares = np.arange(1, model.rank + 1), model.variance_ratio
    hover = "eigenface %{x}<br>%{y:.3~p} of the variance<br>eigenvalue %{customdata:.8~g}"
    kept, left_out = (
        line(name, components, shares, colour, hover, customdata=model.eigenvalues)
        for name, colour in [("Kept", BLUE), ("Left out", GREY)]
    )
    scale = {"type": "log", "dtick": 1} if log else {"rangemode": "tozero"}
    return chart_at(
        m,
        _split(kept | {"fill": "tozeroy", "fillcolor": SHADE}, left_out, m),
        growing_axis("Eigenface", model.rank, least=model.rank if log else 30),
        "Share of the variance",
        cut_after=BETWEEN,
        p=threshold,
        y=scale | {"tickformat": "~p"},
        showlegend=True,
    )


def cumulative(
    model: Model, m: int, *, threshold: float | None = None, singular_values: bool = False
) -> go.Figure:
    """The variance kept against m, and optionally the running sum of singular values."""
    counts, kept = np.arange(model.rank + 1), model.variance_kept
    hover = "m = %{x}<br>%{y:.2%}"
    shade = line("Kept", counts, kept, BLUE, hover, fill="tozeroy", fillcolor=SHADE, mode="none")
    traces = [
        line("Variance", counts, kept, BLUE, hover),
        one_side("kept", shade | {"showlegend": False, "hoverinfo": "skip"}, m),
    ]
    if singular_values:
        model.require_all("The sum of all singular values")
        sums = np.append(0, model.singular_values.cumsum())
        traces.append(line("Sum of singular values", counts, sums / sums[-1], ORANGE, hover))
    least = model.rank if singular_values or kept[-1] < 0.95 else model.count_to_reach(0.95)
    return chart_at(
        m,
        traces,
        growing_axis(COUNT_TITLE, model.rank, least),
        "Share of the total",
        labels=[f"m = {count}: {share:.1%}" for count, share in enumerate(kept)],
        low=True,
        p=threshold,
        y={"tickformat": ".0%", "range": [0, 1.06]},
        showlegend=singular_values,
    )


def errors(curves: Mapping[str, Floats], m: int) -> go.Figure:
    """RMSE against m: one named curve for each set of faces, indexed by m."""
    colours = cycle([GREEN, BLUE, ORANGE, *PEOPLE[3:]])
    traces = [
        line(name, np.arange(len(curve)), curve, colour, "m = %{x}<br>RMSE %{y:.4~g}")
        for (name, curve), colour in zip(curves.items(), colours, strict=False)
    ]
    axis = whole_axis(COUNT_TITLE, max(map(len, curves.values())) - 1)
    return chart_at(m, traces, axis, "Error (RMSE)", y={"rangemode": "tozero"})


def weights(values: Floats, m: int, title: str = "Eigenface", height: int = 360) -> go.Figure:
    """One face's weights as bars: the m in use, and those left out."""
    used, left_out = (
        _bars(name, np.arange(1, len(values) + 1), values, colour)
        for name, colour in [("Kept", BLUE), ("Left out", GREY)]
    )
    axis = growing_axis(title, len(values))
    low, high = values.min(initial=0), values.max(initial=0)
    y = {"autorangeoptions": {"include": high + 0.18 * (high - low)}}  # room for the label of m
    traces = _split(used, left_out, m)
    return chart_at(m, traces, axis, "Weight", cut_after=BETWEEN, height=height, y=y)


def _bars(name: str, components: Array, values: Floats, colour: str) -> Spec:
    """A bar for each weight, all in one outline, since separate bars are slow to draw."""
    x = (components[:, None] + [-0.35, 0.35]).ravel().astype(np.float32)
    y = (values[:, None] * [1, 0]).ravel().astype(np.float32)
    hover = "weight %{x:.0f} is %{customdata:.6~g}"
    return line(name, x, y, colour, hover, customdata=values.repeat(2), mode="lines") | {
        "line": {"color": colour, "width": 0.5, "shape": "hv"},  # across, then up or down
        "fill": "tozeroy",
        "fillcolor": colour,
    }


def _split(kept: Spec, left_out: Spec, m: int) -> list[Spec]:
    return [one_side("kept", kept, m + BETWEEN), one_side("left", left_out, m + BETWEEN)]
