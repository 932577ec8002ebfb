"""Plotly figures on a page."""

import json

import plotly.graph_objects as go

from pages.ui.state.kinds import Choice
from pages.ui.widgets.component import mount


def plot(
    figure: go.Figure, name: str, *, choice: Choice[int] | None = None, least_width: int = 0
) -> None:
    """A chart that can be saved as a PNG. A click sets `choice` to the point's `customdata`.

    `st.plotly_chart` builds a changed chart from nothing, twice over, losing its zoom, and it
    reports no clicks in 3-D. Ours updates the chart in place.
    """
    about = {"name": name, "choice": choice and choice.name, "least_width": least_width}
    mount(
        "chart",
        key=f"chart-{name}".replace(" ", "-"),
        data=f"[{json.dumps(about)},{figure.to_json(validate=False)}]".encode(),
        height=figure.layout.height,
    )
