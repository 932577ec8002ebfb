"""The lesson's charts. Each one's mark follows the slider of its step."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import plotly.graph_objects as go

from eigencore.figures.following import Axis, chart_at, whole_axis
from eigencore.figures.style import BLUE, GREEN, GREY, Spec, line
from eigencore.images import Floats
from eigencore.lesson import bases

NAME_HEIGHT = 0.14  # of a low chart
COLOURS = {bases.RANDOM: GREY, bases.COSINES: GREEN, bases.EIGENFACES: BLUE}


def climb(shares: Sequence[float], stop: int) -> go.Figure:
    """The variance that u keeps, on its way from noise to the eigenface."""
    stops, title = np.arange(len(shares)), "Variance kept"
    last = int(stops[-1])
    ticks = {"tickvals": [0, last], "ticktext": ["noise", "eigenface"]}
    axis = Axis(last, 0.6 * last, "How far u has turned", ticks | {"range": [-1, 1.1 * last]})
    curve = line(title, stops, np.array(shares), BLUE, "%{y:.2%}", mode="lines")
    y = {"tickformat": "~p", "rangemode": "tozero"}
    return chart_at(stop, [curve], [axis], title, labels=["u"] * len(stops), y=y, height=340)


def errors(contest: bases.Contest, m: int, title: str) -> go.Figure:
    """Each basis's error against m. `title` says which faces were measured."""
    counts = np.arange(len(contest.curves[bases.EIGENFACES]))
    traces = [
        line(name, counts, curve, COLOURS[name], "m = %{x}<br>error %{y:.3~g}")
        for name, curve in contest.curves.items()
    ]
    measured = f"{contest.measured:,}"
    if contest.measured < contest.available:
        measured += f" of the {contest.available:,}"
    top = 1.08 * contest.curves[bases.RANDOM][0]
    ticks = np.unique(np.linspace(0, counts[-1], 3).round()).tolist()
    (axis,) = whole_axis("", int(counts[-1]))
    return chart_at(
        m,
        traces,
        [replace(axis, settings=axis.settings | {"tickprefix": "m = ", "tickvals": ticks})],
        "",
        labels=[" "] * len(counts),  # the slider says m, and a label would cover the curves
        y={"range": [0, top]},
        title={"text": f"<b>Error on {measured} {title}</b>", "x": 0},
        showlegend=False,
        annotations=_names_at_the_ends(contest.curves, top),
        margin={"l": 40, "r": 88, "t": 26, "b": 24},
        height=176,
    )


def _names_at_the_ends(curves: Mapping[str, Floats], top: float) -> list[Spec]:
    """A short name right of each curve, raised where it would cover a lower one."""
    names, height = [], -NAME_HEIGHT / 2
    for name in sorted(curves, key=lambda name: curves[name][-1]):
        height = max(curves[name][-1] / (top or 1), height + NAME_HEIGHT)
        place = {"xref": "paper", "yref": "paper", "x": 1, "y": height}
        anchors = {"xanchor": "left", "yanchor": "middle", "showarrow": False}
        text = {"text": f"<b>{name.split()[0]}</b>", "font": {"color": COLOURS[name]}}
        names.append(place | anchors | text)
    return names
