"""Take files from an uploader, and release them as soon as they are read."""

from collections.abc import Sequence
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile


def uploader(label: str, name: str, **more: Any) -> list[UploadedFile]:
    """The files just dropped. Call `release` once they are dealt with."""
    files = st.file_uploader(label, key=_key(name), **more)
    return files if isinstance(files, list) else [files] if files else []


def camera(label: str, name: str) -> list[UploadedFile]:
    """As `uploader`, for the webcam."""
    photo = st.camera_input(label, key=f"camera-{_key(name)}", label_visibility="collapsed")
    return [photo] if photo else []


def release(name: str, files: Sequence[UploadedFile]) -> None:
    """Empty the uploader, free the raw bytes, and run the page again."""
    st.session_state[f"round-{name}"] = st.session_state.get(f"round-{name}", 0) + 1
    # Streamlit would hold them until the visitor leaves, and has no public way to drop them.
    context: Any = get_script_run_ctx()
    for file in files:
        context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)
    st.rerun()


def _key(name: str) -> str:
    return f"upload-{name}-{st.session_state.get(f'round-{name}', 0)}"
