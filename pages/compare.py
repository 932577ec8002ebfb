"""Compare: one face beside its projection."""

import streamlit as st

from eigencore import compression
from eigencore.figures import variance
from eigencore.figures.pixels import Colours
from pages.ui import text
from pages.ui.frame import open_page
from pages.ui.state import choices, results
from pages.ui.widgets import downloads
from pages.ui.widgets.chart import plot
from pages.ui.widgets.gallery import face_picker
from pages.ui.widgets.live import zoom_button
from pages.ui.widgets.m_control import chosen_face, growth_strip, live_projection, rule_buttons

view = open_page(
    "Compare", "Lighting and pose come first. Identity arrives later, and fine detail last."
)
faces, model, m = view.faces, view.model, view.m
subject = chosen_face(view)

face_picker(view)
stage = st.container()
with st.container(horizontal=True, vertical_alignment="center"):
    rule_buttons(explain=False)
    st.space("stretch")
    centred = choices.segments("Faces", "centred", {False: "Mean added", True: "Centred"})
    scales: dict[Colours, str] = {"grey": "Grey", "viridis": "Viridis"}
    colours = choices.segments("Colours", "colours", scales)
    with stage:
        panels = live_projection(view, subject, residual=True, centred=centred, colours=colours)
    zoom_button(panels)

st.subheader(f"{text.plain(text.describe(faces, view.face))}, as m grows", anchor=False)
growth_strip(view, subject, colours, centred=centred)

left, right = st.columns(2, gap="large")
with left:
    st.subheader("Error against m", anchor=False)
    curves = {"This face": subject.errors}
    plot(variance.errors(curves | results.error_curves(faces), m), "Error against m")
    st.caption(
        "Training faces come back exactly in the end. Held-out faces never do."
        if faces.is_test.any()
        else "Hold some faces out on the Data page to see how unseen faces fare."
    )
with right:
    st.subheader("Weights", anchor=False)
    plot(variance.weights(subject.weights, m), "Weights")
    st.caption(f"These {m} numbers are all that the projection knows of this face.")
    downloads.weights(faces, m)

with st.expander("The formula"):
    st.latex(r"w = U_m^\top (x - \mu) \qquad \hat x = \mu + U_m w")
    st.markdown(
        "The columns of $U_m$ are the first $m$ eigenfaces. *Centred* leaves the mean $\\mu$ out "
        "of both pictures and gives each its own colour range, as the assignment draws them. The "
        f"residual is $x - \\hat x$, and PSNR refers to a peak of {compression.peak(faces):.4g}."
    )
