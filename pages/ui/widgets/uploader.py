"""The box that takes files, and the progress or refusal that follows on whichever page is open."""

import streamlit as st

from pages.ui import text
from pages.ui.state import choices, uploads, work
from pages.ui.state.jobs import Job
from pages.ui.state.uploads import Refusal, Show
from pages.ui.widgets.component import mount
from pages.ui.widgets.progress import wait_for

LOST = "The app no longer has the files that it was reading. Reload the page and send them again."


def uploader(kind: str, label: str, hint: str = "", *, camera: bool = False) -> None:
    """A box for a "dataset", a "photo" or "answers"."""
    megabytes = uploads.MOST_MEGABYTES[kind]
    about = {"kind": kind, "label": label, "hint": hint, "megabytes": megabytes, "camera": camera}
    mount("uploader", key=f"uploader-{kind}-{camera}", data=about)


def follow_upload() -> None:
    """Wait for files that are being read, and then show them or say why not."""
    with st.container():
        if choices.UPLOAD.text:
            _finish(work.find(choices.UPLOAD, Job))
        elif "refusal" in st.session_state:
            _show(st.session_state.refusal)


def _finish(upload: Job[Show | Refusal] | None) -> None:
    outcome = wait_for(upload) if upload else Refusal(LOST)
    if isinstance(outcome, Refusal):
        choices.UPLOAD.set(None)
        uploads.refuse(outcome)
    else:
        outcome()
        choices.UPLOAD.set(None)
    st.rerun()


def _show(refusal: Refusal) -> None:
    st.space("xxsmall")
    text.show_error(refusal.message)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if size := refusal.resolution:
            label, options = f"Read at {text.size(size)}", {"resolution": size}
            st.button(label, type="primary", on_click=uploads.read_again, kwargs=options)
        elif refusal.needs_shape:
            for side, default in zip(("Height", "Width"), _typed_shape(), strict=True):
                st.number_input(side, 1, value=default, width=140, key=side)
            st.button("Read at this size anyway", on_click=_read_at_typed_shape)
        st.button("Dismiss", on_click=uploads.dismiss, type="tertiary")


def _typed_shape() -> tuple[int, int]:
    return st.session_state.get("typed_shape", (32, 32))


def _read_at_typed_shape() -> None:
    st.session_state.typed_shape = st.session_state.Height, st.session_state.Width
    uploads.read_again(shape=_typed_shape())
