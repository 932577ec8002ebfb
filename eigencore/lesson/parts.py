"""The patterns that other methods build faces from, found on a small copy of the faces."""

import warnings
from dataclasses import dataclass

import numpy as np

from eigencore.faces import Faces
from eigencore.images import Floats, shape_within, shrink
from eigencore.lesson import bases
from eigencore.lesson.sampling import some_of
from eigencore.pca import Model, fit
from eigencore.solvers import signs_of

NMF, ICA = "NMF", "ICA"
COUNTS = (1, 4, 9, 16, 25)
MOST_FACES = 300
MOST_VALUES = 2600  # in one face


@dataclass(frozen=True)
class Parts:
    patterns: Floats  # (m, h, w) or (m, h, w, 3)
    error: float  # the RMSE of the faces, rebuilt from these


type Found = dict[str, dict[int, Parts]]  # by method, and then by m


def small_copy(faces: Faces) -> Floats:
    """At most `MOST_FACES` training faces, shrunk to at most `MOST_VALUES` values each.

    >>> from eigencore import sample
    >>> small_copy(sample()).shape
    (280, 56, 46)
    """
    shape = shape_within(faces.shape, MOST_VALUES // (3 if faces.is_colour else 1))
    return shrink(faces.images[some_of(~faces.is_test, MOST_FACES)], shape).astype(float)


def fixed_parts(images: Floats) -> Found:
    """Random directions, cosines and eigenfaces, for a stack of images.

    >>> list(fixed_parts(np.eye(6).reshape(6, 2, 3))["Cosines"])
    [1, 4, 5]
    """
    model = fit(images)
    found: Found = {}
    for name, basis in bases.rivals(model).items():
        errors = bases.errors(basis, model.mean, images)
        patterns = basis.combine(np.eye(_counts(model)[-1], len(errors) - 1))
        found[name] = {m: Parts(patterns[:m], float(errors[m])) for m in _counts(model)}
    return found


def learned_parts(images: Floats) -> Found:
    """The parts that scikit-learn's NMF and FastICA find in a stack of images, at each m.

    >>> learned_parts(np.eye(6).reshape(6, 2, 3))["NMF"][4].patterns.shape
    (4, 2, 3)
    """
    # Importing scikit-learn takes most of a second, and nothing else needs it.
    import eigencore._scipy  # noqa: F401, I001 (first, since scikit-learn imports SciPy too)
    from sklearn import decomposition
    from sklearn.exceptions import ConvergenceWarning

    model = fit(images)
    rows = images.reshape(len(images), -1)
    positive = rows - min(rows.min(), 0)
    scale = positive.max()  # the solver's thresholds suit values of about 1
    found: Found = {NMF: {}, ICA: {}}
    shape = (-1, *images.shape[1:])

    with warnings.catch_warnings():
        # A fixed number of rounds bounds the wait. The error shown is that of the result.
        warnings.simplefilter("ignore", ConvergenceWarning)
        for m in _counts(model):
            nmf = decomposition.NMF(m, init="nndsvd", max_iter=150, random_state=0)
            amounts = nmf.fit_transform(positive / scale) * scale
            error = np.sqrt(np.mean((positive - amounts @ nmf.components_) ** 2))
            found[NMF][m] = Parts(nmf.components_.reshape(shape), float(error))

            # The pixels are the samples, so it is the pictures that come out independent.
            # Eigenfaces are orthonormal, so at this scale they are already white.
            white = model.basis[:m] * np.sqrt(rows.shape[1])
            ica = decomposition.FastICA(whiten=False, random_state=0).fit(white.T)
            sources = ica.components_ @ model.basis[:m]
            sources *= signs_of(sources)[:, None]
            error = bases.errors(bases.Directions(sources), model.mean, images)[m]
            found[ICA][m] = Parts(sources.reshape(shape), float(error))
    return found


def _counts(model: Model) -> list[int]:
    return sorted({min(m, model.rank) for m in COUNTS})
