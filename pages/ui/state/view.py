"""What the visitor is looking at: one dataset, one model, one m and one face."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property, partial
from math import inf
from typing import Any

import numpy as np
import streamlit as st
from numpy.typing import NDArray

import eigencore as ec
from eigencore.images import Shape, shape_within
from eigencore.io import Reading, interpret
from eigencore.io.naming import without_number
from eigencore.rules import ABOVE, COUNT, RULES, Rule
from pages.ui.state import choices, datasets
from pages.ui.state.datasets import Dataset
from pages.ui.state.fits import Fit, first_of, model_of
from pages.ui.state.jobs import Job, shared_job
from pages.ui.state.store import models

HOLDOUTS = (0, 10, 20, 30, 40, 50)  # percent
OWN_HOLDOUT = 30  # percent, for a page that needs a split and finds none; such pages share one fit


@dataclass(frozen=True)
class View:
    """Reads the choices and looks the results up in the stores. It raises `DataError` at worst.

    A view serves one run of a page. That run asks for the faces many times, so they are found once.
    """

    dataset: Dataset
    needs_holdout: int | None = None  # the percentage to hold out if nothing else is
    most: int | None = None  # the largest m, on a page whose model is not the pixels'
    first: int | None = None  # the model has only this many components, to save waiting for all

    @property
    def corrections(self) -> dict[str, Any]:
        """Where the visitor has overruled how the files were read: keywords of `load`."""
        if self.dataset.reading is None:
            return {}
        shape = choices.SHAPE.get()
        found = {
            "align": choices.ALIGN.get([None, False, True]) if self.dataset.photos else None,
            "variable": choices.VARIABLE.get([None, *self.dataset.reading.variables]),
            "labels": False if choices.LABELS.text == "False" else choices.LABELS.text,
            "faces_axis": choices.FACES_AXIS.get([None, 0, -1]),
            "order": choices.ORDER.get([None, "C", "F"]),
            "upside_down": choices.UPSIDE_DOWN.get([None, False, True]),
            "shape": shape if len(shape) == 2 and all(shape) else None,
        }
        return {name: value for name, value in found.items() if value is not None}

    @property
    def is_aligned(self) -> bool:
        """Whether the faces were found in photos and aligned."""
        contents = self.dataset.contents
        return bool(self.corrections.get("align", contents and contents.aligned))

    @property
    def reading(self) -> Reading | None:
        """How the files were read; None for the built-in faces."""
        return reread(self.dataset, **self.corrections)

    @cached_property
    def loaded(self) -> ec.Faces:
        """All the faces, at their own resolution and with their own split."""
        faces = reading.faces if (reading := self.reading) else self.dataset.faces
        return _grey(faces) if faces.is_colour and choices.GREY.get() else faces

    @property
    def resolutions(self) -> list[Shape]:
        """The full size, then the smaller ones on offer."""
        full = self.loaded.shape
        smaller = (shape_within(full, full[0] * full[1] // k**2) for k in (2, 3, 4, 6, 8))
        return [full, *dict.fromkeys(shape for shape in smaller if min(shape) >= 8)]

    @property
    def holdout(self) -> int | None:
        """The percentage of each person's faces held out; None keeps the dataset's own split."""
        return choices.HOLDOUT.get([None, *HOLDOUTS])

    @cached_property
    def every_face(self) -> ec.Faces:
        """The faces at the working resolution, with the chosen hold-out, and none left out."""
        faces, shape = self.loaded, choices.RESOLUTION.get(self.resolutions)
        if shape != faces.shape:
            faces = _resized(faces, shape)
        return faces if self.holdout is None else _held_out(faces, self.holdout)

    @cached_property
    def left_out(self) -> tuple[int, ...]:
        """Indices into `every_face`. At least one face always stays."""
        count = len(self.loaded)
        return tuple(sorted(set(choices.WITHOUT.get(below=count))))[: count - 1]

    @property
    def faces(self) -> ec.Faces:
        """The faces that the pages work on."""
        faces = _without(self.every_face, self.left_out) if self.left_out else self.every_face
        if self.needs_holdout and not faces.is_test.any():
            faces = _held_out(faces, self.needs_holdout)
        return faces

    def would_hold_out(self, percent: int) -> NDArray[np.bool_]:
        """Which of `faces` would be held out if the visitor chose this percentage."""
        return np.delete(_split(self.every_face, percent).is_test, self.left_out)

    @property
    def model(self) -> ec.Model:
        return first_of(self.faces, self.first) if self.first else model_of(self.faces)

    @property
    def fit(self) -> Fit:
        return Fit(self.faces, self.model)

    @property
    def m_needs(self) -> float:
        """How many components the control for m needs. A share of the variance may need all."""
        return choices.M.get() if self.rule is COUNT else inf

    @property
    def rule(self) -> Rule:
        return RULES[choices.RULE.get()]

    @property
    def rule_value(self) -> float:
        """The number that the visitor has set: m itself, or a share of the variance."""
        if self.rule is COUNT:
            return choices.M.get(self.most or self.model.rank)
        return (choices.ABOVE if self.rule is ABOVE else choices.REACH).get()

    @property
    def m(self) -> int:
        return self.rule.count(self.model, self.rule_value)

    @property
    def face(self) -> int:
        """The index of the chosen face."""
        return choices.FACE.get(len(self.faces) - 1)


def current() -> View | None:
    """The view, unless the address names a dataset that this visitor does not have."""
    return View(dataset) if (dataset := datasets.chosen()) else None


def has_repeats(faces: ec.Faces) -> bool:
    """Whether the labels show anybody twice."""
    return faces.labels is not None and len(faces.people) < int(np.sum(faces.labels != ""))


def follow_chosen_face() -> None:
    """Leaving a face out renumbers the later ones. The chosen face stays the same person."""
    data, face, without = choices.DATA.text, choices.FACE.text, sorted({*choices.WITHOUT.get()})
    *was, before = st.session_state.get("numbering", (None, None, without))
    if was == [data, face] and before != without:
        place = choices.FACE.get()
        for left_out in before:
            place += left_out <= place
        choices.FACE.set(place - bisect_left(without, place) or None)
    st.session_state.numbering = data, choices.FACE.text, without


def note_left_out_photos(view: View) -> None:
    """Note which photos are left out, for `follow_left_out_photos` once they are read again."""
    if choices.WITHOUT.text and (names := view.loaded.names) is not None:
        st.session_state.leaving_out = {view.dataset.id: {*names[[*view.left_out]]}}


def follow_left_out_photos(view: View) -> None:
    """Aligning drops some photos and finds several faces in others, which renumbers them."""
    unwanted = st.session_state.get("leaving_out", {}).pop(view.dataset.id, None)
    if unwanted and (names := view.loaded.names) is not None:
        is_out = [name in unwanted or without_number(name) in unwanted for name in names]
        choices.WITHOUT.set(np.flatnonzero(is_out).tolist() or None)
        st.rerun()


def reread(dataset: Dataset, align: bool | None = None, **corrections: Any) -> Reading | None:
    """The dataset's files, read with these corrections."""
    if job := realigning(dataset, align):
        dataset = job.result()
    return _reinterpreted(dataset, **corrections) if corrections else dataset.reading


