"""The frame that every page draws first: navigation, title, and the dataset in view.

A deep link runs a page without app.py, so nothing may depend on app.py having run.
"""

from pathlib import Path
from typing import NamedTuple

# Plotly fails if it meets pandas half imported by another visitor's thread, so finish that first.
import pandas  # noqa: F401
import streamlit as st

from pages.ui import text
from pages.ui.state import choices, datasets, rules
from pages.ui.state.view import View

WEB = Path(__file__).with_name("web")
ICON, LOGO = (str(WEB / name) for name in ("icon.svg", "logo.svg"))
SCRIPT = (WEB / "page.js").read_text("utf-8")


class Page(NamedTuple):
    group: str
    script: str
    icon: str


PAGES = {
    "Home": Page("", "app.py", "home"),
    "Data": Page("", "pages/data.py", "database"),
    "Eigenfaces": Page("", "pages/eigenfaces.py", "grid_view"),
    "Variance": Page("", "pages/variance.py", "monitoring"),
    "Compare": Page("", "pages/compare.py", "compare"),
    "Face space": Page("Explore", "pages/face_space.py", "scatter_plot"),
    "Face lab": Page("Explore", "pages/face_lab.py", "tune"),
    "Your photo": Page("Explore", "pages/your_photo.py", "photo_camera"),
    "Recognition": Page("Explore", "pages/recognition.py", "person_search"),
    "Under the hood": Page("Verify", "pages/under_the_hood.py", "function"),
    "Check my work": Page("Verify", "pages/check_my_work.py", "fact_check"),
}


def open_page(name: str, notice: str, *, title: str | None = None) -> View:
    """Draw the frame, with one sentence on what to notice. Stops if the dataset is gone."""
    view = draw_frame(name, notice, title=title)
    if view is None:
        link("Data", "Upload the files again")
        st.stop()
    return view


def draw_frame(name: str, notice: str, *, title: str | None = None) -> View | None:
    """As `open_page`, for a page that can do without a dataset."""
    st.set_page_config(f"{name} · eigencore", ICON, layout="wide", initial_sidebar_state=220)
    previous, st.session_state.page = st.session_state.get("page"), name
    if previous != name:
        st.session_state.passing = {}  # what a page holds only while it is open, such as a photo
    choices.sync_with_url(
        {"data": next(iter(datasets.common()))}, switched=previous not in (None, name)
    )
    dataset = datasets.find(choices.text("data") or "")

    with st.container(gap=None):
        st.title(title or name, anchor=False)
        st.markdown(notice)
    view = View(dataset) if dataset else None
    _draw_sidebar(view)
    if view is None:
        st.warning(
            "This link is to an upload that this browser does not have: it was made elsewhere, "
            "or the app has since been restarted or needed the memory.",
            icon=":material/link_off:",
        )
        st.button("Open the built-in faces", on_click=open_dataset, args=[datasets.BUILT_IN])
    return view


def open_dataset(dataset_id: str) -> None:
    """Switch datasets. Only the way of choosing m carries over."""
    if dataset_id != choices.text("data"):
        choices.keep_only(["rule", *rules.RULES])
    choices.choose(data=dataset_id)


def link(name: str, label: str | None = None) -> None:
    """A link to a page. It names the dataset, so that a new tab shows the same one."""
    page = PAGES[name]
    st.page_link(
        page.script,
        label=label or name,
        icon=f":material/{page.icon}:",
        width="content" if label else "stretch",
        query_params={"data": choices.text("data") or ""},
    )


def _draw_sidebar(view: View | None) -> None:
    st.logo(LOGO, size="large", icon_image=ICON)
    st.html(WEB / "page.css")
    with st.sidebar:
        for group in dict.fromkeys(page.group for page in PAGES.values()):
            with st.container(gap="xsmall"):
                if group:
                    st.caption(group)
                for name, page in PAGES.items():
                    if page.group == group:
                        link(name)
        if view:
            summary = f"{len(view.faces):,} faces of {text.size(view.faces.shape)}"
            st.caption(f"**{text.plain(view.dataset.name)}**  \n{summary}")
        st.html(f"<script>{SCRIPT}</script>", unsafe_allow_javascript=True)
        datasets.save_key_in_browser()
