"""Results that take a pass over all the faces, worked out once for every visitor."""

from typing import Any

import numpy as np

import eigencore as ec
from eigencore import compression, space
from eigencore.faces import person_name
from eigencore.images import Array, Floats
from eigencore.pca import training_matrix
from eigencore.recognition import Curve, Recognition, Recognizer, Search, Unknowns
from eigencore.routes import Comparison, compare_routes
from pages.ui.state.cores import queue_if_large
from pages.ui.state.store import models, small_results
from pages.ui.state.view import model_of

LEADING = 50  # components that come in one pass, and in which neighbours are sought


@small_results.remember()
def mean_face(faces: ec.Faces) -> Floats:
    """Of the training faces, without waiting for their fit."""
    return training_matrix(faces)[0].mean.reshape(faces.layout.image_shape)


@small_results.remember("Measuring the held-out faces")
def error_curves(faces: ec.Faces) -> dict[str, Floats]:
    """RMSE against m, for the training faces and any held-out ones."""
    model = model_of(faces)
    curves = {"Training faces": compression.training_errors(model)}
    if faces.is_test.any():
        unseen = faces.images[faces.is_test]
        curves["Held-out faces"] = compression.face_errors(model, unseen, model.project(unseen))
    return curves


@small_results.remember("Placing the faces")
def leading_weights(faces: ec.Faces) -> Floats:
    """(n, up to LEADING): every face's first weights."""
    model = model_of(faces)
    return model.project(faces.images, min(LEADING, model.rank))


@small_results.remember()
def scores(faces: ec.Faces, component: int) -> Floats:
    """(n,): every face's coordinate on one component, counted from 1."""
    if component <= LEADING:
        return leading_weights(faces)[:, component - 1]
    return space.coordinates(model_of(faces), faces.images, [component - 1])[:, 0]


@small_results.remember()
def names(faces: ec.Faces) -> Array:
    """(n,): whom each face shows, in words; empty without labels."""
    labels = [""] * len(faces) if faces.labels is None else faces.labels.tolist()
    return np.array([person_name(label) for label in labels])


@models.remember("Running all three routes")
def routes(faces: ec.Faces) -> Comparison:
    with queue_if_large(faces):
        return compare_routes(faces)


@models.remember("Preparing recognition")
def recognizer(faces: ec.Faces) -> Recognizer:
    model = model_of(faces)
    with queue_if_large(faces):
        return Recognizer(faces, model)


@small_results.remember()
def recognition(faces: ec.Faces, **settings: Any) -> Recognition:
    return recognizer(faces).recognize(**settings)


@small_results.remember()
def search(faces: ec.Faces, face: int, **settings: Any) -> Search:
    return recognizer(faces).search(face, **settings)


@small_results.remember("Trying every m")
def accuracy_curve(faces: ec.Faces, **settings: Any) -> Curve:
    return recognizer(faces).curve(**settings)


@small_results.remember()
def unknowns(faces: ec.Faces, **settings: Any) -> Unknowns:
    return recognizer(faces).unknowns(**settings)
