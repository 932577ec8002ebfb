"""Recognition: name held-out faces after their nearest training face."""

from typing import Any

import streamlit as st

from eigencore.figures import recognition as charts
from pages.ui.frame import link, open_page
from pages.ui.sections import recognition as sections
from pages.ui.state import choices, results
from pages.ui.state.idle import idle
from pages.ui.state.view import OWN_HOLDOUT
from pages.ui.widgets import controls
from pages.ui.widgets.chart import plot
from pages.ui.widgets.m_control import m_control, rule_buttons
from pages.ui.widgets.save import saved_as_drawn

whole = open_page(
    "PCA learns from the **training faces** and never sees the **held-out** ones. Each held-out "
    "face gets the name of the training face with the most similar **weights**, which say how "
    "much of each eigenface a face holds. This is a teaching method, unfit for identifying "
    "people."
)
view = sections.ScoredView(whole.dataset)
faces = view.faces
if obstacle := sections.obstacle(faces):
    st.info(obstacle)
    link("Data", "Upload faces with a label file, or with one folder for each person")
    st.stop()

query = sections.choose_query(view)
fit, m = view.fit, view.m
recognizer = results.recognizer(fit)
steps = saved_as_drawn("The three steps", f"{faces.describe(query)} · m = {m}")
of_eigenfaces = choices.METHOD.get() == "eigenfaces"
m_control(view, choices.SKIP.get(recognizer.rank - 1), of_eigenfaces=of_eigenfaces)
with st.container(horizontal=True, vertical_alignment="center"):
    rule_buttons(view, explain=of_eigenfaces)
    st.space("stretch")
    method = controls.segments("Method", choices.METHOD)
if (faces.is_test != whole.faces.is_test).any():
    st.info(
        "To be scored, recognition needs held-out faces with labels. This page alone holds out "
        f"about {OWN_HOLDOUT}% of each person's faces, so its eigenfaces and shares of the "
        "variance differ from those on other pages. Every face keeps its number."
    )

st.subheader("How often is the name right?", anchor=False)
chart, side = st.columns([5, 2], gap="large")
with side:
    scores = st.container()
    eigenfaces: dict[str, Any] = {
        "method": "eigenfaces",
        "skip": controls.counter(
            "Ignore this many of the first eigenfaces",
            choices.SKIP,
            recognizer.rank - 1,
            help="The first few often follow the lighting, not the person. The m eigenfaces after "
            "them are used.",
        ),
        "distance": controls.segments("Distance", choices.DISTANCE),
        "whiten": controls.switch(
            "Whiten",
            choices.WHITEN,
            help="Divide each weight by its standard deviation, so that every eigenface counts "
            "equally.",
        ),
    }
    st.caption(
        "Euclidean distance is the straight line between two lists of weights. Cosine distance "
        "measures the angle between them. These settings change only the eigenfaces' results."
    )
idle.plan_first(sections.next_clicks(view, eigenfaces))
settings = {"Eigenfaces": eigenfaces, "Fisherfaces": {"method": "fisherfaces"}}
with steps:
    sections.walk_through(view, query, settings[method.title()])
with chart:
    outcomes = {name: results.recognition(fit, m=m, **own) for name, own in settings.items()}
    curves = {name: results.accuracy_curve(fit, **own) for name, own in settings.items()}
    plot(charts.accuracy(curves, m, fit.model.rank), "Accuracy against m")
    outcome = outcomes[method.title()]
    notes = [f"The same three steps name each of {len(outcome.test):,} held-out faces."]
    if len(outcome.unlabelled):
        notes.append(f"Another {len(outcome.unlabelled):,} have no label, so they are not counted.")
    if (tested := curves["Eigenfaces"].tested) < len(outcome.test):
        notes.append(f"To save time, the curves use a random sample of {tested:,} of them.")
    if recognizer.rank < fit.model.rank:
        notes.append(
            f"With this many faces, only the first {recognizer.rank:,} eigenfaces are used."
        )
    elif fit.model.is_partial:
        notes.append(
            f"Only the first {fit.model.rank} eigenfaces have been found. To go further, type a "
            "larger m beside the slider."
        )
    notes.append("A line turns dotted where its method has no more components to add.")
    st.caption(" ".join(notes))
with scores:
    sections.scores(outcomes, curves, m)

st.subheader("What are Fisherfaces?", anchor=False)
sections.both_kinds_of_face(view)

st.subheader(f"A closer look at the results of {choices.METHOD.titles[method]}", anchor=False)
look = controls.segments("Show", choices.LOOK)
with st.container():  # its length varies, and what it pushed down would be built again
    if not m:
        st.markdown(sections.NO_WEIGHTS)
    elif look == "mistakes":
        sections.mistakes(view, outcome)
    elif look == "confusion":
        sections.confusion(outcome)
    else:
        sections.unknown_people(view, settings[method.title()])

with st.expander("The formula"):
    st.latex(r"w = U_m^\top (x - \mu)")
    st.latex(r"\text{Euclidean: } \|w - v\| \qquad \text{cosine: } 1 - \frac{w^\top v}{\|w\|\|v\|}")
    st.markdown(
        "Here $w$ holds the weights of the held-out face $x$, and $v$ those of a training face. "
        r"A Fisherface is a direction $u$ that makes $u^\top S_B u \,/\, u^\top S_W u$ as large as "
        "possible. $S_B$ is the covariance between people's mean faces, and $S_W$ is the "
        "covariance within each person's photos. Fisherfaces are compared by cosine distance, or "
        "by Euclidean distance when there is only one."
    )
