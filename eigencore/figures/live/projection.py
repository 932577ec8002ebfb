"""A face beside its projection, following the slider for m."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from eigencore import compression
from eigencore.figures.live.scene import (
    SCENE_BYTES,
    Motion,
    Scene,
    Slider,
    Stop,
    Terms,
    make_scene,
    pack_layers,
)
from eigencore.figures.panels import Panel
from eigencore.figures.pixels import Colours, Limits, around_zero, thumbnail
from eigencore.figures.style import rounded
from eigencore.images import Array, Floats, to_grey
from eigencore.pca import Model
from eigencore.rules import COUNT, Rule, last_component

FEWEST_STOPS = 80  # large faces give up stops down to about this many, and then pixels
STRIP = (0, 1, 2, 5, 10, 20, 50, 100, 200, 400)
IMAGE, MEAN, FIRST_FRAME = 0, 1, 2  # the scene's layers
FIRST_TERMS = 6  # of the written sum; the newest one follows them

type Icons = Callable[[tuple[int, ...]], dict[int, str]]  # as `icons_of`, for one model


@dataclass(frozen=True)
class Subject:
    """An image, and all about its projection that does not depend on m."""

    image: Array
    weights: Floats
    errors: Floats  # the RMSE at each m
    peak: float | None = None  # the full scale, where the readout gives PSNR

    @classmethod
    def of(cls, model: Model, image: Array, peak: float | None = None) -> Subject:
        """Project the image."""
        weights = model.project(image)
        return cls(image, weights, compression.face_errors(model, image, weights), peak)

    def readout(self, model: Model, m: int) -> str:
        """The line above the slider."""
        return readout(model, m, self.errors, self.peak)


def scene(model: Model, subject: Subject, rule: Rule) -> Scene:
    """This rule's slider. It comes without its `layers`, which take longer than all else."""
    values, counts = _stops(model, rule)
    layer = {m: place for place, m in enumerate(counts, FIRST_FRAME)}
    text = partial(subject.readout, model)
    return make_scene([m_slider(model, rule, values, text, lambda m: [(layer[m], 1)])])


def layers(model: Model, subject: Subject, rule: Rule, icons: Icons | None = None) -> bytes:
    """The projection at every stop of that slider. With `icons`, the written sum too."""
    _, counts = _stops(model, rule)
    frames = compression.build_up(model, subject.weights, counts)
    terms = icons and written_sum(subject.weights, counts, icons)
    return pack_layers([subject.image, model.mean, *frames], sum=terms)


def panels(
    model: Model,
    subject: Subject,
    m: int,
    limits: Limits,
    *,
    residual: bool = False,
    centred: bool = False,
    colours: Colours = "grey",
    title: str = "Original",
    rebuilt: Floats | None = None,
) -> list[Panel]:
    """The image, its projection and perhaps their difference. `rebuilt` saves projecting."""
    image = subject.image
    projection = model.combine(subject.weights[:m]) if rebuilt is None else rebuilt
    offset, scale = (model.mean, None) if centred else (0, limits)
    shown = [
        Panel(title, image - offset, scale, colours),
        Panel("Projection", projection - offset, scale, colours),
    ]
    if residual:
        first, now = image - model.mean, image - projection
        name = "Residual"
        if image.ndim == 3:
            first, now, name = to_grey(first), to_grey(now), "Residual in brightness"
        # One scale for every m, so that the residual is seen to fade.
        reach = around_zero(first) if first.any() else (-1, 1)
        shown.append(Panel(name, now, reach, "red-blue"))
    return shown


def motions(centred: bool) -> list[Motion | None]:
    """How those three panels follow the `scene`."""
    return [None, Motion(1, [(MEAN, -centred)]), Motion(-1, [(IMAGE, 1)])]


def icons_of(
    model: Model, components: Sequence[int], limits: Limits, pixels: int = 2600
) -> dict[int, str]:
    """These eigenfaces, counted from 1, as image URIs. Number 0 is the mean, drawn in `limits`."""
    icons = {0: thumbnail(model.mean, limits, pixels=pixels)} if 0 in components else {}
    numbers = [k for k in components if k]
    for k, image in zip(numbers, model.eigenfaces[[k - 1 for k in numbers]], strict=True):
        icons[k] = thumbnail(image, around_zero(image), pixels=pixels)
    return icons


