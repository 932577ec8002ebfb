"""Compare: one face beside its projection."""

import streamlit as st

from eigencore import compression
from eigencore.figures import variance
from eigencore.io import export
from pages.ui import text
from pages.ui.frame import open_page
from pages.ui.state import choices, results
from pages.ui.widgets import controls
from pages.ui.widgets.chart import plot
from pages.ui.widgets.downloads import download_button
from pages.ui.widgets.faces import face_picker
from pages.ui.widgets.live import zoom_button
from pages.ui.widgets.m_control import chosen_face, growth_strip, live_projection, rule_buttons

view = open_page("Lighting and pose come first. Identity arrives later, and fine detail last.")
faces, model, m = view.faces, view.model, view.m
subject = chosen_face(view, psnr=True)

face_picker(view)
stage = st.container()
with st.container(horizontal=True, vertical_alignment="center"):
    rule_buttons(view, explain=False)
    st.space("stretch")
    centred = controls.segments("Faces", choices.CENTRED)
    colours = "grey" if faces.is_colour else controls.segments("Colours", choices.COLOURS)
    with stage:
        title = "Original, held out" if faces.is_test[view.face] else "Original"
        panels = live_projection(
            view, subject, residual=True, centred=centred, colours=colours, title=title
        )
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
    download_button(
        f"Every face's first {m} weights (CSV)",
        "weights",
        "weights.csv",
        lambda: export.weights_csv(faces, model.project(faces, m)),
    )

with st.expander("The formula"):
    st.latex(r"w = U_m^\top (x - \mu) \qquad \hat x = \mu + U_m w")
    st.markdown(
        "The columns of $U_m$ are the first $m$ eigenfaces. *Centred* leaves the mean $\\mu$ out "
        "of both pictures and gives each its own colour range, as `display_image` does. The "
        f"residual is $x - \\hat x$, and PSNR refers to a peak of {compression.peak(faces):.4g}."
    )
