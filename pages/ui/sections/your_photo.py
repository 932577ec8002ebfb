"""The visitor's photo. It stays in their session, and only while its page is open."""

from dataclasses import dataclass, field
from importlib.resources import files
from typing import Any
from urllib.parse import urlsplit

import streamlit as st

import eigencore as ec
from eigencore.figures.photo import outlined
from eigencore.images import Array
from eigencore.io import open_grey
from eigencore.photo import LONGEST, FaceSpace, Placement, Window, find_faces
from pages.ui import text
from pages.ui.state import choices, rules
from pages.ui.state.store import small_results
from pages.ui.state.view import model_of
from pages.ui.widgets import uploads
from pages.ui.widgets.m_control import Subject, prepare

LOOPBACK = ("localhost", "127.0.0.1", "::1")
# Both ship with scikit-image: Eileen Collins by NASA, and a cat by Stefan van der Walt (CC0).
EXAMPLES = {"astronaut": "astronaut.png", "cat": "chelsea.png"}
NUDGES = ("nudge_right", "nudge_down", "nudge_zoom", "nudge_tilt")


@dataclass(frozen=True)
class Cut:
    """A photo's face, as the dataset would have it."""

    preview: str  # the photo with the frame on it, as an image URI
    distance: float
    subject: Subject


@dataclass
class Photo:
    pixels: Array
    boxes: list[Window]
    # Kept so that a nudge aligns nothing again, and moving m projects nothing again.
    placements: dict[tuple[str, int], Placement] = field(default_factory=dict)
    last: dict[Any, Cut] = field(default_factory=dict)

    def cut(self, faces: ec.Faces, box: int, nudge: tuple[float, ...]) -> Cut:
        key = (faces.digest, box, nudge, rule := rules.current().name)
        if key not in self.last:
            space = face_space(faces)
            if (start := (faces.digest, box)) not in self.placements:
                found = self.boxes[box] if self.boxes else None
                self.placements[start] = space.place(self.pixels, found)
            placed = self.placements[start].nudged(*nudge)
            image = space.cut(self.pixels, placed)
            subject = prepare(faces, image, model_of(faces).project(image), rule)
            preview = outlined(self.pixels, [placed.outline])
            self.last = {key: Cut(preview, space.distance(self.pixels, placed), subject)}
        return self.last[key]


@small_results.remember("Learning how this dataset frames a face")
def face_space(faces: ec.Faces) -> FaceSpace:
    return FaceSpace.of(faces)


def choose_photo() -> Photo | None:
    """The controls that take a photo, and the one now in hand."""
    held = st.session_state.passing
    sources = {"astronaut": "Example", "cat": "Cat", "upload": "Upload", "webcam": "Webcam"}
    source = choices.segments("Photo", "photo", sources, lambda new: _start_over(photo=new))
    if source in EXAMPLES:
        if "photo" not in held:
            held["photo"] = Photo(*_example(source))
        return held["photo"]

    url = urlsplit(st.context.url or "http://localhost")
    is_remote = url.hostname not in LOOPBACK
    if is_remote or st.get_option("server.address") not in LOOPBACK:
        st.caption("This app is shared: your photo goes to the computer that hosts it.")
    if "refusal" in held:
        text.show_error(held["refusal"])
    if source == "upload":
        taken = uploads.uploader(
            "A photo", "photo", label_visibility="collapsed", max_upload_size=60
        )
    elif is_remote and url.scheme != "https":
        st.info("Browsers allow a webcam only over HTTPS or on localhost. Upload a photo instead.")
        taken = []
    elif "photo" in held:
        st.button("Take another", icon=":material/photo_camera:", on_click=_start_over)
        taken = []
    else:
        taken = uploads.camera("A photo", "photo")
    if taken:
        try:
            photo = Photo(*_open(taken[0]))
        except ec.DataError as error:
            held["refusal"] = str(error)
        else:
            _start_over()
            held["photo"] = photo
        uploads.release("photo", taken)
    st.caption("The photo is never saved, and is forgotten when you leave this page.")
    return held.get("photo")


def nudge_controls() -> tuple[float, ...]:
    """Sliders that move the frame by hand, and their values for `Placement.nudged`."""
    labels = {"Right": "%d%%", "Down": "%d%%", "Zoom": "%d%%", "Tilt": "%d°"}
    with st.expander("Nudge the frame"), st.grid(2, min_column_width=100, gap=(None, "medium")):
        right, down, zoom, tilt = (
            choices.slider(label, name, 0, -40, 40, format=unit)
            for name, (label, unit) in zip(NUDGES, labels.items(), strict=True)
        )
    return right / 100, down / 100, 1 + zoom / 100, tilt


@small_results.remember()
def _example(name: str) -> tuple[Array, list[Window]]:
    return _open(files("skimage.data") / EXAMPLES[name])


def _open(file: Any) -> tuple[Array, list[Window]]:
    pixels = open_grey(file, longest=LONGEST)
    return pixels, find_faces(pixels)


def _start_over(**changes: object) -> None:
    st.session_state.passing.clear()
    choices.choose(**dict.fromkeys([*NUDGES, "box"]) | changes)
