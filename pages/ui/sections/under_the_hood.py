"""Under the hood: three routes, two formulas, the numbers that a student should get, and code."""

from functools import partial

import numpy as np
import streamlit as st

import eigencore as ec
from eigencore import printout
from eigencore.figures.live import projection
from eigencore.figures.live.scene import Motion, Scene, make_scene
from eigencore.figures.panels import Panel
from eigencore.images import Array, Floats
from eigencore.routes import Run
from eigencore.rules import COUNT, RULES
from pages.ui.state import choices, results
from pages.ui.state.fits import model_of
from pages.ui.state.idle import Task
from pages.ui.state.store import models, small_results
from pages.ui.state.view import View, has_repeats
from pages.ui.widgets.gallery import gallery, numbered_tiles
from pages.ui.widgets.live import live_view

ROUTES = {
    "Covariance": r"The eigenfaces are the eigenvectors of the covariance, $X^\top X/(n-1)$.",
    "Gram": r"Each eigenvector $a$ of the Gram matrix $XX^\top$ gives an eigenface, $X^\top a/s$.",
    "SVD": r"The singular value decomposition is $X = USV^\top$. The eigenfaces are in $V$.",
}
# SciPy's solver holds up every other visitor, for a noticeable time above this many pixels.
MOST_PIXELS_FOR_SCIPY = 1600


def three_routes(faces: ec.Faces) -> list[Run]:
    """A card for each route, filled in as soon as that route has finished."""
    trial, cards, runs = results.trial(faces), {}, {}
    for column, (name, method) in zip(st.columns(3, border=True), ROUTES.items(), strict=True):
        cards[name] = column, (clock := column.empty())
        clock.metric(f"**{name}**", "…")
        rows, columns = trial.matrix(name)
        column.caption(f"{method} The matrix to decompose is {rows:,} × {columns:,}.")
    for name in trial.quickest_first:
        (column, clock), run = cards[name], results.route(faces, name)
        clock.metric(f"**{name}**", f"{run.seconds * 1000:,.0f} ms")
        with column:
            gallery(f"Eigenfaces by {name}", numbered_tiles(run.eigenfaces, "Eigenface"), 5)
        runs[name] = run
    return [runs[name] for name in ROUTES]


def two_formulas(view: View) -> None:
    """The chosen face by each formula that applies to it, following the slider for m."""
    faces, face, m = view.faces, view.face, view.m
    formulas = results.formulas(faces)
    row, image = formulas.row_of(face), formulas.reduced(faces.images[face])
    shown: list[tuple[str, Array, Motion | None]] = [
        (f"Face {face}, held out" if faces.is_test[face] else f"Face {face}", image, None),
        ("By projection", formulas.projected(image, m), Motion()),
    ]
    if row is not None:
        shown.append(("By the SVD", formulas.truncated(row, m), Motion(skip=1)))
    live_view(
        "Two formulas",
        [
            (Panel(name, picture, faces.value_range, "grey"), moves)
            for name, picture, moves in shown
        ],
        _formulas_scene(faces, face, view.rule.name),
        {view.rule.name: (view.rule_value, f"m = {m}")},
        style="low",
    )
    if row is None:
        why = "is held out" if faces.is_test[face] else "is not in the sample used here"
        other = int(formulas.rows[np.abs(formulas.rows - face).argmin()])
        with st.container(horizontal=True, vertical_alignment="center"):
            st.info(
                f"Face {face} {why}, so it has no row in $X$ or $U$. Only the "
                "projection works for a new face.",
            )
            st.button(f"Show training face {other}", on_click=choices.FACE.set, args=[other])


@small_results.remember()
def largest_difference(faces: ec.Faces, m: int) -> float:
    """Between the two formulas, over all the faces."""
    return results.formulas(faces).largest_difference(m)


def formulas_ahead(view: View) -> list[Task]:
    """Work ahead on the two formulas, for the visitor's own face and m."""
    return [
        partial(_formulas_scene, view.faces, view.face, view.rule.name),
        partial(largest_difference, view.faces, view.m),
    ]


