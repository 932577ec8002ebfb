"""Wording that pages share, and the guard that keeps users' text from becoming Markdown."""

import re

import streamlit as st

import eigencore as ec
from eigencore.faces import person_name
from eigencore.images import Shape

RMSE = "**RMSE**, the root mean square error, is the typical error of one pixel."


def plain(text: object) -> str:
    """Markdown that shows this text as it is."""
    # The word joiner also stops what Streamlit finds after unescaping: links, emoji and icons.
    joined = re.sub(r"(?<=[:@])|(?<=www)", "\u2060", str(text))
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", joined)


def show_error(message: object) -> None:
    st.error(plain(message), icon=":material/error:")


def show_lost(what_is: str, way_out: str) -> None:
    st.warning(
        f"{what_is} no longer in the app's memory: you asked for that, the tab was away for too "
        f"long, or the app was restarted or needed the room. {way_out}",
        icon=":material/history:",
    )


def size(shape: Shape) -> str:
    return f"{shape[0]}×{shape[1]}"


def who(faces: ec.Faces, face: int) -> str:
    """A short caption: the person, or the face's index where there are no labels."""
    return (
        f"face {face}"
        if faces.labels is None
        else person_name(faces.labels[face]) or f"face {face}"
    )
