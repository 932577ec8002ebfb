"""Home: the main job at a glance."""

import streamlit as st

from pages.ui.frame import link, open_page
from pages.ui.widgets.gallery import eigenface_tile, gallery, image_tiles
from pages.ui.widgets.m_control import chosen_face, live_projection, rule_buttons

view = open_page(
    "PCA rebuilds any face from the mean face and a few patterns, the **eigenfaces**: drag the "
    "slider to add them one by one. Then bring your own faces in **Data**, or look closer in "
    "**Compare**.",
    title="A face is a sum of eigenfaces",
)
faces, model = view.faces, view.model

stage, side = st.columns([5, 2], gap="medium")
with stage:
    live_projection(view, chosen_face(view), style="tall")
    with st.container(horizontal=True, vertical_alignment="center"):
        rule_buttons(view)
with side:
    st.markdown("**The first eigenfaces**, with their shares")
    mean = image_tiles([model.mean], ["Mean"], faces.value_range)
    first = [eigenface_tile(faces, k) for k in range(1, min(8, model.rank) + 1)]
    gallery("first", mean + first, 3)
    with st.container(gap="xsmall"):
        link("Eigenfaces", "See them all")
        link("Data", "Use your own faces")
