"""Name each held-out face after its nearest training face. A teaching method, unfit for
identifying people."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple, Self, get_args

import numpy as np
from numpy.typing import ArrayLike

from eigencore.errors import DataError
from eigencore.faces import Faces
from eigencore.fisherfaces import fisher_weights
from eigencore.images import Array, Floats
from eigencore.pca import Model, fit

Method = Literal["eigenfaces", "fisherfaces"]
Distance = Literal["euclidean", "cosine"]
Progress = Callable[[float], object]

MAX_WEIGHTS = 2**24  # faces x components that a Recognizer keeps of one fit
CURVE_PAIRS = 20_000_000  # test x training faces that a curve compares, unless told otherwise
BLOCK_PAIRS = 2**18  # compared at a time: few enough to stay in the processor's cache
BLOCK_FACES = 64  # but with fewer test faces than this at a time, matrix products crawl
TIE = 1e-12  # squared distances that differ by less than this share differ by rounding alone
TINY = 1e-150  # stands in for a length of zero in a divisor


@dataclass(frozen=True, eq=False)
class Confusion:
    """Who was taken for whom."""

    names: list[str]
    counts: Array  # [i, j]: the test faces of names[i] that were taken for names[j]


@dataclass(frozen=True, eq=False)
class Recognition:
    """Each test face's match. Indices are into the whole dataset."""

    test: Array
    nearest: Array
    distances: Floats
    truth: Array
    predicted: Array
    m: int  # the components used: fewer than asked for, where there are no more
    distance: Distance

    @property
    def correct(self) -> int:
        """How many test faces got the right name."""
        return len(self.test) - len(self.mistakes)

    @property
    def accuracy(self) -> float:
        """The share of test faces that got the right name."""
        return self.correct / len(self.test)

    @property
    def mistakes(self) -> Array:
        """The positions, in this result's arrays, of the wrongly named faces."""
        return np.flatnonzero(self.truth != self.predicted)

    def confusion(self, most: int = 60) -> Confusion:
        """The confusion matrix. Past `most` people, the least confused are pooled at the end."""
        people, person = np.unique([self.truth, self.predicted], return_inverse=True)
        person = person.reshape(2, -1)
        mix_ups = np.bincount(person[:, self.mistakes].ravel(), minlength=len(people))
        shown = np.argsort(-mix_ups, kind="stable")[:most]
        shown = shown[np.argsort(np.unique(person, return_index=True)[1][shown])]  # dataset order
        names = [str(name) for name in people[shown]]
        if len(people) > most:
            names.append(f"{len(people) - most} more")
        place = np.full(len(people), len(shown))
        place[shown] = np.arange(len(shown))
        counts = np.zeros((len(names), len(names)), int)
        np.add.at(counts, tuple(place[person]), 1)
        return Confusion(names, counts)


@dataclass(frozen=True, eq=False)
class Curve:
    """The number of right answers at every m."""

    m: Array  # 1, 2, 3, ...
    correct: Array
    tested: int  # fewer than all the test faces, where a sample stood in for them

    @property
    def accuracy(self) -> Floats:
        """The share of right answers at every m."""
        return self.correct / self.tested


