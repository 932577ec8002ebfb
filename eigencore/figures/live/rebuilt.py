"""Faces rebuilt or repaired by either model, following the slider for m."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from eigencore import lab
from eigencore.appearance import Appearance
from eigencore.figures.live.projection import FEWEST_STOPS, counts_at, m_slider, stop_values
from eigencore.figures.live.scene import Motion, Scene, make_scene
from eigencore.images import Array, Floats
from eigencore.pca import Model
from eigencore.rules import Rule

type Draw = Callable[[Sequence[int]], Floats]  # gives an image for each m, in ascending order


@dataclass(frozen=True)
class Way:
    """One model's way of drawing a face from m numbers."""

    most: int  # it has no more components than this
    draw: Draw
    hidden: lab.Mask | None = None  # where it draws only these pixels, and copies the others

    def at(self, counts: Sequence[int]) -> Floats:
        return self.draw([min(m, self.most) for m in counts])

    def error(self, image: Array, truth: Array) -> str:
        """The RMSE of the pixels that it drew."""
        if self.hidden is None or not self.hidden.any():
            return f"{lab.rmse(image, truth):.3g}"
        return f"{lab.rmse(image[self.hidden], truth[self.hidden]):.3g} in the patch"


def from_weights(model: Model | Appearance, weights: Floats) -> Way:
    """Draws the face that has the first m of these weights."""
    return Way(len(weights), partial(Appearance.of(model).build_up, weights))


def from_visible(model: Model | Appearance, image: Array, hidden: lab.Mask) -> Way:
    """Fills the hidden pixels in, from m components fitted to the others."""
    model = Appearance.of(model)
    if model.shapes is None:
        most = min(model.rank, lab.MOST_FILL_COMPONENTS)
        weights_at = lab.ridge(model.textures, image, hidden, most)
        guess = Way(most, lambda counts: model.combine(weights_at(counts)))
    else:
        guess = from_weights(model, model.project(image, hidden=hidden))
    return Way(guess.most, lambda counts: lab.patched(image, hidden, guess.draw(counts)), hidden)


def scene(pixels: Model, rule: Rule, truth: Array, ways: Mapping[str, Way]) -> Scene:
    """A slider for m that draws every way at once. `pixels` turns the rule into m."""
    last = max(way.most for way in ways.values())
    values = stop_values(last, rule, FEWEST_STOPS)  # each is drawn and sent anew for every face
    counts = counts_at(pixels, rule, values)
    frames = list(zip(*(way.at(counts) for way in ways.values()), strict=True))
    slider = m_slider(
        pixels,
        rule,
        values,
        lambda m: readout(m, truth, ways, frames[counts.index(m)]),
        lambda m: [(len(ways) * counts.index(m), 1)],
    )
    return make_scene([slider], [image for frame in frames for image in frame])


def motions(ways: Mapping[str, Way]) -> list[Motion]:
    """How each way's panel follows the scene."""
    return [Motion(skip=place) for place in range(len(ways))]


def readout(m: int, truth: Array, ways: Mapping[str, Way], images: Sequence[Array] | Array) -> str:
    """Such as "m = 60 · RMSE 14.2 with shape and texture, 17 with pixels"."""
    errors = [
        f"{way.error(image, truth)} with {name.lower()}"
        + (f" (which stops at m = {way.most})" if m > way.most else "")
        for (name, way), image in zip(ways.items(), images, strict=True)
    ]
    return f"m = {m} · RMSE {', '.join(errors)}"
