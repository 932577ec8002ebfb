"""Your photo: rebuild a new face from the dataset's eigenfaces."""

import streamlit as st

from eigencore import space
from eigencore.figures.recognition import distances
from pages.ui import text
from pages.ui.frame import open_page
from pages.ui.sections import your_photo as photos
from pages.ui.state import choices, results
from pages.ui.state.photo import face_space
from pages.ui.widgets import controls
from pages.ui.widgets.chart import plot
from pages.ui.widgets.gallery import Tile, face_tile, gallery
from pages.ui.widgets.m_control import growth_strip, live_projection, rule_buttons

view = open_page(
    "Other people's eigenfaces rebuild you, up to a point. A cat comes out part human.",
)
faces = view.faces
if faces.is_colour:
    st.info("This page needs grey faces. Switch to grey on the Data page.")
    st.stop()
judge = face_space(faces)

side, stage = st.columns([1, 2], gap="large")
with side:
    photo = photos.choose_photo()
    if photo is None:
        st.stop()
    preview, box = st.container(), 0
    if len(photo.boxes) > 1:
        box = controls.segments(
            "Face", choices.BOX, {i: f"Face {i + 1}" for i in range(len(photo.boxes))}
        )
    elif not photo.boxes:
        st.caption("No face was found, so this is the centre crop.")
    cut = photo.cut(faces, box, photos.nudge_controls(), view.rule)
    with preview:
        tile = Tile(cut.preview, "", "The photo and its frame")
        gallery("photo", [tile], 1, style="photo")

verdict = judge.verdict(cut.distance)
with stage:
    live_projection(view, cut.subject)
    with st.container(horizontal=True, vertical_alignment="center"):
        rule_buttons(view, explain=False)
        st.space("stretch")
        colour = "red" if verdict == "not a face" else "green"
        words = "a face, unlike these" if verdict == "an unusual face" else verdict
        st.markdown(f"Verdict: **:{colour}[{words}]**", width="content")

left, right = st.columns(2, gap="large")
with left:
    st.subheader("Is it a face?", anchor=False)
    plot(distances(judge.real_distances, judge.limit, cut.distance), "Distances")
    st.caption(
        "Pixel error cannot tell, as anything smooth is easy to rebuild. This is how much of the "
        f"eyes, nose and mouth {judge.m} components cannot rebuild, with the lighting evened "
        "out. The real faces took no part in that fit either."
    )
with right:
    st.subheader("The nearest look-alikes", anchor=False)
    known = results.leading_weights(faces)
    close, _ = space.nearest(known, cut.subject.weights[: known.shape[1]], 5)
    gallery(
        "near", [face_tile(faces, i, text.who(faces, i)) for i in close], 5, choices.FACE, view.face
    )
    st.caption(f"By their first {known.shape[1]} weights, which follow lighting and pose most.")

st.subheader("As m grows", anchor=False)
growth_strip(view, cut.subject)
