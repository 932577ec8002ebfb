"""The slow parts of the pages that a visitor has not opened yet."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib import import_module
from threading import Lock

import eigencore as ec
from pages.ui.sections import check_my_work, recognition, your_photo
from pages.ui.state import results
from pages.ui.state.fits import Fit, is_staged, model_of, model_with
from pages.ui.state.idle import Task
from pages.ui.state.photo import face_space
from pages.ui.state.view import shaping

_shaping_ahead = Lock()


def fit_at_once(faces: ec.Faces) -> None:
    """Begin the first fit while the browser is still opening. A page will report any error."""
    ThreadPoolExecutor(1).submit(model_with, faces, 1)


def tasks_for(faces: ec.Faces) -> list[Task]:
    """In about the order in which a visitor comes to need them."""
    is_small = not is_staged(faces)
    return [
        partial(model_with, faces, 1),
        partial(results.leading_weights, faces),
        partial(import_module, "eigencore._scipy"),  # which Learn needs for its first step
        *([partial(_start_shaping, faces)] if is_small else []),
        # This has a fit of its own. On a large dataset, what follows must wait for the whole fit.
        *recognition.first_visit(faces),
        lambda: results.error_curves(Fit(faces, model_of(faces))),
        *([] if is_small else [lambda: shaping(faces).result()]),
        partial(face_space, faces),
        lambda: check_my_work.example_verdicts(check_my_work.example_faces(faces)),
        *(partial(your_photo.example, name) for name in your_photo.EXAMPLES),
        *(partial(_route, faces, place) for place in range(3)),
        *recognition.first_clicks(faces),
    ]


def _route(faces: ec.Faces, place: int) -> None:
    results.route(faces, results.trial(faces).quickest_first[place])


def _start_shaping(faces: ec.Faces) -> None:
    """On a small dataset, this job goes on beside the tasks that follow, to be ready sooner.

    Only one starts at a time, or each face that is left out on the Data page would queue another.
    """
    if _shaping_ahead.acquire(blocking=False):
        shaping(faces).outcome.add_done_callback(lambda _: _shaping_ahead.release())
