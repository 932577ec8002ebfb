"""What the homework's functions print for a dataset, worked out from its model.

The model gives the same numbers as `eigencore.homework` without forming the d x d covariance.
"""

import numpy as np

from eigencore import homework
from eigencore.faces import Faces
from eigencore.images import Array, Floats
from eigencore.pca import Model


def corners(faces: Faces, model: Model) -> tuple[str, str]:
    """The centred data and its covariance, as NumPy prints them."""
    n, d = model.n_faces, model.mean.size
    places = faces.layout.to_vectors(np.arange(d).reshape(model.mean.shape))
    pixels = places[_ends(d)]
    x = faces.images.reshape(len(faces), -1)[:, pixels][~faces.is_test]
    centred, covariance = x - model.mean.ravel()[pixels], homework.get_covariance(x)
    return f"x  # {n} x {d}\n{printed(centred)}", f"S  # {d} x {d}\n{printed(covariance)}"


def eigenpairs(faces: Faces, model: Model, m: int, signed_like: Floats | None = None) -> str:
    """Lambda and U, with the signs of the rows of `signed_like` if that is given."""
    shown = _ends(m)
    rows = faces.layout.to_vectors(model.eigenfaces[shown])
    if signed_like is not None:
        rows = rows * np.sign(np.sum(rows * signed_like[shown], axis=1, keepdims=True))
    return (
        f"np.diag(Lambda)  # Lambda is {m} x {m}\n{printed(model.eigenvalues[:m])}"
        f"\n\nU  # {model.mean.size} x {m}\n{printed(rows.T)}"
    )


def projection(faces: Faces, model: Model, face: int, m: int) -> str:
    """One centred face, projected onto m eigenvectors."""
    return printed(faces.layout.to_vectors(model.reconstruct(faces.images[face], m) - model.mean))


def scipy_eigenvectors(faces: Faces, m: int) -> Floats:
    """(m, d): the eigenvectors as `get_eig` signs them. This does form the covariance."""
    return homework.get_eig(homework.get_covariance(faces.vectors[~faces.is_test]), m)[1].T


def printed(values: Array) -> str:
    """The corners of an array, at full precision."""
    return np.array2string(values, max_line_width=200, threshold=0, floatmode="unique")


def _ends(count: int) -> Array:
    """Enough indices from each end for NumPy to print just what it would of them all."""
    return np.arange(count) if count <= 7 else np.r_[0:4, count - 3 : count]