def written_sum(weights: Floats, counts: Iterable[int], icons: Icons) -> dict[int, tuple[str, str]]:
    """The picture and the weight of the first terms, and of the newest term at each m."""
    shown = tuple(sorted({*range(min(FIRST_TERMS, len(weights)) + 1), *counts}))
    return {k: (icon, _signed(weights[k - 1]) if k else "") for k, icon in icons(shown).items()}


def bare_scene(model: Model, rule: Rule, text: Callable[[int], str]) -> Scene:
    """The slider alone, with this text for each m, for a page with no face to follow it."""
    values = rule.stops or range(model.rank + 1)
    return make_scene([m_slider(model, rule, values, text)])


def m_slider(
    model: Model,
    rule: Rule,
    values: Sequence[float],
    text: Callable[[int], str],
    terms: Callable[[int], Terms] | None = None,
) -> Slider:
    """A slider that stops at these values, given the text and the terms for each m."""
    last = values[-1]
    if rule is COUNT:
        # Most of the change happens in the first components, so they get most of the track.
        def at(value: float) -> float:
            return round(float(np.log1p(value / 8) / np.log1p(last / 8)), 5)

        rounds = (0, 5, 10, 20, 50, 100, 200, 500, 1000, 2000)
        ticks: Sequence[float] = [*(m for m in rounds if at(m) < 0.93), last]
        bounds = {"min": 0, "max": last_component(model) if model.is_partial else last, "step": 1}
    else:

        def at(value: float) -> float:
            return values.index(value) / (len(values) - 1)

        ticks, bounds = rule.ticks, {"min": 0, "max": 1, "step": 0.001}
    counts = (rule.count(model, value) for value in values)
    stops = [
        Stop(value, at(value), text(m), terms(m) if terms else (), m)
        for value, m in zip(values, counts, strict=True)
    ]
    marks = [(at(tick), f"{tick:g}") for tick in ticks]
    return Slider(rule.name, rule.symbol, stops, marks, bounds, play=terms is not None)


def stop_values(rank: int, rule: Rule, room: int) -> Sequence[float]:
    """The rule's stops. A count has every m if there is room, or else ever wider steps."""
    most = max(FEWEST_STOPS, room)
    if rule.stops or rank < most:
        return rule.stops or range(rank + 1)
    dense = most // 3
    return sorted({*range(dense), *map(round, np.geomspace(dense, rank, most - dense))})


def counts_at(model: Model, rule: Rule, values: Sequence[float]) -> list[int]:
    """The different m that the rule gives at these values, in ascending order."""
    return sorted({rule.count(model, value) for value in values})


def readout(model: Model, m: int, errors: Floats | None = None, peak: float | None = None) -> str:
    """Such as "m = 25 · 73.1% of the variance · RMSE 19.2"."""
    kept, is_short = model.variance_kept[m], m < model.rank or model.is_partial
    share = "over 99.9%" if kept >= 0.9995 and is_short else f"{kept:.1%}"
    parts = [f"m = {m}" if m else "m = 0, the mean face", f"{share} of the variance"]
    if errors is not None:
        parts.append(f"RMSE {errors[m]:.3g}")
        if not errors[m]:
            parts.append("exact")
        elif peak:
            parts.append(f"PSNR {compression.psnr(errors[m], peak):.1f} dB")
    return " · ".join(parts)


def readout_after(model: Model, skip: int, m: int) -> str:
    """The `readout` for the m eigenfaces that follow the first `skip`."""
    if not skip:
        return readout(model, m)
    if (last := min(skip + m, model.rank)) <= skip:
        return f"m = {m}"
    used = f"eigenfaces {skip + 1} to {last}" if last > skip + 1 else f"eigenface {last}"
    return f"m = {m} · {used} · {model.variance_ratio[skip:last].sum():.1%} of the variance"


def _stops(model: Model, rule: Rule) -> tuple[Sequence[float], list[int]]:
    values = stop_values(model.rank, rule, SCENE_BYTES // model.mean.size - FIRST_FRAME)
    return values, counts_at(model, rule, values)


def _signed(weight: float) -> str:
    return f"{'−' if weight < 0 else '+'} {rounded(abs(weight))} ×"
