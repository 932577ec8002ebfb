"""Ways to look through a dataset's faces and choose one."""

import numpy as np
import streamlit as st

import eigencore as ec
from eigencore.faces import person_name
from eigencore.images import Array
from pages.ui.state import choices
from pages.ui.state.store import small_results
from pages.ui.state.view import View
from pages.ui.widgets import controls
from pages.ui.widgets.gallery import Tile, face_tile, gallery

COLUMNS = 10
STRIP = 17


def face_picker(view: View) -> None:
    """One row: the chosen face's index, a strip of thumbnails, and the way to all the others."""
    faces, last = view.faces, len(view.faces) - 1
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("**Face**", width="content")
        controls.counter("Face", choices.FACE, last, label_visibility="collapsed", width=130)
        with st.container(width="stretch"):
            # The chosen face stands in for its nearest neighbour, so the others keep still.
            spread = np.unique(np.linspace(0, last, STRIP).astype(int))
            spread[np.abs(spread - view.face).argmin()] = view.face
            tiles = [face_tile(faces, face, pixels=3000) for face in spread]
            gallery("picker", tiles, len(tiles), choices.FACE, view.face, style="strip")
        popover = st.popover("All faces", key="all-faces", on_change="rerun")
        if popover.open:
            with popover, st.container(width=640):
                with st.container(horizontal=True, vertical_alignment="center"):
                    tiles = page_of_faces(faces)
                gallery("All faces", tiles, COLUMNS, choices.FACE, view.face)


def page_of_faces(faces: ec.Faces, left_out: tuple[int, ...] = ()) -> list[Tile]:
    """Draw the controls that page through the faces, person by person, and return that page."""
    shown = np.arange(len(faces))
    if faces.labels is not None:
        people = {-1: "Everyone"} | dict(enumerate(map(person_name, faces.people)))
        person = controls.menu(
            "Person", choices.PERSON, people, label_visibility="collapsed", width=200
        )
        shown = _by_person(faces) if person < 0 else shown[faces.labels == faces.people[person]]
    shown = shown[controls.pager(choices.FACES_PAGE, len(shown), 3 * COLUMNS)]
    # Other pages number the faces that are left.
    numbers = shown - np.searchsorted(left_out, shown)
    return [
        face_tile(faces, face, f"{number} held out" if faces.is_test[face] else str(number))
        for face, number in zip(shown, numbers, strict=True)
    ]


@small_results.remember()
def _by_person(faces: ec.Faces) -> Array:
    _, first, person = np.unique(np.asarray(faces.labels), return_index=True, return_inverse=True)
    return np.argsort(first[person], kind="stable")
