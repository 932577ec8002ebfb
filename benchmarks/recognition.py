"""The accuracy curve against a NumPy loop, and Fisherfaces' errors against OpenCV's."""

from collections.abc import Iterator
from time import perf_counter

import cv2
import numpy as np
from sklearn.decomposition import PCA

import eigencore as ec
from benchmarks.checking import measured
from benchmarks.common import REFERENCE, Row, duration, seconds
from eigencore.images import Array
from eigencore.recognition import Recognizer, recognize

FILES = {
    "ORL 32x32": "wild/ORL_32x32.mat",
    "Yale B": "course/YaleB_32x32.mat",
    "AR": "wild/warpAR10P.mat",
    "Georgia Tech": "wild/GT.mat",
    "Imperial (not used in tuning)": "wild/face.mat",
}
TRAINING_FACES = range(2, 8)
SEEDS = range(2)


def run() -> Iterator[Row]:
    """(what, ours, the peer's)."""
    datasets = {"built-in faces": ec.sample()}
    yield curve_row("built-in faces", datasets["built-in faces"])
    if REFERENCE.is_dir():
        datasets |= {name: ec.load(REFERENCE / file) for name, file in FILES.items()}
    for name, faces in datasets.items():
        yield fisherfaces_row(name, faces)
    yield "Recognition on 202,599 faces of 32x32, 10,177 people", measured(on_many_faces), "3.5 GB"


def on_many_faces() -> float:
    """The seconds for what the page asks of as many faces as CelebA has."""
    person = np.arange(202_599) % 10_177
    images = np.random.default_rng(0).integers(0, 100, (len(person), 32, 32), np.uint8)
    images += (ec.sample().resized((32, 32)).images // 2)[person % 400]
    faces, start = ec.Faces.of(images, person).with_holdout(0.3), perf_counter()
    recognizer = Recognizer(faces)
    recognizer.curve(whiten=True)
    recognizer.recognize(m=50)
    return perf_counter() - start


def curve_row(name: str, faces: ec.Faces) -> Row:
    """Both sides start from fitted weights, and count the right answers at every m."""
    recognizer = Recognizer(faces)
    ours = seconds(recognizer.curve)
    curve = recognizer.curve()

    pixels = faces.vectors.astype(float)
    weights = PCA(svd_solver="full").fit(pixels[~faces.is_test]).transform(pixels)
    training, test = weights[~faces.is_test], weights[faces.is_test]
    training_labels, test_labels = split_labels(faces)
    start, squares, scores = perf_counter(), np.zeros((len(test), len(training))), []
    for component in range(len(curve.m)):
        squares += np.subtract.outer(test[:, component], training[:, component]) ** 2
        scores.append(np.mean(training_labels[squares.argmin(axis=1)] == test_labels))
    peer = perf_counter() - start
    agreed = np.isclose(scores, curve.accuracy).sum()
    return (
        f"Accuracy at all {len(curve.m)} m, {name} (counts agree at {agreed})",
        f"{duration(ours)}, **{peer / ours:.1f}x**",
        f"a NumPy loop that adds one component at a time {duration(peer)}",
    )


def fisherfaces_row(name: str, faces: ec.Faces) -> Row:
    """The mean error rate over seeded splits, each side with its defaults."""
    low, high = faces.value_range  # OpenCV wants bytes
    as_bytes = np.rint((faces.images - low) * (255 / (high - low))).astype(np.uint8)
    faces = ec.Faces.of(as_bytes, faces.labels)
    splits = [with_training(faces, count, seed) for count in TRAINING_FACES for seed in SEEDS]
    ours = np.mean([1 - recognize(split, method="fisherfaces").accuracy for split in splits])
    peer = np.mean([opencv_error(split) for split in splits])
    return (
        f"Fisherfaces errors, {name}, {TRAINING_FACES[0]} to {TRAINING_FACES[-1]} faces a person",
        f"{ours:.1%} ({ours / peer:.2f} of the peer's)",
        f"OpenCV {peer:.1%} (target 0.5)",
    )


def with_training(faces: ec.Faces, count: int, seed: int) -> ec.Faces:
    """Train on `count` random faces of each person, and test on the rest."""
    random = np.random.default_rng([seed, count])
    is_test = np.ones(len(faces), bool)
    for person in faces.people:
        is_test[random.choice(np.flatnonzero(faces.labels == person), count, replace=False)] = False
    return faces.with_test(is_test)


def opencv_error(faces: ec.Faces) -> float:
    training_labels, test_labels = split_labels(faces)
    peer = cv2.face.FisherFaceRecognizer.create()
    peer.train(list(faces.images[~faces.is_test]), training_labels)
    predicted = [peer.predict(image)[0] for image in faces.images[faces.is_test]]
    return float(np.mean(predicted != test_labels))


def split_labels(faces: ec.Faces) -> tuple[Array, Array]:
    """Those of the training and of the test faces, as whole numbers."""
    person = np.unique(np.asarray(faces.labels), return_inverse=True)[1].astype(np.int32)
    return person[~faces.is_test], person[faces.is_test]
