"""Face space: every face as a point."""

from functools import partial

import numpy as np
import streamlit as st

from eigencore import space
from eigencore.faces import person_name
from eigencore.figures.points import scatter, with_eigenfaces, with_thumbnails
from eigencore.rules import last_component
from pages.ui import text
from pages.ui.frame import open_page
from pages.ui.sections.face_space import face_at_pointer, thumbnails
from pages.ui.state import choices, results
from pages.ui.state.idle import idle
from pages.ui.widgets import controls
from pages.ui.widgets.chart import plot
from pages.ui.widgets.early import start_early
from pages.ui.widgets.gallery import Tile, eigenface_tiles, face_tile, gallery
from pages.ui.widgets.save import saved_as_drawn

drag = "to turn it" if choices.SHOW.get() == "3d" else "to see the face at any point"
view = open_page(
    "Each face is a point, placed by its **weights**: how much of each eigenface (or component) "
    f"it holds. Drag over the chart {drag}."
)
view = start_early(view, max(axis.get() for axis in choices.AXES))
faces, model = view.faces, view.model

explorer = st.container(key="face-space")
with explorer, st.container(horizontal=True, vertical_alignment="bottom"):
    style = controls.segments("Show", choices.SHOW)
    components = [
        controls.counter(f"Component on {axis.name}", axis, last_component(model), width=140)
        for axis in choices.AXES[: 3 if style == "3d" else 2]
    ]
    centred = not controls.switch(
        "Uncentred",
        choices.UNCENTRED,
        help="Some courses find the weights without first subtracting the mean face. That moves "
        "every point by the same amount, so the picture stays the same and the numbers change.",
    )
    highlighted = []
    if faces.labels is not None:
        people = [person_name(label) for label in faces.people]
        picked = controls.several("People to show in colour", choices.PEOPLE, people, range(3))
        highlighted = [people[person] for person in picked]

points = np.column_stack([results.scores(faces, k) for k in components])
if not centred:
    points += space.uncentred_shift(model, [k - 1 for k in components])
titles = [f"Eigenface {k} ({model.variance_ratio[k - 1]:.1%})" for k in components]
eigenfaces = [tile.source for tile in eigenface_tiles(view.fit, tuple(components))]
figure = scatter(points, titles, results.names(faces), highlighted, view.face)
if style != "3d":
    figure = with_eigenfaces(figure, *eigenfaces)
if style == "faces":
    figure = with_thumbnails(figure, points, thumbnails(faces, points), faces.shape, view.face)
elif style == "points":
    idle.plan_first([partial(thumbnails, faces, points)])

chart, side = explorer.columns([5, 2], gap="medium")
with chart:
    plot(figure, "Face space", choice=choices.FACE)
    notes = ["Similar faces lie close together. Click one to choose it."]
    if style == "3d":
        notes.append("A dotted line joins it to a disc through the middle of the cloud.")
    notes.append("The percentages are shares of the variance. Arrow keys work like a drag.")
    if not len(faces.people):
        notes.append("These faces have no labels, so all have one colour.")
    st.caption(" ".join(notes))

with side:
    real, rebuilt = st.columns(2, gap="small", wrap=False)
    with real:
        st.markdown("**The chosen face**")
        gallery("The chosen face", [face_tile(faces, view.face)], 1)
        controls.counter("Face", choices.FACE, len(faces) - 1, label_visibility="collapsed")
    with rebuilt:
        count = len(set(components))
        st.markdown(f"**From {count} weight{'s' if count > 1 else ''}**")
        with saved_as_drawn("The face at the ring"):
            face_at_pointer(view, components, points[view.face], centred=centred)
    place = ", ".join(f"{value:.7g}" for value in points[view.face])
    st.caption(f"{text.plain(faces.describe(view.face))} is at ({place}).")
    if style == "3d":
        st.markdown("**The eigenfaces on the axes**")
        names = [f"{axis}: no. {k}" for axis, k in zip("xyz", components, strict=True)]
        tiles = list(map(Tile, eigenfaces, names, titles, strict=True))
        gallery("The eigenfaces on the axes", tiles, 4)
    leading = results.leading_weights(faces)
    searches = [("Nearest on the chart", "Its nearest faces on this chart", points)]
    if (many := leading.shape[1]) > count:
        searches += [("Nearest by more weights", f"Its nearest by {many} weights", leading)]
    for name, title, weights in searches:
        st.markdown(f"**{title}**")
        close = [i for i in space.nearest(weights, weights[view.face], 5)[0] if i != view.face]
        gallery(name, [face_tile(faces, i, text.who(faces, i)) for i in close[:4]], 4, choices.FACE)

with st.expander("The formula"):
    st.latex(r"w_k = u_k^\top (x - \mu) \qquad \text{face at } (a, b) = \mu + a\,u_i + b\,u_j")
    st.markdown(
        r"Here $x$ is a face, $\mu$ is the mean face and $u_k$ is eigenface $k$. The axes are "
        "eigenfaces $i$ and $j$. A point holds only those weights, so its face is blurred."
    )
