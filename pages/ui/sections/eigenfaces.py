"""Eigenfaces: what typing a component does, and the animation of one."""

import numpy as np

import eigencore as ec
from eigencore import lab
from eigencore.figures import slides
from eigencore.figures.panels import Panel
from pages.ui.state import choices


def choose_component(component: int) -> None:
    """Also send the gallery to the page that has it."""
    choices.COMPONENT.set(component)
    choices.EIGENFACES_PAGE.set(None)


def sweep(faces: ec.Faces, model: ec.Model, component: int) -> bytes:
    """An animation of the mean face, from −3σ to +3σ along one component and back."""
    sigmas = np.linspace(-3, 3, 25)
    frames = [
        (
            [Panel("The mean face, moved", image, faces.value_range, "grey")],
            f"Eigenface {component}: {at:+z.2f}σ".replace("-", "−"),
        )
        for at, image in zip(sigmas, lab.along(model, component - 1, sigmas), strict=True)
    ]
    return slides.animation(frames, bounce=True)
