"""The one m control, alone or driving a face's projection."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any
from weakref import ref

import streamlit as st

import eigencore as ec
from eigencore.compression import build_up, growing_counts, peak
from eigencore.figures.live import projection
from eigencore.figures.live.projection import FIRST_TERMS, STRIP, Subject
from eigencore.figures.live.scene import Scene
from eigencore.figures.panels import Panel
from eigencore.figures.pixels import Colours, own_limits
from eigencore.figures.slides import Frame
from eigencore.rules import COUNT, RULES
from pages.ui.state import choices, datasets
from pages.ui.state.datasets import Dataset
from pages.ui.state.fits import Fit, can_start_early
from pages.ui.state.idle import Task
from pages.ui.state.layers import MakeLayers
from pages.ui.state.store import small_results
from pages.ui.state.view import View
from pages.ui.widgets import controls
from pages.ui.widgets.gallery import Tile, gallery, image_tiles
from pages.ui.widgets.live import live_view


def m_control(view: View, skip: int = 0, *, of_eigenfaces: bool = True) -> None:
    """The control for a page with no face to follow it. It counts the components after `skip`."""
    values = {view.rule.name: (view.rule_value, _readout(view.model, skip, of_eigenfaces, view.m))}
    live_view("m", [], _bare_scene(view.fit, view.rule.name, skip, of_eigenfaces), values)


def rule_buttons(view: View, *, explain: bool = True) -> None:
    """The part of the control that picks the rule."""
    same_view = partial(type(view), needs_holdout=view.needs_holdout, most=view.most)
    controls.segments("Choose m", choices.RULE, save=partial(_change_rule, same_view))
    if explain:
        st.caption(view.rule.meaning, width="content")


def explain_rule(view: View, *more: str) -> None:
    """For a page with no room beside the buttons: what p is, if it is in use, and `more`."""
    place = st.empty()  # always there, or what lies below would be built again when it comes
    if notes := [*([] if view.rule is COUNT else [view.rule.meaning]), *more]:
        place.caption(" ".join(notes))


def live_projection(view: View, *, with_sum: bool = False, **look: Any) -> list[Panel]:
    """The chosen face beside its projection, which follows the control. Returns the panels.

    `with_sum` is for a newcomer: it writes the sum out, and leaves PSNR out of the readout.
    """
    faces, model, m = view.faces, view.model, view.m
    subject, settings = _shown(view.fit, view.face, with_sum), (view.face, view.rule.name, with_sum)

    def frames(counts: list[int]) -> list[Frame]:
        stages = build_up(model, subject.weights, counts)  # on a large dataset, in a single pass
        return [
            (
                projection.panels(model, subject, m, faces.value_range, rebuilt=stage, **look),
                f"{faces.describe(view.face)} · {subject.readout(model, m)}",
            )
            for m, stage in zip(counts, stages, strict=True)
        ]

    ((panels, caption),), written = frames([m]), None
    if with_sum:
        panels[1] = replace(panels[1], title="≈ Projection")
        newest = min(max(m, FIRST_TERMS + 1), model.rank)
        written = projection.written_sum(subject.weights, [newest], partial(_icons, view.fit))
    live_view(
        "Projection",
        list(zip(panels, projection.motions(look.get("centred", False)), strict=False)),
        _scene(view.fit, *settings),
        {view.rule.name: (view.rule_value, subject.readout(model, m))},
        make_layers=_layers_later(view.fit, *settings),
        caption=caption,
        frames=lambda: frames(growing_counts(model.rank)),
        m=m,
        sum=written,
    )
    return panels


def chosen_face(view: View) -> Subject:
    """The chosen face's weights and errors."""
    return _subject_of(view.fit, view.face)


def next_face(view: View, colours: Colours, *, centred: bool) -> list[Task]:
    """Work ahead on what Compare will need after a click on +."""
    fit, face = view.fit, min(view.face + 1, len(view.faces) - 1)
    return [
        partial(_scene, fit, face, view.rule.name, False),
        partial(_stage_tiles, fit, face, colours, centred),
    ]


def growth_strip(view: View, colours: Colours, *, centred: bool) -> None:
    """The chosen face at a row of growing m."""
    tiles = _stage_tiles(view.fit, view.face, colours, centred)
    gallery("As m grows", tiles, len(STRIP), about=view.faces.describe(view.face))


def _change_rule(view_of: Callable[[Dataset], View], name: str) -> None:
    """A count starts from the m that the last rule gave, on the model of that page."""
    with suppress(ec.DataError):
        if name == COUNT.name and (dataset := datasets.chosen()):
            view = view_of(dataset)
            if not can_start_early(view.faces, 0):  # the last rule's m may be seconds away
                choices.M.set(view.m)
    choices.RULE.set(name)


@small_results.remember("Projecting the face")
def _subject_of(fit: Fit, face: int) -> Subject:
    image = fit.faces.images[face].copy()  # a view would keep the whole dataset in memory
    return Subject.of(fit.model, image, peak(fit.faces))


def _shown(fit: Fit, face: int, with_sum: bool) -> Subject:
    subject = _subject_of(fit, face)
    return replace(subject, peak=None) if with_sum else subject


@small_results.remember()
def _scene(fit: Fit, face: int, rule: str, with_sum: bool) -> Scene:
    return projection.scene(fit.model, _shown(fit, face, with_sum), RULES[rule])


@small_results.remember()
def _layers(fit: Fit, face: int, rule: str, with_sum: bool) -> bytes:
    icons = partial(_icons, fit) if with_sum else None
    return projection.layers(fit.model, _subject_of(fit, face), RULES[rule], icons)


def _layers_later(fit: Fit, *settings: Any) -> MakeLayers:
    """Makes the layers when called. Meanwhile it must not keep a dropped fit in memory."""
    weak = ref(fit.faces), ref(fit.model)

    def make() -> bytes:
        faces, model = weak[0](), weak[1]()
        return b"" if faces is None or model is None else _layers(Fit(faces, model), *settings)

    return make


@small_results.remember("Projecting the face")
def _stage_tiles(fit: Fit, face: int, colours: Colours, centred: bool) -> list[Tile]:
    subject = _subject_of(fit, face)
    counts = sorted({min(m, fit.model.rank) for m in STRIP})
    captions = (f"m = {m}" for m in counts)
    offset = fit.model.mean if centred else 0
    limits = own_limits(subject.image - offset) if centred else fit.faces.value_range
    stages = build_up(fit.model, subject.weights, counts) - offset
    return image_tiles(stages, captions, limits, colours)


@small_results.remember()
def _icons(fit: Fit, components: tuple[int, ...]) -> dict[int, str]:
    return projection.icons_of(fit.model, components, fit.faces.value_range)


@small_results.remember()
def _bare_scene(fit: Fit, rule: str, skip: int, of_eigenfaces: bool) -> Scene:
    text = partial(_readout, fit.model, skip, of_eigenfaces)
    return projection.bare_scene(fit.model, RULES[rule], text)


def _readout(model: ec.Model, skip: int, of_eigenfaces: bool, m: int) -> str:
    return projection.readout_after(model, skip, m) if of_eigenfaces else f"m = {m}"
