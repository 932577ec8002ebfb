"""The switch between shape and texture and plain pixels, which Face lab and Your photo share."""

import streamlit as st

import eigencore as ec
from pages.ui.state import choices
from pages.ui.state.fits import is_staged
from pages.ui.state.jobs import Job
from pages.ui.state.view import View, shaping
from pages.ui.widgets import controls
from pages.ui.widgets.progress import wait_for

SHAPED, PIXELS = choices.MODEL.titles.values()
WHY_THEY_DIFFER = (
    "PCA on **pixels** blurs, because eyes and mouths lie on different pixels in each face. "
    "**Shape and texture** moves them into line first."
)


def model_switch() -> None:
    controls.segments("Model", choices.MODEL)


def models_of(view: View, *, both: bool = False) -> dict[str, ec.Appearance]:
    """The chosen model under its name, and with `both` the other one after it.

    Where shape and texture cannot help, or is not ready, this says so and gives pixels alone.
    """
    wants_pixels, pixels = choices.MODEL.get() == "pixels", ec.Appearance.of(view.model)
    with st.container():
        shaped = _shaped(view.faces) if both or not wants_pixels else None
    if shaped is None:
        return {PIXELS: pixels}
    found = [(SHAPED, shaped), (PIXELS, pixels)] if both else [(SHAPED, shaped)]
    return dict(found[::-1] if wants_pixels else found)


def _shaped(faces: ec.Faces) -> ec.Appearance | None:
    job = shaping(faces)
    # A model that the store could not keep must not be started for ever, so the second try waits.
    is_first_try = st.session_state.get("shaped") != faces.digest
    if is_staged(faces) and is_first_try and not job.outcome.done():
        st.caption("These faces are drawn from plain pixels until shape and texture is ready.")
        _redraw_after(job, faces.digest)
        return None
    shaped = wait_for(job)
    if shaped.reason:
        st.info(shaped.reason, icon=":material/info:")
    return None if shaped.reason else shaped


@st.fragment(run_every=0.4)
def _redraw_after(job: Job[ec.Appearance], digest: str) -> None:
    if job.outcome.done():
        st.session_state.shaped = digest
        st.rerun()
    job.bar.draw(st.empty())
