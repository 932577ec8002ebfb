"""Home: a face as a sum of eigenfaces."""

import streamlit as st

import eigencore as ec
from pages.ui.frame import link, open_page
from pages.ui.state import choices, datasets
from pages.ui.state.fits import model_of
from pages.ui.widgets import controls
from pages.ui.widgets.downloads import download_button
from pages.ui.widgets.early import start_early
from pages.ui.widgets.faces import face_picker
from pages.ui.widgets.m_control import live_projection, rule_buttons

view = open_page(
    "**Principal component analysis (PCA)** writes any face as the mean face plus a few patterns, "
    "the **eigenfaces**, each multiplied by a **weight**. Drag the slider to add them one by one.",
    title="A face is a sum of eigenfaces",
)
view = start_early(view, view.m_needs)
faces = view.faces

live_projection(view, with_sum=True)
face_picker(view)
with st.container(horizontal=True, vertical_alignment="center"):
    rule_buttons(view)
    st.space("stretch")
    link("Data", "Use your own faces")

with st.expander("Take this lesson home, as one web page"):
    st.markdown(
        "The file has this sum, the eigenfaces, the variance curve and sliders to sculpt with. It "
        "opens from a disk or a course site, with no Python and no network."
    )
    credit = None
    if view.dataset.id != datasets.BUILT_IN:
        credit = controls.text_field(
            "Credit for these faces", choices.CREDIT, placeholder="Who made them", max_chars=300
        )
    download_button(
        "Save lesson.html, which contains these people's faces",
        "lesson",
        "lesson.html",
        lambda: ec.explore(faces, model_of(faces), face=view.face, credit=credit).html.encode(),
    )
