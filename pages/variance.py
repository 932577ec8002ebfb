"""Variance: how much each component explains, and what m costs."""

import streamlit as st

from eigencore import compression
from eigencore.figures import variance
from eigencore.io import export
from pages.ui.frame import open_page
from pages.ui.state import choices
from pages.ui.widgets import controls
from pages.ui.widgets.chart import plot
from pages.ui.widgets.downloads import download_button
from pages.ui.widgets.m_control import m_control, rule_buttons

view = open_page("A few components hold most of it, and a long tail holds the rest.")
model, m = view.model, view.m
thresholds = {view.rule.name: view.rule_value}

left, right = st.columns(2, gap="large")
with left:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("**Scree plot**", width="stretch")
        log = controls.switch("Log scale", choices.LOG)
    plot(variance.scree(model, m, log=log, threshold=thresholds.get("above")), "Scree plot")
with right:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("**Cumulative variance**", width="stretch")
        singular = controls.switch(
            "Singular values too",
            choices.SINGULAR,
            help="Some course material sums the singular values s. Variance is their squares, "
            "so that curve rises far more slowly.",
        )
    figure = variance.cumulative(
        model, m, threshold=thresholds.get("reach"), singular_values=singular
    )
    plot(figure, "Cumulative variance")

m_control(view)
with st.container(horizontal=True, vertical_alignment="center"):
    rule_buttons(view)

with st.grid(4, min_column_width=130):
    for share in (0.8, 0.9, 0.95, 0.99):
        st.metric(f"To keep {share:.0%}", f"m = {model.count_to_reach(share)}", border=True)

st.subheader("Storage", anchor=False)
parts, raw = compression.stored_numbers(model, m), model.n_faces * model.mean.size
stored = sum(parts.values())
terms = " + ".join(f"{count:,} ({part.lower()})" for part, count in parts.items())
longest = max(raw, stored)
st.progress(raw / longest, f"The {model.n_faces:,} training faces as pixels: **{raw:,}** numbers")
st.progress(stored / longest, f"At m = {m}: {terms} = **{stored:,}**, or **{stored / raw:.1%}**")
st.caption(
    f"Past m = {compression.break_even(model)} nothing is saved. This counts numbers, not bytes: "
    "a pixel may fit in one byte, and a weight needs more."
)
download_button(
    "Eigenvalues (CSV)", "eigenvalues", "eigenvalues.csv", lambda: export.eigenvalues_csv(model)
)

with st.expander("The formula"):
    st.latex(
        r"\text{share}_k = \frac{\lambda_k}{\sum_j \lambda_j} \qquad \lambda_k = \frac{s_k^2}{n-1}"
    )
    st.markdown("The $s_k$ are the singular values of the centred training faces.")
