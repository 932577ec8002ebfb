"""Recognition: name held-out faces after their nearest training face."""

from dataclasses import replace
from typing import Any

import streamlit as st

from eigencore.figures import recognition as charts
from pages.ui import text
from pages.ui.frame import link, open_page
from pages.ui.state import choices, results
from pages.ui.widgets import controls
from pages.ui.widgets.chart import plot
from pages.ui.widgets.gallery import face_tile, gallery
from pages.ui.widgets.m_control import m_control, rule_buttons

HOLDOUT = 30

whole = open_page(
    "Each unseen face takes the name of its nearest neighbour. This is a teaching method, unfit "
    "for identifying people.",
)
if whole.faces.labels is None:
    st.info("Recognition needs to know who is who, and these faces have no labels.")
    link("Data", "Upload the faces together with a label file")
    st.stop()

view = replace(whole, needs_holdout=HOLDOUT)
faces, m = view.faces, view.m
recognizer = results.recognizer(faces)

chart, side = st.columns([5, 2], gap="large")
with side:
    scores = st.container(horizontal=True)
    settings: dict[str, Any] = {
        "skip": controls.counter(
            "Ignore the first few components",
            choices.SKIP,
            view.model.rank - 1,
            help="They often follow the lighting, not the person.",
        ),
        "distance": controls.segments("Distance", choices.DISTANCE),
        "whiten": controls.switch(
            "Whiten", choices.WHITEN, help="Give all components equal variance."
        ),
    }
    outcomes = {
        "eigenfaces": results.recognition(faces, m=m, **settings),
        "fisherfaces": results.recognition(faces, method="fisherfaces", m=m),
    }
    for name, outcome in outcomes.items():
        scores.metric(
            name.title(),
            f"{outcome.accuracy:.1%}",
            f"{outcome.correct:,} of {len(outcome.test):,}",
            delta_color="off",
            delta_arrow="off",
            help=f"On {outcome.m} components, by {outcome.distance} distance.",
        )
    split = f"a seeded {HOLDOUT}% of each person" if not whole.faces.is_test.any() else "as on Data"
    st.caption(
        f"{faces.is_test.sum():,} faces are held out ({split}), and the fit never sees them. "
        "The settings apply to eigenfaces."
    )
with chart:
    curves = {
        "Eigenfaces": results.accuracy_curve(faces, **settings),
        "Fisherfaces": results.accuracy_curve(faces, method="fisherfaces"),
    }
    plot(charts.accuracy(curves, m, view.model.rank), "Accuracy against m")
    if (tested := curves["Eigenfaces"].tested) < faces.is_test.sum():
        st.caption(f"The curves use a seeded sample of {tested:,} held-out faces.")
    if recognizer.rank < m:
        st.caption(f"With this many faces, recognition stops at m = {recognizer.rank}.")
m_control(view)
with st.container(horizontal=True, vertical_alignment="center"):
    rule_buttons(view)

st.subheader("A closer look", anchor=False)
with st.container(horizontal=True):
    look = controls.segments("Show", choices.LOOK)
    method = controls.segments("Method", choices.METHOD)
outcome = outcomes[method]

if look == "mistakes":
    wrong = outcome.mistakes
    st.markdown(f"**{len(wrong):,}** held-out faces got a wrong name. Each is left of its match.")
    tiles = [
        face_tile(faces, face, f"{prefix}{text.who(faces, face)}")
        for i in wrong[controls.pager(choices.MISTAKES_PAGE, len(wrong), 15)]
        for prefix, face in [("", outcome.test[i]), ("→ ", outcome.nearest[i])]
    ]
    gallery("mistakes", tiles, 10, choices.FACE, view.face, style="pairs")
elif look == "confusion":
    st.markdown("Right answers are blue, on the diagonal, and mistakes are orange.")
    plot(charts.confusion(outcome.confusion()), "Confusion matrix", least_width=640)
else:
    own = settings if method == "eigenfaces" else {}
    unknowns = results.unknowns(faces, method=method, m=m, **own)
    chart, side = st.columns([5, 2], gap="large")
    with side:
        percent = controls.slider(
            "Threshold, against the equal-error one",
            choices.THRESHOLD,
            format="%d%%",
            help="At 100% it is the distance at which the two error rates are equal.",
        )
        threshold = unknowns.equal_error_threshold * percent / 100
        st.metric("False accepts: strangers let in", f"{unknowns.false_accept(threshold):.1%}")
        st.metric("False rejects: known people refused", f"{unknowns.false_reject(threshold):.1%}")
        st.caption(
            f"{len(unknowns.strangers):,} people were left out of a fit of its own, to play "
            "strangers. A face further than the threshold from every training face is unknown."
        )
    with chart:
        plot(charts.error_rates(unknowns, threshold), "Error rates")
