"""Under the hood: the numbers that a student's own code should print, and code that prints them."""

import numpy as np

import eigencore as ec
from eigencore import homework
from eigencore.images import Array, Floats
from pages.ui.state import rules
from pages.ui.state.store import models, small_results
from pages.ui.state.view import View, model_of, weights_of

# SciPy's solver holds up every other visitor, for a noticeable time above this many pixels.
MOST_PIXELS_FOR_SCIPY = 1600


def has_scipy_signs(faces: ec.Faces) -> bool:
    return faces.images[0].size <= MOST_PIXELS_FOR_SCIPY


def outputs(view: View, prop: float) -> dict[str, str]:
    """Each call, and what printing its result shows."""
    faces, model, m, face = view.faces, view.model, view.m, view.face
    flat = faces.layout.to_vectors
    n, d = model.n_faces, model.mean.size

    def pairs(count: int) -> str:
        shown = _ends(count)
        columns = flat(model.eigenfaces[shown])
        if has_scipy_signs(faces) and count:
            # SciPy's signs do not depend on m, so a few sizes of solve serve every m.
            theirs = _scipy_vectors(faces, min(d - (count < d), max(64, 2 ** count.bit_length())))
            columns = columns * np.sign(np.sum(columns * theirs[shown], axis=1, keepdims=True))
        return (
            f"np.diag(Lambda)  # Lambda is {count} x {count}\n{_print(model.eigenvalues[:count])}"
            f"\n\nU  # {d} x {count}\n{_print(columns.T)}"
        )

    rows, corners = _corners(faces)
    projection = model.combine(weights_of(faces, face)[:m]) - model.mean
    return {
        "x = load_and_center_dataset(file)": f"x  # {n} x {d}\n{_print(rows)}",
        "S = get_covariance(x)": f"S  # {d} x {d}\n{_print(corners)}",
        f"Lambda, U = get_eig(S, {m})": pairs(m),
        f"get_eig_prop(S, {prop:g})": pairs(model.count_above(prop)),
        f"project_image(centred face {face}, U)": _print(flat(projection)),
    }


def snippet(view: View) -> str:
    """A few lines of Python that reproduce the current view."""
    dataset, rule = view.dataset, rules.current()
    options = dict(dataset.options) | view.corrections
    files = dataset.files if len(dataset.files) <= 6 else ["folder"]
    arguments = [*map(repr, files), *(f"{name}={value!r}" for name, value in options.items())]
    source = f"ec.load({', '.join(arguments)})" if files else "ec.sample()"
    lines = ["import eigencore as ec", "", f"faces = {source}"]
    if view.faces.shape != view.uploaded.shape:
        lines.append(f"faces = faces.resized({view.faces.shape})")
    if view.holdout:
        lines.append(f"faces = faces.with_holdout({view.holdout / 100})")
    elif view.holdout == 0:
        lines.append("faces = faces.with_test([False] * len(faces))")
    by_rule = f"model.{rule.count.__name__}({rule.value(view.model)})  # {view.m}"
    lines += [
        "model = ec.fit(faces)",
        f"m = {view.m if rule is rules.COUNT else by_rule}",
        f"weights = model.project(faces.images[{view.face}], m)",
        f"projection = model.reconstruct(faces.images[{view.face}], m)",
    ]
    return "\n".join(lines)


@small_results.remember()
def _corners(faces: ec.Faces) -> tuple[Floats, Floats]:
    """The corners of the centred data and of its covariance, without forming either."""
    model = model_of(faces)
    places = faces.layout.to_vectors(np.arange(model.mean.size).reshape(faces.shape))
    pixels = places[_ends(len(places))]
    x = faces.images.reshape(len(faces), -1)[:, pixels][~faces.is_test]
    return x - model.mean.ravel()[pixels], homework.get_covariance(x)


@models.remember("Solving with SciPy")
def _scipy_vectors(faces: ec.Faces, count: int) -> Floats:
    return homework.get_eig(homework.get_covariance(faces.vectors[~faces.is_test]), count)[1].T


def _ends(count: int) -> Array:
    """Enough indices from each end for NumPy to print just what it would of them all."""
    return np.arange(count) if count <= 7 else np.r_[0:4, count - 3 : count]


def _print(values: Array) -> str:
    return np.array2string(values, max_line_width=200, threshold=0, floatmode="unique")
