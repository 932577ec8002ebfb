"""The frame around every page: navigation, the title, and what became of an upload."""

import secrets
from copy import copy
from functools import cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

# Plotly fails if it meets pandas half imported by another visitor's thread, so finish that first.
import pandas  # noqa: F401
import streamlit as st

import eigencore as ec
from pages.ui import ahead, text
from pages.ui.state import address, choices, datasets, view, work
from pages.ui.state.idle import idle
from pages.ui.state.store import GRACE_SECONDS
from pages.ui.state.uploads import Refusal, refuse
from pages.ui.state.view import View
from pages.ui.state.waiting import showing_waits
from pages.ui.widgets import controls, uploader
from pages.ui.widgets.component import mount, source
from pages.ui.widgets.early import finishing_later
from pages.ui.widgets.progress import wait_for
from pages.ui.widgets.rehearsal import rehearse
from pages.ui.widgets.save import save_menu

ICON, LOGO = source("icon.svg"), source("logo.svg")
SCRIPT = source("page.js", "saving.js")
STYLE = source("page.css", "progress.css")


class Page(NamedTuple):
    group: str
    path: str  # in the address
    icon: str

    @property
    def script(self) -> Path:
        return Path(__file__).parent.with_name(f"{self.path or 'home'}.py")


PAGES = {
    "Home": Page("", "", "home"),
    "Learn": Page("", "learn", "school"),
    "Data": Page("", "data", "database"),
    "Eigenfaces": Page("", "eigenfaces", "grid_view"),
    "Variance": Page("", "variance", "monitoring"),
    "Compare": Page("", "compare", "compare"),
    "Face space": Page("Explore", "face_space", "scatter_plot"),
    "Face lab": Page("Explore", "face_lab", "tune"),
    "Your photo": Page("Explore", "your_photo", "photo_camera"),
    "Recognition": Page("Explore", "recognition", "person_search"),
    "Under the hood": Page("Verify", "under_the_hood", "function"),
    "Check my work": Page("Verify", "check_my_work", "fact_check"),
}


def main() -> None:
    """One run of the app: take in the visitor's latest choices, and draw their page."""
    # Copies, since Streamlit marks the page that this visitor is to run.
    page = st.navigation([copy(_streamlit_page(name)) for name in PAGES], position="hidden")
    st.set_page_config(f"{page.title} · eigencore", ICON, layout="wide", initial_sidebar_state=220)
    if st.session_state.get("page") != page.title:
        st.session_state.page = page.title
        st.session_state.pop("refusal", None)
    _talk_to_browser()
    _draw_sidebar()
    try:
        # The timer of `_stay_alive` cannot run while the page waits.
        with idle.drawing(), showing_waits(work.renew), finishing_later(), save_menu():
            page.run()
    except ec.DataError as error:
        text.show_error(error)
    _link_to_next(page.title)


def open_page(notice: str, *, title: str | None = None) -> View:
    """Draw the title, with one sentence on what to notice. Stops if the dataset is gone."""
    found = draw_title(notice, title=title)
    if found is None:
        link("Data", "Upload the files again")
        st.stop()
    return found


def draw_title(notice: str, *, title: str | None = None) -> View | None:
    """As `open_page`, for a page that can do without a dataset."""
    heading = st.container(gap=None)
    with heading:
        st.title(title or st.session_state.page, anchor=False)
        st.markdown(notice)
        uploader.follow_upload()
    found = view.current()
    if found is None:
        st.warning(
            "This link is to an upload that this browser does not have: it was made elsewhere, "
            "or the app has since been restarted or needed the memory.",
            icon=":material/link_off:",
        )
        st.button("Open the built-in faces", on_click=datasets.switch_to, args=[datasets.BUILT_IN])
        return None
    try:
        if job := view.realigning(found.dataset, found.corrections.get("align")):
            with heading:
                wait_for(job)
        view.follow_left_out_photos(found)
        faces = found.faces
    except ec.DataError as error:  # the files cannot be read with these corrections
        address.change(dict.fromkeys(found.corrections))
        refuse(Refusal(str(error)))
        st.rerun()
    idle.plan(ahead.tasks_for(faces))
    summary = f"{len(faces):,} face{'s' * (len(faces) > 1)} of {text.size(faces.shape)}"
    if found.left_out:
        summary += f", and {len(found.left_out):,} more left out"
    st.sidebar.caption(f"**{text.plain(found.dataset.name)}**  \n{summary}")
    return found


def link(name: str, label: str | None = None) -> None:
    """A link to a page. It carries every choice, so that a new tab shows the same view."""
    st.page_link(
        _streamlit_page(name),
        label=label or name,
        icon=f":material/{PAGES[name].icon}:",
        width="content" if label else "stretch",
        query_params=address.current(),
    )


@cache  # making one asks the file system, and on a busy server each question waits its turn
def _streamlit_page(name: str) -> st.Page:
    # With an icon here, Streamlit would fetch the tab's icon from Google.
    return st.Page(PAGES[name].script, title=name, default=not PAGES[name].path)


def _talk_to_browser() -> None:
    """Take what page.js and the widgets have to say, and send back the address to show."""
    backstage = st.container(key="backstage")
    # Messages come in through one element and the answer goes out through another, since an
    # element's data is fixed before its value can be read.
    with backstage:
        inbox = mount(
            "page", SCRIPT, STYLE, key="inbox", data=None, on_post_change=lambda: None
        ).get("post")
    is_for_this_session = not inbox or inbox["session"] == address.session()
    if inbox and is_for_this_session:
        address.receive(inbox["messages"])
    controls.collect_changes()
    if not choices.DATA.text:
        choices.DATA.set(datasets.chosen_id())
    view.follow_chosen_face()
    answer = {
        # New each time, so that page.js hears it again: a link may have put back an older address.
        "run": secrets.token_hex(4),
        "session": address.session(),
        "received": address.received(),
        "query": urlencode(address.current()),
        "is_reading": bool(choices.UPLOAD.text),
        "downloads": st.session_state.get("downloads", []),
        "paths": [page.path for page in PAGES.values()],
    }
    with backstage:
        mount("page", SCRIPT, STYLE, key="answer", data=answer)
        rehearse()
        _stay_alive()
    if not is_for_this_session:
        st.stop()  # the browser is about to send the address to start from


@st.fragment(run_every=GRACE_SECONDS / 11)
def _stay_alive() -> None:
    """Keep an open tab's work. Such a timer also makes Streamlit redraw after a reconnection."""
    work.renew()


def _draw_sidebar() -> None:
    st.logo(LOGO, size="large", icon_image=ICON)
    with st.sidebar:
        for group in dict.fromkeys(page.group for page in PAGES.values()):
            with st.container(gap="xsmall"):
                if group:
                    st.caption(group)
                for name, page in PAGES.items():
                    if page.group == group:
                        link(name)


def _link_to_next(name: str) -> None:
    names = list(PAGES)
    following = names[(names.index(name) + 1) % len(names)]
    with st.container(horizontal_alignment="right"):
        link(following, f"Next: {following}")
