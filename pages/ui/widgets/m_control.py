"""The one m control, alone or driving a face's projection."""

from contextlib import suppress
from typing import Any

import streamlit as st

import eigencore as ec
from eigencore.figures.live import projection
from eigencore.figures.live.projection import STRIP, Subject
from eigencore.figures.panels import Panel
from eigencore.figures.pixels import Colours, own_limits
from eigencore.rules import COUNT, RULES
from pages.ui.state import choices
from pages.ui.state.store import small_results
from pages.ui.state.view import View, current, model_of
from pages.ui.widgets import controls
from pages.ui.widgets.gallery import gallery, image_tiles
from pages.ui.widgets.live import live_view


def m_control(view: View) -> None:
    """The control for a page with no face to follow it."""
    values = {view.rule.name: (view.rule_value, projection.readout(view.model, view.m))}
    live_view("m", [], _bare_scene(view.faces, view.rule.name), values)


def rule_buttons(view: View, *, explain: bool = True) -> None:
    """The part of the control that picks the rule."""
    controls.segments("Choose m", choices.RULE, save=_change_rule)
    if explain:
        st.caption(view.rule.meaning, width="content")


def live_projection(view: View, subject: Subject, style: str = "", **look: Any) -> list[Panel]:
    """An image beside its projection, which follows the control. Returns the panels."""
    panels = projection.panels(view.model, subject, view.m, view.faces.value_range, **look)
    values = {view.rule.name: (view.rule_value, subject.readout(view.model, view.m))}
    live_view("projection", panels, subject.scene, values, style=style)
    return [panel for panel, _ in panels]


def chosen_face(view: View, *, psnr: bool = False) -> Subject:
    """The chosen face, ready for `live_projection`."""
    return _subject_of(view.faces, view.face, view.rule.name, psnr)


def growth_strip(
    view: View, subject: Subject, colours: Colours = "grey", *, centred: bool = False
) -> None:
    """The face at a row of growing m."""
    captions = (f"m = {m}" for m in subject.stages)
    offset = view.model.mean if centred else 0
    limits = own_limits(subject.image - offset) if centred else view.faces.value_range
    stages = (stage - offset for stage in subject.stages.values())
    gallery("growth", image_tiles(stages, captions, limits, colours), len(STRIP))


def _change_rule(name: str) -> None:
    """A count starts from the m that the last rule gave."""
    with suppress(ec.DataError):
        if name == COUNT.name and (view := current()):
            choices.M.set(view.m)
    choices.RULE.set(name)


@small_results.remember()
def _subject_of(faces: ec.Faces, face: int, rule: str, psnr: bool) -> Subject:
    return projection.prepare(faces, model_of(faces), faces.images[face], RULES[rule], psnr=psnr)


@small_results.remember()
def _bare_scene(faces: ec.Faces, rule: str) -> bytes:
    return projection.bare_scene(model_of(faces), RULES[rule])
