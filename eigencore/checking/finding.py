"""What was found in an answer, and how that is put into words."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from eigencore.checking.slips import Slips
from eigencore.checking.verdict import Display, Kind, Status, Verdict
from eigencore.images import Array, Floats

SHOWN: dict[Display, tuple[slice, ...]] = {
    "images": (slice(4),),
    "matrix": (slice(6), slice(6)),
    "values": (slice(12),),
}
CLOSE = 0.05  # an approximate solver leaves a relative error of up to about this
NOT_RECOGNISED = "Not recognised"  # the headline where neither name nor values say what it is


class Remark(NamedTuple):
    """What can be said for certain of an answer that no slip explains."""

    headline: str
    message: str


ALL_ZEROS = Remark(
    "All zeros",
    "Every value here is zero. Check that the array is filled in before it is saved or returned.",
)
FROM_OWN_VECTORS = Remark(
    "Follows from your eigenvectors",
    "This step is right, but it starts from your own eigenvectors, which are not. Fix those first.",
)


@dataclass(eq=False)
class Finding:
    """An answer beside the right one. `slips` is None where nothing reproduces it."""

    kind: Kind
    slips: Slips | None
    subject: str  # what the right answer is, as in "the covariance matrix"
    display: Display
    theirs: Floats  # of these two, only the part that is shown is kept
    expected: Floats
    error: float | None
    m: int | None = None
    face: int | None = None
    remark: Remark | None = None
    vectors: Floats | None = None  # (m, d), upright: their eigenvectors, to check later steps by

    def __post_init__(self) -> None:
        shown = SHOWN[self.display]
        self.theirs, self.expected = self.theirs[shown].copy(), self.expected[shown].copy()

    @property
    def is_right(self) -> bool:
        """Whether it is correct, or differs only by conventions."""
        return self.slips is not None and all(slip.status == "convention" for slip in self.slips)

    def verdict(self, name: str) -> Verdict:
        """The finding in words, for the array of this name."""
        headlines = tuple(dict.fromkeys(slip.headline for slip in self.slips or ()))
        status: Status
        if self.slips is None:
            status = "unknown"
            headline, message = self.remark or self._difference()
        elif self.slips:
            status = "slip" if any(slip.status == "slip" for slip in self.slips) else "convention"
            headline = "; ".join([headlines[0], *(h[0].lower() + h[1:] for h in headlines[1:])])
            message = " ".join(dict.fromkeys(slip.advice for slip in self.slips))
        else:
            status, headline = "correct", "Correct"
            message = f"This matches {self.subject}, as closely as its precision can tell."
        return Verdict(
            name=name,
            kind=self.kind,
            status=status,
            headline=headline,
            message=message,
            slips=headlines,
            error=self.error,
            display=self.display,
            theirs=self.theirs,
            expected=self.expected,
            m=self.m,
            face=self.face,
            conventions=tuple(s.headline for s in self.slips or () if s.status == "convention"),
        )

    def _difference(self) -> Remark:
        gap = "" if self.error is None else f" by {_percent(self.error)}"
        differs = f"This differs from {self.subject}{gap}."
        if self.error is not None and self.error < CLOSE and self.m is not None:
            return Remark(
                "Close, but not the same",
                f"{differs} Rounding along the way can do that, and so can an approximate solver: "
                'give scikit-learn\'s `PCA` the option `svd_solver="full"`.',
            )
        return Remark(
            "Not right, and no known slip explains it", f"{differs} Compare the two, step by step."
        )


def relative_error(theirs: Floats, expected: Floats) -> float | None:
    """‖theirs − expected‖ / ‖expected‖, where that means something."""
    if theirs.shape != expected.shape or not expected.any():
        return None
    return float(np.linalg.norm(theirs - expected) / np.linalg.norm(expected))


def aligned(expected: Floats, theirs: Floats) -> Floats:
    """The expected rows, each with the sign of the student's own."""
    shared = min(len(expected), len(theirs))
    signs = np.ones((len(expected), 1))
    signs[:shared][np.vecdot(expected[:shared], theirs[:shared]) < 0] = -1
    return expected * signs


def best_factor(theirs: Floats, expected: Floats) -> float:
    """The number that the expected values must be multiplied by to come nearest to theirs."""
    return float(np.vdot(theirs, expected) / (np.vdot(expected, expected) or 1))


def the_top(count: int, noun: str) -> str:
    """As in "the top 3 eigenvalues"."""
    return f"the top {noun}" if count == 1 else f"the top {count} {noun}s"


def the_faces(faces: Array) -> str:
    """As in "face 7" or "5 faces"."""
    return f"face {faces[0]}" if len(faces) == 1 else f"{len(faces):,} faces"


def _percent(share: float) -> str:
    return f"{share:,.0%}" if share >= 0.1 else f"{100 * share:.2g}%"
