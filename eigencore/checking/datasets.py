"""The forms in which the checker takes the faces that the work was done on."""

import os
from io import BytesIO

import numpy as np
from numpy.typing import ArrayLike

from eigencore.errors import DataError
from eigencore.faces import Faces
from eigencore.io import NotImages, load

type Data = Faces | ArrayLike | str | os.PathLike[str]


def as_faces(data: Data) -> Faces:
    """`Faces` as they are, the faces in a file or folder, or those in an array."""
    if isinstance(data, Faces):
        return data
    if isinstance(data, str | os.PathLike):
        return load(data, colour=True)
    array = np.asarray(data)
    if array.dtype.kind not in "buif" or array.ndim < 2:
        raise DataError(
            "The data must be Faces, the path of a dataset, or an array of numbers with the shape "
            "(n, d), (n, h, w) or (n, h, w, 3)."
        )
    if array.ndim > 2:
        return Faces.of(array)
    try:
        faces = load(in_memory_npy(array), colour=True)
        if faces.images.size == array.size:  # so no column was taken for labels
            return faces
    except NotImages:
        pass
    return Faces.of(array[:, None, :])  # PCA needs no picture: each row is one line of pixels


def in_memory_npy(array: ArrayLike) -> BytesIO:
    """The array as an open .npy file, with nothing written to disk."""
    np.save(file := BytesIO(), array)
    file.seek(0)
    return file
