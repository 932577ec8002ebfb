"""The layers of the scenes on show, which a browser fetches once it has drawn the page.

Within a page they would hold up its first picture, and Streamlit would hash them on every click.
"""

from collections.abc import Callable
from weakref import WeakKeyDictionary, WeakValueDictionary

from eigencore.figures.live.scene import Scene
from pages.ui.state.idle import idle

type MakeLayers = Callable[[], bytes]

# Both are weak, so that a scene goes when its store drops it, or when its photo is forgotten.
_offered = WeakValueDictionary[str, Scene]()
_makers = WeakKeyDictionary[Scene, MakeLayers]()


def offer_layers(scene: Scene, make: MakeLayers | None = None) -> str | None:
    """The name by which a browser can fetch the scene's layers, if there are any.

    `make` is for slow layers, which the scene does not hold. It is called only on request.
    """
    if make:
        _makers[scene] = make
    elif not scene.layers:
        return None
    _offered[scene.id] = scene
    return scene.id


def find_layers(scene_id: str) -> bytes:
    """Empty if the scene has gone."""
    if not (scene := _offered.get(scene_id)):
        return b""
    if make := _makers.get(scene):
        with idle.drawing():
            return make()
    return scene.layers