def realigning(dataset: Dataset, align: bool | None) -> Job[Dataset] | None:
    """The job that reads the dataset's photos again, if they were not read this way at first."""
    if align is None or not dataset.contents or align == dataset.contents.aligned:
        return None
    work = partial(datasets.from_files, dataset.photos, align=align, **dataset.options)
    return shared_job((dataset.digest, align), work)


def shaping(faces: ec.Faces) -> Job[ec.Appearance]:
    """The job that fits shape and texture to these faces."""
    return shared_job((faces.digest, "appearance"), partial(ec.fit_appearance, faces))


@models.remember("Reading the faces again")
def _reinterpreted(dataset: Dataset, **corrections: Any) -> Reading:
    assert dataset.contents is not None
    return interpret(dataset.contents, **({"shape": dataset.options.get("shape")} | corrections))


@models.remember()
def _grey(faces: ec.Faces) -> ec.Faces:
    return faces.grey()


@models.remember("Resizing the faces")
def _resized(faces: ec.Faces, shape: Shape) -> ec.Faces:
    return faces.resized(shape)


@models.remember()
def _held_out(faces: ec.Faces, percent: int) -> ec.Faces:
    return _split(faces, percent) if percent else faces.with_test([False] * len(faces))


def _split(faces: ec.Faces, percent: int) -> ec.Faces:
    """Where nobody has a face to spare, whole people are held out."""
    return faces.with_holdout(percent / 100, per_person=has_repeats(faces))


@models.remember()
def _without(faces: ec.Faces, left_out: tuple[int, ...]) -> ec.Faces:
    return faces[np.delete(np.arange(len(faces)), left_out)]
