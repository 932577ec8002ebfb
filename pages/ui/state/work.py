"""A visitor's photo and answers: held while a tab wants them, and a little longer."""

import secrets

import streamlit as st

from pages.ui.state import choices, visitor
from pages.ui.state.kinds import Choice
from pages.ui.state.store import held


def keep(owner: str, item: object) -> str:
    """Hold an item for one visitor. Returns its id, which is worthless to anyone else."""
    held.put((owner, item_id := secrets.token_hex(6)), item)
    return item_id


def find[T](choice: Choice[str], kind: type[T]) -> T | None:
    """The item whose id this choice holds, unless it has expired."""
    item = held.get((visitor.key(), choice.text))
    return item if isinstance(item, kind) else None


def show(choice: Choice[str], item_id: str) -> None:
    """Put this item in place of the last one, which Back can still return to for a while."""
    _shown(choice).update({choice.text, item_id})
    choice.set(item_id)


def forget(choice: Choice[str]) -> None:
    """Drop the item whose id this choice holds, and any others that this tab has shown."""
    for item_id in {choice.text, *_shown(choice)}:
        held.pop((visitor.key(), item_id))
    choice.set(None)


def renew() -> None:
    """Start the clock again on all that this tab's address names."""
    for choice in (choices.UPLOAD, choices.OWN_PHOTO, choices.ANSWERS):
        with held.lock:
            if item := find(choice, object):
                held.put((visitor.key(), choice.text), item)


def _shown(choice: Choice[str]) -> set[str | None]:
    return st.session_state.setdefault(f"shown {choice.name}", set())
