"""Face lab's live views: faces that are weighted sums of a few textures and shapes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from eigencore import lab
from eigencore.appearance import Appearance, warp
from eigencore.figures.live.scene import SCENE_BYTES, Scene, Slider, Stop, Terms, make_scene
from eigencore.figures.pixels import Limits, thumbnail
from eigencore.images import Array, Floats

SCULPTED = 20  # components
REACH = 4  # σ
STRENGTHS = (-1, 0, 1, 2)  # a caricature runs straight between these


@dataclass(frozen=True)
class Mix:
    """Textures and shapes to add up, and the sliders that weigh them."""

    textures: Floats
    shapes: Floats | None  # None for plain pixels
    scene: Scene

    @classmethod
    def of(
        cls, textures: Floats, shapes: Floats, sliders: Sequence[Slider], budget: int = SCENE_BYTES
    ) -> Mix:
        if not shapes.any():
            return cls(textures, None, make_scene(sliders, [*textures], budget=budget))
        return cls(
            textures, shapes, make_scene(sliders, [*textures], shapes=[*shapes], budget=budget)
        )

    def draw(self, terms: Terms) -> Floats:
        """Exactly what the browser draws from these terms."""
        texture, shape = (
            None if layers is None else sum(weight * layers[layer] for layer, weight in terms)
            for layers in (self.textures, self.shapes)
        )
        return (
            np.asarray(texture) if shape is None else warp(np.asarray(texture), np.asarray(shape))
        )


def sculpture(
    model: Appearance,
    weights: Floats,
    limits: Limits,
    photo: Array | None = None,
    budget: int = SCENE_BYTES,
) -> tuple[Mix, Floats]:
    """Sliders c1, c2, ... for the leading components, and where they start, in σ.

    Layer 0 is the face with those sliders at zero, and layer k is one σ of component k. With
    `photo`, layer 0 also keeps the detail that its `weights` miss.
    """
    sigmas = model.sigmas[:SCULPTED]
    leading = np.pad(weights, (0, len(sigmas)))[: len(sigmas)]
    whole = model.parts(weights) if photo is None else model.split(photo)
    steps = model.parts(np.vstack([leading, np.diag(sigmas)]))
    textures, shapes = steps[0] - model.mean, steps[1]
    textures[0], shapes[0] = whole[0] - textures[0], whole[1] - shapes[0]
    sliders = [
        _slider(
            f"c{k}",
            f"Component {k}",
            np.linspace(-REACH, REACH, 20 * REACH + 1),
            lambda at, k=k: sigma_text(model, k, at),
            lambda at, k=k: [(k, at)],
            icons=[thumbnail(end, limits, pixels=2600) for end in lab.along(model, k - 1, [-3, 3])],
        )
        for k in range(1, len(sigmas) + 1)
    ]
    return Mix.of(textures, shapes, sliders, budget), leading / sigmas


def sigma_text(model: Appearance, component: int, sigmas: float) -> str:
    kind = "Shape" if model.is_shape[component - 1] else "Texture"
    name = "Eigenface" if model.shapes is None else kind
    return f"{component}. {name} {sigmas:+z.1f}σ".replace("-", "−")


def morph(model: Appearance, start: Array, end: Array) -> Mix:
    """The slider "blend", from one face to the other."""
    textures, shapes = map(np.array, zip(model.split(start), model.split(end), strict=True))
    slider = _slider("blend", "Blend", np.linspace(0, 1, 101), blend_text, blend_terms, play=True)
    return Mix.of(textures, shapes, [slider])


def blend_terms(share: float) -> Terms:
    return [(0, 1 - share), (1, share)]


def blend_text(share: float) -> str:
    return f"{share:.0%} of the way"


def caricature(model: Appearance, image: Array) -> Mix:
    """The slider "strength", from the opposite face through the mean to an exaggeration."""
    values = np.linspace(STRENGTHS[0], STRENGTHS[-1], 151)
    names = ("opposite", "mean", "the face", "caricature")
    ticks = [(place / 3, name) for place, name in enumerate(names)]
    slider = _slider(
        "strength", "Strength", values, strength_text, strength_terms, play=True, ticks=ticks
    )
    return Mix.of(*lab.caricature_parts(model, image, STRENGTHS), [slider])


def strength_terms(strength: float) -> Terms:
    return [(layer, max(0, 1 - abs(strength - at))) for layer, at in enumerate(STRENGTHS)]


def strength_text(strength: float) -> str:
    return f"{strength:z.2f} × its difference from the mean face".replace("-", "−")


def _slider(
    name: str,
    label: str,
    values: Floats,
    text: Callable[..., str],
    terms: Callable[..., Terms],
    *,
    play: bool = False,
    ticks: Sequence[tuple[float, str]] = (),
    icons: Sequence[str] = (),
) -> Slider:
    places = np.linspace(0, 1, len(values)).round(4).tolist()
    stops = [
        Stop(value, at, text(value), terms(value))
        for value, at in zip(values.round(2).tolist(), places, strict=True)
    ]
    return Slider(name, label, stops, ticks, play=play, icons=icons)
