"""See, teach and check PCA on faces."""

from eigencore.data import sample
from eigencore.errors import DataError
from eigencore.faces import Faces
from eigencore.pca import Model, fit

__all__ = ["DataError", "Faces", "Model", "fit", "sample"]
