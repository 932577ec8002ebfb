"""The lesson's live views. Each has one slider, and a picture at every stop for each panel."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from math import ceil, sqrt

import numpy as np

from eigencore import compression
from eigencore.faces import Faces
from eigencore.figures.live.projection import m_slider
from eigencore.figures.live.scene import Motion, Scene, Slider, Stop, make_scene
from eigencore.figures.panels import Panel
from eigencore.figures.pixels import Limits, around_zero
from eigencore.figures.style import rounded
from eigencore.images import Floats, shape_within, shrink
from eigencore.lesson import bases
from eigencore.lesson.directions import Search
from eigencore.lesson.parts import NMF, Found
from eigencore.lesson.shifting import Shifted
from eigencore.pca import Model
from eigencore.rules import COUNT

PANEL_PIXELS = 80_000
M_STOPS = (
    *(*range(13), 14, 16, 18, *range(20, 60, 5), *range(60, 100, 10)),
    *(100, 125, 150, 200, 300, 500, 1000),
)


@dataclass(frozen=True)
class Film:
    """Panels that follow one slider."""

    slider: Slider
    reels: list[Panel]  # each image is a stack of float32: one for every stop, or one for them all
    scene: Scene

    def nearest(self, value: float) -> int:
        """The index of the stop that is closest to this value."""
        return int(np.argmin([abs(stop.value - value) for stop in self.slider.stops]))

    def panels(self, index: int) -> list[Panel]:
        """What is on show at one stop."""
        return [replace(reel, image=reel.image[index % len(reel.image)]) for reel in self.reels]

    @property
    def motions(self) -> list[Motion | None]:
        """For each panel, where its layers start in the scene; None if it keeps still."""
        lengths = [len(reel.image) if len(reel.image) > 1 else 0 for reel in self.reels]
        return [Motion(skip=sum(lengths[:i])) if n else None for i, n in enumerate(lengths)]


def m_stops(most: int, m: int) -> tuple[int, ...]:
    """Where a slider from 0 to `most` stops, `m` included.

    >>> m_stops(17, 15)[-5:]
    (12, 14, 15, 16, 17)
    """
    return tuple(sorted({m, most, *(count for count in M_STOPS if count < most)}))


def search(found: Search, name: str) -> Film:
    """u and S u, from noise to the eigenface. `name` is the choice that the slider sets.

    >>> from eigencore import fit, sample
    >>> from eigencore.lesson import directions
    >>> search(directions.search(fit(sample()), 0), "turn").slider.stops[-1].text
    'u keeps 18.2% of the variance · S u lines up with u'
    """
    texts = [
        f"u keeps {_percent(share)} of the variance · "
        + (f"S u points {gap:.0f}° away from u" if gap >= 0.5 else "S u lines up with u")
        for share, gap in zip(found.shares, found.gaps, strict=True)
    ]
    limits = around_zero(1.1 * found.directions[-1])
    ticks = {0: "noise", len(texts) - 1: "eigenface"}
    return _film(
        _even_slider(name, "Turn", range(len(texts)), texts, ticks),
        Panel("The direction u", found.directions, limits, "grey"),
        Panel("The direction of S u", found.products, limits, "grey"),
    )


def growing_sum(faces: Faces, model: Model, face: int, counts: Sequence[int]) -> Film:
    """One more term joins the sum, at each of these ascending values of m from 1 up.

    >>> from eigencore import fit, sample
    >>> growing_sum(sample(), fit(sample()), 0, [1, 2]).slider.stops[0].text
    'Term 1 is 1,377 × eigenface 1 · error 35.2'
    """
    image, limits = faces.images[face], faces.value_range
    weights = model.project(image, counts[-1])
    after = compression.build_up(model, weights, counts)
    newest = np.subtract(counts, 1)
    terms = (model.eigenfaces[newest].T * weights[newest]).T
    errors = compression.face_errors(model, image, weights)

    def text(k: int) -> str:
        return f"Term {k} is {rounded(weights[k - 1])} × eigenface {k} · error {errors[k]:.3g}"

    slider = m_slider(model, COUNT, counts, text)
    # That track starts at 0, and this one at 1.
    start = slider.stops[0].at if len(counts) > 1 else 0
    stops = [replace(stop, at=(stop.at - start) / (1 - start)) for stop in slider.stops]
    ticks = [(0.0, "1"), *(((at - start) / (1 - start), m) for at, m in slider.ticks[1:])]
    return _film(
        replace(slider, stops=stops, ticks=ticks, field={"min": 1, "max": model.rank, "step": 1}),
        Panel("The sum so far", after - terms, limits, "grey"),
        Panel("+ one more term", terms, None, "grey"),
        Panel("= the new sum", after, limits, "grey"),
        Panel("The real face", image[None], limits, "grey"),
    )


def three_bases(faces: Faces, model: Model, face: int, counts: Sequence[int]) -> Film:
    """One face from each of the three bases, at each of these ascending values of m.

    >>> from eigencore import fit, sample
    >>> [panel.title for panel in three_bases(sample(), fit(sample()), 9, [0, 50]).panels(1)]
    ['Random directions', 'Cosines', 'Eigenfaces', 'Real (unseen) face']
    """
    image, limits = faces.images[face], faces.value_range
    reels, errors = [], {}
    for name, basis in bases.rivals(model).items():
        reels.append(Panel(name, bases.rebuild(basis, model.mean, image, counts), limits, "grey"))
        errors[name] = bases.errors(basis, model.mean, image[None])

    def text(k: int) -> str:
        return f"Error with m = {k}: " + _listed({name: errors[name][k] for name in errors})

    kind = "unseen" if faces.is_test[face] else "training"
    real = Panel(f"Real ({kind}) face", image[None], limits, "grey")
    return _film(m_slider(model, COUNT, counts, text), *reels, real)


def patterns(found: Found, name: str) -> Film:
    """Each method's patterns on a sheet of its own, for more and more of them.

    >>> from eigencore.lesson.parts import fixed_parts
    >>> patterns(fixed_parts(np.eye(6).reshape(6, 2, 3)), "patterns").panels(0)[0].image.shape
    (12, 15)
    """
    counts = list(next(iter(found.values())))
    side = ceil(sqrt(counts[-1]))
    reels = []
    for method, by_count in found.items():
        low, lines = (0, 0.5) if method == NMF else (-1, -1)
        sheets = [_sheet(parts.patterns, side, lines) for parts in by_count.values()]
        reels.append(Panel(method, np.stack(sheets), (low, 1), "grey"))
    texts = [
        f"Error with m = {m}: " + _listed({method: found[method][m].error for method in found})
        for m in counts
    ]
    slider = _even_slider(name, "Patterns", counts, texts, {m: str(m) for m in counts})
    return _film(slider, *reels)


def shift(shifted: Shifted, limits: Limits, name: str) -> Film:
    """The face slides sideways, and its projection tries to follow.

    >>> from eigencore import fit, sample
    >>> from eigencore.lesson.shifting import shift_and_project
    >>> film = shift(shift_and_project(fit(sample()), sample().images[0]), (0, 255), "shift")
    >>> film.slider.stops[film.nearest(5)].text
    'Moved 5 pixels to the right · error 18.2'
    """
    missed = shifted.images - shifted.projections
    reach = (limits[1] - limits[0]) / 3
    texts = [
        f"{_moved(pixels)} · error {error:.3g}"
        for pixels, error in zip(shifted.shifts, shifted.errors, strict=True)
    ]
    first, last = shifted.shifts[0], shifted.shifts[-1]
    ticks = {first: "left", 0: "in place", last: "right"}
    return _film(
        _even_slider(name, "Shift", shifted.shifts, texts, ticks),
        Panel("The face", shifted.images, limits, "grey"),
        Panel(f"Rebuilt with m = {shifted.m}", shifted.projections, limits, "grey"),
        Panel("What is missed", missed, (-reach, reach), "red-blue"),
    )


def _film(slider: Slider, *reels: Panel) -> Film:
    stops = [replace(stop, terms=[(index, 1)]) for index, stop in enumerate(slider.stops)]
    slider = replace(slider, stops=stops, play=True)
    # No panel here is wide enough to show more pixels, and a film holds a hundred pictures.
    size = shape_within(reels[0].image.shape[1:], PANEL_PIXELS)
    kept = [replace(reel, image=shrink(reel.image, size).astype(np.float32)) for reel in reels]
    layers = [image for reel in kept if len(reel.image) > 1 for image in reel.image]
    return Film(slider, kept, make_scene([slider], layers))


def _even_slider(
    name: str, label: str, values: Sequence[int], texts: Sequence[str], ticks: Mapping[int, str]
) -> Slider:
    """Evenly spaced stops. Each tells its index to the charts that follow the drag."""
    places = dict(zip(values, np.linspace(0, 1, len(values)).tolist(), strict=True))
    stops = [
        Stop(value, places[value], texts[index], m=index) for index, value in enumerate(values)
    ]
    return Slider(name, label, stops, [(places[value], text) for value, text in ticks.items()])


def _sheet(pictures: Floats, side: int, lines: float) -> Floats:
    """A square of pictures, each scaled to reach 1, that grows from its top left corner."""
    height, width = (length + 2 for length in pictures.shape[1:3])
    sheet = np.zeros((side * height, side * width, *pictures.shape[3:]))
    cells = sorted(np.ndindex(side, side), key=max)
    for (row, column), picture in zip(cells, pictures, strict=False):
        tile = sheet[row * height : (row + 1) * height, column * width : (column + 1) * width]
        tile[:] = lines
        tile[1:-1, 1:-1] = picture / (np.abs(picture).max() or 1)
    return sheet


def _listed(errors: Mapping[str, float]) -> str:
    names = (name if name.isupper() else name.lower() for name in errors)
    pairs = zip(names, errors.values(), strict=True)
    return " · ".join(f"{name}\N{NO-BREAK SPACE}{error:.3g}" for name, error in pairs)


def _moved(pixels: int) -> str:
    if not pixels:
        return "Not moved"
    distance = "1 pixel" if abs(pixels) == 1 else f"{abs(pixels)} pixels"
    return f"Moved {distance} to the {'right' if pixels > 0 else 'left'}"


def _percent(share: float) -> str:
    return f"{share:.1%}" if share >= 0.001 else f"{share:.3%}"
