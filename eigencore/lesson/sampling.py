"""Fewer faces, so that each step is quick on a dataset of any size."""

import numpy as np
from numpy.typing import NDArray


def some_of(mask: NDArray[np.bool_], most: int) -> NDArray[np.intp]:
    """The ascending indices where the (n,) `mask` is true, or a seeded sample of `most` of them.

    >>> some_of(np.array([True, False, True]), most=5).tolist()
    [0, 2]
    """
    return np.sort(np.random.default_rng(0).permutation(np.flatnonzero(mask))[:most])
