"""Streamlit's widgets, each showing one choice and changing it.

A widget is never told its value, since that could overwrite what the visitor has typed since.
When its choice changes by some other way, a new widget takes its place.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from math import inf
from typing import Any

import streamlit as st

from pages.ui.state.kinds import Among, Choice, Number, Numbers, Option, Switch

# What to do with a new value. The session keeps it, so it must not hold on to a dataset.
type Save = Callable[[Any], None] | None


@dataclass
class Shown:
    """A widget on screen."""

    generation: int
    value: object
    offered: object
    save: Callable[[Any], None]


def collect_changes() -> None:
    """Save what the visitor has changed. Unlike a callback, this outlasts an interrupted run."""
    for name, shown in _shown().items():
        value = st.session_state.get(f"{name}-{shown.generation}", shown.value)
        if value != shown.value:
            shown.save(value)
            shown.value = value


def segments[T](
    label: str,
    choice: Among[T],
    titles: Mapping[T, str] | None = None,
    save: Save = None,
    *,
    is_pressed: bool = True,
    **more: Any,
) -> T:
    """A row of buttons, with the chosen one pressed. The titles are Markdown, so must be ours."""
    titles = _titles(choice, titles)
    value = choice.get(titles)
    pressed = value if is_pressed else None
    st.segmented_control(
        label,
        list(titles),
        default=pressed,
        required=True,
        format_func=titles.__getitem__,
        label_visibility="collapsed",
        key=key_for(choice, pressed, titles, save),
        **more,
    )
    return value


def menu[T](label: str, choice: Among[T], titles: Mapping[T, str] | None = None, **more: Any) -> T:
    """A drop-down, which shows its titles as plain text."""
    titles = _titles(choice, titles)
    value = choice.get(titles)
    menu_at(label, choice, value, titles, **more)
    return value


def menu_at[T](
    label: str,
    choice: Choice[Any],
    value: T,
    titles: Mapping[T, str],
    save: Save = None,
    **more: Any,
) -> None:
    """A drop-down that shows this value."""
    values, key = list(titles), key_for(choice, value, titles, save)
    st.selectbox(label, values, values.index(value), titles.__getitem__, key, **more)


def several(label: str, choice: Numbers, titles: list[str], default: range) -> list[int]:
    """A drop-down for any number of these titles. Returns their indices."""
    chosen = list(dict.fromkeys(choice.get(len(titles), default)))
    key = key_for(choice, chosen, titles)
    st.multiselect(label, range(len(titles)), chosen, titles.__getitem__, key, wrap=False)
    return chosen


def switch(label: str, choice: Switch, **more: Any) -> bool:
    """A toggle."""
    value = choice.get()
    st.toggle(label, value, key_for(choice, value), **more)
    return value


def counter(
    label: str,
    choice: Number[int],
    high: float = inf,
    default: int | None = None,
    save: Save = None,
    **more: Any,
) -> int:
    """A field for a whole number."""
    value, high = choice.get(high, default), int(min(high, choice.high))
    st.number_input(label, choice.low, high, value, key=key_for(choice, value, high, save), **more)
    return value


def text_field(label: str, choice: Choice[str], **more: Any) -> str:
    """A field for one line of text."""
    value = choice.text or ""
    key = key_for(choice, value, save=lambda typed: choice.set(typed or None))
    st.text_input(label, value, key=key, **more)
    return value


def slider(label: str, choice: Number[int], **more: Any) -> int:
    """A slider over whole numbers, which reports on release."""
    value = choice.get()
    st.slider(label, choice.low, int(choice.high), value, key=key_for(choice, value), **more)
    return value


def pager(choice: Number[int], count: int, per_page: int, default: int = 1) -> slice:
    """Page buttons for this many items, and the slice to show."""
    pages = max(1, -(-count // per_page))
    page = choice.get(pages, default)
    if pages > 1:
        key = key_for(choice, page, pages)
        st.pagination(pages, default=page, max_visible_pages=5, width=280, key=key)
    return slice((page - 1) * per_page, page * per_page)


def key_for(choice: Choice[Any], value: object, offered: object = None, save: Save = None) -> str:
    """The key of a widget that starts at this value, and has these options or bounds."""
    last = _shown().get(choice.name)
    generation = 0
    if last:
        generation = last.generation + ((last.value, last.offered) != (value, offered))
    _shown()[choice.name] = Shown(generation, value, offered, save or choice.set)
    return f"{choice.name}-{generation}"


def _titles[T](choice: Among[T], given: Mapping[T, str] | None) -> Mapping[T, str]:
    if given is None:
        assert isinstance(choice, Option)
        return choice.titles
    return given


def _shown() -> dict[str, Shown]:
    return st.session_state.setdefault("widgets", {})
