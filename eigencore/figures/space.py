"""Faces as points on two or three components."""

from collections.abc import Mapping, Sequence
from html import escape

import numpy as np
import plotly.graph_objects as go

from eigencore.figures.style import BLUE, FAINT, GREY, PEOPLE, Spec, chart
from eigencore.images import Array, Floats

MOST_SVG_POINTS = 3000  # WebGL is slow to start, and pays only above this


def scatter(
    points: Floats,
    titles: Sequence[str],
    groups: Mapping[str, Array],
    others: Array,
    chosen: int,
    thumbnails: Mapping[int, str] | None = None,
) -> go.Figure:
    """(n, 2 or 3) points, with named groups of faces in colour, others faint, and one ringed.

    Each point's `customdata` is its face. `thumbnails` maps faces to image URIs, in two dimensions.
    """
    solid = points.shape[1] == 3
    kind = "scatter3d" if solid else "scattergl" if len(points) > MOST_SVG_POINTS else "scatter"
    scale = (0.5 if solid else 1) * (0.6 if len(points) > MOST_SVG_POINTS else 1)

    def dots(name: str, faces: Array, size: float, marker: Spec) -> Spec:
        return dict(zip("xyz", points[faces].T.astype(np.float32), strict=False)) | {
            "type": kind,
            "mode": "markers",
            "name": escape(name),
            "customdata": faces,
            "marker": {"size": size * scale} | marker,
            # The name goes by reference, so that nothing in it is read as a template.
            "hovertemplate": "face %{customdata}<extra>%{fullData.name}</extra>",
        }

    rest = ("Others", FAINT) if groups else ("Faces", BLUE)
    traces = [dots(rest[0], others, 6, {"color": rest[1]})] if len(others) else []
    for place, (name, faces) in enumerate(groups.items()):
        traces.append(dots(name, faces, 11, {"color": PEOPLE[place % len(PEOPLE)]}))
    ring = {"symbol": "circle-open", "color": GREY, "line": {"width": 3}}
    traces.append(dots(f"Face {chosen}", np.array([chosen]), 22, ring))

    figure = chart(traces, *titles[:2], height=540, showlegend=len(groups) <= len(PEOPLE))
    if solid:
        axes = zip(("xaxis", "yaxis", "zaxis"), titles, strict=True)
        figure.layout.scene = {axis: {"title": {"text": title}} for axis, title in axes}
    elif thumbnails:
        width, height = np.ptp(points, axis=0) / 9.5
        centred = {"xref": "x", "yref": "y", "xanchor": "center", "yanchor": "middle"}
        figure.layout.images = [
            centred
            | {"source": source, "sizex": width, "sizey": height, "layer": "below"}
            | dict(zip("xy", points[face], strict=True))
            for face, source in thumbnails.items()
        ]
    return figure
