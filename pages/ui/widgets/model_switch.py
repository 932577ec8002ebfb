"""The switch between shape and texture and plain pixels, which Face lab and Your photo share."""

import streamlit as st

import eigencore as ec
from pages.ui.state import choices
from pages.ui.state.fits import model_of
from pages.ui.state.view import shaping
from pages.ui.widgets import controls
from pages.ui.widgets.progress import wait_for

SHAPED, PIXELS = choices.MODEL.titles.values()
WHY_THEY_DIFFER = (
    "PCA on **pixels** blurs, because eyes and mouths lie on different pixels in each face. "
    "**Shape and texture** moves them into line first."
)


def model_switch() -> None:
    controls.segments("Model", choices.MODEL)


def models_of(faces: ec.Faces, *, both: bool = False) -> dict[str, ec.Appearance]:
    """The chosen model under its name, and with `both` the other one after it.

    Where shape and texture cannot help, this says why and gives pixels alone.
    """
    wants_pixels = choices.MODEL.get() == "pixels"
    with st.container():
        if both or not wants_pixels:
            shaped = wait_for(shaping(faces))
            if shaped.reason:
                st.info(shaped.reason, icon=":material/info:")
            elif not both:
                return {SHAPED: shaped}
            else:
                found = [(SHAPED, shaped), (PIXELS, ec.Appearance.of(model_of(faces)))]
                return dict(found[::-1] if wants_pixels else found)
        return {PIXELS: ec.Appearance.of(model_of(faces))}
