"""Faces one above another in a single matrix, which is how `savetxt` can write a stack."""

import numpy as np

from eigencore.images import Array
from eigencore.io.inference.layout import MAX_ASPECT, MAX_SPARE, find_grid, is_plausible, sample

MEASURED_VALUES = 2**21  # at the top of the strip
TRIED_FACES = 12


def unstacked(matrix: Array) -> Array | None:
    """The (n, h, w) faces of an (n * h, w) strip; None unless the detector sees them."""
    rows, width = matrix.shape
    if rows < 2 * width or find_grid(matrix, MAX_SPARE):
        return None
    top = matrix[: MEASURED_VALUES // width]
    divisors = (h for h in range(1, min(len(top) // 3, MAX_ASPECT * width) + 1) if rows % h == 0)
    if not (heights := [h for h in divisors if is_plausible((h, width))]):
        return None
    top = sample(top[None])[0]
    down, across = (np.abs(np.diff(top, axis=axis)).mean(axis=1) for axis in (0, 1))
    if across.mean() >= 1.6 * down.mean():  # as where each column is a face of its own
        return None

    from eigencore.photo import face_evidence  # slow to import

    # The picture jumps where one face ends, and so also after every two or three faces.
    jumps = np.array([down[h - 1 :: h].mean() - down.mean() for h in heights])
    height = heights[np.argmax(jumps >= 0.6 * jumps.max())]
    stack = matrix.reshape(-1, height, width)
    first = stack[:TRIED_FACES]
    upright_or_sideways = (first, first.swapaxes(1, 2))
    return stack if any(face_evidence(faces) > 1 for faces in upright_or_sideways) else None
