"""Your photo: the controls that take a photo and move its frame."""

from importlib.resources import files
from urllib.parse import urlsplit

import streamlit as st

from pages.ui import text
from pages.ui.state import choices, work
from pages.ui.state.photo import Photo, reset_frame
from pages.ui.state.store import GRACE_SECONDS, small_results
from pages.ui.widgets import controls
from pages.ui.widgets.uploader import uploader

LOOPBACK = ("localhost", "127.0.0.1", "::1")
# Both ship with scikit-image: Eileen Collins by NASA, and a cat by Stefan van der Walt (CC0).
EXAMPLES = {"astronaut": "astronaut.png", "cat": "chelsea.png"}


def choose_photo() -> Photo | None:
    """The controls that take a photo, and the one now in hand."""
    source = controls.segments("Photo", choices.PHOTO, save=_change_source)
    if source in EXAMPLES:
        return _example(source)

    photo = work.find(choices.OWN_PHOTO, Photo)
    if choices.OWN_PHOTO.text and not photo:
        text.show_lost("Your photo is", "Send it again.")
    url = urlsplit(st.context.url or "http://localhost")
    is_remote = url.hostname not in LOOPBACK
    if is_remote or st.get_option("server.address") not in LOOPBACK:
        st.caption("This app is shared: your photo goes to the computer that hosts it.")
    if source == "upload":
        uploader("photo", "" if photo else "Drop a photo here")
    elif is_remote and url.scheme != "https":
        st.info("Browsers allow a webcam only over HTTPS or on localhost. Upload a photo instead.")
    elif not photo:
        uploader("photo", "", camera=True)
    if photo:
        label = "Take another" if source == "webcam" else "Forget this photo"
        st.button(label, on_click=work.forget, args=[choices.OWN_PHOTO])
    else:
        st.caption(
            f"The photo is never saved. It is forgotten {GRACE_SECONDS / 60:.0f} minutes after "
            "you close this tab, or as soon as you ask."
        )
    return photo


def nudge_controls() -> tuple[float, ...]:
    """Sliders that move the frame by hand, and their values for `Placement.nudged`."""
    labels = {"Right": "%d%%", "Down": "%d%%", "Zoom": "%d%%", "Tilt": "%d°"}
    with st.expander("Nudge the frame"), st.grid(2, min_column_width=100, gap=(None, "medium")):
        right, down, zoom, tilt = (
            controls.slider(label, choice, format=unit)
            for choice, (label, unit) in zip(choices.NUDGES, labels.items(), strict=True)
        )
    return right / 100, down / 100, 1 + zoom / 100, tilt


@small_results.remember()
def _example(name: str) -> Photo:
    return Photo.of(files("skimage.data") / EXAMPLES[name])


def _change_source(source: str) -> None:
    choices.PHOTO.set(source)
    reset_frame()
