"""Face lab: sculpt, invent, morph and caricature."""

import secrets
from dataclasses import dataclass
from functools import partial

import numpy as np
import streamlit as st

import eigencore as ec
from eigencore import lab
from eigencore.figures.live import lab as scenes
from eigencore.figures.live.lab import Mix
from eigencore.figures.live.scene import Motion
from eigencore.figures.panels import Panel
from eigencore.figures.pixels import thumbnail
from eigencore.figures.slides import Frame
from eigencore.images import Array, Floats
from pages.ui.state import address, choices
from pages.ui.state.idle import Task
from pages.ui.state.kinds import reset
from pages.ui.state.store import small_results
from pages.ui.state.view import View
from pages.ui.widgets import controls
from pages.ui.widgets.faces import face_picker
from pages.ui.widgets.gallery import Tile, gallery
from pages.ui.widgets.live import live_view

SHEET = 24


@dataclass(frozen=True)
class Bench:
    """What an experiment works with."""

    view: View
    faces: ec.Faces  # the view's, for work ahead, which cannot read the visitor's choices
    kind: str  # the model's name
    model: ec.Appearance

    @property
    def digest(self) -> str:
        """For caches."""
        return f"{self.faces.digest} {self.kind} {self.model.rank}"

    def panel(self, title: str, image: Array) -> Panel:
        return Panel(title, image, self.faces.value_range, "grey")


def sculpt(bench: Bench) -> None:
    """Sliders in σ for the leading components."""
    faces, face = bench.faces, bench.view.face
    with st.container(horizontal=True, vertical_alignment="center"):
        start = controls.segments("Start", choices.START, save=lambda new: _start_over(start=new))
        if start == "face":
            controls.counter(
                "Face",
                choices.FACE,
                len(faces) - 1,
                save=lambda new: _start_over(face=new),
                label_visibility="collapsed",
                width=130,
            )
        st.button("Reset", icon=":material/restart_alt:", on_click=_start_over)
        st.caption("σ is how much a weight usually varies among real faces.", width="content")

    which = {"mean": (), "face": (face,), "random": (choices.SEED.get(), choices.INVENTED.get())}
    mix, first = _sculpture(bench, start, *which[start])
    sliders = list(zip(choices.SIGMAS, first, strict=False))
    sigmas = [at if choice.text is None else choice.get() for choice, at in sliders]
    titles = {"mean": "From the mean face", "random": "A face that nobody has"}
    panel = bench.panel(
        titles.get(start) or faces.describe(face), mix.draw([*enumerate([1, *sigmas])])
    )
    values = {
        f"c{k}": (at, scenes.sigma_text(bench.model, k, at)) for k, at in enumerate(sigmas, 1)
    }
    moved = [values[choice.name][1] for choice, _ in sliders if choice.text]
    live_view(
        "Sculpted face",
        [(panel, Motion(1, [(0, 1)]))],
        mix.scene,
        values,
        style="beside tall smooth",
        caption=" · ".join([bench.kind, *moved[:2], *(["…"] if moved[2:] else [])]),
    )


def invent(bench: Bench) -> None:
    """A sheet of faces drawn at random."""
    seed, chosen = choices.SEED.get(), choices.INVENTED.get()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Invent more", icon=":material/casino:", type="primary", on_click=_new_seed)
        sculpting = {"lab": "sculpt", "start": "random"}
        st.button("Sculpt the chosen one", on_click=_start_over, kwargs=sculpting)
        st.caption(
            "None of these people exists. Their weights are random numbers, spread like those of "
            "the real faces.",
            width="content",
        )
    tiles, about = _invented_tiles(bench, seed), f"{bench.kind} · sheet {seed}"
    gallery("Invented faces", tiles, 8, choices.INVENTED, chosen, style="sheet", about=about)


