"""A visitor's photo and answers: held while a tab wants them, and a little longer."""

import secrets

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


def forget(choice: Choice[str]) -> None:
    """Drop the item whose id this choice holds."""
    held.pop((visitor.key(), choice.text))
    choice.set(None)


def renew() -> None:
    """Start the clock again on all that this tab's address names."""
    for choice in (choices.UPLOAD, choices.OWN_PHOTO, choices.ANSWERS):
        with held.lock:
            if item := find(choice, object):
                held.put((visitor.key(), choice.text), item)
