"""Face lab: damage a face, and recover it from the model."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import streamlit as st

import eigencore as ec
from eigencore import compression, lab
from eigencore.figures.live import rebuilt
from eigencore.figures.live.scene import Motion, Scene
from eigencore.figures.slides import Frame
from eigencore.images import Array
from eigencore.rules import RULES
from pages.ui import text
from pages.ui.sections.face_lab import Bench
from pages.ui.state import choices
from pages.ui.state.fits import Fit
from pages.ui.state.idle import Task
from pages.ui.state.photo import face_space
from pages.ui.state.store import small_results
from pages.ui.state.view import View
from pages.ui.widgets import controls
from pages.ui.widgets.faces import face_picker
from pages.ui.widgets.live import live_view
from pages.ui.widgets.m_control import explain_rule, rule_buttons

type Edges = tuple[int, ...]  # top, bottom, left and right, in percent
HOLDOUT = 20  # percent, for a dataset that holds nothing out


@dataclass(frozen=True)
class Damage:
    image: Array
    way: rebuilt.Way
    scene: Scene


def repair(bench: Bench) -> None:
    view = bench.view
    faces, face = view.faces, view.face
    face_picker(view)
    stage = st.container()
    with st.container(horizontal=True, vertical_alignment="center"):
        dragged = _chosen_patch()  # then no button is pressed, so that any can put it back
        kind = controls.segments(
            "Damage", choices.DAMAGE, save=_change_damage, is_pressed=not dragged
        )
        patch, noise = None, 0
        if kind == "noise":
            noise = controls.slider("Noise", choices.NOISE, format="%d%%", width=160)
        else:
            patch = dragged or _usual_patch(faces, kind)
            st.caption("Drag the patch anywhere, or its corner.", width="content")
        st.space("stretch")
        rule_buttons(view, explain=False)

    damage, truth = _damage(bench, view.fit, face, view.rule.name, patch, noise), faces.images[face]
    fixed = [bench.panel("Original", truth), bench.panel("Damaged", damage.image)]

    def frames(counts: list[int]) -> list[Frame]:
        ways = {bench.kind: damage.way}
        return [
            ([*fixed, bench.panel("Repaired", image)], rebuilt.readout(m, truth, ways, [image]))
            for m, image in zip(counts, damage.way.at(counts), strict=True)
        ]

    view = replace(view, most=damage.way.most)
    ((panels, readout),) = frames([view.m])
    with stage:
        live_view(
            "Repair",
            list(zip(panels, [None, None, Motion()], strict=True)),
            damage.scene,
            {view.rule.name: (view.rule_value, readout)},
            style="low smooth",
            caption=f"{faces.describe(face)} · {readout}",
            frames=lambda: frames(compression.growing_counts(damage.way.most)),
            patch=patch,
        )
    if not faces.is_test[face]:
        _offer_unseen(view)
    explain_rule(view, text.RMSE)


def usual_repairs(bench: Bench) -> list[Task]:
    """Work ahead on the chosen face, under each patch that a button gives."""
    fit, face, rule = bench.view.fit, bench.view.face, bench.view.rule.name

    def prepare(kind: str) -> None:
        _damage(bench, fit, face, rule, _usual_patch(bench.faces, kind), 0)

    return [partial(prepare, kind) for kind in choices.DAMAGE.titles if kind != "noise"]


def _offer_unseen(view: View) -> None:
    is_split = view.faces.is_test.any()
    is_test = view.faces.is_test if is_split else view.would_hold_out(HOLDOUT)
    if not (unseen := np.flatnonzero(is_test)).size or (~is_test).sum() < 2:
        return
    nearest = int(unseen[np.searchsorted(unseen, view.face) % len(unseen)])
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("The model was trained on this face, which makes it easy.", width="content")
        label = "Try a held-out face" if is_split else f"Hold out {HOLDOUT}% and try one"
        st.button(label, on_click=_choose_unseen, args=[nearest, not is_split])


def _choose_unseen(face: int, needs_holdout: bool) -> None:
    if needs_holdout:
        choices.HOLDOUT.set(HOLDOUT)
    choices.FACE.set(face)


def _change_damage(kind: str) -> None:
    choices.DAMAGE.set(kind)
    choices.PATCH.set(None)


def _chosen_patch() -> Edges | None:
    edges = choices.PATCH.get(below=101)
    return edges if len(edges) == 4 and edges[0] < edges[1] and edges[2] < edges[3] else None


def _usual_patch(faces: ec.Faces, kind: str) -> Edges:
    framing = face_space(faces).framing
    regions = {"eyes": framing.eyes, "mouth": framing.mouth, "half": (0, 1, 0.5, 1)}
    return tuple(round(100 * edge) for edge in regions[kind])


@small_results.remember("Repairing")
def _damage(
    bench: Bench, fit: Fit, face: int, rule: str, patch: Edges | None, noise: int
) -> Damage:
    faces, model = bench.faces, bench.model
    truth = faces.images[face]
    if patch:
        top, bottom, left, right = np.divide(patch, 100)
        hidden = lab.region(faces.shape, (top, bottom), (left, right))
        damaged = truth.astype(float)
        damaged[hidden] = faces.value_range[0]
        way = rebuilt.from_visible(model, damaged, hidden)
    else:
        deviation = noise / 100 * compression.peak(faces)
        damaged = lab.add_noise(truth, deviation)
        way = rebuilt.from_weights(model, lab.denoised_weights(model, damaged, deviation))
    scene = rebuilt.scene(fit.model, RULES[rule], truth, {bench.kind: way})
    return Damage(damaged, way, scene)
