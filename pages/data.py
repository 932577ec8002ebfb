"""Data: choose or upload the faces, and see how they were read."""

import re

import streamlit as st

from eigencore.data import CREDIT
from pages.ui import text
from pages.ui.frame import draw_frame, open_dataset
from pages.ui.sections import data as intake
from pages.ui.state import choices, datasets
from pages.ui.state.view import HOLDOUTS
from pages.ui.widgets import downloads
from pages.ui.widgets.gallery import face_browser, gallery, image_tiles

view = draw_frame(
    "Data", "Drop your files as they are: size, orientation and labels are worked out."
)

left, right = st.columns([5, 3], gap="large")
with left:
    intake.upload_box()
if view is None:
    intake.show_refusal()
    st.stop()
faces = view.faces

with right:
    names = datasets.available() | {view.dataset.id: view.dataset.name}
    chosen = choices.bound("data", view.dataset.id, open_dataset)
    st.selectbox("Dataset", list(names), format_func=names.__getitem__, **chosen)
    with st.container(horizontal=True):
        sizes = {shape: text.size(shape) for shape in view.resolutions}
        choices.menu("Working resolution", "resolution", sizes)
        own = "Its own split" if view.uploaded.is_test.any() else "None"
        shares = {share: f"{share}%" if share else "None" for share in HOLDOUTS}
        choices.menu(
            "Hold out" if faces.labels is None else "Hold out per person",
            "holdout",
            {-1: own} | {share: name for share, name in shares.items() if name != own},
            help="Held-out faces take no part in the fit. They are drawn with a fixed seed.",
        )

with st.container():
    intake.show_refusal()

with st.container(border=True, gap="xsmall"):
    if view.reading:
        st.text(re.sub(r"( \d+)x(?=\d+[ ,;])", r"\1×", view.reading.summary))
        with st.expander("Not right? Read it another way", type="compact"):
            intake.correction_controls(view, view.reading)
        if left_out := view.reading.left_out:
            with st.expander(f"Left out: {len(left_out):,}", type="compact"):
                st.text("\n".join(f"{name}: {reason}" for name, reason in left_out[:1000]))
    else:
        st.text(f"{CREDIT}. Its own split holds out the last three photographs of each person.")
    if view.holdout is not None and view.uploaded.is_test.any():
        st.caption("The hold-out chosen above replaces that split.")

grid, facts = st.columns([4, 1], gap="large")
with grid:
    face_browser(view, rows=3)
with facts:
    low, high = faces.value_range
    held = int(faces.is_test.sum())
    people = "No labels" if faces.labels is None else f"**{len(faces.people):,}** people"
    st.markdown(
        f"**{len(faces):,}** faces{f', {held:,} held out' * bool(held)}  \n"
        f"**{text.size(faces.shape)}** pixels  \n{people}  \nValues **{low:.4g}** to **{high:.4g}**"
    )
    gallery("mean", image_tiles([view.model.mean], ["The mean face"], None), 1, choice=None)

with st.container(horizontal=True):
    downloads.dataset(faces)
    if view.dataset.id not in datasets.common() and st.button(
        "Forget this upload", type="tertiary"
    ):
        datasets.forget(view.dataset.id)
        open_dataset(next(iter(datasets.common())))
        st.rerun()
