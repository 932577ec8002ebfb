"""What recognition finds."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from eigencore.images import Array, Floats
from eigencore.recognition.neighbours import Distance


@dataclass(frozen=True, eq=False)
class Confusion:
    """Who was taken for whom."""

    names: list[str]
    counts: Array  # [i, j]: the test faces of names[i] that were taken for names[j]


@dataclass(frozen=True, eq=False, repr=False)
class Recognition:
    """Each test face's match. Indices are into the whole dataset."""

    test: Array  # the test faces that have a label
    nearest: Array
    distances: Floats
    truth: Array
    predicted: Array
    m: int  # the components used: fewer than asked for, where there are no more
    distance: Distance
    unlabelled: Array  # the test faces of unknown people, which count as neither right nor wrong
    guesses: Array  # the name of each one's match

    def __repr__(self) -> str:
        return f"<Recognition: {', '.join(f'{k.lower()} {v}' for k, v in self._summary.items())}>"

    def _repr_html_(self) -> str:
        rows = (f"<tr><th>{key}</th><td>{value}</td></tr>" for key, value in self._summary.items())
        return f"<table>{''.join(rows)}</table>"

    @property
    def _summary(self) -> dict[str, str]:
        summary = {}
        if len(self.test):
            summary["Correct"] = f"{self.correct} of {len(self.test)} ({self.accuracy:.1%})"
        if len(self.unlabelled):
            summary["Named without a label to check"] = str(len(self.unlabelled))
        return summary | {"Components": str(self.m), "Distance": self.distance}

    @property
    def correct(self) -> int:
        """How many test faces got the right name."""
        return len(self.test) - len(self.mistakes)

    @property
    def accuracy(self) -> float:
        """The share of test faces that got the right name; NaN if none has a label."""
        return self.correct / len(self.test) if len(self.test) else float("nan")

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
class Search:
    """One test face's search for its match, at every m. Row i is for m = i + 1."""

    weights: Floats  # (components,): the face's own, after any `skip` and `whiten`
    faces: Array  # (components, k): the nearest training faces in order, and last the furthest
    distances: Floats  # (components, k): how far away each of those is
    compared: int  # the number of training faces with a label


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


def _share_within(ascending: Floats, threshold: ArrayLike) -> Floats:
    return np.searchsorted(ascending, np.asarray(threshold), side="right") / len(ascending)
