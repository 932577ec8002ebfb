"""Grids of thumbnails, some to look at and some to click."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import streamlit as st

import eigencore as ec
from eigencore.figures.pixels import Colours, Limits, around_zero, thumbnail
from eigencore.images import Array
from pages.ui import text
from pages.ui.state import choices
from pages.ui.state.store import small_results
from pages.ui.state.view import View, model_of
from pages.ui.widgets.component import mount


@dataclass(frozen=True)
class Tile:
    source: str
    caption: str
    hint: str
    value: int | None = None  # what a click chooses


def gallery(
    key: str,
    tiles: Sequence[Tile],
    columns: int,
    *,
    choice: str | None = "face",
    selected: int | None = None,
    style: str = "",
) -> None:
    """A click sets `choice`, if any, to the tile's value. `style` is a class in gallery.css."""
    key = f"gallery-{key}"
    mount(
        "gallery",
        key=key,
        data={
            "tiles": [vars(tile) | ({} if choice else {"value": None}) for tile in tiles],
            "columns": columns,
            "selected": selected,
            "style": style,
        },
        on_picked_change=lambda: choices.choose(**{str(choice): st.session_state[key]["picked"]}),
    )


def image_tiles(
    images: Iterable[Array],
    captions: Iterable[str],
    limits: Limits | None,
    colours: Colours = "grey",
) -> list[Tile]:
    """Tiles to look at."""
    pairs = zip(images, captions, strict=True)
    return [Tile(thumbnail(image, limits, colours), caption, caption) for image, caption in pairs]


def face_tile(
    faces: ec.Faces, face: int | np.integer, caption: str = "", pixels: int = 12_000
) -> Tile:
    """A tile that chooses this face."""
    face = int(face)
    hint = text.describe(faces, face) + ("" if faces.names is None else f" · {faces.names[face]}")
    return Tile(face_thumbnail(faces, face, pixels), caption, hint, face)


@small_results.remember()
def face_thumbnail(faces: ec.Faces, face: int, pixels: int) -> str:
    return thumbnail(faces.images[face], faces.value_range, pixels=pixels)


@small_results.remember()
def eigenface_tile(faces: ec.Faces, component: int, colours: Colours = "grey") -> Tile:
    """A tile that chooses this component, counted from 1."""
    model = model_of(faces)
    image, share = model.eigenfaces[component - 1], 100 * model.variance_ratio[component - 1]
    source = thumbnail(image, around_zero(image), colours)
    caption = f"{component} · {share:.1f}%" if share >= 1 else f"{component} · {share:.2g}%"
    return Tile(source, caption, f"Eigenface {component}", component)


def face_picker(view: View) -> None:
    """One row: the chosen face's index, a strip of thumbnails, and the way to all the others."""
    faces = view.faces
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("**Face**", width="content")
        hidden = {"label_visibility": "collapsed", "width": 130}
        choices.counter("Face", "face", 0, 0, len(faces) - 1, **hidden)
        with st.container(width="stretch"):
            spread = np.union1d(np.linspace(0, len(faces) - 1, 17).astype(int), [view.face])
            tiles = [face_tile(faces, face, pixels=3000) for face in spread]
            gallery("picker", tiles, len(tiles), selected=view.face, style="strip")
        popover = st.popover("All faces", key="all-faces", on_change="rerun")
        if popover.open:
            with popover, st.container(width=640):
                face_browser(view, rows=3)


def face_browser(view: View, rows: int) -> None:
    """Pages of faces, person by person."""
    faces = view.faces
    shown = np.arange(len(faces))
    with st.container(horizontal=True, vertical_alignment="center"):
        if faces.labels is not None:
            people = {-1: "Everyone"} | dict(enumerate(map(text.person, faces.people)))
            person = choices.menu(
                "Person", "person", people, label_visibility="collapsed", width=200
            )
            if person < 0:
                shown = _by_person(faces)
            else:
                shown = np.flatnonzero(faces.labels == faces.people[person])
        shown = shown[choices.pager("faces_page", len(shown), rows * 10)]
    tiles = [face_tile(faces, i, f"{i}{' test' * int(faces.is_test[i])}") for i in shown]
    gallery("browser", tiles, 10, selected=view.face)


@small_results.remember()
def _by_person(faces: ec.Faces) -> Array:
    _, first, person = np.unique(np.asarray(faces.labels), return_index=True, return_inverse=True)
    return np.argsort(first[person], kind="stable")
