"""Charts of who is recognised, and of what counts as a face."""

from collections.abc import Mapping
from math import log10

import numpy as np
import plotly.graph_objects as go
from plotly.colors import hex_to_rgb

from eigencore.figures.following import Axis, chart_at
from eigencore.figures.style import BLUE, ORANGE, Spec, as_text, chart, line, mark
from eigencore.images import Floats
from eigencore.recognition import Confusion, Curve, Unknowns

MATRIX_SIDE = 560  # of the confusion matrix, in pixels


def accuracy(curves: Mapping[str, Curve], m: int, most: int = 0) -> go.Figure:
    """Accuracy against m, on a log axis since most happens early.

    A curve that ends before m = `most` goes on as a dotted line, since more changes nothing.
    """
    most = max(2, m, most, *(len(curve.m) for curve in curves.values()))
    traces, tails = [], []
    for (name, curve), colour in zip(curves.items(), [BLUE, ORANGE], strict=False):
        hover = "m = %{x}<br>%{y:.1%}"
        traces.append(line(name, curve.m, curve.accuracy, colour, hover, mode="lines"))
        if 0 < len(curve.m) < most:
            ends = np.array([curve.m[-1], most])
            tail = line(name, ends, curve.accuracy[[-1, -1]], colour, hover, mode="lines")
            tails.append(tail | {"line": {"color": colour, "dash": "dot"}, "showlegend": False})
    ticks = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000]
    settings = {"type": "log", "tickvals": ticks, "range": [-0.02, 1.02 * log10(most)]}
    axis = Axis(most, most**0.6, "Components kept, m", settings)
    y = {"tickformat": ".0%", "range": [0, 1.03]}
    return chart_at(m, traces + tails, [axis], "Named correctly", low=True, y=y, height=330)


def confusion(matrix: Confusion) -> go.Figure:
    """Who was taken for whom: right answers in blue, mistakes in orange."""
    names = [as_text(name) for name in matrix.names]
    is_right = np.eye(len(names), dtype=bool)
    font = {"size": min(14, MATRIX_SIDE // len(names) - 1)}  # so that every name has room
    traces = [
        {
            "type": "heatmap",
            "x": names,
            "y": names,
            "z": np.where(cells & (matrix.counts > 0), matrix.counts, np.nan),
            "zmin": 0,
            "colorscale": [[0, f"rgba{(*hex_to_rgb(colour), 0.35)}"], [1, colour]],
            "showscale": False,
            "text": np.where(cells & (matrix.counts > 0), matrix.counts.astype(str), ""),
            "texttemplate": "%{text}",
            "textfont": font,  # or Plotly would measure every count to find a size
            "hoverongaps": False,
            "hovertemplate": "%{y} taken for %{x}: %{z}<extra></extra>",
        }
        for cells, colour in [(is_right, BLUE), (~is_right, ORANGE)]
    ]
    short = {name: _shortened(name) for name in matrix.names}
    square: Spec = {
        "type": "category",
        "constrain": "domain",
        "showgrid": True,  # leads the eye from a mistake to its two names
        "tickson": "boundaries",
        "ticklen": 3,
        "dtick": 1,
        "tickfont": font,
        "labelalias": {as_text(name): as_text(short[name]) for name in matrix.names},
    }
    x = square | {"tickangle": -90}
    y = square | {"tickangle": 0, "autorange": "reversed", "scaleanchor": "x"}
    # To place an axis's own title, Plotly measures every name, which triples the time to draw.
    away = 36 + round(0.55 * font["size"] * max(map(len, short.values())))
    title = {"xref": "x domain", "yref": "y domain", "showarrow": False}
    title |= {"xanchor": "center", "yanchor": "middle"}
    titles = [
        title | {"text": "The name given", "x": 0.5, "y": 0, "yshift": -away},
        title | {"text": "The person shown", "x": 0, "y": 0.5, "xshift": -away, "textangle": -90},
    ]
    margin = {"l": away + 20, "r": 24, "t": 24, "b": away + 20}
    height = MATRIX_SIDE + margin["t"] + margin["b"]
    return chart(traces, "", "", x=x, y=y, annotations=titles, margin=margin, height=height)


def _shortened(name: str) -> str:
    """Both ends stay, since long names often differ only in a number at the end.

    >>> _shortened("Introduction to linear algebra, student 12")
    'Introduction to…a, student 12'
    """
    return name if len(name) <= 29 else f"{name[:15]}…{name[-13:]}"


def error_rates(unknowns: Unknowns, threshold: float) -> go.Figure:
    """False accepts and false rejects against the threshold."""
    x = np.linspace(0, unknowns.thresholds[-1], 300)
    hover = "threshold %{x:.4~g}<br>%{y:.1%}"
    traces = [
        line("Strangers accepted", x, unknowns.false_accept(x), ORANGE, hover),
        line("Known people rejected", x, unknowns.false_reject(x), BLUE, hover),
    ]
    marks = [mark("x", threshold, f"{threshold:.4g}", before=threshold > 0.6 * x[-1])]
    return chart(
        traces,
        "Threshold on the distance",
        "Share of their faces",
        y={"tickformat": ".0%"},
        marks=marks,
    )


def distances(real: Floats, limit: float, yours: float) -> go.Figure:
    """One picture's distance from face space, among those of real faces."""
    traces: list[Spec] = [
        {"type": "histogram", "name": "Real faces", "x": real, "marker": {"color": BLUE}},
        {"type": "scatter", "name": "This picture", "x": [yours], "y": [1], "mode": "markers"}
        | {"marker": {"color": ORANGE, "size": 20, "symbol": "diamond"}},
    ]
    x = {"range": [0, 1.15 * max(yours, limit * 1.2)]}
    marks = [mark("x", limit, "not a face →")]
    return chart(traces, "Distance from face space", "Faces", x=x, marks=marks, height=260)
