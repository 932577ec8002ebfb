"""Faces as points on two or three components."""

from collections.abc import Mapping, Sequence
from math import ceil

import numpy as np
import plotly.graph_objects as go

from eigencore.figures.style import BLUE, GREY, ORANGE, PEOPLE, Spec, as_text, chart
from eigencore.figures.turning import on_axes, seen, turning_chart
from eigencore.images import Array, Floats, Shape

MOST_SVG_POINTS = 20_000  # WebGL is slow to start, and pays only above this
FEW_POINTS = 100  # so few seldom overlap, and can be drawn boldly
THUMBNAIL_CELLS = (13, 7)  # how many thumbnails span the points, across and down


def scatter(
    points: Floats,
    titles: Sequence[str],
    names: Array,
    highlighted: Sequence[str],
    chosen: int,
) -> go.Figure:
    """(n, 2 or 3) points, with the faces of some people in colour, and one ringed.

    `names` says whom each face shows, and is empty where that is unknown. A point's `customdata`
    is its face. The `uid` of each trace of dots starts with "crowd", for the app's crowd.js.
    """
    is_3d = points.shape[1] == 3
    kind = "scattergl" if len(points) > MOST_SVG_POINTS and not is_3d else "scatter"
    scale = 0.5 if len(points) > 5000 else 0.8 if len(points) > 1000 else 1

    people, person_of = np.unique(names, return_inverse=True)
    texts = np.array([as_text(name) for name in people])[person_of]

    places = on_axes(points) if is_3d else points

    def coordinates(faces: Array) -> Spec:
        if is_3d:
            return seen(places[faces])
        return dict(zip("xy", places[faces].T.astype(np.float32), strict=True))

    def dots(name: str, faces: Array, size: float, marker: Spec) -> Spec:
        return coordinates(faces) | {
            "type": kind,
            "mode": "markers",
            "name": as_text(name),
            "customdata": faces,
            "marker": {"size": size * scale} | marker,
            "text": texts[faces],
            "hovertemplate": "face %{customdata}  %{text}<extra></extra>",
        }

    groups = {name: np.flatnonzero(names == name) for name in highlighted if name}
    others = np.flatnonzero(~np.isin(names, list(groups)))
    rest, colour = ("Others", GREY) if groups else ("Faces", BLUE)
    if is_3d and (step := ceil(len(others) / MOST_SVG_POINTS)) > 1:  # or it could not be turned
        rest, others = f"{rest} (one in {step})", others[::step]
    size, opacity = (6, 0.45) if len(points) > FEW_POINTS else (10, 0.8)
    traces = (
        [dots(rest, others, size, {"color": colour, "opacity": opacity})] if len(others) else []
    )
    for place, (name, faces) in enumerate(groups.items()):
        traces.append(dots(name, faces, 11, {"color": PEOPLE[place % len(PEOPLE)]}))
    traces = [trace | {"uid": f"crowd{place}"} for place, trace in enumerate(traces)]
    ring = {"symbol": "circle-open", "color": GREY, "line": {"width": 3}}
    traces.append(dots(f"Face {chosen}", np.array([chosen]), 22, ring))
    traces[-1] |= {"hovertemplate": None, "hoverinfo": "skip"}  # it would hide the points within
    traces[-1]["uid"] = "ring"  # a trace without one inherits that of the last trace in its place

    look: Spec = {"height": 505 if is_3d else 530, "showlegend": len(groups) <= len(PEOPLE)}
    look["uirevision"] = "".join(titles)
    if is_3d:
        return turning_chart(traces, points, titles, chosen, **look)
    return chart(traces, *titles, **look)


def with_eigenfaces(figure: go.Figure, across: str, up: str) -> go.Figure:
    """Put these image URIs at the far ends of the x and y axes of a flat `scatter`.

    A drag no longer zooms, so that the app can use it to show the face at any point.
    """
    # An image fits within its box, so the height alone sets its size.
    box = {"xref": "paper", "yref": "paper", "sizex": 0.24, "sizey": 0.17, "xanchor": "right"}
    figure.layout.images = [
        box | {"source": across, "x": 1, "y": -0.07, "yanchor": "top"},
        box | {"source": up, "x": 0, "y": 1.03, "yanchor": "bottom"},
    ]
    return figure.update_layout(margin={"t": 76, "b": 88}, legend_x=0.02, dragmode=False)


def with_thumbnails(
    figure: go.Figure, points: Floats, pictures: Mapping[int, str], shape: Shape, chosen: int
) -> go.Figure:
    """Lay image URIs, by face, over a flat `scatter` of these points. Each is named after its face.

    `shape` is the pictures' height and width, and `chosen` is the ringed face.
    """
    cell = np.ptp(points, axis=0) / THUMBNAIL_CELLS
    box = {"xref": "x", "yref": "y", "xanchor": "center", "yanchor": "middle", "layer": "above"}
    box |= dict(zip(("sizex", "sizey"), cell, strict=True))
    figure.layout.images += tuple(
        box | {"source": source, "name": str(face), "x": points[face, 0], "y": points[face, 1]}
        for face, source in pictures.items()
    )
    # The ring is drawn again, since pictures cover the points.
    r = 34 if chosen in pictures else 11
    ring = {"x0": -r, "x1": r, "y0": -r, "y1": r, "xsizemode": "pixel", "ysizemode": "pixel"}
    x, y = points[chosen]
    figure.add_shape(
        ring | {"type": "circle", "xanchor": x, "yanchor": y, "line": {"color": ORANGE}}
    )
    figure.data[-1].visible = False
    ranges = np.stack([points.min(axis=0) - 0.6 * cell, points.max(axis=0) + 0.6 * cell]).T.tolist()
    return figure.update_layout(
        xaxis={"range": ranges[0], "zeroline": False},
        yaxis={"range": ranges[1], "zeroline": False, "showgrid": False},
        hovermode=False,  # it would name points that a picture hides
        uirevision=f"{figure.layout.uirevision} with pictures",
        meta={"aspect": shape[1] / shape[0]},
    )
