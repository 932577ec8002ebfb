"""The visitor's choices. They live in the session, and the URL mirrors them.

Widgets forget their values on a page switch, so the choices are kept here, as the text that the
URL shows. Every read checks that text against what the current dataset allows, so neither an
edited link nor a smaller dataset can break a control.
"""

from collections.abc import Callable, Mapping, Sequence
from math import isfinite
from typing import Any, TypeVar

import streamlit as st

T = TypeVar("T")


def sync_with_url(required: dict[str, str], *, switched: bool) -> None:
    """Adopt a URL that came from outside (a link, a reload, Back), then write ours out."""
    state, url = st.session_state, st.query_params.to_dict()
    # After a click the URL may lag behind, and our own links name nothing but the dataset.
    clicked = state.pop("chose", False)
    our_link = switched and url in ({}, {"data": text("data")})
    ours = our_link or url == state.get("url")
    if not (clicked or ours):
        state.choices = url
    state.choices = required | _choices()
    state.url = dict(state.choices)
    if state.url != url:
        st.query_params.from_dict(state.url)


def choose(**changes: object) -> None:
    """Change choices; None goes back to the default."""
    for name, value in changes.items():
        if value is None:
            _choices().pop(name, None)
        else:
            _choices()[name] = _as_text(value)
    st.session_state.chose = True


def keep_only(names: Sequence[str]) -> None:
    """Send every other choice back to its default."""
    choose(**{name: None for name in _choices() if name not in names})


def text(name: str) -> str | None:
    """A choice, unchecked."""
    return _choices().get(name)


def number(name: str, default: float, low: float, high: float) -> float:
    """A choice as a number within bounds."""
    try:
        value = float(_choices().get(name, default))
    except ValueError:
        value = default
    return float(min(max(value if isfinite(value) else default, low), high))


def integer(name: str, default: int, low: int, high: int) -> int:
    """A choice as a whole number within bounds."""
    return int(number(name, default, low, high))


def option(name: str, options: Sequence[T]) -> T:
    """A choice among these options, the first by default."""
    stored = text(name)
    return next((value for value in options if _as_text(value) == stored), options[0])


def bound(name: str, value: object, save: Callable[[Any], None] | None = None) -> dict[str, Any]:
    """The keywords that make a widget show this value and store its changes as a choice."""
    key = f"widget-{name}"
    # Echoing a change back would undo any that the visitor has made since.
    if not (st.session_state.pop(f"moved-{name}", False) and st.session_state.get(key) == value):
        st.session_state[key] = value

    def store() -> None:
        st.session_state[f"moved-{name}"] = True
        (save or (lambda new: choose(**{name: new})))(st.session_state[key])

    return {"key": key, "on_change": store}


def segments(
    label: str, name: str, options: Mapping[T, str], save: Callable[[T], None] | None = None
) -> T:
    """A row of buttons, one always pressed. `options` maps values to our own wording."""
    value = option(name, list(options))
    st.segmented_control(
        label,
        list(options),
        required=True,
        format_func=options.__getitem__,
        label_visibility="collapsed",
        **bound(name, value, save),
    )
    return value


def menu(label: str, name: str, options: Mapping[T, str], **more: Any) -> T:
    """A drop-down, which shows its options as plain text."""
    value = option(name, list(options))
    st.selectbox(
        label, list(options), format_func=options.__getitem__, **bound(name, value), **more
    )
    return value


def several(label: str, name: str, options: Mapping[T, str], default: list[T]) -> list[T]:
    """A drop-down for any number of options."""
    stored, by_text = text(name), {_as_text(value): value for value in options}
    values = default if stored is None else [by_text[t] for t in stored.split("_") if t in by_text]
    values = list(dict.fromkeys(values))
    st.multiselect(
        label, list(options), format_func=options.__getitem__, wrap=False, **bound(name, values)
    )
    return values


def switch(label: str, name: str, **more: Any) -> bool:
    """A toggle that starts off."""
    return st.toggle(label, **bound(name, option(name, [False, True])), **more)


def counter(label: str, name: str, default: int, low: int, high: int, **more: Any) -> int:
    """A field for a whole number."""
    value = integer(name, default, low, high)
    st.number_input(label, low, high, step=1, **bound(name, value), **more)
    return value


def slider(label: str, name: str, default: int, low: int, high: int, **more: Any) -> int:
    """A slider over whole numbers, which reports on release."""
    value = integer(name, default, low, high)
    st.slider(label, low, high, **bound(name, value), **more)
    return value


def pager(name: str, count: int, per_page: int) -> slice:
    """Page buttons for this many items, and the slice to show."""
    pages = max(1, -(-count // per_page))
    page = integer(name, 1, 1, pages)
    if pages > 1:
        st.pagination(pages, max_visible_pages=5, width=280, **bound(name, page))
    return slice((page - 1) * per_page, page * per_page)


def _choices() -> dict[str, str]:
    return st.session_state.setdefault("choices", {})


def _as_text(value: object) -> str:
    return "_".join(map(str, value)) if isinstance(value, tuple | list) else str(value)
