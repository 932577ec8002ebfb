"""Plotly figures on a page."""

import json

import plotly.graph_objects as go
import plotly.io

from pages.ui.state import address
from pages.ui.state.kinds import Choice
from pages.ui.widgets.component import mount, source
from pages.ui.widgets.save import offer

SCRIPT = source("chart.js", "crowd.js", "turning.js", "gestures.js", "base64.js", "preparing.js")

plotly.io.templates.default = None  # chart.js brings its own, and copying one takes time


def plot(
    figure: go.Figure, name: str, *, choice: Choice[int] | None = None, least_width: int = 0
) -> None:
    """A chart. A click sets `choice` to the point's `customdata`.

    `st.plotly_chart` builds a changed chart from nothing, twice over, and loses its zoom. Ours
    updates the chart in place, and a chart from `figures.following` also follows m's slider during
    a drag.
    """
    about = {"name": name, "choice": choice and choice.name, "least_width": least_width}
    if "follow" in (figure.layout.meta or {}):
        about["received"] = address.received()  # tells an answer to the last drag from older ones
    labels = (shape.label.text or "" for shape in figure.layout.shapes)
    marks = " ".join(label for label in labels if " = " in label)  # such as "m = 60"
    for suffix in ("png", "svg"):
        offer(name, suffix, marks)
    mount(
        "chart",
        SCRIPT,
        key=f"chart-{name}".replace(" ", "-"),
        data=f"[{json.dumps(about)},{figure.to_json(validate=False, remove_uids=False)}]".encode(),
    )
