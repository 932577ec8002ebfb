"""Check my work: is it right, and if not, what went wrong?"""

from typing import Any, get_args

import streamlit as st

from eigencore.checking import Kind
from pages.ui import text
from pages.ui.frame import open_page
from pages.ui.sections import check_my_work as answers
from pages.ui.state import choices

view = open_page(
    "Check my work", "Upload what your code computed. Signs and rounding are allowed for."
)
faces, held = view.uploaded, st.session_state.passing

answers.upload_box()
with st.container(horizontal=True, vertical_alignment="bottom"):
    kinds = {kind: kind.title() for kind in get_args(Kind)}
    kind = choices.menu("It holds", "kind", {"": "Work it out"} | kinds, width=170)
    asked: dict[str, Any] = {"kind": kind or None}
    tasks = {"": "Any m", "m": "The top m", "share": "Each above p"}
    task = choices.menu("The task asked for", "task", tasks, width=170)
    if task == "m":
        asked["m"] = choices.counter("m", "asked_m", 2, 0, faces.images[0].size, width=140)
    elif task == "share":
        bound = choices.bound("asked_p", choices.number("asked_p", 0.07, 0, 1))
        asked["share"] = st.number_input("p", 0.0, 1.0, step=0.001, format="%g", width=140, **bound)
    if choices.menu("And to project", "given", {False: "Any face", True: "One face"}, width=170):
        asked["face"] = choices.counter("Face", "face", 0, 0, len(faces) - 1, width=140)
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
