"""Charts of what m components keep, lose and cost."""

from collections.abc import Mapping

import numpy as np
import plotly.graph_objects as go

from eigencore.compression import stored_numbers
from eigencore.figures.style import BLUE, FAINT, GREEN, GREY, ORANGE, chart, line, mark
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
    marks = [mark("x", m, f"m = {m}")]
    if threshold:
        marks.append(mark("y", threshold, f"p = {threshold:g}"))
    scale = {"type": "log", "dtick": 1} if log else {"rangemode": "tozero"}
    y = scale | {"tickformat": "~p"}
    return chart(traces, "Component", "Share of the variance", y=y, marks=marks, showlegend=True)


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
    marks = [mark("x", m, f"m = {m}: {kept[m]:.1%}")]
    if threshold:
        marks.append(mark("y", threshold, f"p = {threshold:g}"))
    y = {"tickformat": ".0%", "range": [0, 1.06]}
    return chart(traces, "Components, m", "Share of the total", y=y, marks=marks, showlegend=True)


def storage(model: Model, m: int) -> go.Figure:
    """The numbers stored at m, by part, against the raw pixels."""
    raw = ("Pixels", "Raw", model.n_faces * model.mean.size)
    parts = [(name, f"m = {m}", count) for name, count in stored_numbers(model, m).items()]
    bars = [
        {"type": "bar", "orientation": "h", "name": name, "y": [row], "x": [count]}
        | {"marker": {"color": colour}, "hovertemplate": "%{x:,} numbers"}
        for (name, row, count), colour in zip(
            [*parts, raw], [GREEN, BLUE, ORANGE, FAINT], strict=True
        )
    ]
    return chart(bars, "Numbers stored", "", barmode="stack", height=190)


def errors(curves: Mapping[str, Floats], m: int) -> go.Figure:
    """RMSE against m: one named curve for each set of faces."""
    traces = [
        line(name, np.arange(len(curve)), curve, colour, "m = %{x}<br>RMSE %{y:.4~g}")
        for (name, curve), colour in zip(curves.items(), [GREEN, BLUE, ORANGE], strict=False)
    ]
    marks = [mark("x", m, f"m = {m}")]
    return chart(traces, "Components, m", "RMSE", y={"rangemode": "tozero"}, marks=marks)


def weights(values: Floats, m: int) -> go.Figure:
    """One face's weights: the m in use, and a few of those left out."""
    shown = values[: max(20, m + m // 4)]
    # Stems drawn as one broken line, since a thousand separate bars are slow to paint.
    x = np.arange(1, len(shown) + 1).repeat(3)
    y = np.outer(shown, [0, 1, np.nan]).ravel()
    width = float(np.clip(300 / len(shown), 1, 10))
    traces = [
        line(name, x[part], y[part], colour, "component %{x}<br>weight %{customdata:.6~g}")
        | {"mode": "lines", "line": {"color": colour, "width": width}}
        | {"customdata": shown.repeat(3)[part]}
        for name, part, colour in [
            ("Used", slice(0, 3 * m), BLUE),
            ("Left out", slice(3 * m, None), GREY),
        ]
    ]
    return chart(traces, "Component", "Weight", showlegend=True)