@dataclass(frozen=True, eq=False)
class Unknowns:
    """What comes of calling a face unknown when its match is further off than a threshold."""

    strangers: Array  # the people with no training face
    known: Floats  # each known person's test face's distance from its match, ascending
    unknown: Floats  # the same for each face of a stranger

    @property
    def thresholds(self) -> Floats:
        """Every threshold at which a rate changes, ascending."""
        return np.union1d(self.known, self.unknown)

    def false_accept(self, threshold: ArrayLike) -> Floats:
        """The share of strangers' faces that pass as known, at one threshold or many."""
        return _share_within(self.unknown, threshold)

    def false_reject(self, threshold: ArrayLike) -> Floats:
        """The share of known people's faces that are called unknown, at one threshold or many."""
        return 1 - _share_within(self.known, threshold)

    @property
    def equal_error_threshold(self) -> float:
        """The threshold at which the two rates are closest."""
        thresholds = self.thresholds
        imbalance = self.false_accept(thresholds) - self.false_reject(thresholds)
        return float(thresholds[np.abs(imbalance).argmin()])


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
        training_squares = _squares(training)
        nearest = np.empty(len(test), int)
        for part in _test_blocks(len(test), len(training)):
            gaps = _gaps(test[part] @ training.T, training_squares, distance)
            nearest[part] = _first_nearest(gaps, _squares(test[part]))
        matches = self.training[nearest]
        return Recognition(
            test=self.test,
            nearest=matches,
            distances=_distances(test, training[nearest], distance),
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
        training_squares = _running_squares(training).T.copy()
        correct = np.zeros(test.shape[1], int)
        for part in _test_blocks(tested, len(training)):
            is_right = person[self.test[sample[part]], None] == person[self.training]
            sweep = _Sweep(test[sample[part]], training, training_squares, is_right, distance)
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
        spread = np.sqrt(_squares(training.T) / (len(training) - 1))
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


def _share_within(ascending: Floats, threshold: ArrayLike) -> Floats:
    return np.searchsorted(ascending, np.asarray(threshold), side="right") / len(ascending)


# Nearest neighbours, of test faces x among training faces y.


def _gaps(dots: Floats, training_squares: Floats, distance: Distance) -> Floats:
    """What the nearest y minimises, from x·y and |y|²: a squared distance, less |x|².

    For cosine it is the distance from x to the ray through y. That ranks like the angle, since
    centred training faces cannot all point away from x, and it too only grows with m.
    """
    if distance == "euclidean":
        gaps = dots * -2
        gaps += training_squares
    else:
        gaps = np.maximum(dots, 0)
        gaps *= gaps
        gaps *= -1 / np.maximum(training_squares, TINY)
    return gaps


def _tie_limit(least: Floats, test_squares: Floats) -> Floats:
    """The largest gap that ties with the least one."""
    return least + TIE * (2 * test_squares + least)


def _first_nearest(gaps: Floats, test_squares: Floats) -> Array:
    """Each row's nearest column. Of tied ones, such as duplicates, the first wins."""
    return (gaps <= _tie_limit(gaps.min(axis=1), test_squares)[:, None]).argmax(axis=1)


def _distances(test: Floats, matches: Floats, distance: Distance) -> Floats:
    if distance == "euclidean":
        return np.sqrt(_squares(test - matches))
    lengths = np.sqrt(_squares(test) * _squares(matches))
    return np.maximum(1 - np.vecdot(test, matches) / np.maximum(lengths, TINY), 0)


def _squares(rows: Floats) -> Floats:
    return np.einsum("ij,ij->i", rows, rows)


def _running_squares(rows: Floats) -> Floats:
    """[i, m]: the squared length of row i's first m weights."""
    return np.cumulative_sum(rows * rows, axis=1, include_initial=True)


def _test_blocks(n_test: int, n_training: int) -> Iterator[slice]:
    step = max(BLOCK_FACES, BLOCK_PAIRS // n_training)
    return (slice(start, start + step) for start in range(0, n_test, step))


class _Stop(NamedTuple):
    """Every pair of a test face and a training face, on the first m components."""

    m: int
    dots: Floats
    gaps: Floats


@dataclass
class _Sweep:
    """Some test faces' right answers at every m, found in strides of many components.

    One matrix product takes all pairs across a stride. Its two ends rule out nearly every training
    face as the nearest in between, so only a few rivals are followed component by component.
    """

    test: Floats
    training: Floats
    training_squares: Floats  # [m, j]: training face j's squared length on m components
    is_right: Array  # (test, training): whether the two show the same person
    distance: Distance

    def __post_init__(self) -> None:
        self.test_squares = _running_squares(self.test)
        self.faces = np.arange(len(self.test))
        self.affordable = self.is_right.size // 8  # weights worth following to save a stride

    def count_correct(self) -> Array:
        correct = np.zeros(self.test.shape[1], int)
        start, stride = _Stop(0, *np.zeros((2, *self.is_right.shape))), 1
        while start.m < len(correct):
            end = self._advance(start, min(start.m + stride, len(correct)))
            stride, work = end.m - start.m, 0
            if stride == 1:
                nearest = _first_nearest(end.gaps, self.test_squares[:, end.m])
                correct[start.m] = self.is_right[self.faces, nearest].sum()
            else:
                sure, faces, rivals = self._contests(self._rivals(start, end))
                work = len(faces) * stride
                if work > 4 * self.affordable:
                    stride //= 2
                    continue
                correct[start.m : end.m] = sure + self._count_won(faces, rivals, start, end)
            # Rivals multiply with the stride, so the work grows faster than its square.
            stride = max(2, round(stride * min(2, (self.affordable / (work + 1)) ** (1 / 3))))
            start = end
        return correct

    def _advance(self, start: _Stop, m: int) -> _Stop:
        dots = self.test[:, start.m : m] @ self.training[:, start.m : m].T
        dots += start.dots
        return _Stop(m, dots, _gaps(dots, self.training_squares[m], self.distance))

    def _rivals(self, start: _Stop, end: _Stop) -> Array:
        """(test, training): False where a training face cannot be the nearest within a stride."""
        leaders = end.gaps.argmin(axis=1)
        rounding = 4 * TIE * (self.test_squares[:, end.m] + self.training_squares[end.m, leaders])
        growth = self.test_squares[:, end.m] - self.test_squares[:, start.m]

        # Distances only grow: whoever starts further off than the leader ends is out.
        reach = end.gaps[self.faces, leaders] + growth + rounding
        is_rival = start.gaps <= reach[:, None]
        if np.count_nonzero(is_rival) <= is_rival.size // 128:
            return is_rival

        # After whitening they all grow fast, and that rules out few. But by Cauchy-Schwarz, x·y
        # tops the average of its two ends by at most |x||y|/2, in the stride's own components.
        training_growth = self.training_squares[end.m] - self.training_squares[start.m]
        peaks = np.outer(np.sqrt(growth + rounding), np.sqrt(training_growth))
        peaks += start.dots
        peaks += end.dots
        peaks /= 2
        reach = self._follow(self.faces, leaders, start, end).max(axis=1) + rounding
        is_rival &= _gaps(peaks, self.training_squares[start.m], self.distance) <= reach[:, None]
        return is_rival

    def _contests(self, is_rival: Array) -> tuple[int, Array, Array]:
        """How many faces have only right rivals, and the pairs of those that have both kinds."""
        has_right = (is_rival & self.is_right).any(axis=1)
        has_wrong = (is_rival > self.is_right).any(axis=1)
        contested = np.flatnonzero(has_right & has_wrong)
        rows, rivals = np.divmod(np.flatnonzero(is_rival[contested]), len(self.training))
        return int(np.count_nonzero(~has_wrong)), contested[rows], rivals

    def _follow(self, faces: Array, rivals: Array, start: _Stop, end: _Stop) -> Floats:
        """(pairs, stride): these pairs' gaps at each m."""
        products = self.test[faces, start.m : end.m] * self.training[rivals, start.m : end.m]
        products[:, 0] += start.dots[faces, rivals]
        squares = self.training_squares.T[rivals, start.m + 1 : end.m + 1]
        return _gaps(products.cumsum(axis=1), squares, self.distance)

    def _count_won(self, faces: Array, rivals: Array, start: _Stop, end: _Stop) -> Array:
        """How many of these faces are right at each m of a stride, given all their rivals."""
        gaps = self._follow(faces, rivals, start, end)
        contested, firsts, contest = np.unique(faces, return_index=True, return_inverse=True)
        squares = self.test_squares[contested, start.m + 1 : end.m + 1]
        limits = _tie_limit(np.minimum.reduceat(gaps, firsts), squares)
        tied = np.where(gaps <= limits[contest], rivals[:, None], len(self.training))
        return self.is_right[contested[:, None], np.minimum.reduceat(tied, firsts)].sum(axis=0)
