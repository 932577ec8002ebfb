"""Recognise the work of a randomised solver, which scikit-learn's PCA picks for large data.

It gets the first components right to many digits. Each later one is a little further off, and holds
a little less variance than it should.
"""

import numpy as np

from eigencore.images import Floats

FEWEST = 5  # for fewer components than this, such a solver is exact
EXACT = 1e-3  # the most that it turns any of the first quarter of the eigenvectors, in radians
LOSS = 0.15  # the largest share of an eigenvalue that it misses


def explains_values(theirs: Floats, right: Floats) -> bool:
    """Whether these (m,) variances fall short of the right ones as an approximation's do."""
    if len(theirs) < FEWEST or not np.all(right > 0):
        return False
    losses = 1 - theirs / right
    first, last = np.abs(losses[: len(losses) // 4 + 1]), np.abs(losses[-2:])
    # One wrong value among exact ones is a mistake, but an approximation's errors grow gradually.
    is_gradual = last.min() > 1e-4 * np.abs(losses).max() and last.max() > first.max()
    return bool(first.max() < 1e-4 and np.all((losses > -1e-4) & (losses < LOSS)) and is_gradual)


def explains_vectors(weights: Floats, eigenvalues: Floats) -> bool:
    """The same for orthonormal vectors, given their squared weights on the true eigenvectors."""
    count = len(weights)
    if count > len(eigenvalues) or np.any(weights.diagonal()[: count // 4 + 1] < 1 - EXACT**2):
        return False
    # Exact eigenvectors that are merely the wrong ones are no approximation.
    is_misplaced = (weights.max(axis=1) > 1 - EXACT**2) & (weights.diagonal() < 0.5)
    # Sorted, since two components of nearly equal variance may have changed places.
    variances = np.sort(weights @ eigenvalues)[::-1]
    shortfall = 1 - variances.cumsum()[-1] / eigenvalues[:count].sum()
    is_near = np.allclose(variances, eigenvalues[:count], rtol=LOSS, atol=0)
    return bool(count >= FEWEST and is_near and shortfall < 0.01 and not is_misplaced.any())


def explains_weights(theirs: Floats, right: Floats) -> bool:
    """The same for the (faces, m) weights of more faces than components."""
    sizes = np.linalg.norm(right, axis=0)
    if theirs.shape[1] < FEWEST or not sizes.all():
        return False
    misses = np.linalg.norm(theirs - right, axis=0) / sizes
    is_near = np.allclose(np.linalg.norm(theirs, axis=0), sizes, rtol=2 * LOSS, atol=0)
    is_gradual = misses[-2:].min() > 1e-2 * misses.max()
    return bool(is_near and is_gradual and misses[: len(misses) // 4 + 1].max() < EXACT)
