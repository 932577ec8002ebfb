"""The slow parts of the pages that a visitor has not opened yet."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import eigencore as ec
from pages.ui.sections import check_my_work, recognition, your_photo
from pages.ui.state import results
from pages.ui.state.fits import Fit, model_of, model_with
from pages.ui.state.idle import Task
from pages.ui.state.photo import face_space
from pages.ui.state.view import shaping


def fit_at_once(faces: ec.Faces) -> None:
    """Begin the first fit while the browser is still opening. A page will report any error."""
    ThreadPoolExecutor(1).submit(model_with, faces, 1)


def tasks_for(faces: ec.Faces) -> list[Task]:
    """In about the order in which a visitor comes to need them."""
    return [
        partial(model_with, faces, 1),
        partial(results.leading_weights, faces),
        # This has a fit of its own. On a large dataset, what follows must wait for the whole fit.
        *recognition.first_visit(faces),
        lambda: results.error_curves(Fit(faces, model_of(faces))),
        lambda: shaping(faces).result(),
        partial(face_space, faces),
        partial(check_my_work.example_verdicts, faces),
        partial(results.routes, faces),
        *(partial(your_photo.example, name) for name in your_photo.EXAMPLES),
        *recognition.first_clicks(faces),
    ]
