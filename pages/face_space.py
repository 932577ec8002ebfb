"""Face space: every face as a point."""

import numpy as np
import streamlit as st

from eigencore import space
from eigencore.figures.points import scatter
from pages.ui import text
from pages.ui.frame import open_page
from pages.ui.state import choices, results
from pages.ui.widgets import controls
from pages.ui.widgets.chart import plot
from pages.ui.widgets.gallery import face_thumbnail, face_tile, gallery

view = open_page("Each face is a point, and similar faces lie close. Click a point to meet it.")
faces, model = view.faces, view.model

with st.container(horizontal=True, vertical_alignment="bottom"):
    style = controls.segments("Show", choices.SHOW)
    components = [
        controls.counter(f"Component on {axis.name}", axis, model.rank, width=140)
        for axis in choices.AXES[: 3 if style == "3d" else 2]
    ]
    centred = not controls.switch(
        "Uncentred",
        choices.UNCENTRED,
        help="Some course material projects faces without taking the mean off. "
        "That shifts every point by the same amount.",
    )
    highlighted = []
    if faces.labels is not None:
        people = [text.person(label) for label in faces.people]
        picked = controls.several("People in colour", choices.PEOPLE, people, range(3))
        highlighted = [people[person] for person in picked]

points = np.column_stack([results.scores(faces, k) for k in components])
if not centred:
    points += space.uncentred_shift(model, [k - 1 for k in components])
thumbnails = None
if style == "faces":
    spread = space.spread_out(points, cells=10)
    thumbnails = {int(face): face_thumbnail(faces, int(face), 2000) for face in spread}
kind = "Component" if centred else "Uncentred component"
titles = [f"{kind} {k} ({model.variance_ratio[k - 1]:.1%})" for k in components]


chart, side = st.columns([5, 2], gap="medium")
with chart:
    figure = scatter(points, titles, results.names(faces), highlighted, view.face, thumbnails)
    plot(figure, "Face space", choice=choices.FACE)
    if faces.labels is None:
        st.caption("These faces have no labels, so they cannot be coloured by person.")

with side:
    portrait, facts = st.columns([2, 3], vertical_alignment="center", wrap=False)
    with portrait:
        gallery("chosen", [face_tile(faces, view.face)], 1)
    with facts:
        controls.counter("Face", choices.FACE, len(faces) - 1)
        place = ", ".join(f"{value:.7g}" for value in points[view.face])
        st.text(f"{text.describe(faces, view.face)}\n({place})")
    leading = results.leading_weights(faces)
    for where, weights in {"this plot": points, f"{leading.shape[1]} components": leading}.items():
        st.markdown(f"**Nearest in {where}**")
        close = [i for i in space.nearest(weights, weights[view.face], 5)[0] if i != view.face]
        gallery(
            where, [face_tile(faces, i, text.who(faces, i)) for i in close[:4]], 4, choices.FACE
        )
