"""Check my work: is it right, and if not, what went wrong?"""

from typing import Any

import streamlit as st

from eigencore.checking.feedback import feedback_page
from pages.ui import text
from pages.ui.frame import open_page
from pages.ui.sections.check_my_work import (
    example_faces,
    example_verdicts,
    show_marks,
    show_verdicts,
)
from pages.ui.state import choices, work
from pages.ui.state.answers import Answers
from pages.ui.state.fits import model_of
from pages.ui.widgets import controls
from pages.ui.widgets.downloads import download_button
from pages.ui.widgets.progress import wait_for
from pages.ui.widgets.uploader import uploader

view = open_page(
    "Upload what your code computed. Rounding and the signs of eigenvectors do not matter."
)
faces, answers = view.loaded, work.find(choices.ANSWERS, Answers)

uploader(
    "answers",
    "" if answers else "Drop your covariance matrix, eigenvalues, eigenvectors or projection here",
    ""
    if answers
    else ".npy, .npz, .mat or text. To mark a class, drop a zip or folder of its work.",
)
with st.container(horizontal=True, vertical_alignment="bottom"):
    asked: dict[str, Any] = {}
    is_class = False
    if answers and answers.archive:
        order = [answers.seems_a_class, not answers.seems_a_class]
        titles = {whole: "A whole class" if whole else "One student" for whole in order}
        is_class = controls.menu("This work is from", choices.IS_CLASS, titles, width=170)
    if not is_class:
        asked["kind"] = controls.menu("What is it?", choices.KIND, width=170) or None
    task = controls.menu("Components asked for", choices.TASK, width=170)
    if task == "m":
        asked["m"] = controls.counter("m", choices.ASKED_M, faces.layout.size, width=130)
    elif task == "share":
        asked["share"] = share = choices.ASKED_P.get()
        key = controls.key_for(choices.ASKED_P, share)
        st.number_input("p", 0.0, 1.0, share, 0.001, "%g", key, width=130)
    if controls.menu("Face to project", choices.GIVEN, width=140):
        asked["face"] = controls.counter(
            "Face", choices.ASKED_FACE, len(faces) - 1, view.face, width=130
        )
    asked["strict"] = controls.switch(
        "Strict", choices.STRICT, help="Count other conventions, such as dividing by n, as wrong."
    )
    if answers:
        st.button("Forget the files", type="tertiary", on_click=work.forget, args=[choices.ANSWERS])
st.caption(
    f"Checked against **{text.plain(view.dataset.name)}** as it was loaded: "
    f"{(~faces.is_test).sum():,} training faces of {text.size(faces.shape)}. For other faces, "
    "upload them on the Data page. Your files will stay."
    + (" A new upload here replaces them." if answers else "")
    + (f" **All that you send is checked as: {asked['kind']}.**" if asked.get("kind") else "")
)

if answers and is_class:
    show_marks(wait_for(answers.marking(faces, model_of(faces), **asked)))
elif answers:
    verdicts, against = wait_for(answers.checking(faces, view.faces, **asked))
    if against != faces.digest:
        st.info(
            "Your work fits the faces as they are now set up on the Data page (hold-out, "
            "resolution and faces left out), so it was checked against those."
        )
    show_verdicts(verdicts)
    download_button(
        "This feedback (web page)",
        "feedback",
        "feedback.html",
        lambda: feedback_page("Your work", verdicts),
    )
else:
    if choices.ANSWERS.text:
        text.show_lost("The files that you sent are", "Upload them again.")
    shown = example_faces(faces)
    where = "" if shown is faces else " on the built-in faces"
    st.subheader(f"An example{where}, until you upload yours", anchor=False)
    show_verdicts(example_verdicts(shown))
