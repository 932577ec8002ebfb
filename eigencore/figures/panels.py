"""Images side by side, each with square pixels and a colorbar."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

import plotly.graph_objects as go

from eigencore.figures.pixels import SCALES, Colours, Limits
from eigencore.images import Array


@dataclass(frozen=True)
class Panel:
    """One upright image and how to colour it."""

    title: str
    image: Array
    limits: Limits | None = None  # None stretches the colours over the image's own values
    colours: Colours = "viridis"


def side_by_side(panels: Sequence[Panel]) -> go.Figure:
    """A row of heatmaps that zoom together and give their values on hover."""
    figure = go.Figure(layout={"height": 440, "margin": {"l": 8, "r": 8, "t": 56, "b": 8}})
    for place, panel in enumerate(panels):
        x, y = (f"{axis}{place + 1 if place else ''}" for axis in "xy")
        left, right = place / len(panels), (place + 0.76) / len(panels)
        low, high = panel.limits or (None, None)
        figure.add_heatmap(
            z=panel.image,
            zmin=low,
            zmax=high,
            name=escape(panel.title),
            xaxis=x,
            yaxis=y,
            colorscale=SCALES[panel.colours],
            colorbar={"x": right, "xanchor": "left", "thickness": 14, "len": 0.85},
            hovertemplate="row %{y}, column %{x}<br>%{z:.6~g}<extra></extra>",
        )
        bare = {"visible": False, "constrain": "domain"}
        figure.layout[x.replace("x", "xaxis")] = bare | {
            "domain": [left, right],
            "anchor": y,
            "constraintoward": "right",
            "matches": "x" if place else None,
        }
        figure.layout[y.replace("y", "yaxis")] = bare | {
            "anchor": x,
            "autorange": "reversed",
            "scaleanchor": None if place else "x",
            "matches": "y" if place else None,
        }
        figure.add_annotation(
            text=escape(panel.title),
            font_size=18,
            showarrow=False,
            x=0.5,
            y=1,
            xref=f"{x} domain",
            yref=f"{y} domain",
            yanchor="bottom",
        )
    return figure
