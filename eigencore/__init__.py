"""See, teach and check PCA on faces."""

from eigencore.data import sample
from eigencore.errors import DataError
from eigencore.faces import Faces
from eigencore.io import load
from eigencore.pca import Model, fit
from eigencore.recognition import recognize

__all__ = ["DataError", "Faces", "Model", "fit", "load", "recognize", "sample"]
