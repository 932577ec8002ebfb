"""A student's answers: take them in, and show each verdict. They stay in that session."""

from typing import Any

import streamlit as st

import eigencore as ec
from eigencore.checking import Verdict, check
from eigencore.figures.panels import Panel
from eigencore.images import Array
from eigencore.io import read_arrays
from pages.ui import text
from pages.ui.state.cores import queue_if_large
from pages.ui.state.store import small_results
from pages.ui.state.view import model_of
from pages.ui.widgets import uploads
from pages.ui.widgets.gallery import gallery, image_tiles
from pages.ui.widgets.live import live_view

BANNERS = {
    "correct": (st.success, ":material/check_circle:"),
    "convention": (st.info, ":material/balance:"),
    "slip": (st.warning, ":material/lightbulb:"),
    "unknown": (st.error, ":material/help:"),
}


def upload_box() -> None:
    """New files replace the last ones."""
    files = uploads.uploader(
        "Your covariance matrix, eigenvalues, eigenvectors or projection: .npy, .npz or text",
        "answers",
        accept_multiple_files=True,
    )
    if files:
        held = st.session_state.passing
        held.clear()
        try:
            arrays: dict[str, Array] = {}
            for file in files:
                for name, array in read_arrays(file).items():
                    arrays[f"{name} in {file.name}" if name in arrays else name] = array
            held["answers"] = arrays
        except ec.DataError as error:
            held["refusal"] = str(error)
        uploads.release("answers", files)


def verdicts(faces: ec.Faces, **asked: Any) -> list[Verdict]:
    """On the uploaded answers, worked out again only when the question changes."""
    held, question = st.session_state.passing, (faces.digest, asked)
    if held.get("question") != question:
        model = model_of(faces)
        with st.spinner("Checking"), queue_if_large(faces):
            held["verdicts"] = check(held["answers"], faces, model=model, **asked)
        held["question"] = question
    return held["verdicts"]


@small_results.remember("Checking an example")
def example_verdicts(faces: ec.Faces) -> list[Verdict]:
    """On made-up work with one right answer, one slip and one other convention."""
    model, flat = model_of(faces), faces.layout.to_vectors
    U, n = flat(model.eigenfaces[:4]).T, model.n_faces
    work = {
        "projection": U @ (U.T @ flat(faces.images[0])),
        "eigenvalues": model.eigenvalues[:4] * (n - 1) / n,
        "eigenvectors": -U,
    }
    return check(work, faces, model=model)


def show(verdict: Verdict, key: str) -> None:
    """The headline and the advice, beside theirs and the right one."""
    words, evidence = st.container(border=True).columns([2, 3], gap="medium")
    with words:
        st.text(verdict.name)
        banner, icon = BANNERS[verdict.status]
        message = verdict.message if verdict.kind else text.plain(verdict.message)
        banner(message, title=verdict.headline, icon=icon)
    if not verdict.theirs.size:
        return
    pair = {"Yours": verdict.theirs, "Expected": verdict.expected}
    with evidence:
        if verdict.display == "images" and len(verdict.theirs) == len(verdict.expected) == 1:
            panels = [(Panel(name, image[0], colours="grey"), None) for name, image in pair.items()]
            live_view(key, panels, style="small")
            return
        for column, (name, values) in zip(st.columns(2), pair.items(), strict=True):
            with column:
                st.markdown(f"**{name}**")
                if verdict.display == "images":
                    captions = (str(k + 1) for k in range(len(values)))
                    gallery(f"{key}-{name}", image_tiles(values, captions, None), 4, choice=None)
                else:
                    cells = values[:, :3] if verdict.display == "matrix" else values[:8, None]
                    rows = ("".join(f"{value:>13.8g}" for value in row) for row in cells)
                    st.code("\n".join(rows), language=None)
