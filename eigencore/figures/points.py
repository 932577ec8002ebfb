"""Faces as points on two or three components."""

from collections.abc import Mapping, Sequence

import numpy as np
import plotly.graph_objects as go

from eigencore.figures.style import BLUE, GREY, PEOPLE, Spec, as_text, chart
from eigencore.images import Array, Floats

MOST_SVG_POINTS = 1000  # WebGL is slow to start, and pays only above this


def scatter(
    points: Floats,
    titles: Sequence[str],
    names: Array,
    highlighted: Sequence[str],
    chosen: int,
    thumbnails: Mapping[int, str] | None = None,
) -> go.Figure:
    """(n, 2 or 3) points, with the faces of some people in colour, and one ringed.

    `names` says whom each face shows, and is empty where that is unknown. A point's `customdata`
    is its face. `thumbnails` maps faces to image URIs, in two dimensions.
    """
    is_3d = points.shape[1] == 3
    kind = "scatter3d" if is_3d else "scattergl" if len(points) > MOST_SVG_POINTS else "scatter"
    scale = 0.5 if is_3d or len(points) > 5000 else 0.8 if len(points) > 1000 else 1

    def dots(name: str, faces: Array, size: float, marker: Spec) -> Spec:
        return dict(zip("xyz", points[faces].T.astype(np.float32), strict=False)) | {
            "type": kind,
            "mode": "markers",
            "name": as_text(name),
            "customdata": faces,
            "marker": {"size": size * scale} | marker,
            "text": [as_text(name) for name in names[faces]],
            "hovertemplate": "face %{customdata}  %{text}<extra></extra>",
        }

    groups = {name: np.flatnonzero(names == name) for name in highlighted if name}
    others = np.flatnonzero(~np.isin(names, list(groups)))
    rest = ("Others", GREY) if groups else ("Faces", BLUE)
    traces = (
        [dots(rest[0], others, 6, {"color": rest[1], "opacity": 0 if thumbnails else 0.45})]
        if len(others)
        else []
    )
    for place, (name, faces) in enumerate(groups.items()):
        traces.append(dots(name, faces, 11, {"color": PEOPLE[place % len(PEOPLE)]}))
    ring = {"symbol": "circle-open", "color": GREY, "line": {"width": 3}}
    traces.append(dots(f"Face {chosen}", np.array([chosen]), 22, ring))

    figure = chart(traces, *titles[:2], height=540, showlegend=len(groups) <= len(PEOPLE))
    figure.layout.uirevision = "".join(titles)
    if is_3d:
        axes = zip(("xaxis", "yaxis", "zaxis"), titles, strict=True)
        scene = {axis: {"title": {"text": title}, "nticks": 4} for axis, title in axes}
        camera = {"eye": {"x": 1.5, "y": 1.5, "z": 0.7}, "center": {"z": -0.15}}
        figure.layout.scene = scene | {"aspectmode": "cube", "camera": camera}
        figure.update_layout(margin={"l": 0, "r": 0, "b": 0}, font_size=12)
    elif thumbnails:
        figure.update_xaxes(zeroline=False).update_yaxes(zeroline=False, showgrid=False)
        width, height = np.ptp(points, axis=0) / 10
        centred = {"xref": "x", "yref": "y", "xanchor": "center", "yanchor": "middle"}
        figure.layout.images = [
            centred
            | {"source": source, "sizex": width, "sizey": height, "layer": "below"}
            | dict(zip("xy", points[face], strict=True))
            for face, source in thumbnails.items()
        ]
    return figure
