"""The live view on a page. Streamlit's own sliders report only on release."""

from collections.abc import Sequence
from pathlib import Path

import streamlit as st

from eigencore.figures import live
from eigencore.figures.live.scene import Motion, Values, keyed, make_view
from eigencore.figures.panels import Panel, side_by_side
from pages.ui.state import address
from pages.ui.widgets.chart import plot
from pages.ui.widgets.component import mount

FOLDER = Path(live.__file__).parent


def live_view(
    key: str,
    panels: Sequence[tuple[Panel, Motion | None]],
    scene: bytes | None = None,
    values: Values | None = None,
    *,
    style: str = "",
    **more: object,
) -> None:
    """Show the panels, and the scene's sliders at these `values`.

    A released slider sets the choice of its name. `style` names classes in live.css.
    """
    key = f"{st.session_state.page}-{key}".replace(" ", "-")
    received = address.received() if scene else 0
    shown = make_view(panels, values or {}, key=key, style=style, received=received, **more)
    with st.container(gap=None):
        mount("live", FOLDER, key=key, data=shown)
        if scene:  # an element of its own, since Streamlit does not resend unchanged ones
            mount("live", FOLDER, key=f"{key}-scene", data=keyed(scene, key))


def zoom_button(panels: Sequence[Panel]) -> None:
    """Open the same panels as a Plotly figure."""
    if st.button("Zoom or save", icon=":material/zoom_in:", size="medium"):
        _zoomed(panels)


@st.dialog("Drag to zoom; the camera saves a PNG", width="large")
def _zoomed(panels: Sequence[Panel]) -> None:
    plot(side_by_side(panels), "Faces", least_width=320 * len(panels))
