"""Results that take a pass over all the faces, worked out once for every visitor."""

from typing import Any

import numpy as np

import eigencore as ec
from eigencore import compression, space
from eigencore.faces import person_name
from eigencore.images import Array, Floats
from eigencore.pca import training_matrix
from eigencore.recognition import Curve, Recognition, Recognizer, Search, Unknowns
from eigencore.routes import Formulas, Run, Trial, trial_of
from pages.ui.state.cores import queue_if_large
from pages.ui.state.fits import Fit, model_with
from pages.ui.state.store import models, small_results

LEADING = 50  # components that come in one pass, and in which neighbours are sought


@small_results.remember()
def mean_face(faces: ec.Faces) -> Floats:
    """Of the training faces, without waiting for their fit."""
    return training_matrix(faces)[0].mean.reshape(faces.layout.image_shape)


@small_results.remember("Measuring the held-out faces")
def error_curves(fit: Fit) -> dict[str, Floats]:
    """RMSE against m, for the training faces and any held-out ones."""
    faces, model = fit.faces, fit.model
    curves = {"Training faces": compression.training_errors(model)}
    if faces.is_test.any():
        unseen = faces.images[faces.is_test]
        curves["Held-out faces"] = compression.face_errors(model, unseen, model.project(unseen))
    return curves


@small_results.remember("Placing the faces")
def leading_weights(faces: ec.Faces) -> Floats:
    """(n, up to LEADING): every face's first weights."""
    model = model_with(faces, LEADING)
    return model.project(faces.images, min(LEADING, model.rank))


@small_results.remember()
def scores(faces: ec.Faces, component: int) -> Floats:
    """(n,): every face's coordinate on one component, counted from 1."""
    if component <= LEADING:
        return leading_weights(faces)[:, component - 1]
    return space.coordinates(model_with(faces, component), faces.images, [component - 1])[:, 0]


@small_results.remember()
def names(faces: ec.Faces) -> Array:
    """(n,): whom each face shows, in words; empty without labels."""
    labels = [""] * len(faces) if faces.labels is None else faces.labels.tolist()
    return np.array([person_name(label) for label in labels])


@models.remember("Gathering the faces")
def trial(faces: ec.Faces) -> Trial:
    with queue_if_large(faces):
        return trial_of(faces)


@models.remember("Running each route in turn")
def route(faces: ec.Faces, name: str) -> Run:
    return trial(faces).run(name)


def formulas(faces: ec.Faces) -> Formulas:
    """Without the Gram route, which they do not need, and which takes seconds on many faces."""
    covariance, svd = route(faces, "Covariance"), route(faces, "SVD")
    return Formulas(**vars(trial(faces)), by_covariance=covariance, by_svd=svd)


@models.remember("Preparing recognition")
def recognizer(fit: Fit) -> Recognizer:
    with queue_if_large(fit.faces):
        return Recognizer(fit.faces, fit.model)


@small_results.remember("Naming the held-out faces")
def recognition(fit: Fit, **settings: Any) -> Recognition:
    return recognizer(fit).recognize(**settings)


@small_results.remember("Measuring the distances")
def search(fit: Fit, face: int, **settings: Any) -> Search:
    return recognizer(fit).search(face, **settings)


@small_results.remember("Trying every m")
def accuracy_curve(fit: Fit, **settings: Any) -> Curve:
    return recognizer(fit).curve(**settings)


@small_results.remember("Fitting again without the strangers")
def unknowns(fit: Fit, **settings: Any) -> Unknowns:
    prepared = recognizer(fit)
    with queue_if_large(fit.faces):
        return prepared.unknowns(**settings)
