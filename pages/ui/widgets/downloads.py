"""Download buttons, whose files are made only when they are clicked.

Streamlit's own button fetches its file at once, before a number typed just beforehand has counted.
Ours makes the file in the run that follows the click, and page.js then fetches it.
"""

from collections.abc import Callable
from dataclasses import dataclass

import streamlit as st

from pages.ui.state import visitor, work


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
    st.button(label, key, icon=icon, on_click=_want, args=[key])
    if st.session_state.get("wanted") == key:
        with st.spinner("Making the file"):
            file = Download(file_name, make())
        st.session_state.download = {"id": work.keep(visitor.key(), file)}
        del st.session_state.wanted
        st.rerun()


def _want(key: str) -> None:
    st.session_state.wanted = key
