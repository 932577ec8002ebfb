"""Shape and texture against pixels: likeness, repairs and time.

`python -m benchmarks.appearance` redraws the sheet in docs/appearance.md.
"""

import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from PIL import Image
from scipy import ndimage
from skimage.metrics import structural_similarity

import eigencore as ec
from benchmarks.common import REFERENCE, Row, duration, varied, yale
from eigencore import compression, lab
from eigencore.images import Array
from eigencore.photo import eye_region, mouth_region

SHEET = Path(__file__).resolve().parents[1] / "docs" / "images" / "appearance.jpg"
DATASETS = {
    "Yale B": "course/YaleB_32x32.mat",
    "ORL 32x32": "wild/ORL_32x32.mat",
    "AR": "wild/warpAR10P.mat",
    "Georgia Tech": "wild/GT.mat",
    "Imperial": "wild/face.mat",
}
M = 50


def run() -> Iterator[Row]:
    """(what, shape and texture, pixels or the target)."""
    for seed in range(5):
        yield likeness_row(f"built-in, split {seed}", with_strangers(ec.sample(), seed))
    if REFERENCE.is_dir():
        for name, path in DATASETS.items():
            yield likeness_row(name, with_strangers(ec.load(REFERENCE / path)))
        photos = ec.load(REFERENCE / "wild" / "caltech_faces.zip", align=True, colour=True)
        last = np.arange(len(photos)) >= len(photos) - 24  # there are no labels to split by
        yield likeness_row("Caltech, aligned", photos.with_test(last))
    yield from repair_rows(with_strangers(ec.sample()))
    yield from time_rows("built-in", ec.sample(), "5 s")
    yield from time_rows("2414 of 192x168", shifted(varied(ec.sample(), 2414, (192, 168))), "20 s")
    yield from time_rows("Yale B enlarged to 192x168", yale().resized((192, 168)), "20 s")


def shifted(images: Array) -> ec.Faces:
    """Each image moved by a few pixels, so that repeats of one photo are no longer copies."""
    shifts = np.random.default_rng(0).integers(-8, 9, (len(images), 2))
    moved = [
        ndimage.shift(*pair, order=0, mode="nearest") for pair in zip(images, shifts, strict=True)
    ]
    return ec.Faces.of(moved)


def with_strangers(faces: ec.Faces, seed: int = 0) -> ec.Faces:
    """A random fifth of the people held out whole."""
    people = np.random.default_rng(seed).permutation(faces.people)
    return faces.with_test(np.isin(np.asarray(faces.labels), people[: len(people) // 5]))


def likeness_row(name: str, faces: ec.Faces) -> Row:
    strangers, shaped = faces.images[faces.is_test].astype(float), ec.fit_appearance(faces)
    options = {
        "data_range": compression.peak(faces),
        "channel_axis": 2 if faces.is_colour else None,
    }

    def scores(model: lab.FaceModel) -> str:
        rebuilt = model.reconstruct(strangers, M)
        pairs = zip(strangers, rebuilt, strict=True)
        similarity = np.mean([structural_similarity(*pair, **options) for pair in pairs])
        return f"{similarity:.3f}, {lab.rmse(rebuilt, strangers):.3g}"

    ours = "uses pixels" if shaped.reason else scores(shaped)
    return f"Strangers from {M} numbers (SSIM, RMSE): {name}", ours, scores(ec.fit(faces))


def repair_rows(faces: ec.Faces) -> Iterator[Row]:
    strangers, shaped, pixels = faces.images[faces.is_test], ec.fit_appearance(faces), ec.fit(faces)
    regions = {"eyes": eye_region(faces), "mouth": mouth_region(faces), "half": (0, 1, 0.5, 1)}
    for name, (top, bottom, left, right) in regions.items():
        hidden = lab.region(faces.shape, (top, bottom), (left, right))
        ours, theirs = (
            lab.rmse(
                [lab.fill(model, x, hidden, M)[hidden] for x in strangers], strangers[:, hidden]
            )
            for model in (shaped, pixels)
        )
        yield f"Repair of strangers (RMSE in the patch): {name}", f"{ours:.1f}", f"{theirs:.1f}"


def time_rows(name: str, faces: ec.Faces, target: str) -> Iterator[Row]:
    shaped, fitting = timed(lambda: ec.fit_appearance(faces))
    held = f"{shaped.nbytes / 1e6:.0f} MB" + (", uses pixels" if shaped.reason else "")
    yield f"Fit: {name}", f"{fitting}, {held}", target
    face, hidden = faces.images[-1], lab.region(faces.shape, (0.3, 0.6), (0, 1))
    yield f"A new face: {name}", timed(lambda: shaped.reconstruct(face))[1], "300 ms"
    _, repairing = timed(lambda: lab.fill_stages(shaped, face, hidden, range(0, 160, 2)))
    yield f"A repair at 80 values of m: {name}", repairing, ""


def timed[T](work: Callable[[], T]) -> tuple[T, str]:
    """The result of one run, and its time by the clock and summed over the processors."""
    clock, processor = time.perf_counter(), time.process_time()
    result = work()
    clock, processor = time.perf_counter() - clock, time.process_time() - processor
    return result, f"{duration(clock)} ({duration(processor)} of CPU)"


def sheet(faces: ec.Faces) -> Array:
    """24 strangers above their two rebuilds, then 24 invented faces, then 6 morphs. None picked."""
    shaped, pixels = ec.fit_appearance(faces), ec.fit(faces)
    held_out = faces.images[faces.is_test]
    rows: list[Array] = []
    for strangers in held_out[np.arange(24) * len(held_out) // 24].reshape(
        2, 12, *shaped.mean.shape
    ):
        rows += [strangers, pixels.reconstruct(strangers, M), shaped.reconstruct(strangers, M)]
    rows += np.split(lab.invent(shaped, 24), 2)
    pairs = faces.images[np.random.default_rng(0).choice(len(faces), (6, 2), replace=False)]
    morphs = [lab.morph(start, end, np.linspace(0, 1, 6), shaped) for start, end in pairs]
    rows += np.split(np.concatenate(morphs), 3)
    return np.vstack([np.hstack(list(row)) for row in rows]).round().clip(0, 255).astype(np.uint8)


if __name__ == "__main__":
    Image.fromarray(sheet(with_strangers(ec.sample()))).save(SHEET, quality=90)
