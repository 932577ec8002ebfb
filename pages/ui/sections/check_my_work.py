"""Check my work: show one student's verdicts, or a class's marks."""

from collections.abc import Sequence

import streamlit as st

import eigencore as ec
from eigencore.checking import Marks, Verdict, check
from eigencore.figures.panels import Panel
from pages.ui import text
from pages.ui.state import choices, datasets
from pages.ui.state.fits import is_staged, model_of
from pages.ui.state.store import small_results
from pages.ui.widgets.component import mount
from pages.ui.widgets.downloads import download_button
from pages.ui.widgets.gallery import gallery, image_tiles
from pages.ui.widgets.live import live_view

BANNERS = {
    "correct": (st.success, ":material/check_circle:"),
    "convention": (st.info, ":material/balance:"),
    "slip": (st.warning, ":material/lightbulb:"),
    "unknown": (st.error, ":material/help:"),
}


def example_faces(faces: ec.Faces) -> ec.Faces:
    """These faces, or the built-in ones if an example would have to wait for a long fit."""
    return datasets.common()[datasets.BUILT_IN].faces if is_staged(faces) else faces


@small_results.remember("Checking an example")
def example_verdicts(faces: ec.Faces) -> list[Verdict]:
    """On made-up work with one right answer, one slip and one other convention."""
    model, flat = model_of(faces), faces.layout.to_vectors
    U, n = flat(model.eigenfaces[:4]).T, model.n_faces
    work = {
        "projection": U @ (U.T @ flat(faces.images[0])),
        "eigenvalues": model.eigenvalues[:4] * (n - 1) / n,
        "eigenvectors": -U,
    }
    return check(work, faces, model=model)


def show_marks(marks: Marks) -> None:
    """The class's table and tally, and the verdicts of the student who was clicked."""
    students = list(marks.verdicts)
    chosen = choices.STUDENT.get([None, *range(len(students))])
    table, tally = st.columns([5, 2], gap="medium")
    with table:
        st.markdown(f"**{len(students):,} students.** Click one to see their feedback below.")
        _table("marks", marks.table, choice=choices.STUDENT.name, selected=chosen)
    with tally:
        st.markdown("**The commonest slips**" if marks.tally else "**No slip was named.**")
        if marks.tally:
            _table("tally", marks.tally)
    with st.container(horizontal=True):
        download_button("The marks (CSV)", "marks", "marks.csv", marks.marks_csv)
        download_button("The tally (CSV)", "tally", "tally.csv", marks.tally_csv)
        download_button("Both, and everyone's feedback (zip)", "all", "marks.zip", marks.all_zip)
    if chosen is not None:
        st.subheader(text.plain(students[chosen]), anchor=False)
        show_verdicts(marks.verdicts[students[chosen]])


def show_verdicts(verdicts: Sequence[Verdict]) -> None:
    for place, verdict in enumerate(verdicts, 1):
        _show(verdict, f"Answer {place}")


def _table(name: str, rows: list[dict[str, str | int]], **more: object) -> None:
    header = [title.capitalize() for title in rows[0]]
    data = {"header": header, "rows": [list(row.values()) for row in rows], **more}
    mount("table", key=f"table-{name}", data=data)


def _show(verdict: Verdict, key: str) -> None:
    """The headline and the advice, beside theirs and the right one."""
    words, evidence = st.container(border=True).columns([2, 3], gap="medium")
    with words:
        st.text(verdict.name)
        banner, icon = BANNERS[verdict.status]
        message = verdict.message if verdict.kind else text.plain(verdict.message)
        banner(message, title=verdict.headline, icon=icon)
    if not verdict.theirs.size:
        return
    pair = {"Yours": verdict.theirs, "Expected": verdict.expected}
    with evidence:
        if verdict.display == "images" and len(verdict.theirs) == len(verdict.expected) == 1:
            panels = [(Panel(name, image[0], colours="grey"), None) for name, image in pair.items()]
            live_view(key, panels, style="small")
            return
        for column, (name, values) in zip(st.columns(2), pair.items(), strict=True):
            with column:
                st.markdown(f"**{name}**")
                if verdict.display == "images":
                    captions = (str(k + 1) for k in range(len(values)))
                    gallery(f"{key}, {name.lower()}", image_tiles(values, captions, None), 4)
                else:
                    cells = values[:, :3] if verdict.display == "matrix" else values[:8, None]
                    rows = ("".join(f"{value:>13.8g}" for value in row) for row in cells)
                    st.code("\n".join(rows), language=None)
