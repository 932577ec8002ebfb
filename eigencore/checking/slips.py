"""The ways in which an answer can depart from the right one, in words for the student."""

from typing import Literal, NamedTuple


class Slip(NamedTuple):
    """A departure, and one sentence on how to undo it. A convention is not a mistake."""

    headline: str
    advice: str
    status: Literal["convention", "slip"] = "slip"


type Slips = tuple[Slip, ...]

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
WHOLE_NUMBERS = Slip(
    "Cut to whole numbers",
    "The result has lost its fractions, which the next step needs: keep it as floats.",
)
FACES_FOR_PIXELS = Slip(
    "Rows for columns",
    "This comes from comparing faces with faces, not pixels with pixels: use `X.T @ X`, "
    "`np.cov(X, rowvar=False)`, or the `Vt` of an SVD.",
)

BY_N = Slip(
    "Divided by n",
    "Dividing by n is a convention, but the sample covariance divides by n − 1.",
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
STANDARDISED = Slip(
    "Standardised pixels",
    "Dividing each pixel by its standard deviation is a convention, which gives the PCA of the "
    "correlation matrix; the reference only takes the mean face off.",
    "convention",
)
OTHER_PIXEL_ORDER = Slip(
    "Another pixel order",
    "The faces were flattened by rows where the dataset does it by columns, or the other way "
    "round. That is a convention, and the pictures are the same.",
    "convention",
)
APPROXIMATE = Slip(
    "An approximate solver",
    "The first components are exact and the later ones only close, as scikit-learn's `PCA` gives "
    'them for large data: pass `svd_solver="full"` for exact ones.',
    "convention",
)
WHITENED = Slip(
    "Whitened",
    "Dividing each weight by its component's standard deviation is a convention, which "
    "`whiten=True` asks for; the reference leaves the weights as they are.",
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
NAMED_SINGULAR_VALUES = Slip(
    "Singular values",
    "These are the right singular values s of the data; the eigenvalues are `s**2 / (n - 1)`.",
    "convention",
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
    "Eigenvectors as rows",
    "One eigenvector in each row is a convention, as in scikit-learn's `components_` and the `Vt` "
    "of an SVD; transpose the array to have them as columns.",
    "convention",
)
ROWS_PICKED = Slip(
    "Rows for columns",
    "Rows of the eigenvector matrix were picked or reordered, but the eigenvectors are its "
    "columns: use `vectors[:, order]`, not `vectors[order]`.",
)
GRAM_ROWS = Slip(
    "Gram eigenvectors used by rows",
    "The eigenvectors of `X @ X.T` are the columns of the matrix that `eigh` returns, but its rows "
    "were used to mix the faces: use `X.T @ vectors[:, order]`.",
)
NOT_UNIT = Slip(
    "Not of unit length",
    "Each eigenvector must have length 1: divide it by its `np.linalg.norm`.",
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
NOT_PROJECTED = Slip(
    "The face itself",
    "This is the face that went in, which a projection gives back only when it keeps every "
    "component: compute `U @ (U.T @ x)` with the m columns of U.",
)
ONLY_THE_MEAN = Slip(
    "Only the mean face",
    "This is the mean face, with nothing of the face that was to be projected: compute "
    "`U @ (U.T @ x)` from the centred face.",
)

SHARES_SWAPPED = Slip(
    "The two shares swapped",
    "`lam` is the share of the first face: use `lam * weights1 + (1 - lam) * weights2`.",
)
PIXELS_MIXED = Slip(
    "Pixels mixed, not weights",
    "The two faces were mixed as they are: mix their weights `U.T @ x`, and multiply by U.",
)
NOISE_ON_PIXELS = Slip(
    "Noise on the pixels",
    "The noise belongs on the m weights: add it to `U.T @ x` before you multiply by U.",
)


def constant_factor(factor: float) -> Slip:
    """The right answer, multiplied by a number that no other slip explains."""
    inverse = f" (1 / {1 / factor:.6g})" if 0 < abs(factor) < 0.5 else ""
    return Slip(
        "A constant factor",
        f"This is {factor:.6g}{inverse} times the right answer: look for a step that multiplies "
        "or divides by the wrong number.",
    )


def wrong_name(promised: str, found: str) -> Slip:
    """The answer to another question than the one that its name stands for."""
    return Slip("Not what its name says", f"The name says {promised}, but this is {found}.")


def unlike_own_count(used: int, own: int) -> Slip:
    """Another m than in the student's other arrays. Fewer can be a choice, but more cannot."""
    return Slip(
        "Another number of components",
        f"This is right for m = {used}, but your other arrays have m = {own}. If the task asked "
        f"for m = {used}, check it with that m.",
        "convention" if used < own else "slip",
    )


def wrong_count(used: int, asked: int) -> Slip:
    """Another m than the task asked for."""
    return Slip(
        "Another number of components",
        f"This is right for m = {used}, but the question calls for m = {asked}.",
    )


def with_face(found: Slips | None, used: int, asked: int) -> Slips | None:
    """The slips found, and one more if the answer shows another face than the task asked for."""
    if found is None or used == asked:
        return found
    advice = f"This is face {used}, not face {asked}; faces count from 0."
    return (*found, Slip("Another face", advice))
