"""Fit once, then match test faces under any settings."""

from functools import cached_property
from typing import Literal, get_args

import numpy as np

from eigencore.errors import DataError
from eigencore.faces import Faces
from eigencore.images import Array
from eigencore.pca import Model, fit
from eigencore.recognition.fisherfaces import Fisherfaces, fit_fisherfaces, small_grey
from eigencore.recognition.matching import Matcher, Progress, Split, check_choice, components_used
from eigencore.recognition.neighbours import Distance
from eigencore.recognition.results import Curve, Recognition, Search, Unknowns

Method = Literal["eigenfaces", "fisherfaces"]

MAX_WEIGHTS = 2**24  # faces x components that a Recognizer keeps of one fit: 128 MB
MAX_WEIGHTS_ONCE = 2**28  # faces x components for one call of `recognize`: 2 GB
CURVE_PAIRS = 20_000_000  # test x training faces that a curve compares, unless told otherwise


class Recognizer:
    """Every fit that recognition needs, made once.

    `faces` need labels and a split. `model` saves a fit, and must be `fit(faces)` or
    `fit(faces, m)`. `strangers` is the share of people whom `unknowns` leaves out of training,
    drawn with `seed`.

    >>> import eigencore as ec
    >>> recognizer = Recognizer(ec.sample().resized((28, 23)))
    >>> recognizer.recognize(m=20).correct == int(recognizer.curve(up_to=20).correct[-1])
    True
    """

    def __init__(
        self, faces: Faces, model: Model | None = None, *, strangers: float = 0.25, seed: int = 0
    ) -> None:
        split = _checked_split(faces)
        if not len(split.test):
            raise DataError(
                "None of the test faces has a label, so there is no way to tell right from wrong. "
                "Give their labels too, or hold out some of the labelled faces."
            )
        model = model or fit(faces)
        if model.n_faces != len(faces) - faces.is_test.sum():
            raise ValueError("The model must be the fit of these faces' training faces alone.")
        self._most = most = MAX_WEIGHTS // len(faces)
        self.rank = min(model.rank, most)  # the eigenfaces kept
        weights = model.project(faces.images, self.rank)
        self._small = small = small_grey(faces)
        fisher = _fit_fisherfaces(small, split)
        self.fisherfaces = fisher.directions[:most].copy()  # (k, h, w), grey and reduced
        self._everyone: dict[Method, Matcher] = {
            "eigenfaces": Matcher.of(split, lambda rows, _: rows, weights, self.rank),
            "fisherfaces": _fisher_matcher(fisher, small, split, most),
        }

        is_stranger = np.isin(split.labels, _draw_strangers(split, strangers, seed))
        self._is_left_out = faces.is_test | is_stranger
        self._rest = Split.of(split.labels, self._is_left_out)
        self._is_known = np.isin(split.labels, self._rest.people)
        # A full set of weights is the training faces, merely turned. Fitting some of its rows
        # therefore gives what fitting their pixels would, at a fraction of the cost.
        is_full = model.variance_kept[self.rank] > 1 - 1e-12
        self._source = weights[:, None] if is_full else faces.images

    @property
    def nbytes(self) -> int:
        """The most memory that it holds, which is after the first call of `unknowns`."""
        arrays = self.fisherfaces.nbytes + self._small.nbytes + self._source.nbytes
        return arrays + 2 * sum(matcher.nbytes for matcher in self._everyone.values())

    @cached_property
    def _without_strangers(self) -> dict[Method, Matcher]:
        rest, small, source = self._rest, self._small, self._source
        refit = fit(Faces.of(source, is_test=self._is_left_out), self.rank)
        return {
            "eigenfaces": Matcher.of(rest, refit.project, source, refit.rank),
            "fisherfaces": _fisher_matcher(_fit_fisherfaces(small, rest), small, rest, self._most),
        }

    def recognize(
        self,
        *,
        method: Method = "eigenfaces",
        m: int | None = None,
        skip: int = 0,
        whiten: bool = False,
        distance: Distance | None = None,
    ) -> Recognition:
        """What the function `recognize` gives for the same options, without fitting."""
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
        """The count of right answers that `recognize` gives at every m from 1 to `up_to`.

        Where test x training faces exceed `pairs`, a seeded sample of the test faces stands in.
        `progress` is called with the fraction done.
        """
        return _choose(self._everyone, method).curve(up_to, skip, whiten, distance, pairs, progress)

    def search(
        self,
        face: int,
        *,
        count: int = 4,
        method: Method = "eigenfaces",
        skip: int = 0,
        whiten: bool = False,
        distance: Distance | None = None,
    ) -> Search:
        """One test face's weights, and its `count` nearest training faces at every m.

        `face` is an index into the dataset. The other options are those of `recognize`.

        >>> import eigencore as ec
        >>> search = Recognizer(ec.sample().resized((28, 23))).search(7)
        >>> search.weights.shape, search.faces.shape
        ((279,), (279, 5))
        """
        return _choose(self._everyone, method).search(face, count, skip, whiten, distance)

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
        if len(self._rest.people) < 2 or not self._is_known[self._rest.test].any():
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

    `faces` need labels and a split, and `method` is "eigenfaces" or "fisherfaces". It uses the m
    components after the first `skip`, or as many as there are; `whiten` gives them equal variance.
    `distance` is "euclidean" (the default for eigenfaces) or "cosine" (for several Fisherfaces).

    >>> import eigencore as ec
    >>> result = recognize(ec.sample().resized((28, 23)), m=20)
    >>> len(result.test), result.accuracy > 0.9
    (120, True)
    """
    check_choice("method", method, get_args(Method))
    needed, split = components_used(m, skip).stop, _checked_split(faces)
    if method == "eigenfaces":
        model = fit(faces, needed or None)
        count = _affordable(len(model.eigenvalues[:needed]), faces)
        matcher = Matcher.of(split, model.project, faces.images, count)
    else:
        small = small_grey(faces)
        fisher = _fit_fisherfaces(small, split)
        count = _affordable(len(fisher.directions[:needed]), faces)
        matcher = _fisher_matcher(fisher, small, split, count)
    return matcher.match(m, skip, whiten, distance)


def _checked_split(faces: Faces) -> Split:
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
    split = Split.of(faces.labels, faces.is_test)
    if len(split.people) < 2:
        raise DataError(
            "Recognition needs training faces of at least two people. Check the labels, or hold "
            "out fewer faces."
        )
    if not np.isfinite(faces.value_range).all():
        raise DataError("Recognition cannot use NaN or infinite pixels. Fill or remove those.")
    return split


def _affordable(components: int, faces: Faces) -> int:
    """The number of components itself, once all the faces' weights are known to fit in memory."""
    if components > (most := MAX_WEIGHTS_ONCE // len(faces)):
        raise DataError(
            f"The weights of {len(faces):,} faces on {components:,} components would not fit in "
            f"a laptop's memory. Ask for m={most} or fewer."
        )
    return components


def _choose(matchers: dict[Method, Matcher], method: Method) -> Matcher:
    check_choice("method", method, get_args(Method))
    return matchers[method]


def _fit_fisherfaces(small: Array, split: Split) -> Fisherfaces:
    return fit_fisherfaces(small, split.training, split.labels[split.training])


def _fisher_matcher(fisher: Fisherfaces, small: Array, split: Split, most: int) -> Matcher:
    return Matcher.of(split, fisher.project, small, min(len(fisher.directions), most), "cosine")


def _draw_strangers(split: Split, share: float, seed: int) -> Array:
    """A seeded share of the people in training."""
    if not 0 < share < 1:
        raise ValueError(f"strangers must lie between 0 and 1, not {share}.")
    people = split.people
    count = max(1, min(round(share * len(people)), len(people) - 2))
    return np.random.default_rng(seed).choice(people, count, replace=False)
