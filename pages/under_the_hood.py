"""Under the hood: three routes to one answer, and the numbers in full."""

import streamlit as st

from eigencore.rules import ABOVE
from pages.ui import text
from pages.ui.frame import link, open_page
from pages.ui.sections import under_the_hood as classroom
from pages.ui.state import choices, results
from pages.ui.state.fits import is_staged
from pages.ui.state.idle import idle
from pages.ui.widgets import controls
from pages.ui.widgets.faces import face_picker
from pages.ui.widgets.m_control import m_control, rule_buttons

NOTICES = {
    "routes": "There are three routes to the eigenfaces. They give the same answer, at very "
    "different speeds.",
    "formulas": "Books rebuild faces with two different formulas. Both give the same pictures.",
    "numbers": "PCA assignments often ask for six functions. Here is what they should return, so "
    "that you can compare it with your own output.",
    "python": "These lines of Python compute the face and the m that you have chosen.",
}

view = open_page(NOTICES[choices.TOPIC.get()])
faces = view.faces
topic = controls.segments("Topic", choices.TOPIC)

if topic in ("routes", "formulas"):
    n, *shape = results.trial(faces).images.shape[:3]
    about_x = (
        f"The matrix $X$ has one row for each of $n$ = {n:,} training faces of "
        f"{text.size((shape[0], shape[1]))} pixels, with the mean face subtracted."
    )
    training = (~faces.is_test).sum()
    if (n, *shape) != (training, *faces.shape):
        about_x += (
            f" To keep the slowest route to a few seconds, this is **reduced** from "
            f"{training:,} faces of {text.size(faces.shape)}, so the numbers differ from "
            "those on other pages."
        )
else:
    m_control(view)
    with st.container(horizontal=True, vertical_alignment="center"):
        rule_buttons(view)

if topic == "routes":
    st.markdown(about_x)
    covariance, gram, svd = classroom.three_routes(faces)
    st.markdown(
        "An eigenface times −1 is an equally good answer, so some pictures may look like "
        "negatives. Apart from that sign, no pixel differs from the SVD's by more than "
        f"`{covariance.difference(svd):.0e}` for the covariance and `{gram.difference(svd):.0e}` "
        "for the Gram matrix. The eigenvalues λ and the singular values $s$ agree too:"
    )
    columns = {
        "Covariance: λ": covariance.squares / (n - 1),
        "SVD: s²/(n − 1)": svd.squares / (n - 1),
        "Gram: eigenvalue": gram.squares,
        "SVD: s²": svd.squares,
    }
    numbers = range(1, min(map(len, columns.values())) + 1)
    cells = {name: [f"{values[k - 1]:.14g}" for k in numbers] for name, values in columns.items()}
    st.table({"Eigenface": list(numbers)} | cells, hide_index=True)
    if not is_staged(faces):  # m would have to wait for the whole fit
        idle.plan_first(classroom.formulas_ahead(view))

elif topic == "formulas":
    face_picker(view)
    stage, words = st.columns([5, 3], gap="medium")
    with stage:
        classroom.two_formulas(view)
        with st.container(horizontal=True, vertical_alignment="center"):
            rule_buttons(view)
    with words:
        st.latex(r"X\,V_m V_m^\top = U_m S_m V_m^\top")
        st.markdown(
            r"The singular value decomposition (SVD) writes $X = USV^\top$. The left side projects "
            "each face onto the first $m$ eigenfaces. The right side cuts the SVD off after $m$ "
            "terms.\n\n"
            "- The columns of $V_m$ are the eigenfaces. **The other pages call this matrix "
            "$U_m$.**\n"
            "- The $U_m$ here is another matrix, with one row for each training face. A row of "
            "$U_m S_m$ holds that face's weights, which the other pages call $w$.\n"
            "- $S_m$ holds the singular values. It is not the covariance, which assignments also "
            "call $S$."
        )
        st.markdown(
            f"At m = {view.m}, the two sides differ by at most "
            f"`{classroom.largest_difference(faces, view.m):.1e}` over all the faces in $X$, "
            "which is only rounding."
        )
    st.caption(
        f"{about_x} The left side takes its eigenfaces from the covariance, so the two sides are "
        "computed separately. The pictures have the mean face added back."
    )

elif topic == "numbers":
    signs = "match SciPy's" if classroom.has_scipy_signs(faces) else "may differ from yours"
    st.caption(
        "These values are for the training faces, with the pixels in the file's own order. An "
        f"eigenvector times −1 is equally right, and the signs here {signs}. The six functions "
        "are in `eigencore.homework`."
    )
    if faces.digest != view.loaded.digest:
        st.warning(
            "**These are not the values for the file as it was loaded.** The hold-out, the "
            "resolution or the faces in use have been changed. Undo that on the Data page."
        )
    prop = view.rule_value if view.rule is ABOVE else 0.07
    for call, printed in classroom.outputs(view, prop).items():
        st.code(f">>> {call}\n{printed}", language=None)
    link("Compare", "For the sixth, display_image, choose Centred and Viridis on Compare")

else:
    st.code(classroom.snippet(view))
