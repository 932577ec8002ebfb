"""Check my work: is it right, and if not, what went wrong?"""

from typing import Any

import streamlit as st

from pages.ui import answers, choices, text
from pages.ui.frame import open_page

view = open_page(
    "Check my work", "Upload what your code computed. Signs and rounding are allowed for."
)
faces, held = view.uploaded, st.session_state.passing

left, right = st.columns([3, 2], gap="large")
with left:
    answers.upload_box()
with right:
    kinds = ["covariance", "eigenvalues", "eigenvectors", "projection"]
    with st.container(horizontal=True):
        options = {"": "Work it out"} | {kind: kind.title() for kind in kinds}
        kind = choices.menu("It holds", "kind", options)
        asked: dict[str, Any] = {"kind": kind or None}
        tasks = {"": "Any m", "m": "The top m", "share": "Each above p"}
        task = choices.menu("The task asked for", "task", tasks)
        if task == "m":
            asked["m"] = choices.counter("m", "asked_m", 2, 0, faces.images[0].size)
        elif task == "share":
            bound = choices.bound("asked_p", choices.number("asked_p", 0.07, 0, 1))
            asked["share"] = st.number_input("p", 0.0, 1.0, step=0.001, format="%g", **bound)
st.caption(
    f"Checked against **{text.plain(view.dataset.name)}** as it was loaded: "
    f"{(~faces.is_test).sum():,} training faces of {text.size(faces.shape)}, in its own pixel "
    "order. If your course uses other faces, upload those on the Data page first."
)

if "refusal" in held:
    text.show_error(held["refusal"])
    st.stop()
with text.stop_on_bad_data():
    if "answers" in held:
        verdicts = answers.verdicts(faces, **asked)
    else:
        st.subheader("An example, until you upload yours", anchor=False)
        verdicts = answers.example_verdicts(faces)
for place, verdict in enumerate(verdicts):
    answers.show(verdict, f"answer-{place}")
