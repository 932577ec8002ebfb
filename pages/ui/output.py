"""Charts and downloads, the same on every page."""

from collections.abc import Callable
from typing import Any

import plotly.graph_objects as go
import streamlit as st


def plot(figure: go.Figure, name: str, **more: Any) -> Any:
    """A chart whose camera button saves it as a PNG of this name."""
    config = {
        "displaylogo": False,
        "modeBarButtonsToRemove": ["select2d", "lasso2d", "autoScale2d", "zoomIn2d", "zoomOut2d"],
        "toImageButtonOptions": {"filename": name.lower().replace(" ", "-"), "scale": 2},
    }
    return st.plotly_chart(figure, key=f"chart-{name}", config=config, alt=name, **more)


def download(label: str, file_name: str, make: Callable[[], bytes]) -> None:
    """A button whose file is made only when it is clicked."""
    st.download_button(label, make, file_name, on_click="ignore", icon=":material/download:")
