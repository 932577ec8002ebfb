"""The inputs and the stopwatch that the benchmarks share."""

import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from timeit import repeat

import numpy as np

import eigencore as ec
from eigencore.images import Array, Shape, shrink

type Row = tuple[str, str, str]  # what, ours, and the peer or the target

REFERENCE = Path(__file__).resolve().parents[2] / "shared" / "data"


def seconds(work: Callable[[], object], runs: int = 3) -> float:
    """The shortest of some runs."""
    time.sleep(0.3)  # lets the other library's BLAS threads stop spinning
    return min(repeat(work, number=1, repeat=runs))


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.2f} s"


@cache
def yale() -> ec.Faces:
    """Yale B, or without it a stand-in of the same size made from the built-in faces."""
    path = REFERENCE / "course" / "YaleB_32x32.mat"
    if path.exists():
        return ec.load(path)
    print("Yale B is absent, so the built-in faces stand in for it.")
    faces = ec.sample()
    return ec.Faces.of(varied(faces, 2414, (32, 32)), np.resize(np.asarray(faces.labels), 2414))


def varied(faces: ec.Faces, n: int, shape: Shape, seed: int = 0) -> Array:
    """n 8-bit images: these faces repeated and resized, with a little noise to keep full rank."""
    images = np.resize(shrink(faces.images, shape), (n, *shape))
    noise = np.random.default_rng(seed).integers(-3, 4, images.shape, np.int16)
    return np.clip(images + noise, 0, 255).astype(np.uint8)


def tinted(images: Array) -> Array:
    """Grey 8-bit images in colour, each with a tint of its own."""
    tints = np.random.default_rng(0).uniform(0.6, 1, (len(images), 1, 1, 3)).astype(np.float32)
    return (images[..., None] * tints).astype(np.uint8)
