"""Learn's last steps: how PCA compares with other methods, and where it fails."""

from dataclasses import replace
from functools import partial

import streamlit as st

import eigencore as ec
from eigencore.images import Floats
from eigencore.lesson import bases, charts, parts, scenes, shifting
from pages.ui import text
from pages.ui.frame import link
from pages.ui.sections.learn.layout import explain, face_button, show_film
from pages.ui.state import choices
from pages.ui.state.cores import is_large
from pages.ui.state.fits import first_of, is_staged, model_of
from pages.ui.state.idle import Task
from pages.ui.state.store import small_results
from pages.ui.state.view import OWN_HOLDOUT, View
from pages.ui.widgets import controls
from pages.ui.widgets.chart import plot

FEWEST_TO_SPLIT = 10


def three_bases(view: View) -> None:
    own_faces = view.faces
    view = _with_unseen_faces(view)
    faces, m = view.faces, choices.M.get(_most(view.faces))
    show_film("Three bases", _bases_at(faces, view.face, m), m, "small")
    hidden = "this step hid from PCA" if faces is not own_faces else "PCA did not learn from"
    verdict = "there is no such promise."
    training, unseen = st.columns(2, vertical_alignment="center")
    with training:
        figure = charts.errors(_contest(faces, held_out=False), m, "training faces")
        plot(figure, "Error on training faces")
    with unseen:
        if faces.is_test.any():
            contest = _contest(faces, held_out=True)
            plot(charts.errors(contest, m, "unseen faces"), "Error on unseen faces")
            if contest.overtaken_at:
                verdict = f"there is no such promise: cosines win from m = {contest.overtaken_at}."
        else:
            st.caption("PCA has learned from all of these faces, so none is left to test it on.")
            if _can_split(view):
                label = f"Hide {OWN_HOLDOUT}% of the faces from PCA, and fit again"
                st.button(label, on_click=choices.HOLDOUT.set, args=[OWN_HOLDOUT])
    explain(
        "A set of directions is a **basis**. Random ones catch almost nothing. **Cosines** are the "
        "smooth waves that JPEG uses for any picture. Eigenfaces are learned from the **training "
        "faces**, and on those no basis has a lower error. For **unseen faces**, which "
        f"{hidden}, {verdict}",
        r"\frac{1}{n - 1} \sum_{i=1}^{n} \|x_i - \hat x_i\|^2 \ge "
        r"\sum_{k > m} \lambda_k",
        "Rebuild the $n$ training faces from any $m$ directions, and the squared error is at "
        "least the sum of the eigenvalues $\\lambda_k$ that are left out. The eigenfaces reach "
        "that limit exactly: this is the **Eckart–Young theorem**. It is about all the faces "
        "together, so a single face may differ. The cosines here cover the whole picture; JPEG "
        "uses them on 8×8 blocks.",
        partial(face_button, view),
    )


def other_parts(view: View) -> None:
    small, is_learned = _small_copy(view.faces), choices.LEARNED.get()
    film = _learned_patterns(view.faces) if is_learned else _fixed_patterns(view.faces)
    show_film("Patterns", film, choices.PATTERNS.get(), "smooth")
    size = f"{len(small)} faces of {text.size(small.shape[1:3])} pixels"
    explain(
        "**NMF** (non-negative matrix factorisation) may only add its patterns, so it tends to "
        "find patches of a face. **ICA** (independent component analysis) remixes the eigenfaces "
        "into patterns that have little in common. Both are often easier to read, but neither has "
        f"a lower error. All were fitted to {size}."
        if is_learned
        else "These are the three bases of the last step. Only the eigenfaces know anything about "
        "faces, but each one covers the whole face, so it is hard to give it a name. Two other "
        "methods, **NMF** and **ICA**, look for parts instead. Switch them on to fit them to "
        f"{size}, which takes a few seconds.",
        r"x \approx h_1 p_1 + \dots + h_m p_m \qquad h_k \ge 0,\ p_k \ge 0",
        "This is NMF. It allows no negative number in its patterns $p_k$ or its amounts $h_k$, "
        "and it has no mean face. ICA turns the first $m$ eigenfaces until their pixel "
        "values are as independent as possible. They can build the same faces as before, so the "
        "error stays the same. Both come from scikit-learn, as `NMF` and `FastICA`.",
        partial(controls.switch, "Fit NMF and ICA", choices.LEARNED),
    )


