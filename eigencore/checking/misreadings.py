"""Recognise vectors that were built from the rows of an eigenvector matrix, not from its columns.

Each column of that matrix has an arbitrary sign, which differs from one library to the next. A row
takes one entry from every column, so it can be recognised by the sizes of its entries alone.
"""

from collections.abc import Iterator

import numpy as np

from eigencore.checking import slips
from eigencore.checking.question import Basis, Question
from eigencore.checking.slips import Slips
from eigencore.images import Floats

ENTRIES_PER_ROW = 10  # with fewer entries for each row that is tried, anything would fit
USUAL_ROWS = 20  # how many rows are tried, when m is not known to be larger
MISFIT = 0.02  # rows that were really used fit better than this, and others miss by about 0.5
ROUNDS = 30


def find_rows_used(vector: Floats, question: Question) -> Slips | None:
    """The slip, if this upright vector is a mix of the first or last rows of such a matrix."""
    for right in question.reference.right_attempts():
        scatter, n, d = right.scatter, len(right.rows), question.d
        squares = scatter.values[scatter.values > 0]
        rank, most = len(squares), max([USUAL_ROWS, *question.counts(right)])
        count = min(most, rank // ENTRIES_PER_ROW)
        if count < 2:
            continue

        # Row i of the covariance matrix's eigenvectors holds pixel i of every eigenface.
        flat = question.flat(vector[None])[0]
        for pixels in (np.arange(count), d - 1 - np.arange(count)):
            is_pixel = pixels[:, None] == np.arange(d)
            rows = scatter.weights(question.upright(is_pixel.astype(float)))
            if any(_is_mix(entries[:rank], rows[:, :rank]) for entries in (flat, flat[::-1])):
                return (*right.slips, slips.ROWS_PICKED)

        # Row i of the Gram matrix's holds face i's weights, each over its singular value. The
        # student used it as a recipe for mixing the faces, so first work out their recipe.
        if rank == n - 1:
            inverse = np.zeros(len(scatter.core))
            inverse[:rank] = scatter.weights(vector)[:rank] / squares
            recipe = right.weights(right.rows, scatter.combine(inverse)[None])[:, 0]
            for faces in (right.rows[:count], right.rows[-count:]):
                rows = scatter.weights(right.centred(faces))[:, :rank] / np.sqrt(squares)
                rows = np.column_stack([rows, np.full(count, n**-0.5)])
                # Centred faces add up to nothing, so a recipe is known only up to a constant.
                if any(_is_mix(r, rows, plus_constant=True) for r in (recipe, recipe[::-1])):
                    return (*right.slips, slips.GRAM_ROWS)
    return None


def rows_with_numpy_signs(m: int, question: Question) -> Iterator[Basis]:
    """The m vectors that come of taking rows of what `np.linalg.eigh` returns."""
    matrix, right = question.reference.eigh_matrix, question.right
    if matrix is None or m > len(matrix):
        return
    for columns in (matrix, matrix[:, ::-1]):
        for rows in (columns[:m], columns[-m:], columns[::-1][:m]):
            if question.n > question.d:
                yield Basis((slips.ROWS_PICKED,), question.upright(rows))
            else:
                vectors = rows @ right.centred(right.rows)
                yield Basis((slips.GRAM_ROWS, slips.NOT_UNIT), vectors)
                lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
                yield Basis((slips.GRAM_ROWS,), vectors / np.where(lengths > 0, lengths, 1))


def _is_mix(entries: Floats, rows: Floats, *, plus_constant: bool = False) -> bool:
    """Whether the entries are a weighted sum of the rows, apart from the sign of each entry."""
    if not entries.any():
        return False
    entries = entries / np.linalg.norm(entries)
    axes = np.linalg.qr(rows.T).Q
    # Start from the mix that is large where the entries are. Then take turns: give the entries
    # that mix's signs, and find the mix that is nearest to them.
    starts = np.linalg.eigh((axes.T * entries**2) @ axes).eigenvectors
    for start in starts.T[::-1][:3]:
        mix, shifted = axes @ start, entries
        for _ in range(ROUNDS):
            mix = axes @ (np.copysign(shifted, mix) @ axes)
            if plus_constant:
                shifted = entries + np.mean(np.copysign(mix, shifted) - entries)
        if np.linalg.norm(np.abs(mix) - np.abs(shifted)) < MISFIT:
            return True
    return False
