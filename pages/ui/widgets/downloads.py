"""Download buttons, whose files are made only when they are clicked.

Streamlit's own button fetches its file at once, before a number typed just beforehand has counted.
Ours makes the file in the run that follows the click, and page.js then fetches it.
"""

import secrets
from collections.abc import Callable
from dataclasses import dataclass

import streamlit as st

from pages.ui.state import visitor
from pages.ui.state.store import downloads
from pages.ui.state.waiting import with_bar


@dataclass(frozen=True)
class Download:
    name: str
    content: bytes


def download_button(
    label: str,
    key: str,
    file_name: str,
    make: Callable[[], bytes],
    icon: str | None = ":material/download:",
) -> None:
    """`key` must stay the same when the label changes, or a click on the old label is lost."""
    key = f"download-{st.session_state.page}-{key}"
    wanted = st.session_state.setdefault("wanted", set())
    st.button(label, key, icon=icon, on_click=wanted.add, args=[key])
    if key not in wanted:
        return
    try:
        file = Download(file_name, with_bar("Making the file", make))
    except Exception:  # not a new click, after which the file is still wanted
        wanted.discard(key)
        raise
    downloads.put((visitor.key(), file_id := secrets.token_hex(6)), file)
    announce(id=file_id)
    wanted.discard(key)
    st.rerun()


def announce(**about: str) -> None:
    """Tell page.js to save the file of this `id`, or what it has drawn under this `name`."""
    latest = st.session_state.get("downloads", [])[-9:]
    st.session_state.downloads = [*latest, {"id": secrets.token_hex(6)} | about]
