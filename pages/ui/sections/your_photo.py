"""Your photo: take a photo, move its frame, and say what the models make of it."""

from dataclasses import replace
from functools import partial
from urllib.parse import urlsplit

import streamlit as st

import eigencore as ec
from eigencore.data import PHOTOS
from eigencore.figures.live.scene import SCENE_BYTES
from eigencore.figures.recognition import distances
from pages.ui import text
from pages.ui.state import address, choices, datasets, work
from pages.ui.state.idle import Task
from pages.ui.state.kinds import reset
from pages.ui.state.photo import Cut, Models, Photo, face_space
from pages.ui.state.store import GRACE_SECONDS, Store, small_results
from pages.ui.state.view import View
from pages.ui.widgets import controls
from pages.ui.widgets.chart import plot
from pages.ui.widgets.uploader import uploader

EXAMPLES = tuple(PHOTOS)
LOOPBACK = ("localhost", "127.0.0.1", "::1")


def choose_source() -> str:
    return controls.segments("Photo", choices.PHOTO, save=_change_source)


def is_posing(source: str) -> bool:
    """Whether the webcam's picture takes the place of any photo."""
    return source == "webcam" and (choices.POSING.get() or not choices.OWN_PHOTO.text)


def choose_photo(source: str) -> Photo | None:
    """The controls that take a photo from this source, and the one now in hand."""
    if source in EXAMPLES:
        return example(source)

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
    elif is_posing(source) or not photo:
        uploader("photo", "", camera=True)
    else:
        st.button("Take another", on_click=choices.POSING.set, args=[True])
    if photo and is_posing(source):
        st.button("Keep the last photo", on_click=reset, args=[choices.POSING])
        return None
    if photo:
        st.button("Forget this photo", on_click=work.forget, args=[choices.OWN_PHOTO])
    else:
        st.caption(
            f"The photo is never saved. It is forgotten {GRACE_SECONDS / 60:.0f} minutes after "
            "you close this tab, or as soon as you ask."
        )
    return photo


def choose_face(photo: Photo) -> int:
    """Which of the photo's faces to use."""
    if not photo.boxes:
        st.caption("No face was found, so this is the middle of the photo.")
    if len(photo.boxes) < 2:
        return 0
    titles = {box: f"Face {box + 1} of {len(photo.boxes)}" for box in range(len(photo.boxes))}
    return controls.menu("Which face", choices.BOX, titles, label_visibility="collapsed")


def nudges() -> tuple[float, ...]:
    """Sliders that move the frame by hand, and their values for `Placement.nudged`."""
    labels = {"Right": "%d%%", "Down": "%d%%", "Zoom": "%d%%", "Tilt": "%d°"}
    with st.expander("Move the frame"), st.container(gap=None):
        right, down, zoom, tilt = (
            controls.slider(label, choice, format=unit)
            for choice, (label, unit) in zip(choices.NUDGES, labels.items(), strict=True)
        )
        st.button("Reset the frame", type="tertiary", on_click=reset, args=choices.NUDGES)
    return right / 100, down / 100, 1 + zoom / 100, tilt


def whose_faces(view: View) -> str:
    """Who the model has learnt from, and what follows from that."""
    faces = view.faces
    who = f"{(~faces.is_test).sum():,} photographs"
    if faces.labels is not None:
        who += f" of {len(set(faces.labels[~faces.is_test]) - {''}):,} people"
    if view.dataset.id == datasets.BUILT_IN:
        who += ", most of them light-skinned men"
    return (
        f"**PCA has seen only {who}.** A model rebuilds best those who resemble its data, and "
        "makes everyone else look more like them. That is how bias gets into a model."
    )


def verdict(faces: ec.Faces, photo: Photo, cut: Cut) -> None:
    """Whether the photo shows a face, and how that was decided."""
    space, found = face_space(faces), bool(photo.boxes)
    words = space.verdict(cut.distance, found)
    colour = "red" if words == "not a face" else "green"
    answer = f":{colour}[This is {words}.]" if words else "These faces cannot tell."
    st.subheader(f"Is it a face? {answer}", anchor=False)
    st.markdown(text.plain(space.explanation(cut.distance, found)))
    if words not in (None, "a face") and any(nudge.get() for nudge in choices.NUDGES):
        st.markdown("You have moved the frame, so the eyes may not lie where PCA expects them.")
    if words:
        plot(distances(space.real_distances, space.limit, cut.distance), "Is it a face?")


@small_results.remember("Looking for a face")
def example(name: str) -> Photo:
    """All visitors share it, so it keeps several cuts."""
    return replace(Photo.of(PHOTOS[name]), cuts=Store(4 * SCENE_BYTES, most_items=8))


def other_examples(source: str, view: View, models: Models) -> list[Task]:
    """Work ahead on the examples that are one click away."""
    fit, rule = view.fit, view.rule

    def prepare(name: str) -> None:
        example(name).cut(fit, rule, models)

    return [partial(prepare, name) for name in EXAMPLES if name != source]


def _change_source(source: str) -> None:
    """Each photo gets back the face and the frame that this tab last chose on it."""
    frames = st.session_state.setdefault("frames", {})
    frames[_photo_of(choices.PHOTO.get())] = {choice.name: choice.text for choice in choices.FRAME}
    reset(choices.POSING, *choices.FRAME)
    address.change(frames.get(_photo_of(source), {}))
    choices.PHOTO.set(source)


def _photo_of(source: str) -> str | None:
    return source if source in EXAMPLES else choices.OWN_PHOTO.text
