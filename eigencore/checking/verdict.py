"""The judgement on an answer, and how it prints in a terminal and in a notebook."""

import re
from dataclasses import dataclass, field
from html import escape
from typing import Literal

import numpy as np

from eigencore.images import Floats

Kind = Literal[
    "mean", "centred", "covariance", "eigenvalues", "eigenvectors", "weights", "projection"
]
type Status = Literal["correct", "convention", "slip", "unknown"]
type Display = Literal["images", "matrix", "values"]

COLOURS: dict[Status, str] = {
    "correct": "#2fa584",
    "convention": "#4c78dd",
    "slip": "#e8833a",
    "unknown": "#e05252",
}


@dataclass(frozen=True, eq=False, repr=False)
class Verdict:
    """The judgement on one array. One that could not be checked has no `kind`, and no arrays."""

    name: str
    kind: Kind | None
    status: Status
    headline: str
    message: str  # with a `kind`, Markdown that holds nothing of the student's; else plain text
    slips: tuple[str, ...] = ()  # the headline of each
    error: float | None = None  # ‖theirs − right‖ / ‖right‖, where the two can be compared
    display: Display = "values"  # upright (k, h, w) images, a matrix's corner, or first values
    theirs: Floats = field(default_factory=lambda: np.empty(0))
    expected: Floats = field(default_factory=lambda: np.empty(0))
    m: int | None = None  # how many components theirs has
    face: int | None = None  # which face theirs shows
    conventions: tuple[str, ...] = ()  # those of `slips` that are no mistake

    @property
    def summary(self) -> str:
        """The status, with the named slip if there is one: "slip: Not centred"."""
        return "correct" if self.status == "correct" else f"{self.status}: {self.headline}"

    @property
    def message_html(self) -> str:
        """The message, safe to put in a page."""
        return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(self.message))

    def __repr__(self) -> str:
        line = f"{self.name or self.kind or 'answer'} – {self.summary}"
        return line if self.status == "correct" else f"{line}\n    {self.message}"

    def _repr_html_(self) -> str:
        return Verdicts([self])._repr_html_()


class Verdicts(list[Verdict]):
    """A list of verdicts that prints as a line or two for each, or as a table in a notebook."""

    def __repr__(self) -> str:
        return "\n".join(map(repr, self))

    def _repr_html_(self) -> str:
        left = 'style="text-align: left"'
        rows = [
            f"<tr><th {left}>{escape(verdict.name or verdict.kind or '')}</th>"
            f'<td {left}><b style="color: {COLOURS[verdict.status]}">{verdict.status}</b></td>'
            f"<td {left}><b>{escape(verdict.headline)}.</b> {verdict.message_html}</td></tr>"
            for verdict in self
        ]
        return f"<table>{''.join(rows)}</table>"


def not_checked(name: str, reason: str) -> Verdict:
    """The verdict on a file, an array or a function that could not be judged."""
    return Verdict(name, None, "unknown", "Not checked", reason)
