"""Variance: how much each component explains, and what m costs."""

import streamlit as st

from eigencore import compression
from eigencore.figures import variance
from eigencore.io import export
from pages.ui.frame import open_page
from pages.ui.sections.variance import storage
from pages.ui.state import choices
from pages.ui.state.fits import model_of
from pages.ui.widgets import controls
from pages.ui.widgets.chart import plot
from pages.ui.widgets.downloads import download_button
from pages.ui.widgets.early import start_early
from pages.ui.widgets.m_control import m_control, rule_buttons

view = open_page(
    "**Variance** measures how much the faces differ from the mean face. The first few eigenfaces "
    "hold most of it. Drag the slider to keep more."
)
if not choices.SINGULAR.get():
    view = start_early(view, view.m_needs)
model, m = view.model, view.m
thresholds = {view.rule.name: view.rule_value}

left, right = st.columns(2, gap="large")
with left:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("**Each one's share** (scree plot)", width="stretch")
        log = controls.switch(
            "Log scale",
            choices.LOG,
            help="Each line of the grid is ten times the one below, so small shares can be seen.",
        )
    plot(variance.scree(model, m, log=log, threshold=thresholds.get("above")), "Scree plot")
with right:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("**The shares added up**", width="stretch")
        singular = controls.switch(
            "Singular values too",
            choices.SINGULAR,
            help="Some courses add up the singular values s of the data. The variance comes from "
            "their squares, so that curve rises much more slowly.",
        )
    figure = variance.cumulative(
        model, m, threshold=thresholds.get("reach"), singular_values=singular
    )
    plot(figure, "Cumulative variance")

m_control(view)
with st.container(horizontal=True, vertical_alignment="center"):
    rule_buttons(view)

model = model_of(view.faces)  # the rest of the page needs every component
st.subheader("How many eigenfaces keep most of the variance?", anchor=False)
with st.grid(4, min_column_width=130):
    for share in (0.8, 0.9, 0.95, 0.99):
        st.metric(
            f"To keep {share:.0%}",
            f"m = {model.count_to_reach(share)}",
            border=True,
        )

st.subheader("How much space does it save?", anchor=False)
storage(view)
st.caption(
    "To rebuild the faces we must store the mean face, the m eigenfaces, and m weights for each "
    f"face. Past m = {compression.break_even(model)}, that saves nothing. This counts numbers and "
    "not bytes: a pixel often fits in one byte, but a weight needs more."
)
download_button(
    "Eigenvalues (CSV)", "eigenvalues", "eigenvalues.csv", lambda: export.eigenvalues_csv(model)
)

with st.expander("The formula"):
    st.latex(
        r"\text{share}_k = \frac{\lambda_k}{\sum_j \lambda_j} \qquad \lambda_k = \frac{s_k^2}{n-1}"
    )
    st.markdown(
        r"The **eigenvalue** $\lambda_k$ is the variance of the faces along eigenface $k$. The "
        "$s_k$ are the singular values of the matrix that holds the $n$ training faces, after the "
        "mean face is subtracted."
    )
