"""The live view on a page. Streamlit's own sliders report only on release."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from eigencore.figures import live, slides
from eigencore.figures.live.scene import Motion, Scene, Values, make_view
from eigencore.figures.panels import Panel, side_by_side
from eigencore.figures.pixels import png
from pages.ui.state import address
from pages.ui.state.layers import MakeLayers, offer_layers
from pages.ui.widgets.chart import plot
from pages.ui.widgets.component import mount, source
from pages.ui.widgets.save import offer

SCRIPT = live.SCRIPT + source("layers.js")


def live_view(
    name: str,
    panels: Sequence[tuple[Panel, Motion | None]],
    scene: Scene | None = None,
    values: Values | None = None,
    *,
    make_layers: MakeLayers | None = None,
    style: str = "",
    caption: str | None = None,
    frames: Callable[[], list[slides.Frame]] | None = None,
    **more: Any,
) -> None:
    """Show the panels, and the scene's sliders at these `values`.

    A released slider sets the choice of its name. `style` names classes in live.css. The Save menu
    lists the panels under `name`, with `caption` or else the sliders' text, and animates `frames`.
    """
    key, values = f"{st.session_state.page}-{name}".replace(" ", "-"), values or {}
    received = address.received() if scene else 0
    shown = make_view(panels, values, key=key, style=style, received=received, **more)
    with st.container(gap=None):
        mount("live", SCRIPT, live.STYLE, key=key, data=shown)
        if scene:  # an element of its own, since Streamlit does not resend unchanged ones
            linked = scene.linked(key, offer_layers(scene, make_layers))
            mount("live", SCRIPT, live.STYLE, key=f"{key}-scene", data=linked)

    readout = " · ".join(text for _, text in values.values())
    words = readout if caption is None else caption
    stills, smooth = [panel for panel, _ in panels], "smooth" in style
    if stills:
        about = words or " ".join(panel.title for panel in stills)
        offer(name, "png", about, lambda: png(slides.picture(stills, words, smooth=smooth)))
    if frames:
        about, bounce = words.removesuffix(readout), "bounce" in style  # that is of one frame
        offer(name, "gif", about, lambda: slides.animation(frames(), smooth=smooth, bounce=bounce))


def zoom_button(panels: Sequence[Panel]) -> None:
    """Open the same panels as a Plotly figure."""
    with st.container(width="content"):
        _zoom_button(panels)


@st.fragment  # so that a click need not draw the page again
def _zoom_button(panels: Sequence[Panel]) -> None:
    if st.button("Zoom", icon=":material/zoom_in:", size="medium"):
        _zoomed(panels)


@st.dialog("Drag over a picture to zoom in", width="large")
def _zoomed(panels: Sequence[Panel]) -> None:
    plot(side_by_side(panels), "Zoomed in", least_width=320 * len(panels))
