"""Under the hood: three routes to one answer, and the numbers in full."""

import numpy as np
import streamlit as st

from eigencore.figures.panels import Panel
from eigencore.figures.pixels import around_zero, thumbnail
from eigencore.rules import ABOVE
from pages.ui import text
from pages.ui.frame import link, open_page
from pages.ui.sections import under_the_hood as classroom
from pages.ui.state import choices, results
from pages.ui.widgets import controls
from pages.ui.widgets.gallery import Tile, gallery
from pages.ui.widgets.live import live_view
from pages.ui.widgets.m_control import m_control, rule_buttons

ROUTES = {
    "Covariance": r"eigenvectors of $X^\top X/(n-1)$",
    "Gram": r"eigenvectors $v$ of $XX^\top$, then $X^\top v/s$",
    "SVD": r"$X = USV^\top$, rows of $V^\top$",
}

view = open_page("Three routes lead to the same eigenfaces, at very different speeds.")
faces, m = view.faces, view.m
topic = controls.segments("Topic", choices.TOPIC)

if topic != "routes":
    m_control(view)
    with st.container(horizontal=True, vertical_alignment="center"):
        rule_buttons(view)

if topic in ("routes", "formulas"):
    comparison = results.routes(faces)
    n, *shape = comparison.centred.shape[:3]
    used = f"$X$ holds {n:,} centred training faces of {text.size((shape[0], shape[1]))}."
    if (n, *shape) != (view.model.n_faces, *faces.shape):
        used += (
            f" That is **reduced**, from {view.model.n_faces:,} of {text.size(faces.shape)}, so "
            "that no route takes more than a few seconds. The values differ from other pages'."
        )
    st.caption(used)

if topic == "routes":
    for column, run in zip(st.columns(3, border=True), comparison.runs, strict=True):
        with column:
            st.metric(f"**{run.name}**: {ROUTES[run.name]}", f"{run.seconds * 1000:,.0f} ms")
            st.caption(f"Decomposes a {run.matrix[0]:,} × {run.matrix[1]:,} matrix")
            tiles = [
                Tile(thumbnail(image, around_zero(image)), str(k), f"Eigenface {k}")
                for k, image in enumerate(run.eigenfaces, 1)
            ]
            gallery(run.name, tiles, 5)
    covariance, gram, svd = comparison.runs
    st.markdown(
        "**Signs are arbitrary**, so a route may show an eigenface as its negative. Signs aside, "
        f"these differ from the SVD's by at most {covariance.difference(svd):.0e} (covariance) and "
        f"{gram.difference(svd):.0e} (Gram)."
    )
    columns = {
        "Covariance: λ": covariance.squares / (n - 1),
        "SVD: s²/(n − 1)": svd.squares / (n - 1),
        "Gram: eigenvalue": gram.squares,
        "SVD: s²": svd.squares,
    }
    cells = {name: [f"{value:.14g}" for value in values] for name, values in columns.items()}
    st.table({"Component": list(range(1, len(svd.squares) + 1))} | cells, hide_index=True)

elif topic == "formulas":
    projected, truncated = comparison.both_formulas(m)
    row = int(np.abs(comparison.rows - view.face).argmin())
    st.markdown(
        r"Projecting onto the covariance's eigenvectors, $X\,U_m U_m^\top$, equals cutting the SVD "
        r"off, $U_m S_m V_m^\top$. Over all these faces the largest difference is "
        f"**{np.abs(projected - truncated).max():.1e}**. Here is face {comparison.rows[row]}."
    )
    panels = [
        Panel("Projected onto U", projected[row], colours="grey"),
        Panel("Truncated U S Vᵀ", truncated[row], colours="grey"),
    ]
    live_view("formulas", [(panel, None) for panel in panels])

elif topic == "numbers":
    signs = "are SciPy's" if classroom.has_scipy_signs(faces) else "may differ from yours"
    st.caption(
        "What `eigencore.homework` gives for the training faces, at full precision and in the "
        f"file's pixel order. Signs are arbitrary, and these {signs}."
    )
    prop = view.rule_value if view.rule is ABOVE else 0.07
    for call, printed in classroom.outputs(view, prop).items():
        st.code(f">>> {call}\n{printed}", language=None)
    link("Compare", "display_image(orig, proj) draws Compare's centred faces in viridis")

else:
    st.code(classroom.snippet(view))
