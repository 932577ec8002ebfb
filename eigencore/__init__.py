"""See, teach and check PCA on faces."""

from importlib import import_module
from typing import Any

from eigencore.appearance import Appearance, fit_appearance
from eigencore.checking import check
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
    "check",
    "explore",
    "fit",
    "fit_appearance",
    "load",
    "recognize",
    "sample",
]


def __getattr__(name: str) -> Any:
    """`explore` and `figures` need Plotly, so they are imported only when they are used."""
    if name == "explore":
        return import_module("eigencore.figures.live.explorer").explore
    if name == "figures":
        return import_module("eigencore.figures")
    raise AttributeError(f"module 'eigencore' has no attribute {name!r}")
