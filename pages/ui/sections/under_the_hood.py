"""Under the hood: the numbers that a student's own code should print, and code that prints them."""

import eigencore as ec
from eigencore import printout
from eigencore.images import Floats
from eigencore.rules import COUNT
from pages.ui.state.store import models, small_results
from pages.ui.state.view import View, model_of

# SciPy's solver holds up every other visitor, for a noticeable time above this many pixels.
MOST_PIXELS_FOR_SCIPY = 1600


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
        lines.append(f"faces = faces.with_holdout({view.holdout / 100})")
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


@small_results.remember()
def _corners(faces: ec.Faces) -> tuple[str, str]:
    return printout.corners(faces, model_of(faces))


@models.remember("Solving with SciPy")
def _scipy_eigenvectors(faces: ec.Faces, m: int) -> Floats:
    return printout.scipy_eigenvectors(faces, m)
