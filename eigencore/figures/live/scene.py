"""What live.js is sent: a scene of layers and sliders, and the panels to show at rest."""

import json
import secrets
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from eigencore.figures.panels import Panel
from eigencore.figures.pixels import levels, palette
from eigencore.images import LUMA, Array, Shape, shape_within, shrink

SCENE_BYTES = 3_100_000
BLOCK_VALUES = 2**18  # as many as stay in the processor's cache
DRAG_PIXELS = 40_000  # more would not repaint sixty times a second

type Terms = Sequence[tuple[int, float]]  # (layer, weight)
type Values = Mapping[str, tuple[float, str]]  # a slider's name -> (its value, the text beside it)


@dataclass(frozen=True)
class Stop:
    """One position of a slider."""

    value: float
    at: float  # its place on the track, from 0 to 1
    text: str
    terms: Terms = ()
    m: int | None = None  # for the charts that follow the slider


@dataclass(frozen=True)
class Slider:
    name: str
    label: str
    stops: Sequence[Stop]
    ticks: Sequence[tuple[float, str]] = ()  # (at, text)
    field: Mapping[str, object] | None = None  # min, max and step of a field to type a value in
    play: bool = False
    icons: Sequence[str] = ()  # image URIs for its two ends


@dataclass(frozen=True)
class Motion:
    """During a drag, a panel shows its own terms plus `gain` times those of the sliders."""

    gain: float = 1
    terms: Terms = ()
    skip: int = 0  # added to the sliders' layer numbers, so that two panels can differ


@dataclass(frozen=True, eq=False)
class Scene:
    """Sliders, which are shown at once, and the layers that only a drag needs. Both are packed."""

    sliders: bytes
    layers: bytes
    id: str = field(default_factory=lambda: secrets.token_hex(16))  # too long to guess

    def inline(self, key: str) -> bytes:
        """For the view that has this key, with the layers in the message."""
        return _pack({"key": key, "is_scene": True}, self.sliders + self.layers)

    def linked(self, key: str, link: str | None) -> bytes:
        """For the view that has this key, which must fetch any layers by the name `link`."""
        return _pack({"key": key, "is_scene": True, "id": link}, self.sliders)


def make_scene(sliders: Sequence[Slider], layers: Sequence[Array] = (), **more: Any) -> Scene:
    """A scene of these sliders and layers. The keywords are those of `pack_layers`."""
    return Scene(_pack({"sliders": sliders}, b""), pack_layers(layers, **more) if layers else b"")


def pack_layers(
    layers: Sequence[Array],
    shapes: Sequence[Array] = (),
    *,
    budget: int = SCENE_BYTES,
    **more: object,
) -> bytes:
    """Pack layers, with fewer pixels if they would be too large to send.

    `layers` are (h, w) or (h, w, 3). `shapes`, if given, holds an (h, w, 2) displacement for each
    layer: those are summed with the same weights, and the summed picture is warped by the result.
    """
    height, width = layers[0].shape[:2]
    per_pixel = (layers[0].size + (shapes[0].size if shapes else 0)) // (height * width)
    most = min(DRAG_PIXELS, budget // (per_pixel * len(layers)))
    size = shape_within((height, width), most)
    blocks = [*_in_bytes(layers, size), *_in_bytes(shapes, size, size[1] / width)]
    header = {
        "shape": (*size, *layers[0].shape[2:]),
        "count": len(layers),
        "limits": [pair for limits, _ in blocks for pair in limits],
        "luma": LUMA.tolist(),
    }
    return _pack(header | more, b"".join(content for _, content in blocks))


def _in_bytes(
    layers: Sequence[Array], size: Shape, gain: float = 1
) -> Iterator[tuple[list[list[float]], bytes]]:
    """For a block of layers at a time: the limits of each, and their levels at this size.

    Each call of NumPy hands the interpreter to other visitors' threads, so few calls are best.
    """
    step = max(1, BLOCK_VALUES // layers[0].size) if layers else 1
    for start in range(0, len(layers), step):
        block = shrink(np.array(layers[start : start + step]), size)
        rows = block.reshape(len(block), -1)
        low, high = rows.min(axis=1, keepdims=True), rows.max(axis=1, keepdims=True)
        yield (np.hstack([low, high]) * float(gain)).tolist(), levels(rows, (low, high)).tobytes()


def make_view(
    panels: Sequence[tuple[Panel, Motion | None]],
    values: Values,
    exact: bool = True,
    **more: object,
) -> bytes:
    """Pack the exact panels, how each moves in a drag, and where the sliders stand.

    Without `exact`, the panels' images stay behind and the scene draws them at rest too.
    """
    described = [
        {
            "title": panel.title,
            "shape": panel.image.shape,
            "limits": panel.limits,
            "palette": palette(panel.colours if panel.image.ndim == 2 else "grey").hex(),
            "motion": motion,
        }
        for panel, motion in panels
    ]
    body = b"".join(np.asarray(panel.image, "<f8").tobytes() for panel, _ in panels if exact)
    return _pack({"values": values, "panels": described, **more}, body)


def _pack(header: Mapping[str, object], body: bytes) -> bytes:
    """One line of JSON, then raw bytes."""
    return json.dumps(header, default=vars, separators=(",", ":")).encode() + b"\n" + body
