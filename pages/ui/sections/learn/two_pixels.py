"""Learn's first steps: PCA on two pixels, where all of it can be drawn."""

from functools import partial

import streamlit as st

import eigencore as ec
from eigencore.figures.style import rounded
from eigencore.lesson import drawings, plane
from pages.ui.sections.learn.layout import explain, face_button, pixel_of, show_drawing
from pages.ui.state import choices
from pages.ui.state.kinds import Number, reset
from pages.ui.state.store import small_results
from pages.ui.state.view import View

FIRST_MISS = 55  # degrees; the line starts this far from the best one


def numbers(view: View) -> None:
    faces = view.faces
    pixel = pixel_of(choices.LENS, view, plane.busiest_pixel(faces.images[view.face]))
    show_drawing("numbers", drawings.numbers(faces, view.face), {choices.LENS: pixel})
    low, high = map(rounded, faces.value_range)
    holds = "three numbers: its red, green and blue" if faces.is_colour else "one number"
    way = "row by row" if faces.layout.order == "C" else "column by column"
    explain(
        f"A picture is a grid of small squares, called **pixels**. Each pixel is {holds}, here "
        f"from {low} (dark) to {high} (bright). Write them down {way}, and the face is a list of "
        f"{faces.layout.size:,} numbers. **PCA finds a way to describe a face with far fewer.**",
        rf"x = (x_1, x_2, \dots, x_d) \qquad d = {faces.layout.size}",
        "A list of numbers is called a **vector**. We write $x$ for one face, and $d$ for the "
        "length of its list.",
        partial(face_button, view),
    )


def points(view: View) -> None:
    faces, (a, b) = view.faces, _pixels(view)
    drawing = drawings.points(faces, _cloud(faces), view.face)
    show_drawing("points", drawing, {choices.PIXEL_A: a, choices.PIXEL_B: b})
    explain(
        "We cannot chart all those numbers at once, but we can chart two: each face becomes one "
        "dot. Now put A next to B. The cloud becomes thin, because when one pixel is bright, its "
        "neighbour is bright too. "
        "**When pixels change together, one number can do the work of two.**",
        r"\text{one face} \;\longrightarrow\; (x_A,\ x_B)",
        "$x_A$ and $x_B$ are the brightness of the two pixels. The dots are **training faces**: "
        f"those that PCA learns from. {_sample_note(faces)}Click a dot to choose its face.",
        partial(face_button, view),
    )


def line(view: View) -> None:
    _turning_line(view, "line", choices.ANGLE)
    explain(
        "Each dot drops straight onto the line. This is **projection**: now one number, its place "
        "on the line, stands for two. **Variance** is how widely the blue dots spread, and so how "
        "well that number tells faces apart. The rest is lost as error. **PCA chooses the line "
        "that keeps the most, which also loses the least.**",
        r"w = u \cdot (x - \mu) \qquad \underbrace{\|x - \mu\|^2}_{\text{total}} = "
        r"\underbrace{w^2}_{\text{kept}} + \underbrace{\|x - \mu - w\,u\|^2}_{\text{error}}",
        "The line goes through the **mean** $\\mu$, the average of the dots. Its direction $u$ has "
        "length 1, and $w$ is where the dot $x$ lands on it. The second formula is Pythagoras' "
        "theorem. The bars add it up over all $n$ faces, and divide by $n - 1$.",
    )


def eigenvector(view: View) -> None:
    _turning_line(view, "eigenvector", choices.ARROW)
    explain(
        "The **covariance matrix S** is a table of how much A and B vary, alone and together. "
        "Multiplying u by S usually turns it. A direction that S only stretches is an "
        "**eigenvector**, and the stretch is its **eigenvalue**. The first eigenvector is the best "
        "line, so a computer need not try every angle. The second is at right angles to it.",
        r"S = \frac{1}{n - 1} \sum_{i=1}^{n} (x_i - \mu)(x_i - \mu)^\top \qquad S\,u = \lambda\,u",
        "Here $x_i$ is face $i$, and $\\mu$ is the mean. Any direction $u$ keeps the variance "
        "$u^\\top S u$. At an eigenvector this equals the eigenvalue $\\lambda$. The dashed "
        "curves show where the two tips can go. $S u$ has its own scale, so that it fits.",
    )


def _turning_line(view: View, kind: str, choice: Number[int]) -> None:
    pairs = _cloud(view.faces).points(*_pixels(view))
    if (pairs == pairs[0]).all():
        st.info("Pixels A and B are the same in every face, so all the dots are in one place.")
        st.button("Choose two other pixels", on_click=_choose_again)
        return
    turn = plane.turn_line(pairs)
    angle = choice.get(default=(turn.best + FIRST_MISS) % 180)
    show_drawing(kind, drawings.line(pairs, turn, view.faces.value_range), {choice: angle})


def _choose_again() -> None:
    reset(choices.PIXEL_A, choices.PIXEL_B)
    choices.STEP.set("points")


def _pixels(view: View) -> tuple[plane.Pixel, plane.Pixel]:
    cloud = _cloud(view.faces)
    pairs = zip((choices.PIXEL_A, choices.PIXEL_B), cloud.suggest_pixels(), strict=True)
    a, b = (cloud.nearest(pixel_of(choice, view, suggested)) for choice, suggested in pairs)
    return a, b


def _sample_note(faces: ec.Faces) -> str:
    shown, training = len(_cloud(faces).faces), int((~faces.is_test).sum())
    return f"Steps 2 to 4 use {shown} of the {training:,}. " if shown < training else ""


@small_results.remember()
def _cloud(faces: ec.Faces) -> plane.Cloud:
    return plane.cloud_of(faces)
