"""The Data page's way in: upload a dataset, and correct how it was read."""

from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

import eigencore as ec
from eigencore.images import Shape
from eigencore.io import NotImages, Reading, TooLarge, interpret, read
from pages.ui import text
from pages.ui.frame import open_dataset
from pages.ui.state import choices, datasets
from pages.ui.state.view import View, corrections, reread
from pages.ui.widgets import uploads


def upload_box() -> None:
    """A good upload replaces the dataset. A bad one gets a message and changes nothing."""
    box = st.container()
    folder = choices.switch("Pick a whole folder", "folder")
    with box:
        files = uploads.uploader(
            "Drop all the files of one dataset together: .npy, .npz, .mat, text, images or a zip",
            "dataset",
            accept_multiple_files="directory" if folder else True,
        )
    if files:
        _take(files)
        uploads.release("dataset", files)


def show_refusal() -> None:
    """Why the last upload was refused, with the way out if the page can offer one."""
    if "refusal" not in st.session_state.passing:
        return
    error, files = st.session_state.passing["refusal"]
    text.show_error(error)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        options: dict[str, Shape] = {}
        if isinstance(error, TooLarge) and error.resolution:
            if st.button(f"Read at {text.size(error.resolution)}", type="primary"):
                options = {"resolution": error.resolution}
        elif isinstance(error, NotImages):
            height, width = (
                st.number_input(n, 1, value=32, width=140) for n in ("Height", "Width")
            )
            if st.button("Read at this size anyway"):
                options = {"shape": (height, width)}
        st.button("Dismiss", on_click=st.session_state.passing.clear, type="tertiary")
    if options:
        _take(files, **options)
        st.rerun()


def correction_controls(view: View, reading: Reading) -> None:
    """Size, orientation, variable and labels."""
    layout = reading.faces.layout

    def correct(**changes: Any) -> None:
        try:
            reread(view.dataset, **corrections(view.dataset, **changes))
        except ec.DataError as error:
            cause = (
                "It does not look like faces that way." if isinstance(error, NotImages) else error
            )
            st.session_state.passing["refusal"] = (f"{cause} Nothing was changed.", [])
        else:
            choices.choose(**changes)

    def menu(label: str, name: str, value: Any, options: dict[Any, str], *resets: str) -> None:
        def save(new: Any) -> None:
            correct(**dict.fromkeys(resets) | {name: new})

        if len(options) > 1:
            keywords = choices.bound(name, value, save)
            st.selectbox(
                label, list(options), format_func=options.__getitem__, width=210, **keywords
            )

    with st.container(horizontal=True, vertical_alignment="bottom"):
        variables = {name: name for name in reading.variables}
        menu("Variable", "variable", reading.variable, variables, *corrections(view.dataset))
        if view.dataset.contents and any(v.layout is None for v in view.dataset.contents.variables):
            axes = {0: "Rows (first axis)", -1: "Columns (last axis)"}
            axis = -1 if reading.faces_axis else 0
            menu("Faces are", "faces_axis", axis, axes, "shape", "order", "labels")
        sizes = {shape: text.size(shape) for shape in reading.shapes}
        menu("Height × width", "shape", reading.shape, sizes, "order")
        sources: dict[Any, str] = {name: name for name in reading.label_sources}
        menu("Labels", "labels", reading.labels or False, sources | {False: "None"})
        turned = {"order": "F" if layout.order == "C" else "C", "shape": reading.shape[::-1]}
        st.button(
            "Sideways", icon=":material/rotate_90_degrees_cw:", on_click=correct, kwargs=turned
        )
        flipped = {"upside_down": not layout.upside_down}
        st.button("Upside down", icon=":material/swap_vert:", on_click=correct, kwargs=flipped)
        if view.corrections:
            undone = dict.fromkeys(view.corrections)
            st.button("Undo all", type="tertiary", on_click=choices.choose, kwargs=undone)


def _take(files: list[UploadedFile], **options: Shape) -> None:
    st.session_state.passing.clear()
    bar = st.progress(0.0, "Reading")
    try:
        contents = read(
            files,
            resolution=options.get("resolution"),
            progress=lambda done, doing: bar.progress(done, text.plain(doing)),
        )
        reading = interpret(contents, shape=options.get("shape"))
    except ec.DataError as error:
        # Keep the files only while there is an offer to read them another way.
        offer = isinstance(error, NotImages) or getattr(error, "resolution", None)
        error.__context__ = error.__cause__ = error.__traceback__ = None  # these hold the arrays
        st.session_state.passing["refusal"] = (error, files if offer else [])
    else:
        dataset = datasets.from_files(contents, reading, [file.name for file in files], **options)
        datasets.keep(dataset)
        choices.choose(data=None)  # even the same files start afresh
        open_dataset(dataset.id)
