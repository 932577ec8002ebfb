"""See, teach and check PCA on faces."""

from eigencore.appearance import Appearance, fit_appearance
from eigencore.data import sample
from eigencore.errors import DataError
from eigencore.faces import Faces
from eigencore.io import load
from eigencore.pca import Model, fit
from eigencore.recognition import recognize

__all__ = [
    "Appearance",
    "DataError",
    "Faces",
    "Model",
    "fit",
    "fit_appearance",
    "load",
    "recognize",
    "sample",
]
