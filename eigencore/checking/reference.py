"""The faces, their fit, and the replays of slips on them. A whole class shares one of these."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np

from eigencore._blocks import DataMatrix
from eigencore.checking import attempts, slips
from eigencore.checking.attempts import Attempt
from eigencore.checking.limits import MAX_SIDE
from eigencore.faces import Faces
from eigencore.images import Array, Floats, as_bytes
from eigencore.pca import Model, fit

MAX_OVERFLOW_WORK = 5e10  # multiplications for one replay of a uint8 product
MAX_FLOAT_COPY = 2**25  # values, for the replays that hold every face as floats
SMALL_SIDE = 2048  # square matrices up to this size are kept from one answer to the next


@dataclass(eq=False)
class Reference:
    """What answers are compared with. Each replay is made only when an answer needs it."""

    faces: Faces
    model: Model
    _kept: dict[object, list[Attempt]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        layout, training = self.faces.layout, np.flatnonzero(~self.faces.is_test)
        pixels, model = self.faces.images.reshape(len(self.faces), -1), self.model
        if model.mean.shape == (layout.size,):  # it was fitted to the flat vectors
            mean, eigenfaces = layout.to_images(model.mean), layout.to_images(model.basis)
            self.model = model = replace(model, mean=mean, eigenfaces=eigenfaces)
        some = slice(None, None, max(1, layout.size // 61))  # pixels enough to tell faces apart
        if (model.n_faces, model.mean.shape) != (len(training), layout.image_shape) or (
            not np.allclose(model.mean.ravel()[some], DataMatrix(pixels[:, some], training).mean)
        ):
            raise ValueError("The model must be the fit of these faces, as they were uploaded.")
        if not np.isclose(model.eigenvalues.sum(), model.total_variance, rtol=1e-9, atol=0):
            raise ValueError("The model must hold every component: fit it without m.")
        self.right = attempts.rightly_centred(pixels, training, model)

    def right_attempts(self) -> Iterator[Attempt]:
        """The PCA of the training faces, and then that of all the faces if some are held out."""
        yield self.right
        if self.faces.is_test.any():
            yield self._on_all_faces

    def attempts(self) -> Iterator[Attempt]:
        """Every attempt, the likeliest first."""
        yield from self.right_attempts()
        pixels = self.right.pixels
        for right in self.right_attempts():
            side = len(right.scatter.core)
            if side <= MAX_SIDE + 2:  # it has two axes beside the eigenfaces
                replay = partial(attempts.wrongly_centred, right)
                yield from self._replayed(("centring", right), side, replay)
            if pixels.size <= MAX_FLOAT_COPY:
                replay = partial(attempts.standardised, right)
                yield from self._replayed(("standardising", right), side, replay)
        if self._bytes is not None:
            replay = partial(attempts.overflowed, self.right, self._bytes)
            yield from self._replayed("overflow", pixels.shape[1], replay)

    @cached_property
    def scatter_matrix(self) -> Floats:
        """(d, d): the right XᵀX, in upright order."""
        return DataMatrix(self.right.pixels, self.right.rows).product(axis=0)

    @cached_property
    def eigh_matrix(self) -> Floats | None:
        """The eigenvectors of the smaller of XᵀX and XXᵀ, just as `np.linalg.eigh` gives them."""
        n, d = len(self.right.rows), len(self.right.mean)
        if min(n, d) > SMALL_SIDE or n * d > MAX_FLOAT_COPY:
            return None
        layout = self.faces.layout  # the signs depend on the order of the pixels
        x = layout.to_vectors(self.right.centred(self.right.rows).reshape(n, *layout.image_shape))
        return np.linalg.eigh(x.T @ x if n > d else x @ x.T).eigenvectors

    def _replayed(
        self, key: object, side: int, replay: Callable[[], Iterator[Attempt]]
    ) -> Iterable[Attempt]:
        if side > SMALL_SIDE:
            return replay()
        if key not in self._kept:
            self._kept[key] = list(replay())
        return self._kept[key]

    @cached_property
    def _on_all_faces(self) -> Attempt:
        rows, model = np.arange(len(self.faces)), fit(self.faces.images)
        return attempts.rightly_centred(self.right.pixels, rows, model, (slips.ALL_FACES,))

    @cached_property
    def _bytes(self) -> Array | None:
        n, d = len(self.right.rows), len(self.right.mean)
        is_affordable = d <= MAX_SIDE and n * d**2 <= MAX_OVERFLOW_WORK
        return as_bytes(self.right.pixels) if is_affordable else None
