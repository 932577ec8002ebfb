"""One split of the faces, held as weights, and the matches between its two sides."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self, get_args

import numpy as np

from eigencore._rows import row_blocks
from eigencore.images import Array, Floats
from eigencore.recognition import neighbours
from eigencore.recognition.neighbours import Distance
from eigencore.recognition.results import Curve, Recognition, Search

type Progress = Callable[[float], object]


@dataclass(frozen=True, eq=False)
class Split:
    """Which faces give names and which ask for one, as indices into the dataset."""

    labels: Array  # of the whole dataset
    training: Array  # only those with a label, since the others have no name to give
    test: Array  # those with a label, whose match is right or wrong
    unlabelled: Array  # test faces of unknown people, whose match is neither

    @classmethod
    def of(cls, labels: Array, is_test: Array) -> Self:
        has_label = labels.astype(str) != ""
        sides = (~is_test & has_label, is_test & has_label, is_test & ~has_label)
        return cls(labels, *map(np.flatnonzero, sides))

    @property
    def people(self) -> Array:
        """Everyone who has a training face."""
        return np.unique(self.labels[self.training])


@dataclass(frozen=True, eq=False)
class Matcher:
    """The faces of a split, as centred weights on the components that its training faces gave."""

    split: Split
    training_weights: Floats
    test_weights: Floats  # of `split.test`, and then of `split.unlabelled`
    default_distance: Distance

    @classmethod
    def of(
        cls,
        split: Split,
        project: Callable[[Array, int], Floats],
        source: Array,
        m: int,
        default_distance: Distance = "euclidean",
    ) -> Self:
        """Weigh the faces in `source` by `project(faces, m)`, a block at a time."""

        def weigh(faces: Array) -> Floats:
            weights = np.empty((len(faces), m))
            for part in row_blocks(len(faces), source[0].size):
                weights[part] = project(source[faces[part]], m)
            return weights

        queries = np.concatenate([split.test, split.unlabelled])
        return cls(split, weigh(split.training), weigh(queries), default_distance)

    @property
    def nbytes(self) -> int:
        parts = [*vars(self.split).values(), self.training_weights, self.test_weights]
        return sum(part.nbytes for part in parts)

    def match(
        self, m: int | None, skip: int, whiten: bool, distance: Distance | None
    ) -> Recognition:
        """Each test face's nearest training face."""
        test, training, scale = self._components(m, skip, whiten)
        distance, split = self._distance(distance, test.shape[1]), self.split
        # Only a block of test faces is ever scaled: a scaled copy of all would double the memory.
        training_squares = np.einsum("ij,ij,j->i", training, training, scale**2)
        nearest, distances = np.empty(len(test), int), np.empty(len(test))
        for part in neighbours.blocks_of(len(test), len(training)):
            block = test[part] * scale
            gaps = neighbours.gaps_of((block * scale) @ training.T, training_squares, distance)
            nearest[part] = neighbours.first_nearest(gaps, neighbours.squared_lengths(block))
            distances[part] = neighbours.distances(block, training[nearest[part]] * scale, distance)
        matches, unscored = np.split(split.training[nearest], [len(split.test)])
        return Recognition(
            test=split.test,
            nearest=matches,
            distances=distances[: len(matches)],
            truth=split.labels[split.test],
            predicted=split.labels[matches],
            m=test.shape[1],
            distance=distance,
            unlabelled=split.unlabelled,
            guesses=split.labels[unscored],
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
        """The number of right matches at every m."""
        test, training, scale = self._components(up_to, skip, whiten)
        training, split = training * scale, self.split
        scored = len(split.test)
        tested = scored if pairs is None else min(scored, max(1, pairs // len(training)))
        sample = np.sort(np.random.default_rng(0).choice(scored, tested, replace=False))
        person = np.unique(split.labels, return_inverse=True)[1]
        training_squares = neighbours.running_squares(training).T.copy()
        correct = np.zeros(test.shape[1], int)
        for part in neighbours.blocks_of(tested, len(training)):
            is_right = person[split.test[sample[part]], None] == person[split.training]
            weights, counts = test[sample[part]] * scale, np.zeros_like(correct)
            for m, measure in self._distances(distance, len(correct)):
                counts[:m] = neighbours.Sweep(
                    weights[:, :m], training[:, :m], training_squares, is_right, measure
                ).count_correct()
            correct += counts
            progress(min(1.0, part.stop / tested))
        return Curve(np.arange(1, len(correct) + 1), correct, tested)

    def search(
        self, face: int, count: int, skip: int, whiten: bool, distance: Distance | None
    ) -> Search:
        """One test face's `count` nearest training faces and its furthest one, at every m."""
        split = self.split
        rows = np.flatnonzero(np.concatenate([split.test, split.unlabelled]) == face)
        if not len(rows):
            raise ValueError(f"face must be the index of a test face, and {face!r} is not.")
        if count < 1:
            raise ValueError(f"count must be 1 or more, not {count!r}.")
        test, training, scale = self._components(None, skip, whiten)
        weights = test[rows[0]] * scale
        count = min(count, len(training) - 1)
        shape = len(weights), count + 1
        found, distances = np.empty(shape, int), np.empty(shape)
        for m, measure in self._distances(distance, len(weights)):
            ranked = neighbours.rank_at_every_m(weights[:m], training, scale, count, measure)
            found[:m], distances[:m] = ranked
        return Search(weights, split.training[found], distances, len(training))

    def _components(self, m: int | None, skip: int, whiten: bool) -> tuple[Floats, Floats, Floats]:
        """The test and training weights on m components after `skip`, and a factor for each."""
        used = components_used(m, skip)
        test, training = self.test_weights[:, used], self.training_weights[:, used]
        if not whiten:
            return test, training, np.ones(test.shape[1])
        spread = np.sqrt(neighbours.squared_lengths(training.T) / (len(training) - 1))
        return test, training, 1 / np.where(spread > 0, spread, 1)

    def _distance(self, asked: Distance | None, m: int) -> Distance:
        if asked is None:
            return "euclidean" if m == 1 else self.default_distance  # one weight makes no angle
        check_choice("distance", asked, get_args(Distance))
        return asked

    def _distances(self, asked: Distance | None, most: int) -> list[tuple[int, Distance]]:
        """The distance for each m up to `most`. A second entry overrules the first at m = 1."""
        usual, first = self._distance(asked, most), self._distance(asked, min(1, most))
        return [(most, usual)] if first == usual else [(most, usual), (1, first)]


def components_used(m: int | None, skip: int) -> slice:
    """The m components after the first `skip`; all the rest if m is None."""
    for name, count in (("m", 0 if m is None else m), ("skip", skip)):
        if not isinstance(count, int | np.integer) or count < 0:
            raise ValueError(f"{name} must be a whole number from 0 up, not {count!r}.")
    return slice(skip, None if m is None else skip + m)


def check_choice(name: str, value: str, choices: tuple[str, ...]) -> None:
    """Refuse a value that is not one of the choices."""
    if value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(choices)}, not {value!r}.")
