"""The one home of a visitor's choices, kept as the text that the address bar shows.

The session holds the choices and page.js mirrors them in the address. The address is read back
only when a session starts, and when page.js reports Back or Forward. Everything that our own
components choose arrives through page.js too, as numbered messages, so that none is lost or
applied twice however quickly they come.
"""

import secrets
from collections.abc import Mapping
from typing import Any
from urllib.parse import parse_qsl

import streamlit as st


def current() -> dict[str, str]:
    """Every choice that is not at its default."""
    try:
        return st.session_state["choices"]  # one lookup, since each run makes hundreds
    except KeyError:
        return st.session_state.setdefault("choices", st.query_params.to_dict())


def change(changes: Mapping[str, object]) -> None:
    """Change choices by name. None goes back to the default."""
    texts = current() | {name: as_text(value) for name, value in changes.items()}
    st.session_state.choices = {name: text for name, text in texts.items() if text is not None}
    st.session_state.pop("refusal", None)  # the visitor has moved on from it


def as_text(value: object) -> str | None:
    """A value as the address shows it."""
    if value is None:
        return None
    return "_".join(map(str, value)) if isinstance(value, tuple | list) else str(value)


def receive(messages: list[dict[str, Any]]) -> None:
    """Apply those of the browser's messages that are new."""
    for message in messages:
        if message["serial"] > received():
            if "query" in message:
                linked = dict(parse_qsl(message["query"], keep_blank_values=True))
                change(dict.fromkeys(current()) | linked)
            else:
                change(message["changes"])
            st.session_state.received = message["serial"]


def received() -> int:
    """The number of the last message applied."""
    return st.session_state.get("received", 0)


def session() -> str:
    """Lets the browser notice that a new session has taken over from one that expired."""
    return st.session_state.setdefault("session", secrets.token_hex(8))
