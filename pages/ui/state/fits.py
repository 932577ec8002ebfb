"""The fits that all pages and visitors share.

A large dataset is fitted in two stages. Its first components come within seconds, and are all that
most pictures need. The whole fit follows in the background.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import eigencore as ec
from eigencore.compact import HELD, fit_compact
from pages.ui.state.cores import queue_if_large
from pages.ui.state.store import models

FIRST = HELD  # components in the first stage
# Past either of these, the later components take seconds, and hundreds of megabytes.
MOST_SIDE = 2000  # of the matrix that is decomposed
MOST_EIGENFACE_VALUES = 25_000_000


@dataclass(frozen=True)
class Fit:
    """Some faces with one of their models, for results that depend on its number of components."""

    faces: ec.Faces
    model: ec.Model

    @property
    def digest(self) -> str:
        """For caches."""
        return f"{self.faces.digest} {self.model.rank}"


def is_staged(faces: ec.Faces) -> bool:
    """Whether the first components of these faces are worth a fit of their own."""
    side = min(len(faces) - int(faces.is_test.sum()), faces.layout.size)
    is_slow = side > MOST_SIDE or side * faces.layout.size > MOST_EIGENFACE_VALUES
    return is_slow and side > 2 * FIRST


def can_start_early(faces: ec.Faces, needed: float) -> bool:
    """Whether the first stage has the `needed` components, and would save waiting for the rest."""
    return needed <= FIRST and is_staged(faces) and not models.has(model_of, faces)


@models.remember("Fitting the eigenfaces")
def model_of(faces: ec.Faces) -> ec.Model:
    """The fit that has every component."""
    return _fitted(faces, fit_compact if is_staged(faces) else ec.fit)


@models.remember("Fitting the first eigenfaces")
def first_of(faces: ec.Faces, count: int) -> ec.Model:
    """A fit of the first components alone."""
    if models.has(model_of, faces):
        return model_of(faces).only(range(min(count, model_of(faces).rank)))
    return _fitted(faces, partial(ec.fit, m=count))


def model_with(faces: ec.Faces, needed: int) -> ec.Model:
    """The quickest fit that has the first `needed` components, or all if there are fewer."""
    return first_of(faces, FIRST) if can_start_early(faces, needed) else model_of(faces)


def _fitted(faces: ec.Faces, fit: Callable[[ec.Faces], ec.Model]) -> ec.Model:
    try:
        with queue_if_large(faces):
            return fit(faces)
    except ec.DataError as error:
        raise ec.DataError(f"{error} Change the faces in use on the Data page.") from None
