"""Compare: one face beside its projection."""

import streamlit as st

from eigencore import compression
from eigencore.figures import variance
from eigencore.io import export
from pages.ui import text
from pages.ui.frame import open_page
from pages.ui.state import choices, results
from pages.ui.state.idle import idle
from pages.ui.widgets import controls
from pages.ui.widgets.chart import plot
from pages.ui.widgets.downloads import download_button
from pages.ui.widgets.early import start_early
from pages.ui.widgets.faces import face_picker
from pages.ui.widgets.live import zoom_button
from pages.ui.widgets.m_control import (
    chosen_face,
    explain_rule,
    growth_strip,
    live_projection,
    next_face,
    rule_buttons,
)

CENTRED = (
    "**Centred** means that the mean face is subtracted from both pictures. Each picture then has "
    "its own range of colours, as the `display_image` function of an assignment draws them."
)

view = open_page(
    "The **projection** is the face rebuilt from m eigenfaces, and the **residual** is what it "
    "misses. Lighting and pose come first, and fine detail last."
)
view = start_early(view, view.m_needs)
faces, model, m = view.faces, view.model, view.m
subject = chosen_face(view)

face_picker(view)
stage = st.container()
with st.container(horizontal=True, vertical_alignment="center"):
    rule_buttons(view, explain=False)
    st.space("stretch")
    centred = controls.segments("Faces", choices.CENTRED)
    colours = "grey" if faces.is_colour else controls.segments("Colours", choices.COLOURS)
    with stage:
        title = "Original, held out" if faces.is_test[view.face] else "Original"
        panels = live_projection(view, residual=True, centred=centred, colours=colours, title=title)
    zoom_button(panels)
explain_rule(view, *([CENTRED] if centred else []))

left, right = st.columns(2, gap="large")
with left:
    st.subheader("The error falls as m grows", anchor=False)
    curves = {"This face": subject.errors}
    plot(variance.errors(curves | results.error_curves(view.fit), m), "Error against m")
    st.caption(
        f"{text.RMSE} **PSNR** gives the same error in decibels, and higher is better. "
        + (
            "The eigenfaces were learned from the **training faces**, so those come back exactly "
            "in the end. **Held-out faces** were not used, so they usually keep some error."
            if faces.is_test.any()
            else "Hold some faces out on the Data page to see the error on faces that PCA has "
            "never seen."
        )
    )
with right:
    st.subheader("The weights of this face", anchor=False)
    plot(variance.weights(subject.weights, m), "Weights")
    st.caption(
        "A **weight** says how much of one eigenface to add to the mean face. The m blue weights "
        "are all that the projection knows about this face."
    )
    download_button(
        f"Every face's first {m} weights (CSV)",
        "weights",
        "weights.csv",
        lambda: export.weights_csv(faces, model.project(faces, m)),
    )

st.subheader(f"{text.plain(faces.describe(view.face))}, as m grows", anchor=False)
growth_strip(view, colours, centred=centred)
idle.plan_first(next_face(view, colours, centred=centred))

with st.expander("The formula"):
    st.latex(r"w = U_m^\top (x - \mu) \qquad \hat x = \mu + U_m w")
    st.markdown(
        r"Here $x$ is the face, $\mu$ is the mean face, and the columns of $U_m$ are the first $m$ "
        r"eigenfaces. $w$ holds the weights, $\hat x$ is the projection, and $x - \hat x$ is the "
        "residual."
    )
    st.latex(r"\text{RMSE} = \sqrt{\text{mean}\big((x - \hat x)^2\big)}")
    peak = compression.peak(faces)
    st.latex(rf"\text{{PSNR}} = 20 \log_{{10}}(\text{{{peak:.4g}}} \,/\, \text{{RMSE}})")
