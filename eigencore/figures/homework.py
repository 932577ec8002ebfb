"""The figure of the assignment's `display_image`, from vectors that do not say how they lie."""

from collections.abc import Mapping
from dataclasses import replace
from math import isqrt

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from eigencore.faces import Layout
from eigencore.figures.panels import Panel, side_by_side
from eigencore.images import Array
from eigencore.io import NotImages, infer_layout
from eigencore.io.inference.orientation import stand_upright

# One centred face says too little to tell rows from columns at these sizes, so the courses decide.
COURSE_LAYOUTS = [
    Layout((32, 32), "F"),
    Layout((60, 50)),
    Layout((218, 178), channels="interleaved"),
]
FEWEST_FACES = 20  # to infer a layout with confidence


class ShownFigure(go.Figure):  # type: ignore[misc]
    """A figure that is on screen already, so a notebook does not draw it again as the result."""

    def _ipython_display_(self) -> None:
        pass


def compare(images: Mapping[str, ArrayLike], layout: Layout | None) -> go.Figure:
    """Flat or upright images side by side under their titles. `layout` is for those of its size."""
    arrays = {title: np.asarray(image).squeeze() for title, image in images.items()}
    panels, layouts = [], {layout.size: layout} if layout else {}
    for title, image in arrays.items():
        if image.ndim == 1:
            if image.size not in layouts:
                alike = [other for other in arrays.values() if other.shape == image.shape]
                layouts[image.size] = _layout_of(alike)
            image = layouts[image.size].to_images(image)
        if image.ndim != 2 and image.shape[2:] != (3,):
            raise ValueError(f"{title} must be flat, (h, w) or (h, w, 3), not {image.shape}.")
        panels.append(Panel(title, image.astype(float)))
    figure = side_by_side(panels)
    if len({panel.image.shape[:2] for panel in panels}) > 1:  # each then fills its own panel
        figure.update_xaxes(matches=None)
        figure.for_each_yaxis(lambda axis: axis.update(matches=None, scaleanchor=axis.anchor))
    return figure


def _layout_of(vectors: list[Array]) -> Layout:
    d = len(vectors[0])
    usual = next((layout for layout in COURSE_LAYOUTS if layout.size == d), None)
    if usual and usual.channels != "grey":
        return usual
    # `x[0]` is a view of the whole dataset x, whose many faces show their layout far better.
    dataset = vectors[0].base
    if isinstance(dataset, np.ndarray) and dataset.ndim == 2 and d in dataset.shape:
        rows = dataset if dataset.shape[1] == d else dataset.T
        try:
            if len(rows) >= FEWEST_FACES:
                return infer_layout(rows)
        except NotImages:
            pass
    if usual:
        return usual
    if (side := isqrt(d)) ** 2 == d:
        squares = np.reshape(vectors, (-1, side, side)).astype(float)
        return Layout((side, side), stand_upright({0: squares}, is_stack=True)[1])
    return replace(infer_layout(np.array(vectors)), upside_down=False)
