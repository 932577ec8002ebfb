"""The largest few eigenpairs of a large symmetric matrix, by the block Lanczos method.

Multiplying some vectors by the matrix again and again gives a small space that holds its leading
eigenvectors. The space grows until they are as accurate as LAPACK's, so nothing is approximate.
"""

import numpy as np

from eigencore.images import Floats

WIDTH = 8  # vectors multiplied at once, which takes little longer than one
TOLERANCE = 1e-15  # for |Av - λv|, as a share of the largest eigenvalue
SLIGHT = 1e-10  # taking this much off unit vectors changes their lengths only by its square
REPEATED = 1e-12  # eigenvalues closer than this share of the largest may be one and the same


def leading_eigenpairs(matrix: Floats, count: int) -> tuple[Floats, Floats] | None:
    """The `count` largest eigenvalues of XᵀX or XXᵀ, descending, and their eigenvectors as rows.

    None means that the whole matrix should be decomposed instead: that is quicker, or an
    eigenvalue is repeated so often that some of its copies could be missed.
    """
    side, scale = len(matrix), matrix.diagonal().max()
    most = side // 2  # a larger space saves no time
    next_check = 2 * count + 14 * WIDTH  # about what faces need
    if next_check > most or scale <= 0:
        return None

    rng = np.random.default_rng(0)
    space = np.empty((most, side))  # orthonormal rows
    small = np.zeros((most, most))  # the lower triangle of the scaled matrix, within that space
    block, _ = _orthonormal(rng.standard_normal((WIDTH, side)))
    for size in range(WIDTH, most + 1, WIDTH):
        newest, known = slice(size - WIDTH, size), space[:size]
        space[newest] = block
        outside = block @ matrix / scale
        recent = slice(max(0, size - 2 * WIDTH), size)  # by symmetry, it has no part in the others
        small[newest, recent] = outside @ space[recent].T
        outside -= small[newest, recent] @ space[recent]
        # Where the rank is low, nothing may be left. Noise as small as rounding then leads on.
        outside += rng.uniform(-TOLERANCE, TOLERANCE, outside.shape) / side**0.5
        block, lengths = _orthonormal(outside)
        block = _orthogonal_to(known, block)

        if size >= next_check:
            values, mixes = np.linalg.eigh(small[:size, :size])
            values, mixes = values[::-1][:count], mixes[:, ::-1][:, :count]
            residuals = np.linalg.norm(lengths @ mixes[newest], axis=0)
            if residuals.max() <= TOLERANCE * values[0]:
                return None if _may_lack_copies(values) else (values * scale, mixes.T @ known)
            next_check = size + size // 6
    return None


def _orthonormal(rows: Floats) -> tuple[Floats, Floats]:
    """Q and R of the QR decomposition, for vectors that are rows: `rows` is RᵀQ."""
    q, r = np.linalg.qr(rows.T)
    return q.T, r


def _orthogonal_to(known: Floats, block: Floats) -> Floats:
    """Orthonormal rows, less the rounding that they have along the known ones, which would grow."""
    while abs(overlap := block @ known.T).max() > SLIGHT:
        block, _ = _orthonormal(block - overlap @ known)
    return block - overlap @ known


def _may_lack_copies(values: Floats) -> bool:
    """Whether a value is there WIDTH times. The method is sure to find only that many copies."""
    spreads = values[: 1 - WIDTH] - values[WIDTH - 1 :]
    return bool((spreads <= REPEATED * values[0]).any())
