"""Fit shape and texture in the background."""

from concurrent.futures import ThreadPoolExecutor

import eigencore as ec
from pages.ui.state.jobs import Job
from pages.ui.state.store import models

_fitters = ThreadPoolExecutor(2, "appearance")  # each fit uses every core, and much memory


def fitting(faces: ec.Faces) -> Job[ec.Appearance]:
    """The one fit of these faces that all visitors share, begun now if need be."""
    key = "appearance", faces.digest
    with models.lock:
        if (job := models.get(key)) is None:
            job = Job(lambda progress: ec.fit_appearance(faces, progress), _fitters)
            models.put(key, job)
            job.outcome.add_done_callback(lambda _: models.put(key, job))  # now at its true size
    return job
