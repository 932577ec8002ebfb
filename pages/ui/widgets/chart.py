"""Plotly figures on a page."""

import json
from pathlib import Path

import plotly
import plotly.graph_objects as go
import streamlit as st
from streamlit.components.v1 import declare_component

from pages.ui.state import choices
from pages.ui.widgets.component import mount


def plot(figure: go.Figure, name: str, *, choice: str | None = None, least_width: int = 0) -> None:
    """A chart that can be saved as a PNG. A click sets `choice` to the point's `customdata`.

    `st.plotly_chart` builds a changed chart from nothing, twice over, losing its zoom, and it
    reports no clicks in 3-D. Ours updates the chart in place.
    """
    # Declaring a folder is Streamlit's one way to serve a file that lies outside the app's.
    folder = declare_component("plotly", path=Path(plotly.__file__).with_name("package_data"))
    about = {
        "name": name,
        "script": f"component/{folder.name}/plotly.min.js",
        "clicks": bool(choice),
        "least_width": least_width,
    }
    key = f"chart-{name}".replace(" ", "-")
    mount(
        "chart",
        key=key,
        data=f"[{json.dumps(about)},{figure.to_json(validate=False)}]".encode(),
        height=figure.layout.height,
        isolated=False,  # Plotly puts its styles in the page's head
        on_clicked_change=lambda: choices.choose(**{str(choice): st.session_state[key]["clicked"]}),
    )
