"""The layers of the scenes on show, which a browser fetches once it has drawn the page.

Within a page they would hold up its first picture, and Streamlit would hash them on every click.
"""

from weakref import WeakValueDictionary

from eigencore.figures.live.scene import Scene
from pages.ui.state.idle import idle

# Weak, so that a scene goes when its store drops it, or when its photo is forgotten.
_offered = WeakValueDictionary[str, Scene]()


def offer_layers(scene: Scene) -> None:
    """Let whoever is sent the scene's id fetch its layers."""
    _offered[scene.id] = scene


def find_layers(scene_id: str) -> bytes:
    """They are made now if need be. Empty if the scene has gone."""
    layers = scene.layers if (scene := _offered.get(scene_id)) else b""
    if not callable(layers):
        return layers
    with idle.drawing():
        return layers()
