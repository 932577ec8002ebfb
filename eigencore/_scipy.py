"""SciPy, for functions to import when they first need it, since that takes half a second.

Its parts import each other, so two threads that start on different parts can end in a deadlock
error. Python makes the threads that import this module wait their turn.
"""

from scipy.fft import dctn, idctn
from scipy.linalg import eigh
from scipy.ndimage import gaussian_filter, map_coordinates, uniform_filter
from scipy.sparse.linalg import eigsh
from scipy.spatial import KDTree

__all__ = [
    "KDTree",
    "dctn",
    "eigh",
    "eigsh",
    "gaussian_filter",
    "idctn",
    "map_coordinates",
    "uniform_filter",
]
