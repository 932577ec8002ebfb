"""A face space of small patches, in which lighting does not count."""

from dataclasses import dataclass
from itertools import product
from math import exp
from typing import Self

import numpy as np

from eigencore.images import Array, Floats
from eigencore.pca import fit
from eigencore.photo.window import Window, cut

SIDE = 28
PATCH = (SIDE, SIDE)
REACH = np.array([0.12, 0.12, 0.2, 14])  # of the search: right, down, log zoom, degrees
MOVES = np.vstack([np.zeros(4), np.eye(4), -np.eye(4)])
GRID = np.array(list(product(*[(0, -0.7, 0.7, -1.4, 1.4)] * 3, (0, -1, 1))))  # wider than MOVES
PULL = 0.03  # towards the start, so that a slight gain does not buy a long move
FINEST_STEP = 1 / 16  # of the reach

_BELLS = np.exp(-0.5 * np.divide.outer(np.subtract.outer(*[range(SIDE)] * 2), (0.5, 2, 4)) ** 2).T
_FINE, _BROAD, _REGION = _BELLS / _BELLS.sum(axis=2, keepdims=True)
_TAPER = np.sin(np.pi * (np.arange(SIDE) + 0.5) / SIDE) ** 0.25


def unit(patches: Floats) -> Floats:
    """Each of (k, h, w) patches at mean 0 and norm 1; a flat one is all 0."""
    centred = patches - patches.mean(axis=(1, 2), keepdims=True)
    norms, sizes = (np.linalg.norm(p, axis=(1, 2), keepdims=True) for p in (centred, patches))
    return centred / np.where(norms > 1e-6 * sizes, norms, np.inf)  # less is rounding error


def detail(patches: Floats) -> Floats:
    """The patches without their shading, at even contrast and norm 1.

    In raw pixels, anything smooth or faint lies closer to face space than a face does.
    """
    patches = unit(patches) * SIDE
    band = _FINE @ patches @ _FINE.T - _BROAD @ patches @ _BROAD.T
    even = band / np.sqrt(_REGION @ band**2 @ _REGION.T + 0.01)
    return unit(even * np.outer(_TAPER, _TAPER))


@dataclass(frozen=True, eq=False)
class PatchSpace:
    """The mean and the leading components of the detail in face patches."""

    mean: Floats  # (d,)
    basis: Floats  # (m, d)

    @classmethod
    def of(cls, patches: Floats, m: int) -> Self:
        """From these patches and their mirror images, with at most m components."""
        model = fit(detail(np.vstack([patches, patches[..., ::-1]])))
        return cls(model.mean.ravel(), model.basis[:m].copy())

    @property
    def nbytes(self) -> int:
        """The memory that it holds."""
        return self.mean.nbytes + self.basis.nbytes

    def distance(self, patches: Floats) -> Floats:
        """(k,): how much of each patch's detail the space cannot rebuild."""
        details = detail(patches).reshape(len(patches), -1)
        offsets = details - self.mean
        distances = np.linalg.norm(offsets - offsets @ self.basis.T @ self.basis, axis=1)
        return np.where(details.any(axis=1), distances, 1)  # nothing at all is no face either

    def align(self, photo: Array, start: Window, first: Floats = MOVES) -> tuple[Window, Floats]:
        """The window near `start` that lies closest to the space, and its patch.

        It tries the `first` moves, then walks downhill from the best in ever smaller steps.
        """
        places, step = first / 2, 0.5
        while step >= FINEST_STEP:
            windows = [start.nudged(x, y, exp(z), t) for x, y, z, t in (places * REACH).tolist()]
            patches = np.array([cut(photo, PATCH, window) for window in windows], float)
            costs = self.distance(patches) + PULL * (places**2).sum(axis=1)
            best = int(costs.round(9).argmin())  # staying put wins a tie
            step = step if best else step / 2
            places = np.clip(places[best] + step * MOVES, -1, 1)
        return windows[best], patches[best]
