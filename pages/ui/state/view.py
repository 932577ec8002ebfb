"""What the visitor is looking at: one dataset, one model, one m and one face."""

from dataclasses import dataclass
from typing import Any

import streamlit as st

import eigencore as ec
from eigencore.images import Floats, Shape, shape_within
from eigencore.io import Reading, interpret
from pages.ui.state import choices, rules
from pages.ui.state.cores import queue_if_large
from pages.ui.state.datasets import Dataset
from pages.ui.state.store import models, small_results
from pages.ui.text import show_error

HOLDOUTS = (0, 10, 20, 30, 40, 50)  # percent


@dataclass(frozen=True)
class View:
    """Reads the choices and looks the results up in the store.

    Nothing here may be a `cached_property`: on Python 3.11 that shares one lock among all
    instances, so every visitor would wait for one visitor's fit.
    """

    dataset: Dataset
    needs_holdout: int | None = None  # the percentage to hold out if nothing else is

    @property
    def corrections(self) -> dict[str, Any]:
        """Where the visitor has overruled how the files were read: keywords of `interpret`."""
        return corrections(self.dataset)

    @property
    def reading(self) -> Reading | None:
        """How the files were read; None for the built-in faces."""
        if not self.corrections:
            return self.dataset.reading
        try:
            return reread(self.dataset, **self.corrections)
        except ec.DataError as error:  # only an edited link gets here
            show_error(error)
            choices.choose(**dict.fromkeys(self.corrections))
            return self.dataset.reading

    @property
    def uploaded(self) -> ec.Faces:
        """The faces at their own resolution and with their own split."""
        return self.reading.faces if self.reading else self.dataset.faces

    @property
    def resolutions(self) -> list[Shape]:
        """The full size, then the smaller ones on offer."""
        full = self.uploaded.shape
        smaller = (shape_within(full, full[0] * full[1] // k**2) for k in (2, 3, 4, 6, 8))
        return [full, *dict.fromkeys(shape for shape in smaller if min(shape) >= 8)]

    @property
    def holdout(self) -> int | None:
        """The percentage of each person's faces held out; None keeps the dataset's own split."""
        return choices.option("holdout", [None, *HOLDOUTS])

    @property
    def faces(self) -> ec.Faces:
        """The faces at the working resolution, with the chosen hold-out."""
        shape = choices.option("resolution", self.resolutions)
        faces = self.uploaded if shape == self.uploaded.shape else _resized(self.uploaded, shape)
        if self.holdout is not None:
            faces = held_out(faces, self.holdout)
        if self.needs_holdout and not faces.is_test.any():
            faces = held_out(faces, self.needs_holdout)
        return faces

    @property
    def model(self) -> ec.Model:
        try:
            return model_of(self.faces)
        except ec.DataError as error:
            show_error(f"{error} Change the resolution or the hold-out on the Data page.")
            st.stop()

    @property
    def m(self) -> int:
        rule = rules.current()
        return rule.count(self.model, rule.value(self.model))

    @property
    def face(self) -> int:
        """The index of the chosen face."""
        return choices.integer("face", 0, 0, len(self.faces) - 1)


def corrections(dataset: Dataset, **changes: Any) -> dict[str, Any]:
    """The corrections among the choices, with these changes."""
    if dataset.reading is None:
        return {}
    found: dict[str, Any] = {
        "variable": choices.option("variable", [None, *dataset.reading.variables]),
        "labels": choices.text("labels"),
        "faces_axis": choices.option("faces_axis", [None, 0, -1]),
        "order": choices.option("order", [None, "C", "F"]),
        "upside_down": choices.option("upside_down", [None, False, True]),
        "shape": None,
    }
    if found["labels"] == "False":
        found["labels"] = False
    sides = (choices.text("shape") or "").split("_")
    if len(sides) == 2 and all(side.isdecimal() for side in sides):
        found["shape"] = tuple(map(int, sides))
    return {name: value for name, value in (found | changes).items() if value is not None}


@models.remember("Reading the faces again")
def reread(dataset: Dataset, **corrections: Any) -> Reading:
    """The dataset's files, read with these corrections."""
    assert dataset.contents is not None
    first = {name: value for name, value in dataset.options if name != "resolution"}
    return interpret(dataset.contents, **(first | corrections))


@models.remember("Fitting the eigenfaces")
def model_of(faces: ec.Faces) -> ec.Model:
    """The one fit of these faces that all pages and visitors share."""
    with queue_if_large(faces):
        return ec.fit(faces)


@models.remember()
def held_out(faces: ec.Faces, percent: int) -> ec.Faces:
    """The faces with a seeded hold-out in place of their own split."""
    return faces.with_holdout(percent / 100) if percent else faces.with_test([False] * len(faces))


@small_results.remember()
def weights_of(faces: ec.Faces, face: int) -> Floats:
    """All the weights of one face."""
    return model_of(faces).project(faces.images[face])


@models.remember("Resizing the faces")
def _resized(faces: ec.Faces, shape: Shape) -> ec.Faces:
    return faces.resized(shape)