def morph(bench: Bench) -> None:
    """A straight line from one face's weights to another's."""
    faces, last = bench.faces, len(bench.faces) - 1
    with st.container(horizontal=True, vertical_alignment="bottom"):
        start = controls.counter("From face", choices.FACE, last, width=140)
        end = controls.counter("To face", choices.TO, last, _usual_end(faces), width=140)
        st.button("Any two", icon=":material/casino:", on_click=_pick_two, args=[len(faces)])
        st.caption(
            "Pixels can only fade from one face to the other."
            if bench.model.shapes is None
            else "The features move from one face to the other.",
            width="content",
        )
    mix, share = _morph(bench, start, end), choices.BLEND.get()
    first, second = (bench.panel(faces.describe(i), faces.images[i]) for i in (start, end))

    def frame(share: float) -> Frame:
        between = bench.panel("Morph", mix.draw(scenes.blend_terms(share)))
        return [first, between, second], scenes.blend_text(share)

    panels, text = frame(share)
    live_view(
        "Morph",
        list(zip(panels, [None, Motion(), None], strict=True)),
        mix.scene,
        {"blend": (share, text)},
        style="smooth bounce",
        caption=f"Face {start} to face {end} · {text}",
        frames=lambda: [frame(step) for step in np.linspace(0, 1, 26)],
    )


def caricature(bench: Bench) -> None:
    """A face's difference from the mean, multiplied."""
    faces, face = bench.faces, bench.view.face
    face_picker(bench.view)
    mix, strength = _caricature(bench, face), choices.STRENGTH.get()
    original = bench.panel(faces.describe(face), faces.images[face])

    def frame(strength: float) -> Frame:
        changed = bench.panel("Changed", mix.draw(scenes.strength_terms(strength)))
        return [original, changed], scenes.strength_text(strength)

    panels, text = frame(strength)
    live_view(
        "Caricature",
        list(zip(panels, [None, Motion()], strict=True)),
        mix.scene,
        {"strength": (strength, text)},
        style="smooth bounce",
        caption=f"Face {face} · {text}",
        frames=lambda: [frame(step) for step in np.linspace(-1, 2, 31)],
    )
    st.caption("A caricature makes more of whatever sets a face apart from the mean face.")


def other_experiments(bench: Bench) -> list[Task]:
    """Work ahead on what Invent, Morph and Caricature will show first."""
    faces, face = bench.faces, bench.view.face
    return [
        partial(_invented_tiles, bench, choices.SEED.get()),
        partial(_morph, bench, face, choices.TO.get(len(faces) - 1, _usual_end(faces))),
        partial(_caricature, bench, face),
    ]


def _usual_end(faces: ec.Faces) -> int:
    """The face that a morph goes to, until the visitor chooses one."""
    return len(faces) * 3 // 4


def _start_over(**changes: object) -> None:
    reset(*choices.SIGMAS)
    address.change(changes)


def _new_seed() -> None:
    choices.SEED.set(secrets.randbelow(int(choices.SEED.high)))


def _pick_two(count: int) -> None:
    first, second = secrets.SystemRandom().sample(range(count), 2)
    choices.FACE.set(first)
    choices.TO.set(second)


@small_results.remember("Preparing the sliders")
def _sculpture(bench: Bench, start: str, *which: int) -> tuple[Mix, Floats]:
    faces, photo, weights = bench.faces, None, np.zeros(0)
    if start == "face":
        weights = bench.model.project(photo := faces.images[which[0]])
    elif start == "random":
        weights = lab.invented_weights(bench.model, SHEET, seed=which[0])[which[1]]
    return scenes.sculpture(bench.model, weights, faces.value_range, photo)


@small_results.remember("Inventing faces")
def _invented_tiles(bench: Bench, seed: int) -> list[Tile]:
    limits = bench.faces.value_range
    return [
        Tile(thumbnail(image, limits, pixels=24_000), "", f"Invented face {place + 1}", place)
        for place, image in enumerate(lab.invent(bench.model, SHEET, seed=seed))
    ]


@small_results.remember("Preparing the morph")
def _morph(bench: Bench, start: int, end: int) -> Mix:
    return scenes.morph(bench.model, *bench.faces.images[[start, end]])


@small_results.remember("Preparing the caricature")
def _caricature(bench: Bench, face: int) -> Mix:
    return scenes.caricature(bench.model, bench.faces.images[face])
