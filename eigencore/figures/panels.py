"""Images side by side, each with square pixels and a colorbar."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import plotly.graph_objects as go
from PIL import Image

from eigencore.figures.pixels import SCALES, Colours, Limits, data_uri, levels, own_limits
from eigencore.figures.style import as_text
from eigencore.images import Array


@dataclass(frozen=True)
class Panel:
    """One upright image, grey or RGB, and how to colour it."""

    title: str
    image: Array
    limits: Limits | None = None  # None stretches the colours over the image's own values
    colours: Colours = "viridis"  # an RGB image keeps its own


def side_by_side(panels: Sequence[Panel]) -> go.Figure:
    """A row of images that zoom together and give their values on hover."""
    figure = go.Figure(layout={"height": 440, "margin": {"l": 8, "r": 8, "t": 56, "b": 8}})
    for place, panel in enumerate(panels):
        x, y = (f"{axis}{place + 1 if place else ''}" for axis in "xy")
        left, right = place / len(panels), (place + 0.76) / len(panels)
        bar = {"x": right, "xanchor": "left", "thickness": 14, "len": 0.85}
        figure.add_traces([trace.update(xaxis=x, yaxis=y) for trace in _traces(panel, bar)])
        height, width = panel.image.shape[:2]
        bare = {"visible": False, "constrain": "domain", "minallowed": -0.5}
        figure.layout[x.replace("x", "xaxis")] = bare | {
            "domain": [left, right],
            "anchor": y,
            "maxallowed": width - 0.5,
            "constraintoward": "right",
            "matches": "x" if place else None,
        }
        figure.layout[y.replace("y", "yaxis")] = bare | {
            "anchor": x,
            "maxallowed": height - 0.5,
            "autorange": "reversed",
            "scaleanchor": None if place else "x",
            "matches": "y" if place else None,
        }
        figure.add_annotation(
            text=as_text(panel.title),
            font_size=18,
            showarrow=False,
            x=0.5,
            y=1,
            xref=f"{x} domain",
            yref=f"{y} domain",
            yanchor="bottom",
        )
    return figure


def _traces(panel: Panel, colorbar: dict[str, Any]) -> list[Any]:
    low, high = panel.limits or own_limits(panel.image)
    scale = {
        "zmin": low,
        "zmax": high,
        "colorbar": colorbar,
        "name": as_text(panel.title),
    }
    place = "row %{y}, column %{x}<br>"
    if panel.image.ndim == 2:
        hover = place + "%{z:.6~g}<extra></extra>"
        return [
            go.Heatmap(
                z=panel.image, colorscale=SCALES[panel.colours], hovertemplate=hover, **scale
            )
        ]
    # Plotly's images have no colorbar, so a hidden heatmap lends one for the range of the values.
    return [
        go.Heatmap(z=[[low]], colorscale=SCALES["grey"], hoverinfo="skip", **scale),
        go.Image(
            source=data_uri(Image.fromarray(levels(panel.image, (low, high)))),
            hovertemplate=place + "<extra></extra>",
        ),
    ]