def has_scipy_signs(faces: ec.Faces) -> bool:
    return faces.layout.size <= MOST_PIXELS_FOR_SCIPY


def outputs(view: View, prop: float) -> dict[str, str]:
    """Each call, and what printing its result shows."""
    faces, model, m, face = view.faces, view.model, view.m, view.face
    centred, covariance = _corners(faces)
    return {
        "x = load_and_center_dataset(file)": centred,
        "S = get_covariance(x)": covariance,
        f"Lambda, U = get_eig(S, {m})": _eigenpairs(faces, m),
        f"get_eig_prop(S, {prop:g})": _eigenpairs(faces, model.count_above(prop)),
        f"project_image(centred face {face}, U)": printout.projection(faces, model, face, m),
    }


def snippet(view: View) -> str:
    """A few lines of Python that reproduce the current view."""
    dataset, faces = view.dataset, view.faces
    options = dataset.options | view.corrections
    if view.reading and view.reading.faces.is_colour:
        options["colour"] = True
    files = dataset.file_names if len(dataset.file_names) <= 6 else ["folder"]
    arguments = [*map(repr, files), *(f"{name}={value!r}" for name, value in options.items())]
    source = f"ec.load({', '.join(arguments)})" if files else "ec.sample()"
    lines = ["import eigencore as ec", "", f"faces = {source}"]
    if "colour" in options and not faces.is_colour:
        lines.append("faces = faces.grey()")
    if faces.shape != view.loaded.shape:
        lines.append(f"faces = faces.resized({faces.shape})")
    if view.holdout:
        how = "" if faces.labels is None or has_repeats(view.loaded) else ", per_person=False"
        lines.append(f"faces = faces.with_holdout({view.holdout / 100}{how})")
    elif view.holdout == 0:
        lines.append("faces = faces.with_test([False] * len(faces))")
    if view.left_out:
        kept = f"[i for i in range(len(faces)) if i not in {list(view.left_out)}]"
        lines.append(f"faces = faces[{kept}]")
    by_rule = f"model.{view.rule.count.__name__}({view.rule_value})  # {view.m}"
    lines += [
        "model = ec.fit(faces)",
        f"m = {view.m if view.rule is COUNT else by_rule}",
        f"weights = model.project(faces.images[{view.face}], m)",
        f"projection = model.reconstruct(faces.images[{view.face}], m)",
    ]
    return "\n".join(lines)


def _eigenpairs(faces: ec.Faces, m: int) -> str:
    signs, d = None, faces.layout.size
    if has_scipy_signs(faces) and m:
        # SciPy's signs do not depend on m, so a few sizes of solve serve every m.
        signs = _scipy_eigenvectors(faces, min(d - (m < d), max(64, 2 ** m.bit_length())))
    return printout.eigenpairs(faces, model_of(faces), m, signs)


@small_results.remember("Using both formulas")
def _formulas_scene(faces: ec.Faces, face: int, rule_name: str) -> Scene:
    """Two layers for each m that the slider stops at: one by each formula."""
    model, formulas, rule = model_of(faces), results.formulas(faces), RULES[rule_name]
    row, image = formulas.row_of(face), formulas.reduced(faces.images[face])
    values = projection.stop_values(model.rank, rule, room=0)
    counts, layers = projection.counts_at(model, rule, values), []
    for m in counts:
        projected = formulas.projected(image, m)
        layers += [projected, projected if row is None else formulas.truncated(row, m)]
    slider = projection.m_slider(
        model, rule, values, "m = {}".format, lambda m: [(2 * counts.index(m), 1)]
    )
    return make_scene([slider], layers)


@small_results.remember("Working out the covariance")
def _corners(faces: ec.Faces) -> tuple[str, str]:
    return printout.corners(faces, model_of(faces))


@models.remember("Solving with SciPy")
def _scipy_eigenvectors(faces: ec.Faces, m: int) -> Floats:
    return printout.scipy_eigenvectors(faces, m)
