"""The one m control, alone or driving a face's projection."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import streamlit as st

import eigencore as ec
from eigencore import compression
from eigencore.figures.panels import Panel
from eigencore.figures.pixels import Colours, own_limits
from eigencore.images import Array, Floats
from pages.ui.state import choices, rules
from pages.ui.state.store import small_results
from pages.ui.state.view import View, model_of, weights_of
from pages.ui.widgets.gallery import gallery, image_tiles
from pages.ui.widgets.live import SCENE_BYTES, Motion, Slider, Stop, live_view, make_scene

FEWEST_STOPS = 80  # large faces give up stops down to about this many, and then pixels
STRIP = (0, 1, 2, 5, 10, 20, 50, 100, 200, 400)


@dataclass(frozen=True)
class Subject:
    """An image, and all about its projection that does not depend on m."""

    image: Array
    weights: Floats
    errors: Floats  # the RMSE at each m
    stages: dict[int, Floats]  # the projection at a few m
    scene: bytes


def m_control(view: View) -> None:
    """The control for a page with no face to follow it."""
    rule = rules.current()
    values = {rule.name: (rule.value(view.model), _readout(view.model, view.m))}
    live_view("m", [], _bare_scene(view.faces, rule.name), values)


def rule_buttons(*, explain: bool = True) -> None:
    """The part of the control that picks the rule."""
    choices.segments("Choose m by", "rule", {name: r.title for name, r in rules.RULES.items()})
    if explain:
        st.caption(rules.current().meaning, width="content")


def live_projection(
    view: View,
    subject: Subject,
    *,
    residual: bool = False,
    centred: bool = False,
    colours: Colours = "grey",
    style: str = "",
) -> list[Panel]:
    """An image beside its projection, which follows the control. Returns the panels."""
    model, m, rule = view.model, view.m, rules.current()
    image, projection = subject.image, model.combine(subject.weights[:m])
    offset, limits = (model.mean, None) if centred else (0, view.faces.value_range)
    # The scene's layers are the image, the mean, and then the projection at each stop.
    panels = [
        (Panel("Original", image - offset, limits, colours), None),
        (Panel("Projection", projection - offset, limits, colours), Motion(1, [(1, -centred)])),
    ]
    if residual:
        # One scale for every m, so that the residual is seen to fade.
        reach = float(np.abs(image - model.mean).max()) or 1
        panel = Panel("Residual", image - projection, (-reach, reach), "red-blue")
        panels.append((panel, Motion(-1, [(0, 1)])))
    text = _readout(model, m, subject.errors, view.faces)
    values = {rule.name: (rule.value(model), text)}
    live_view("projection", panels, subject.scene, values, style=style)
    return [panel for panel, _ in panels]


def chosen_face(view: View) -> Subject:
    """The chosen face, ready for `live_projection`."""
    return _subject_of(view.faces, view.face, rules.current().name)


def growth_strip(
    view: View, subject: Subject, colours: Colours = "grey", *, centred: bool = False
) -> None:
    """The face at a row of growing m."""
    captions = (f"m = {m}" for m in subject.stages)
    offset = view.model.mean if centred else 0
    limits = own_limits(subject.image - offset) if centred else view.faces.value_range
    stages = (stage - offset for stage in subject.stages.values())
    tiles = image_tiles(stages, captions, limits, colours)
    gallery("growth", tiles, len(STRIP), choice=None)


def prepare(faces: ec.Faces, image: Array, weights: Floats, rule_name: str) -> Subject:
    """Project the image at every stop of this rule's slider."""
    model, rule = model_of(faces), rules.RULES[rule_name]
    room = SCENE_BYTES // image.size - len(STRIP) - 2
    values = rule.stops or _counts(model.rank, max(FEWEST_STOPS, room))
    strip = sorted({min(m, model.rank) for m in STRIP})
    counts = sorted({*strip, *(rule.count(model, value) for value in values)})
    errors = compression.face_errors(model, image, weights)
    stops = {
        m: (_readout(model, m, errors, faces), [(layer, 1.0)]) for layer, m in enumerate(counts, 2)
    }
    frames = compression.build_up(model, weights, counts)
    slider = _slider(model, rule, values, stops, play=True)
    stages = {m: frames[counts.index(m)].copy() for m in strip}
    return Subject(
        image, weights, errors, stages, make_scene([slider], [image, model.mean, *frames])
    )


@small_results.remember()
def _subject_of(faces: ec.Faces, face: int, rule_name: str) -> Subject:
    return prepare(faces, faces.images[face], weights_of(faces, face), rule_name)


@small_results.remember()
def _bare_scene(faces: ec.Faces, rule_name: str) -> bytes:
    model, rule = model_of(faces), rules.RULES[rule_name]
    stops = {m: (_readout(model, m), list[tuple[int, float]]()) for m in range(model.rank + 1)}
    return make_scene([_slider(model, rule, rule.stops or list(stops), stops, play=False)])


def _slider(
    model: ec.Model,
    rule: rules.Rule,
    values: Sequence[float],
    stops: dict[int, tuple[str, list[tuple[int, float]]]],
    *,
    play: bool,
) -> Slider:
    """`stops` gives the text and the terms for each m that the values lead to."""
    rank = model.rank
    if rule is rules.COUNT:
        # Most of the change happens in the first components, so they get most of the track.
        def at(value: float) -> float:
            return round(float(np.log1p(value / 8) / np.log1p(rank / 8)), 5)

        rounds = (0, 5, 10, 20, 50, 100, 200, 500, 1000, 2000)
        ticks: Sequence[float] = [*(m for m in rounds if at(m) < 0.93), rank]
        field: dict[str, float] = {"min": 0, "max": rank, "step": 1}
    else:

        def at(value: float) -> float:
            return values.index(value) / (len(values) - 1)

        ticks, field = rule.ticks, {"min": 0, "max": 1, "step": 0.001}
    return Slider(
        rule.name,
        rule.label,
        [Stop(value, at(value), *stops[rule.count(model, value)]) for value in values],
        [(at(tick), f"{tick:g}") for tick in ticks],
        field,
        play,
    )


def _counts(rank: int, most: int) -> list[int]:
    """Every m if there is room; otherwise every small one, and then ever wider steps."""
    if rank < most:
        return list(range(rank + 1))
    dense = most // 3
    return sorted({*range(dense), *map(round, np.geomspace(dense, rank, most - dense))})


def _readout(
    model: ec.Model, m: int, errors: Floats | None = None, faces: ec.Faces | None = None
) -> str:
    kept = model.variance_kept[m]
    share = "over 99.9%" if kept >= 0.9995 and m < model.rank else f"{kept:.1%}"
    parts = [f"m = {m}" if m else "m = 0, the mean face", f"{share} of the variance"]
    if errors is not None and faces is not None:
        psnr = compression.psnr(errors[m], compression.peak(faces))
        parts += [f"RMSE {errors[m]:.3g}", f"PSNR {psnr:.1f} dB" if errors[m] else "exact"]
    return " · ".join(parts)