def shift(view: View) -> None:
    show_film("A shifted face", _shift(view.faces, view.face), choices.SHIFT.get(), "bounce")
    is_unseen = view.faces.is_test[view.face]
    explain(
        "PCA compares each pixel with the same pixel in other faces. It can make a pixel lighter "
        "or darker, but **it cannot move anything**, so a moved face comes back as a blur. This is "
        "why faces are lined up first. **Face lab** goes further: it describes where the features "
        "are (shape) apart from how they look (texture)."
        + (" This face is new to PCA, so it starts blurred." if is_unseen else ""),
        r"\hat x = \mu + \sum_{k=1}^{m} \big(u_k \cdot (x - \mu)\big)\,u_k",
        "The rebuilt face $\\hat x$ can only be a sum of fixed pictures. The average of an eye "
        "here and an eye there is two faint eyes, not one eye in between. So a face that moves "
        "leaves the flat space that the eigenfaces span. The third picture is $x - \\hat x$. "
        "A training face starts with little error or none, because PCA has seen it in that exact "
        "place. An unseen face has some error even before it moves.",
        partial(link, "Face lab", "Go on to Face lab"),
        partial(face_button, view),
    )


def work_ahead(view: View) -> list[Task]:
    """The slow parts of these steps, for the visitor's own face and m."""
    faces, split, face = view.faces, _with_unseen_faces(view).faces, view.face
    sides = (False, True) if split.is_test.any() else (False,)
    return [
        partial(_bases_at, split, face, choices.M.get()),
        *(partial(_contest, split, held_out=side) for side in sides),
        partial(_fixed_patterns, faces),
        partial(_shift, faces, face),
    ]


def _can_split(view: View) -> bool:
    return len(view.faces) >= FEWEST_TO_SPLIT and view.holdout != OWN_HOLDOUT


def _with_unseen_faces(view: View) -> View:
    """The view with some faces held out, if a second fit would not keep the reader long."""
    is_quick = _can_split(view) and not is_large(view.faces)
    return replace(view, needs_holdout=OWN_HOLDOUT) if is_quick else view


def _contestant(faces: ec.Faces) -> ec.Model:
    """The eigenfaces that are compared. On a large dataset they come long before all the others."""
    return first_of(faces, bases.MOST_DIRECTIONS) if is_staged(faces) else model_of(faces)


def _most(faces: ec.Faces) -> int:
    return min(_contestant(faces).rank, bases.MOST_DIRECTIONS)


def _bases_at(faces: ec.Faces, face: int, m: int) -> scenes.Film:
    most = _most(faces)
    return _bases(faces, face, scenes.m_stops(most, min(m, most)))


@small_results.remember("Rebuilding the face three ways")
def _bases(faces: ec.Faces, face: int, counts: tuple[int, ...]) -> scenes.Film:
    return scenes.three_bases(faces, _contestant(faces), face, counts)


@small_results.remember("Measuring the errors")
def _contest(faces: ec.Faces, held_out: bool) -> bases.Contest:
    return bases.contest(faces, _contestant(faces), held_out=held_out)


@small_results.remember("Shrinking the faces")
def _small_copy(faces: ec.Faces) -> Floats:
    return parts.small_copy(faces)


@small_results.remember("Finding the patterns")
def _fixed_patterns(faces: ec.Faces) -> scenes.Film:
    return scenes.patterns(parts.fixed_parts(_small_copy(faces)), choices.PATTERNS.name)


@small_results.remember("Fitting NMF and ICA")
def _learned_patterns(faces: ec.Faces) -> scenes.Film:
    small = _small_copy(faces)
    found = {bases.EIGENFACES: parts.fixed_parts(small)[bases.EIGENFACES]}
    return scenes.patterns(found | parts.learned_parts(small), choices.PATTERNS.name)


@small_results.remember("Moving the face")
def _shift(faces: ec.Faces, face: int) -> scenes.Film:
    shifted = shifting.shift_and_project(model_of(faces), faces.images[face])
    return scenes.shift(shifted, faces.value_range, choices.SHIFT.name)
