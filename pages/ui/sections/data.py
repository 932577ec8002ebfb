"""Data: say how the files were read, and let the visitor correct it."""

import re
from typing import Any

import streamlit as st

import eigencore as ec
from eigencore.data import CREDIT
from eigencore.io import NotImages, Reading
from eigencore.photo import would_gain_from_aligning
from pages.ui import text
from pages.ui.state import address, choices
from pages.ui.state.kinds import Choice
from pages.ui.state.store import small_results
from pages.ui.state.uploads import Refusal, refuse
from pages.ui.state.view import View, current, note_left_out_photos, reread
from pages.ui.widgets import controls

# A correction makes those that rest on it meaningless.
RESTS_ON = {
    "variable": ["labels", "faces_axis", "shape", "order", "upside_down", "without"],
    "faces_axis": ["labels", "shape", "order", "without"],
    "shape": ["order"],
}


def how_it_was_read(view: View) -> None:
    """The summary, with the switches and corrections that apply to these files."""
    if reading := view.reading:
        st.text(re.sub(r"( \d+)x(?=\d+[ ,;x])", r"\1×", reading.summary))
        with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
            _switches(view, reading)
        with st.expander("Not right? Read it another way", type="compact"):
            _corrections(view, reading)
        if left_out := reading.left_out:
            with st.expander(f"Files not used: {len(left_out):,}", type="compact"):
                st.text("\n".join(f"{name}: {reason}" for name, reason in left_out[:1000]))
    else:
        st.text(f"{CREDIT}. Its own split holds out the last three photographs of each person.")
    if view.holdout is not None and view.loaded.is_test.any():
        st.caption("The hold-out chosen above replaces that split.")


def facts(view: View) -> None:
    faces = view.faces
    low, high = faces.value_range
    held = int(faces.is_test.sum())
    lines = [
        f"**{len(faces):,}** faces" + (f", {held:,} held out" if held else ""),
        f"**{text.size(faces.shape)}** pixels" + (", in colour" if faces.is_colour else ""),
        "No labels" if faces.labels is None else f"**{len(faces.people):,}** people",
        f"Values **{low:.4g}** to **{high:.4g}**",
    ]
    st.markdown("  \n".join(lines))


def _switches(view: View, reading: Reading) -> None:
    if reading.faces.is_colour:
        controls.switch("Use grey", choices.GREY)
    if view.dataset.photos:
        is_on = view.is_aligned
        key = controls.key_for(choices.ALIGN, is_on, save=_change_alignment)
        st.toggle("Find and align the faces", is_on, key)
        if not is_on and _would_gain_from_aligning(reading.faces):
            st.markdown(
                ":orange[These faces are small or off centre. Aligning them will give sharper "
                "eigenfaces.]",
                width="content",
            )


@small_results.remember()
def _would_gain_from_aligning(faces: ec.Faces) -> bool:
    return would_gain_from_aligning(faces)


def _corrections(view: View, reading: Reading) -> None:
    layout, contents = reading.faces.layout, view.dataset.contents
    with st.container(horizontal=True, vertical_alignment="bottom"):
        _menu("Variable", choices.VARIABLE, reading.variable, {v: v for v in reading.variables})
        if contents and any(variable.layout is None for variable in contents.variables):
            axes = {0: "Rows (first axis)", -1: "Columns (last axis)"}
            _menu("Faces are", choices.FACES_AXIS, -1 if reading.faces_axis else 0, axes)
        sizes = {shape: text.size(shape) for shape in reading.shapes}
        _menu("Height × width", choices.SHAPE, reading.shape, sizes)
        sources: dict[Any, str] = {name: name for name in reading.label_sources}
        _menu("Labels", choices.LABELS, reading.labels or False, sources | {False: "None"})
        turned = {"order": "F" if layout.order == "C" else "C", "shape": reading.shape[::-1]}
        icon = ":material/rotate_90_degrees_cw:"
        st.button("Sideways", icon=icon, on_click=_correct, kwargs=turned)
        flipped = {"upside_down": not layout.upside_down}
        st.button("Upside down", icon=":material/swap_vert:", on_click=_correct, kwargs=flipped)
        if undone := dict.fromkeys(view.corrections.keys() - {"align"}):
            st.button("Undo all", type="tertiary", on_click=_correct, kwargs=undone)


def _menu(label: str, choice: Choice[Any], value: object, titles: dict[Any, str]) -> None:
    if len(titles) > 1:
        controls.menu_at(
            label, choice, value, titles, lambda new: _correct(**{choice.name: new}), width=210
        )


def _change_alignment(align: bool) -> None:
    """These are other faces now, so every other correction goes, but not what was left out."""
    if view := current():
        note_left_out_photos(view)
    address.change(dict.fromkeys(["variable", *RESTS_ON["variable"]]) | {"align": align})


def _correct(**changes: Any) -> None:
    """Make these corrections, if the files can be read that way."""
    changes = {name: None for changed in changes for name in RESTS_ON.get(changed, [])} | changes
    if view := current():
        wanted = view.corrections | changes
        try:
            reread(view.dataset, **{name: v for name, v in wanted.items() if v is not None})
        except ec.DataError as error:
            is_noise = isinstance(error, NotImages)
            cause = "It does not look like faces that way." if is_noise else error
            refuse(Refusal(f"{cause} Nothing was changed."))
        else:
            address.change(changes)
