"""Fit once, then match test faces under any settings."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, Self, get_args

import numpy as np

from eigencore.errors import DataError
from eigencore.faces import Faces
from eigencore.images import Array, Floats
from eigencore.pca import Model, fit
from eigencore.recognition import neighbours
from eigencore.recognition.fisherfaces import fisher_weights
from eigencore.recognition.neighbours import Distance
from eigencore.recognition.results import Curve, Recognition, Unknowns

Method = Literal["eigenfaces", "fisherfaces"]
Progress = Callable[[float], object]

MAX_WEIGHTS = 2**24  # faces x components that a Recognizer keeps of one fit
CURVE_PAIRS = 20_000_000  # test x training faces that a curve compares, unless told otherwise


@dataclass(frozen=True, eq=False)
class _Space:
    """The faces of one split, as weights on the components that its training faces gave."""

    method: Method
    labels: Array  # of the whole dataset
    training: Array
    test: Array
    training_weights: Floats  # centred
    test_weights: Floats

    @classmethod
    def of(cls, method: Method, weights: Floats, labels: Array, is_test: Array) -> Self:
        training, test = np.flatnonzero(~is_test), np.flatnonzero(is_test)
        return cls(method, labels, training, test, weights[training], weights[test])

    @property
    def nbytes(self) -> int:
        return sum(part.nbytes for part in vars(self).values() if isinstance(part, np.ndarray))

    def match(
        self, m: int | None, skip: int, whiten: bool, distance: Distance | None
    ) -> Recognition:
        distance = self._distance(distance)
        test, training = self._weights(m, skip, whiten)
        training_squares = neighbours.squared_lengths(training)
        nearest = np.empty(len(test), int)
        for part in neighbours.blocks_of(len(test), len(training)):
            gaps = neighbours.gaps_of(test[part] @ training.T, training_squares, distance)
            nearest[part] = neighbours.first_nearest(gaps, neighbours.squared_lengths(test[part]))
        matches = self.training[nearest]
        return Recognition(
            test=self.test,
            nearest=matches,
            distances=neighbours.distances(test, training[nearest], distance),
            truth=self.labels[self.test],
            predicted=self.labels[matches],
            m=test.shape[1],
            distance=distance,
        )

    def curve(
        self,
        up_to: int | None,
        skip: int,
        whiten: bool,
        distance: Distance | None,
        pairs: int | None,
        progress: Progress,
    ) -> Curve:
        distance = self._distance(distance)
        test, training = self._weights(up_to, skip, whiten)
        tested = len(test) if pairs is None else min(len(test), max(1, pairs // len(training)))
        sample = np.sort(np.random.default_rng(0).choice(len(test), tested, replace=False))
        person = np.unique(self.labels, return_inverse=True)[1]
        training_squares = neighbours.running_squares(training).T.copy()
        correct = np.zeros(test.shape[1], int)
        for part in neighbours.blocks_of(tested, len(training)):
            is_right = person[self.test[sample[part]], None] == person[self.training]
            sweep = neighbours.Sweep(
                test[sample[part]], training, training_squares, is_right, distance
            )
            correct += sweep.count_correct()
            progress(min(1.0, part.stop / tested))
        return Curve(np.arange(1, len(correct) + 1), correct, tested)

    def _weights(self, m: int | None, skip: int, whiten: bool) -> tuple[Floats, Floats]:
        """Those of the test and of the training faces, on m components after the first `skip`."""
        for name, count in (("m", 0 if m is None else m), ("skip", skip)):
            if not isinstance(count, int | np.integer) or count < 0:
                raise ValueError(f"{name} must be a whole number from 0 up, not {count!r}.")
        used = slice(skip, None if m is None else skip + m)
        test, training = self.test_weights[:, used], self.training_weights[:, used]
        if not whiten:
            return test, training
        spread = np.sqrt(neighbours.squared_lengths(training.T) / (len(training) - 1))
        return test / spread, training / spread

    def _distance(self, asked: Distance | None) -> Distance:
        if asked is None:
            has_angles = self.training_weights.shape[1] > 1
            return "cosine" if self.method == "fisherfaces" and has_angles else "euclidean"
        _check_choice("distance", asked, get_args(Distance))
        return asked


class Recognizer:
    """Every fit that recognition needs, made once. It keeps weights, and no images.

    `model` saves a fit, and must be `fit(faces)`. `strangers` is the share of people whom
    `unknowns` leaves out of training, drawn with `seed`.
    """

    def __init__(
        self, faces: Faces, model: Model | None = None, *, strangers: float = 0.25, seed: int = 0
    ) -> None:
        labels = _checked_labels(faces)
        model = model or fit(faces)
        if model.n_faces != len(faces) - faces.is_test.sum():
            raise ValueError("The model must be the fit of these faces' training faces alone.")
        self.rank = min(model.rank, MAX_WEIGHTS // len(faces))  # the eigenfaces kept
        weights = model.project(faces.images, self.rank)
        self._everyone = _spaces(faces, weights, faces.is_test)

        self._without_strangers: dict[Method, _Space] = {}
        is_left_out = faces.is_test | _draw_strangers(labels, faces.is_test, strangers, seed)
        remaining = labels[~is_left_out]
        self._is_known = np.isin(labels, remaining)
        if len(np.unique(remaining)) > 1 and self._is_known[is_left_out].any():
            # A full set of weights is the training faces, merely turned. Fitting some of its rows
            # therefore gives what fitting their pixels would, at a fraction of the cost.
            source = weights if self.rank == model.rank else faces.images
            refit = fit(source[~is_left_out])
            weights = refit.project(source, min(refit.rank, self.rank))
            self._without_strangers = _spaces(faces, weights, is_left_out)

    @property
    def nbytes(self) -> int:
        """The memory held, which never grows."""
        spaces = [*self._everyone.values(), *self._without_strangers.values()]
        return sum(space.nbytes for space in spaces)

    def recognize(
        self,
        *,
        method: Method = "eigenfaces",
        m: int | None = None,
        skip: int = 0,
        whiten: bool = False,
        distance: Distance | None = None,
    ) -> Recognition:
        """What the function `recognize` gives, without fitting."""
        return _choose(self._everyone, method).match(m, skip, whiten, distance)

    def curve(
        self,
        *,
        method: Method = "eigenfaces",
        up_to: int | None = None,
        skip: int = 0,
        whiten: bool = False,
        distance: Distance | None = None,
        pairs: int | None = CURVE_PAIRS,
        progress: Progress = lambda fraction: None,
    ) -> Curve:
        """The count that `recognize` gives at every m.

        Where test x training faces exceed `pairs`, a seeded sample of the test faces stands in.
        """
        return _choose(self._everyone, method).curve(up_to, skip, whiten, distance, pairs, progress)

    def unknowns(
        self,
        *,
        method: Method = "eigenfaces",
        m: int | None = None,
        skip: int = 0,
        whiten: bool = False,
        distance: Distance | None = None,
    ) -> Unknowns:
        """How far known people and strangers lie from their matches, on a fit without strangers."""
        if not self._without_strangers:
            raise DataError(
                "Telling known people from strangers takes at least three people: one to leave "
                "out, and two with training and test faces. Use a dataset with more people."
            )
        result = _choose(self._without_strangers, method).match(m, skip, whiten, distance)
        is_known = self._is_known[result.test]
        return Unknowns(
            strangers=np.unique(result.truth[~is_known]),
            known=np.sort(result.distances[is_known]),
            unknown=np.sort(result.distances[~is_known]),
        )


def recognize(
    faces: Faces,
    *,
    method: Method = "eigenfaces",
    m: int | None = None,
    skip: int = 0,
    whiten: bool = False,
    distance: Distance | None = None,
) -> Recognition:
    """Match each test face to its nearest training face, on a fit of the training faces alone.

    It uses the m components after the first `skip`, or as many as there are; `whiten` gives
    them equal variance. The default distance is Euclidean for eigenfaces, cosine for Fisherfaces.
    """
    _check_choice("method", method, get_args(Method))
    labels = _checked_labels(faces)
    if method == "eigenfaces":
        weights = fit(faces).project(faces.images)
    else:
        weights = fisher_weights(faces.images, ~faces.is_test, labels[~faces.is_test])
    return _Space.of(method, weights, labels, faces.is_test).match(m, skip, whiten, distance)


def _checked_labels(faces: Faces) -> Array:
    if faces.labels is None:
        raise DataError(
            "Recognition needs to know who each face shows, and these have no labels. Load them "
            "with a label file, or from one folder a person."
        )
    if not faces.is_test.any():
        raise DataError(
            "Recognition needs test faces, and none is held out. Load a train/test pair, or "
            "split these with faces.with_holdout(0.3), given two or more faces of someone."
        )
    if len(np.unique(faces.labels[~faces.is_test])) < 2:
        raise DataError(
            "Recognition needs training faces of at least two people. Check the labels, or hold "
            "out fewer faces."
        )
    if not np.isfinite(faces.value_range).all():
        raise DataError("Recognition cannot use NaN or infinite pixels. Fill or remove those.")
    return faces.labels


def _check_choice(name: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(choices)}, not {value!r}.")


def _choose(spaces: dict[Method, _Space], method: Method) -> _Space:
    _check_choice("method", method, get_args(Method))
    return spaces[method]


def _spaces(faces: Faces, eigen_weights: Floats, is_test: Array) -> dict[Method, _Space]:
    labels = _checked_labels(faces)
    weights: dict[Method, Floats] = {
        "eigenfaces": eigen_weights,
        "fisherfaces": fisher_weights(faces.images, ~is_test, labels[~is_test]),
    }
    return {method: _Space.of(method, weights[method], labels, is_test) for method in weights}


def _draw_strangers(labels: Array, is_test: Array, share: float, seed: int) -> Array:
    """(n,): whether each face shows one of a seeded share of the people in training."""
    if not 0 < share < 1:
        raise ValueError(f"strangers must lie between 0 and 1, not {share}.")
    people = np.unique(labels[~is_test])
    count = max(1, min(round(share * len(people)), len(people) - 2))
    return np.isin(labels, np.random.default_rng(seed).choice(people, count, replace=False))
