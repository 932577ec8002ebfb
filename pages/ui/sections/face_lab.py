"""Face lab's three experiments."""

import secrets

import numpy as np
import streamlit as st

import eigencore as ec
from eigencore import compression, lab
from eigencore.figures.live.scene import Motion, Slider, Stop, make_scene
from eigencore.figures.panels import Panel
from eigencore.images import Floats
from pages.ui import text
from pages.ui.state import address, choices
from pages.ui.state.store import small_results
from pages.ui.state.view import View, model_of, weights_of
from pages.ui.widgets import controls
from pages.ui.widgets.faces import face_picker
from pages.ui.widgets.gallery import eigenface_tile
from pages.ui.widgets.live import live_view, zoom_button
from pages.ui.widgets.m_control import m_control, rule_buttons

SLIDERS = [choice.name for choice in choices.SIGMAS]
REACH = 4  # σ
DRAWN = 40  # components of a random face; later ones add only speckle
REGIONS = {
    "eyes": ((0.34, 0.54), (0.0, 1.0)),
    "mouth": ((0.62, 0.9), (0.15, 0.85)),
    "half": ((0.0, 1.0), (0.5, 1.0)),
}


def sculpt(view: View) -> None:
    """Sliders in σ for the leading components."""
    faces, model = view.faces, view.model

    with st.container(horizontal=True, vertical_alignment="center"):
        start = controls.segments("Start", choices.START, save=lambda new: _reset(start=new))
        st.button("Reset", icon=":material/restart_alt:", size="medium", on_click=_reset)
        st.button(
            "Invent a face",
            icon=":material/casino:",
            size="medium",
            on_click=lambda: _reset(start="random", seed=secrets.randbelow(10_000)),
        )
        if start == "face":
            controls.counter(
                "Face",
                choices.FACE,
                len(faces) - 1,
                save=lambda new: _reset(face=new),
                label_visibility="collapsed",
                width=130,
            )
        tools = st.container(width="content")

    number = {"mean": 0, "face": view.face, "random": choices.SEED.get()}[start]
    first, rest, scene = _sculpture(faces, start, number)
    sigmas = [choice.get(default=at) for choice, at in zip(choices.SIGMAS, first, strict=False)]
    face = rest + model.combine(sigmas * model.sigmas[: len(sigmas)]) - model.mean
    title = {"mean": "The mean, moved", "random": "A face that never was"}.get(start)
    panel = Panel(title or text.describe(faces, view.face), face, faces.value_range, "grey")
    values = {SLIDERS[k]: (at, _sigma_text(k, at)) for k, at in enumerate(sigmas)}
    live_view("sculpt", [(panel, Motion(1, [(0, 1)]))], scene, values, style="beside tall")
    with tools:
        zoom_button([panel])


def morph(view: View) -> None:
    """A straight line from one face to another."""
    faces, last = view.faces, len(view.faces) - 1
    tools = st.container(horizontal=True, vertical_alignment="bottom")
    with tools:
        start = controls.counter("From face", choices.FACE, last, width=140)
        end = controls.counter("To face", choices.TO, last, len(faces) * 3 // 4, width=140)
    share = choices.BLEND.get()
    ends = faces.images[[start, end]]
    images = {
        text.describe(faces, start): ends[0],
        "Morph": lab.morph(ends[0], ends[1], share),
        f"{text.describe(faces, end)} ": ends[1],
    }
    panels = [Panel(title, image, faces.value_range, "grey") for title, image in images.items()]
    motions = zip(panels, [None, Motion(), None], strict=True)
    values = {"blend": (share, _blend_text(share))}
    live_view("morph", list(motions), _morph_scene(faces, start, end), values)
    st.caption(
        "Weights are linear in the pixels, so a straight line in face space is a cross-fade: "
        "features blend, and do not move."
    )
    with tools:
        zoom_button(panels)


def repair(view: View) -> None:
    """Damage a face, and recover it from the model."""
    faces, model, m = view.faces, view.model, view.m
    face_picker(view)
    truth, stage = faces.images[view.face], st.container()
    m_control(view)
    with st.container(horizontal=True, vertical_alignment="center"):
        rule_buttons(view, explain=False)
        st.space("stretch")
        kind = controls.segments("Damage", choices.DAMAGE)
        if kind == "noise":
            percent = controls.slider("Noise", choices.NOISE, format="%d%%", width=160)
            deviation = percent / 100 * compression.peak(faces)
            damaged = lab.add_noise(truth, deviation)
            repaired = lab.denoise(model, damaged, deviation, m)
        else:
            hidden = lab.region(faces.shape, *REGIONS[kind])
            damaged = np.where(hidden, faces.value_range[0], truth)
            repaired = lab.fill(model, damaged, hidden, m)
    images = {
        "Original": truth,
        f"Damaged · RMSE {lab.rmse(damaged, truth):.3g}": damaged,
        f"Repaired · RMSE {lab.rmse(repaired, truth):.3g}": repaired,
    }
    with stage:
        panels = [Panel(title, image, faces.value_range, "grey") for title, image in images.items()]
        live_view("repair", [(panel, None) for panel in panels], style="low")
    if not faces.is_test[view.face]:
        st.caption("The model was trained on this face. A held-out one is the fairer test.")


@small_results.remember()
def _sculpture(faces: ec.Faces, start: str, number: int) -> tuple[Floats, Floats, bytes]:
    """Where the sliders start, in σ; the face with all of them at zero; and the scene."""
    model = model_of(faces)
    count = min(len(SLIDERS), model.rank)
    if start == "face":
        weights, face = weights_of(faces, number), faces.images[number]
    else:
        weights = lab.random_weights(model, DRAWN, seed=number) * (start == "random")
        face = model.combine(weights)
    rest = face - model.combine(weights[:count]) + model.mean
    positions = np.linspace(0, 1, 20 * REACH + 1)
    sliders = [
        Slider(
            SLIDERS[k],
            f"Component {k + 1}",
            [
                Stop(value, at, _sigma_text(k, value), [(k + 1, value * model.sigmas[k])])
                for at, value in zip(positions, (REACH * (2 * positions - 1)).round(1), strict=True)
            ],
            icon=eigenface_tile(faces, k + 1).source,
        )
        for k in range(count)
    ]
    scene = make_scene(sliders, [rest, *model.eigenfaces[:count]])
    return weights[:count] / model.sigmas[:count], rest, scene


@small_results.remember()
def _morph_scene(faces: ec.Faces, start: int, end: int) -> bytes:
    stops = [Stop(t, t, _blend_text(t), [(0, 1 - t), (1, t)]) for t in np.arange(101) / 100]
    return make_scene([Slider("blend", "Blend", stops, play=True)], [*faces.images[[start, end]]])


def _reset(**also: object) -> None:
    address.change(dict.fromkeys(SLIDERS) | also)


def _sigma_text(component: int, sigmas: float) -> str:
    return f"Component {component + 1}: {sigmas:+z.1f}σ".replace("-", "−")


def _blend_text(share: float) -> str:
    return f"{share:.0%} of the way"
