"""What was found in an answer, and how that is put to the student."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from eigencore.checking.slips import Slips
from eigencore.images import Floats

Kind = Literal["covariance", "eigenvalues", "eigenvectors", "projection"]
Status = Literal["correct", "convention", "slip", "unknown"]
Display = Literal["images", "matrix", "values"]

SHOWN: dict[Display, tuple[slice, ...]] = {
    "images": (slice(4),),
    "matrix": (slice(6), slice(6)),
    "values": (slice(12),),
}


@dataclass(frozen=True, eq=False)
class Verdict:
    """The judgement on one array. One that could not be checked has no `kind`, and no arrays."""

    name: str
    kind: Kind | None
    status: Status
    headline: str
    message: str  # Markdown, holding nothing of the student's
    slips: tuple[str, ...] = ()  # the headline of each
    error: float | None = None  # ‖theirs − right‖ / ‖right‖, where the two can be compared
    display: Display = "values"  # upright (k, h, w) images, a matrix's corner, or first values
    theirs: Floats = field(default_factory=lambda: np.empty(0))
    expected: Floats = field(default_factory=lambda: np.empty(0))
    m: int | None = None  # how many components theirs has
    face: int | None = None  # which face theirs shows


@dataclass(frozen=True, eq=False)
class Finding:
    """An answer beside the right one. `slips` is None where nothing reproduces it."""

    kind: Kind
    slips: Slips | None
    subject: str  # what the right answer is, as in "the covariance matrix"
    display: Display
    theirs: Floats
    expected: Floats
    error: float | None
    m: int | None = None
    face: int | None = None

    def verdict(self, name: str) -> Verdict:
        headlines = tuple(dict.fromkeys(slip.headline for slip in self.slips or ()))
        status: Status
        if self.slips is None:
            status, headline = "unknown", "Not right, and no known slip explains it"
            gap = "" if self.error is None else f" by {_percent(self.error)}"
            message = f"This differs from {self.subject}{gap}. Compare the two, step by step."
        elif self.slips:
            status = "slip" if any(slip.status == "slip" for slip in self.slips) else "convention"
            headline = "; ".join([headlines[0], *(h[0].lower() + h[1:] for h in headlines[1:])])
            message = " ".join(slip.advice for slip in self.slips)
        else:
            status, headline = "correct", "Correct"
            message = f"This matches {self.subject}, as closely as your file's precision can tell."
        shown = SHOWN[self.display]
        return Verdict(
            name=name,
            kind=self.kind,
            status=status,
            headline=headline,
            message=message,
            slips=headlines,
            error=self.error,
            display=self.display,
            theirs=self.theirs[shown].copy(),
            expected=self.expected[shown].copy(),
            m=self.m,
            face=self.face,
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


def the_top(count: int, noun: str) -> str:
    return f"the top {noun}" if count == 1 else f"the top {count} {noun}s"


def _percent(share: float) -> str:
    return f"{share:,.0%}" if share >= 0.1 else f"{100 * share:.2g}%"
