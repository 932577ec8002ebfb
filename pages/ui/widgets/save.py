"""The Save menu. Pictures, charts and animations offer themselves to it as the page draws them."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from eigencore.figures.slides import file_name
from pages.ui import text
from pages.ui.widgets.downloads import announce, download_button

FORMATS = {"png": "PNG", "svg": "SVG", "gif": "Animated GIF"}


@dataclass(frozen=True)
class Offer:
    about: str  # what the file shows, for its name
    make: Callable[[], bytes] | None  # None where the browser draws it


_offers: ContextVar[dict[str, dict[str, Offer]]] = ContextVar("offers")


def offer(name: str, suffix: str, about: str, make: Callable[[], bytes] | None = None) -> None:
    """List a file in this page's menu. `name` must not change from one run to the next."""
    _offers.get({}).setdefault(name, {})[suffix] = Offer(about, make)


def saved_as_drawn(name: str, about: str = "") -> DeltaGenerator:
    """A container that the menu saves just as the browser draws it."""
    offer(name, "png", about)
    return st.container(key="drawn-" + re.sub(r"\W", "-", name))


@contextmanager
def save_menu() -> Iterator[None]:
    """Draw the menu at the top, once the page within has made its offers."""
    corner, offers = st.container(key="save", width="content"), dict[str, dict[str, Offer]]()
    token = _offers.set(offers)
    try:
        yield
    finally:
        _offers.reset(token)  # they hold on to the page's model
    if offers:
        with corner, st.popover("Save", icon=":material/download:"):
            for name, formats in offers.items():
                _draw_row(name, formats)


def save_button(label: str, name: str) -> None:
    """A shortcut to the PNG that was offered under this name."""
    offered = _offers.get()[name]["png"]
    assert offered.make
    download_button(label, name, file_name(f"{name} {offered.about}", "png"), offered.make)


def _draw_row(name: str, formats: dict[str, Offer]) -> None:
    with st.container(horizontal=True, vertical_alignment="center", width=420):
        st.markdown(text.plain(name), width="stretch")
        for suffix, offered in formats.items():
            key, file = f"{name}-{suffix}", file_name(f"{name} {offered.about}", suffix)
            if offered.make:
                download_button(FORMATS[suffix], key, file, offered.make, icon=None)
            else:
                st.button(
                    FORMATS[suffix],
                    f"save-{key}",
                    on_click=announce,
                    kwargs={"name": name, "file": file},
                )
