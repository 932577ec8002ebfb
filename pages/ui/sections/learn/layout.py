"""What every step of Learn is made of: a picture, the words under it, and the way on."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
import streamlit as st

from eigencore.lesson.plane import Pixel
from eigencore.lesson.scenes import Film
from pages.ui import text
from pages.ui.state import address, choices
from pages.ui.state.kinds import Choice, Numbers
from pages.ui.state.view import View
from pages.ui.widgets import controls
from pages.ui.widgets.component import WEB, mount, source
from pages.ui.widgets.live import live_view
from pages.ui.widgets.save import saved_as_drawn

SOURCES = {path.name: path.read_text("utf-8") for path in sorted((WEB / "learn").iterdir())}
DRAWINGS = source("gestures.js", "base64.js") + "\n".join(
    SOURCES[f"{part}.js"] for part in ("main", "kit", "numbers", "points", "line", "weight")
)
MOST_FRAMES = 40  # of a saved animation


class Step(NamedTuple):
    title: str
    task: str  # what to move
    draw: Callable[[View], None]


def show_drawing(kind: str, drawing: str, values: Mapping[Choice[Any], object]) -> None:
    """One of the drawings in web/learn. A drag sets the choices that `values` holds."""
    data = {
        "kind": kind,
        "drawing": drawing,
        "values": {choice.name: value for choice, value in values.items()},
        "received": address.received(),
    }
    with saved_as_drawn("This drawing", kind):
        mount("drawing", DRAWINGS, SOURCES["drawings.css"], key=f"drawing-{kind}", data=data)


def show_film(name: str, film: Film, value: int, style: str = "") -> None:
    """A live view, at the stop that is nearest to `value`."""
    stops, index = film.slider.stops, film.nearest(value)
    every = -(-len(stops) // MOST_FRAMES)
    live_view(
        name,
        list(zip(film.panels(index), film.motions, strict=True)),
        film.scene,
        {film.slider.name: (stops[index].value, stops[index].text)},
        style=style,
        frames=lambda: [(film.panels(i), stops[i].text) for i in range(0, len(stops), every)],
    )


def explain(words: str, formula: str, symbols: str, *tools: Callable[[], object]) -> None:
    """A few sentences, and beside them the step's tools and the button that opens its formula.

    `formula` is LaTeX. It is broken into lines at each `\\qquad`, so that it fits on a phone.
    """
    left, right = st.columns([3.2, 1], vertical_alignment="center")
    left.markdown(words)
    with (
        right,
        st.container(horizontal=True, horizontal_alignment="right", gap="xsmall", key="tools"),
    ):
        for tool in tools:
            tool()
        if st.button("Formula"):
            _show_formula(formula, symbols)


def face_button(view: View) -> None:
    """Go to a face far from this one, so that a few clicks meet several people."""
    count = len(view.faces)
    stride = next(step for step in range(count * 5 // 13, count + 1) if np.gcd(step, count) == 1)
    now = f"Now: {text.plain(view.faces.describe(view.face))}"
    following = (view.face + stride) % count
    # Without a key, each new hint would make a new button, which would lose the keyboard focus.
    st.button("Another face", "another", help=now, on_click=choices.FACE.set, args=[following])


def pixel_of(choice: Numbers, view: View, default: Pixel) -> Pixel:
    """The row and column that a choice holds, if the faces have that pixel."""
    pixel, (height, width) = choice.get(), view.faces.shape
    if len(pixel) == 2 and pixel[0] < height and pixel[1] < width:
        return pixel[0], pixel[1]
    return default


def step_buttons() -> None:
    """Back, a button for every step, and Next."""
    names, now = list(choices.STEP.titles), choices.STEP.get()
    before, after = ([None, *names, None][names.index(now) + way] for way in (0, 2))
    # page.css hides the part in italics where there is no room for it.
    titles = {name: f"{i} *{choices.STEP.titles[name]}*" for i, name in enumerate(names, 1)}
    st.html(f"<style>{SOURCES['page.css']}</style>")
    with st.container(horizontal=True, horizontal_alignment="distribute", gap=None, key="steps"):
        st.button("Back", "back", on_click=choices.STEP.set, args=[before], disabled=not before)
        controls.segments("Step", choices.STEP, titles)
        # On the last step, page.css puts the link to the next page in this button's place.
        forward: dict[str, Any] = {
            "on_click": choices.STEP.set,
            "args": [after],
            "disabled": not after,
        }
        st.button("Next", "next", type="primary", **forward)
        around = {"now": now, "PageUp": before, "PageDown": after}
        mount("steps", SOURCES["steps.js"], ":host { display: none }", key="turner", data=around)


@st.dialog("The formula", position="right")
def _show_formula(formula: str, symbols: str) -> None:
    for line in formula.split(r"\qquad"):
        st.latex(line)
    st.markdown(symbols)
