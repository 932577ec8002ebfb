"""The live view: images that follow sliders while they are dragged.

Streamlit's sliders report only on release, so Python sends a *scene* ahead: 8-bit image layers,
and for each stop of each slider the weights of the layers to add up. The browser draws those sums
during a drag. On release Python sends the exact images, which also supply the values on hover.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import streamlit as st

from eigencore.figures.panels import Panel, side_by_side
from eigencore.figures.pixels import levels, own_limits, palette
from eigencore.images import Array, shape_within, shrink
from pages.ui.state import choices
from pages.ui.widgets.chart import plot
from pages.ui.widgets.component import mount

SCENE_BYTES = 3_100_000
DRAG_PIXELS = 40_000  # more would not repaint sixty times a second

Terms = Sequence[tuple[int, float]]  # (layer, weight)


@dataclass(frozen=True)
class Stop:
    value: float
    at: float  # its place on the track, from 0 to 1
    text: str
    terms: Terms = ()


@dataclass(frozen=True)
class Slider:
    name: str  # the choice that it sets
    label: str
    stops: Sequence[Stop]
    ticks: Sequence[tuple[float, str]] = ()  # (at, text)
    field: Mapping[str, object] | None = None  # min, max and step of a field to type a value in
    play: bool = False
    icon: str = ""  # an image URI


@dataclass(frozen=True)
class Motion:
    """During a drag, a panel shows its own terms plus `gain` times those of the sliders."""

    gain: float = 1
    terms: Terms = ()


def make_scene(sliders: Sequence[Slider], layers: Sequence[Array] = ()) -> bytes:
    """Pack sliders and (h, w) layers, with fewer pixels if they would be too large to send."""
    if not layers:
        return _pack({"sliders": sliders}, b"")
    shape = shape_within(layers[0].shape, min(DRAG_PIXELS, SCENE_BYTES // len(layers)))
    if shape != layers[0].shape:
        layers = list(shrink(np.stack(layers), shape))
    limits = [own_limits(layer) for layer in layers]
    body = b"".join(levels(*pair).tobytes() for pair in zip(layers, limits, strict=True))
    return _pack({"sliders": sliders, "shape": shape, "limits": limits}, body)


def live_view(
    key: str,
    panels: Sequence[tuple[Panel, Motion | None]],
    scene: bytes | None = None,
    values: Mapping[str, tuple[float, str]] | None = None,
    *,
    style: str = "",
) -> None:
    """Show the panels, and the scene's sliders at these `values`: name -> (value, text).

    A released slider sets the choice of its name. `style` names classes in live.css.
    """
    key = f"{st.session_state.page}-{key}".replace(" ", "-")

    def last_move() -> dict[str, Any]:
        return st.session_state.get(key, {}).get("moved") or {"values": {}, "serial": 0}

    header = {
        "key": key,
        "style": style,
        "values": values or {},
        "serial": last_move()["serial"],
        "panels": [
            {
                "title": panel.title,
                "shape": panel.image.shape,
                "limits": panel.limits,
                "palette": palette(panel.colours).hex(),
                "motion": motion,
            }
            for panel, motion in panels
        ],
    }
    body = b"".join(np.asarray(panel.image, "<f8").tobytes() for panel, _ in panels)
    with st.container(gap=None):
        mount(
            "live",
            key=key,
            data=_pack(header, body),
            on_moved_change=lambda: choices.choose(**last_move()["values"]),
        )
        if scene:  # an element of its own, since Streamlit does not resend unchanged ones
            mount("live", key=f"{key}-scene", data=_pack({"key": key, "is_scene": True}, scene))
    if last_move()["serial"] != header["serial"]:
        # The first run after a dropped connection gets the move, but calls no callbacks.
        choices.choose(**last_move()["values"])
        st.rerun()


def zoom_button(panels: Sequence[Panel]) -> None:
    """Open the same panels as a Plotly figure."""
    if st.button("Zoom or save", icon=":material/zoom_in:", size="medium"):
        _zoomed(panels)


@st.dialog("Drag to zoom; the camera saves a PNG", width="large")
def _zoomed(panels: Sequence[Panel]) -> None:
    plot(side_by_side(panels), "Faces", least_width=320 * len(panels))


def _pack(header: Mapping[str, object], body: bytes) -> bytes:
    """One line of JSON, then raw bytes."""
    return json.dumps(header, default=vars, separators=(",", ":")).encode() + b"\n" + body
