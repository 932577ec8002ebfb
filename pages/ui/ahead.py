"""The slow parts of the pages that a visitor has not opened yet."""

from functools import partial

import eigencore as ec
from pages.ui.sections import check_my_work, recognition, your_photo
from pages.ui.state import results
from pages.ui.state.cores import is_large
from pages.ui.state.idle import Task
from pages.ui.state.photo import face_space
from pages.ui.state.view import model_of, shaping


def tasks_for(faces: ec.Faces) -> list[Task]:
    """None for a large dataset, where work that nobody wants would hold up work that is wanted."""
    if is_large(faces):
        return []
    steps = (
        model_of,
        results.error_curves,
        results.leading_weights,
        lambda faces: shaping(faces).result(),
        face_space,
        recognition.prepare,
        check_my_work.example_verdicts,
        results.routes,
    )
    examples = (partial(your_photo.example, name) for name in your_photo.EXAMPLES)
    return [*(partial(step, faces) for step in steps), *examples]
