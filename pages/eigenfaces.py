"""Eigenfaces: the gallery, and what one component does to a face."""

from typing import Any

import numpy as np
import streamlit as st

from eigencore import lab
from eigencore.figures.panels import Panel
from eigencore.figures.pixels import around_zero, sheet
from eigencore.io import export
from eigencore.rules import last_component
from pages.ui.frame import open_page
from pages.ui.sections.eigenfaces import choose_component, sweep
from pages.ui.state import choices, results
from pages.ui.state.fits import model_of
from pages.ui.widgets import controls
from pages.ui.widgets.downloads import download_button
from pages.ui.widgets.early import start_early
from pages.ui.widgets.gallery import eigenface_tiles, face_tile, gallery, image_tiles
from pages.ui.widgets.live import live_view, zoom_button
from pages.ui.widgets.save import offer

PER_PAGE = 21  # the mean takes the first place

view = open_page(
    "An **eigenface**, or principal component, is a pattern in which the faces differ from the "
    "mean face. The first ones show lighting, and later ones show finer detail. Click one to see "
    "what it does."
)
view = start_early(view, max(choices.COMPONENT.get(), PER_PAGE * choices.EIGENFACES_PAGE.get()))
faces, model = view.faces, view.model
large, grid = st.columns([3, 5], gap="medium")
with st.container(horizontal=True, vertical_alignment="center"):
    st.markdown("**Eigenface**", width="content")
    hidden: dict[str, Any] = {"label_visibility": "collapsed", "width": 130}
    k = controls.counter(
        "Eigenface", choices.COMPONENT, last_component(model), save=choose_component, **hidden
    )
    colours = "grey" if faces.is_colour else controls.segments("Colours", choices.SIGNED_COLOURS)
    eigenface = model.eigenfaces[k - 1].copy()  # Zoom keeps it, and a view would keep them all
    title = f"Eigenface {k} · {100 * model.variance_ratio[k - 1]:.3g}% of the variance"
    panel = Panel(title, eigenface, around_zero(eigenface), colours)
    zoom_button([panel])
    st.space("stretch")
    shown = controls.pager(choices.EIGENFACES_PAGE, model.rank + 1, PER_PAGE, k // PER_PAGE + 1)
    page = range(model.rank + 1)[shown]

with large:
    live_view("The chosen eigenface", [(panel, None)], style="tall")
with grid:
    tiles = image_tiles([model.mean], ["Mean"], faces.value_range) if 0 in page else []
    tiles += eigenface_tiles(view.fit, tuple(filter(None, page)), colours)
    gallery("Eigenfaces", tiles, 7, choices.COMPONENT, k)

if faces.is_colour:
    key = "Middle grey is zero, and red, green and blue each go above or below it."
elif colours == "grey":
    key = "Light pixels are positive, dark pixels are negative, and middle grey is zero."
else:
    key = "Red pixels are positive, blue pixels are negative, and white is zero."
st.caption(
    f"{key} Each percentage is that eigenface's share of the **variance**, which measures how much "
    "the faces differ in all."
)

st.subheader(f"The mean face, plus or minus eigenface {k}", anchor=False)
st.markdown(
    "A face's **weight** says how much of an eigenface it holds. **σ** (sigma) is the standard "
    "deviation of that weight, and most faces lie between −2σ and +2σ."
)
steps = np.arange(-3, 4)
captions = [f"{step:+}σ".replace("-", "−") if step else "Mean" for step in steps]
moved = image_tiles(lab.along(model, k - 1, steps), captions, faces.value_range)
gallery("The mean face, moved", moved, 7, about=f"Eigenface {k}")
offer("The mean face, moved", "gif", f"Eigenface {k}", lambda: sweep(faces, model, k))

sigmas = results.scores(faces, k) / model.sigmas[k - 1]
order = np.argsort(sigmas)
ends = {"lowest": order[:5], "highest": order[::-1][:5]}
for column, (end, chosen) in zip(st.columns(2, gap="large"), ends.items(), strict=True):
    with column:
        st.subheader(f"The faces with the {end} weights", anchor=False)
        tiles = [face_tile(faces, i, f"{i} · {sigmas[i]:+.1f}σ".replace("-", "−")) for i in chosen]
        gallery(f"The {end} weights", tiles, 5, choices.FACE, view.face, about=f"Eigenface {k}")
st.caption(
    "Under each face are its number and its weight. The variance of these weights is called the "
    f"**eigenvalue**. Here it is {model.eigenvalues[k - 1]:.10g}, so σ = "
    f"{model.sigmas[k - 1]:.6g}. An eigenface times −1 is an equally good answer. We choose the "
    "sign that makes its largest pixel positive."
)

with st.container(horizontal=True):
    first = model.eigenfaces[:100]
    label = f"First {len(first)} eigenfaces (PNG)"
    download_button(label, "sheet", "eigenfaces.png", lambda: sheet(first, colours))
    download_button(
        "The model (.npz)",
        "model",
        "model.npz",
        lambda: export.model_npz(model_of(faces), faces.layout),
    )
