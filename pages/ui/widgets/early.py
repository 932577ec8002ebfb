"""Draw a page from a large dataset's first components, and again once all of them are known."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace

import streamlit as st

import eigencore as ec
from pages.ui.state.fits import FIRST, can_start_early, model_of
from pages.ui.state.jobs import Job, Progress
from pages.ui.state.store import models
from pages.ui.state.view import View
from pages.ui.state.waiting import floating_place

_finisher = ThreadPoolExecutor(1, "finishing")
_unfinished: ContextVar[list[ec.Faces]] = ContextVar("unfinished")


def start_early[AnyView: View](view: AnyView, needed: float) -> AnyView:
    """The view with only the first components, if the page `needed` no more and would wait."""
    faces = view.faces
    if models.has(model_of, faces):
        st.session_state.pop("finishing", None)
    digest, job = st.session_state.get("finishing", (None, None))
    # A fit that has failed, or that the store could not keep, must not be started for ever.
    has_tried = digest == faces.digest and job.outcome.done()
    if has_tried or not can_start_early(faces, needed):
        return view
    _unfinished.get([]).append(faces)
    return replace(view, first=FIRST)


@contextmanager
def finishing_later() -> Iterator[None]:
    """If the page within this starts early, the whole fit begins once the page is drawn."""
    unfinished: list[ec.Faces] = []
    token = _unfinished.set(unfinished)
    try:
        yield
    finally:
        _unfinished.reset(token)
    if unfinished:
        _redraw_after(_finishing(unfinished[0]), unfinished[0].digest)


def _finishing(faces: ec.Faces) -> Job[None]:
    """This tab's job for the whole fit. The model goes to the store, and not to the job."""

    def fit_whole(_: Progress) -> None:
        model_of(faces)

    digest, job = st.session_state.get("finishing", (None, None))
    if digest != faces.digest:
        if job:
            job.outcome.cancel()  # unless it has begun
        job = Job(fit_whole, _finisher)
        job.bar.doing = f"Finding the eigenfaces after the first {FIRST}"
        st.session_state.finishing = faces.digest, job
    return job


@st.fragment(run_every=0.4)
def _redraw_after(job: Job[None], digest: str) -> None:
    if job.outcome.done() or models.has(model_of, digest):  # another page may have fitted it
        st.rerun()
    job.bar.draw(floating_place("job"))
