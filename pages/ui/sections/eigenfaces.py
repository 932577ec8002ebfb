"""Eigenfaces: what typing a component does."""

from pages.ui.state import choices


def choose_component(component: int) -> None:
    """Also send the gallery to the page that has it."""
    choices.COMPONENT.set(component)
    choices.EIGENFACES_PAGE.set(None)
