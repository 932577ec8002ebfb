"""The live view: images that follow sliders while they are dragged.

Python sends a *scene* ahead: 8-bit image layers, and for each stop of each slider the weights of
the layers to add up. During a drag, live.js draws those sums. On release Python may send the exact
images, which also supply the values under the pointer.
"""

from pathlib import Path

WEB = Path(__file__).with_name("web")
_PARTS = ("live", "drawing", "sliders", "terms", "patch")
SCRIPT = "\n".join((WEB / f"{part}.js").read_text("utf-8") for part in _PARTS)
STYLE = (WEB / "live.css").read_text("utf-8")
