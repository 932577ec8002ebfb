"""The ways in which an answer can depart from the right one, in words for the student."""

from typing import Literal, NamedTuple


class Slip(NamedTuple):
    """A departure, and one sentence on how to undo it. A convention is not a mistake."""

    headline: str
    advice: str
    status: Literal["convention", "slip"] = "slip"


Slips = tuple[Slip, ...]

ALL_FACES = Slip(
    "Computed on all the faces",
    "The test faces went into this too; the reference uses the training faces alone.",
    "convention",
)
NOT_CENTRED = Slip(
    "Not centred",
    "The mean face was not taken off first: start from `X - X.mean(axis=0)`.",
)
WRONG_AXIS = Slip(
    "Centred along the wrong axis",
    "Each face lost its own average brightness instead of the mean face: use `X.mean(axis=0)`, "
    "not `axis=1`.",
)
NO_AXIS = Slip(
    "Centred on a single number",
    "The average of all pixels was taken off instead of the mean face: give `X.mean` an `axis=0`.",
)
OVERFLOW = Slip(
    "uint8 overflow",
    "Arithmetic on 8-bit pixels wrapped around at 256: convert with `X.astype(float)` first.",
)
FACES_FOR_PIXELS = Slip(
    "Rows for columns",
    "This comes from comparing faces with faces, not pixels with pixels: use `X.T @ X`, "
    "`np.cov(X, rowvar=False)`, or the `Vt` of an SVD.",
)

BY_N = Slip(
    "Divided by n",
    "Dividing by n is a convention, not an error, but the sample covariance divides by n − 1.",
    "convention",
)
UNDIVIDED = Slip(
    "Not divided",
    "This is for the scatter matrix `X.T @ X`, a convention with the same eigenvectors: divide "
    "by n − 1 for the covariance.",
    "convention",
)
UNIT_PIXELS = Slip(
    "Pixels divided by 255",
    "Scaling pixels to 0..1 is a convention; the reference keeps the values as they are stored.",
    "convention",
)
SHARES = Slip(
    "Shares of the variance",
    "These are the eigenvalues divided by their total: leave that division out.",
    "convention",
)
SINGULAR_VALUES = Slip(
    "Singular values for eigenvalues",
    "These are the singular values s of the data: the eigenvalues are `s**2 / (n - 1)`.",
)
SQUARE_ROOTS = Slip(
    "Square roots of the eigenvalues",
    "These are standard deviations, the singular values over √(n − 1): square them.",
)

ASCENDING = Slip(
    "Ascending order",
    "The largest should come first, but `eigh` returns it last: reverse with `values[::-1]` and "
    "`vectors[:, ::-1]`.",
)
UNSORTED = Slip(
    "Not sorted",
    "The largest should come first: index both the values and the vectors' columns with "
    "`np.argsort(values)[::-1]`.",
)
SMALLEST = Slip(
    "The smallest components",
    "These components explain the least variance: `eigh` sorts upward, so take the last ones.",
)
UNPAIRED = Slip(
    "Values reordered without their vectors",
    "The eigenvalues were put largest first, but their eigenvectors stayed where they were: "
    "reorder both, as `values[order]` and `vectors[:, order]`.",
)
CUMULATIVE = Slip(
    "A cumulative threshold",
    "This many components come from a running total: keep each one whose own share, "
    "`value / values.sum()`, is above the threshold.",
)

AS_ROWS = Slip(
    "Rows for columns",
    "The eigenvectors are the rows here, and should be the columns: transpose the array.",
)
ROWS_PICKED = Slip(
    "Rows for columns",
    "Rows of the eigenvector matrix were picked or reordered, but the eigenvectors are its "
    "columns: use `vectors[:, order]`, not `vectors[order]`.",
)
NOT_UNIT = Slip(
    "Not of unit length",
    "The directions are right: divide each eigenvector by its `np.linalg.norm`.",
)

MEAN_ADDED = Slip(
    "The mean added back",
    "With the mean face added this is the reconstruction: leave it out for the projection U Uᵀ x "
    "of the centred face.",
    "convention",
)
MEAN_NOT_TAKEN_OFF = Slip(
    "The mean not taken off",
    "The face was projected as it is stored: take the mean face off it first.",
)


def wrong_count(used: int, asked: int) -> Slip:
    return Slip(
        "Another number of components",
        f"This is right for m = {used}, but the question calls for m = {asked}.",
    )


def wrong_face(used: int, asked: int) -> Slip:
    return Slip("Another face", f"This is face {used}, not face {asked}; faces count from 0.")
