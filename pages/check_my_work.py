"""Check my work: is it right, and if not, what went wrong?"""

from typing import Any

import streamlit as st

from pages.ui import text
from pages.ui.frame import open_page
from pages.ui.sections.check_my_work import example_verdicts, show
from pages.ui.state import choices, work
from pages.ui.state.answers import Answers
from pages.ui.widgets import controls
from pages.ui.widgets.uploader import uploader

view = open_page("Upload what your code computed. Signs and rounding are allowed for.")
faces, answers = view.loaded, work.find(choices.ANSWERS, Answers)

uploader(
    "answers",
    "Drop your covariance matrix, eigenvalues, eigenvectors or projection here",
    ".npy, .npz, .mat or text",
)
with st.container(horizontal=True, vertical_alignment="bottom"):
    asked: dict[str, Any] = {"kind": controls.menu("What is it?", choices.KIND, width=180) or None}
    task = controls.menu("Components asked for", choices.TASK, width=180)
    if task == "m":
        asked["m"] = controls.counter("m", choices.ASKED_M, faces.layout.size, width=140)
    elif task == "share":
        asked["share"] = share = choices.ASKED_P.get()
        key = controls.key_for(choices.ASKED_P, share)
        st.number_input("p", 0.0, 1.0, share, 0.001, "%g", key, width=140)
    if controls.menu("Face to project", choices.GIVEN, width=180):
        asked["face"] = controls.counter("Face", choices.FACE, len(faces) - 1, width=140)
    if answers:
        st.button("Forget my files", type="tertiary", on_click=work.forget, args=[choices.ANSWERS])
st.caption(
    f"Checked against **{text.plain(view.dataset.name)}** as it was loaded: "
    f"{(~faces.is_test).sum():,} training faces of {text.size(faces.shape)}, in its own pixel "
    "order. If your course uses other faces, upload those on the Data page. Your files will stay."
)

if answers:
    for problem in answers.unread:
        text.show_error(problem)
    with st.spinner("Checking"):
        verdicts = answers.verdicts(faces, **asked)
else:
    if choices.ANSWERS.text:
        text.show_lost("The files that you sent are", "Upload them again.")
    st.subheader("An example, until you upload yours", anchor=False)
    verdicts = example_verdicts(faces)
for place, verdict in enumerate(verdicts):
    show(verdict, f"answer-{place}")
