"""Charts of what m components keep, lose and cost."""

from collections.abc import Mapping

import numpy as np
import plotly.graph_objects as go

from eigencore.figures.style import BLUE, GREEN, GREY, ORANGE, Spec, chart, line, mark
from eigencore.images import Floats
from eigencore.pca import Model


def scree(model: Model, m: int, *, log: bool = False, threshold: float | None = None) -> go.Figure:
    """Each component's share of the variance, with the first m picked out."""
    components, shares = np.arange(1, model.rank + 1), model.variance_ratio
    hover = "component %{x}<br>%{y:.3~p} of the variance<br>eigenvalue %{customdata:.8~g}"
    parts = [("Kept", slice(0, m), BLUE), ("Left out", slice(m, None), GREY)]
    traces = [
        line(
            name, components[part], shares[part], colour, hover, customdata=model.eigenvalues[part]
        )
        for name, part, colour in parts
    ]
    title, end = _x_axis(model, "Component", model.rank if log else m)
    marks = [mark("x", m, f"m = {m}", before=m > 0.6 * end)]
    if threshold:
        marks.append(mark("y", threshold, f"p = {threshold:g}"))
    scale = {"type": "log", "dtick": 1} if log else {"rangemode": "tozero"}
    y = scale | {"tickformat": "~p"}
    x = {"range": [0, 1.02 * end]}
    return chart(traces, title, "Share of the variance", x=x, y=y, marks=marks, showlegend=True)


def cumulative(
    model: Model, m: int, *, threshold: float | None = None, singular_values: bool = False
) -> go.Figure:
    """The variance kept against m, and optionally the running sum of singular values."""
    counts, kept = np.arange(model.rank + 1), model.variance_kept
    hover = "m = %{x}<br>%{y:.2%}"
    traces = [
        line("Cumulative variance", counts, kept, BLUE, hover),
        line("Kept", counts[: m + 1], kept[: m + 1], BLUE, hover, fill="tozeroy", mode="none")
        | {"fillcolor": "rgba(76, 120, 221, 0.18)", "showlegend": False, "hoverinfo": "skip"},
    ]
    if singular_values:
        sums = np.append(0, model.singular_values.cumsum())
        name = "Cumulative sum of singular values"
        traces.append(line(name, counts, sums / sums[-1], ORANGE, hover))
    needed = model.rank if singular_values else max(m, model.count_to_reach(0.95))
    title, end = _x_axis(model, "Components, m", needed)
    marks = [mark("x", m, f"m = {m}: {kept[m]:.1%}", before=m > 0.6 * end)]
    if threshold:
        marks.append(mark("y", threshold, f"p = {threshold:g}", before=True))
    y = {"tickformat": ".0%", "range": [0, 1.06]}
    x = {"range": [0, 1.02 * end]}
    return chart(traces, title, "Share of the total", x=x, y=y, marks=marks, showlegend=True)


def errors(curves: Mapping[str, Floats], m: int) -> go.Figure:
    """RMSE against m: one named curve for each set of faces."""
    traces = [
        line(name, np.arange(len(curve)), curve, colour, "m = %{x}<br>RMSE %{y:.4~g}")
        for (name, curve), colour in zip(curves.items(), [GREEN, BLUE, ORANGE], strict=False)
    ]
    marks = [mark("x", m, f"m = {m}", before=m > 0.6 * len(traces[0]["x"]))]
    return chart(traces, "Components, m", "RMSE", y={"rangemode": "tozero"}, marks=marks)


def weights(values: Floats, m: int) -> go.Figure:
    """One face's weights: the m in use, and a few of those left out."""
    shown = values[: max(20, m + m // 4)]
    components, traces = np.arange(1, len(shown) + 1), []
    for name, part, colour in [("Used", slice(0, m), BLUE), ("Left out", slice(m, None), GREY)]:
        trace: Spec = {"name": name, "x": components[part], "y": shown[part]}
        if len(shown) <= 100:
            trace |= {"type": "bar", "marker": {"color": colour}}
        else:  # one stepped area, since so many separate bars are slow to draw
            steps = {"shape": "hvh", "color": colour, "width": 1}
            trace |= {"mode": "lines", "line": steps, "fill": "tozeroy", "fillcolor": colour}
        traces.append(trace | {"hovertemplate": "component %{x}<br>weight %{y:.6~g}"})
    return chart(traces, "Component", "Weight", barmode="overlay", showlegend=True)


def _x_axis(model: Model, title: str, needed: int) -> tuple[str, int]:
    """The title and end of an x axis without the long tail, which would squeeze the rest."""
    end = next((end for end in (50, 100, 200, 500, 1000) if end >= 1.3 * needed), model.rank)
    if end >= model.rank:
        return title, model.rank
    return f"{title} (first {end} of {model.rank})", end
