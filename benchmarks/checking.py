"""Marking a class on Yale B, and the memory that the largest answers take."""

import resource
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from itertools import cycle, islice
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, process_time
from typing import Any

import numpy as np

import eigencore as ec
from benchmarks.common import Row, duration, varied, yale
from eigencore.checking import MAX_ANSWER_MB, command
from eigencore.images import Array


def run() -> Iterator[Row]:
    """(what, ours, the target)."""
    for students in (100, 400):
        with TemporaryDirectory() as folder:
            write_class(Path(folder, "class"), students)
            target = "15 s" if students == 100 else "the same memory"
            yield f"Mark {students} students on Yale B", measured(mark_folder, Path(folder)), target
    for name in ("U", "projection"):
        what = f"Check {MAX_ANSWER_MB} MB of noise named {name}"
        yield what, measured(check_largest, name), "3.5 GB"


def measured(work: Callable[..., float], *arguments: object) -> str:
    """The time that some work reports, and its peak memory, in a process of its own."""
    with ProcessPoolExecutor(1, get_context("forkserver")) as process:
        return process.submit(_measured, work, *arguments).result()


def _measured(work: Callable[..., float], *arguments: object) -> str:
    seconds = work(*arguments)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
    return f"{duration(seconds)} ({process_time():.0f} s of CPU in all), {megabytes:,.0f} MB"


def write_class(folder: Path, students: int) -> None:
    """A .npz for each student: half are right, four in ten have a slip, and one is noise."""
    X, random = yale().vectors, np.random.default_rng(0)
    centred = X - X.mean(axis=0)

    def solve(data: Array, divisor: int = len(X) - 1, step: int = -1) -> dict[str, Any]:
        S = data.T @ data / divisor
        values, vectors = np.linalg.eigh(S)
        L, U = np.diag(values[-2:][::step]), vectors[:, -2:][:, ::step]
        return {"S": S, "Lambda": L, "U": U, "projection": U @ (U.T @ data[0])}

    right = solve(centred)
    slips = [solve(centred, len(X)), solve(centred, step=1), solve(X.astype(float)), solve(X)]
    noise = {name: random.normal(size=array.shape) for name, array in right.items()}
    folder.mkdir()
    for student, work in enumerate(islice(cycle([*[right] * 5, *slips, noise]), students)):
        np.savez(folder / f"student{student}.npz", **work)


def mark_folder(folder: Path) -> float:
    """The whole command, from loading the faces to writing the pages."""
    np.save(data := folder / "faces.npy", yale().vectors)
    words = [data, folder / "class", "--m", 2, "--face", 0, "--out", folder / "marks"]
    start = perf_counter()
    with redirect_stdout(StringIO()), redirect_stderr(StringIO()):
        command.main([*map(str, words)])
    return perf_counter() - start


def check_largest(name: str) -> float:
    """Nothing explains noise, so every slip is tried on it."""
    rows = MAX_ANSWER_MB * 2**20 // 8 // (112 * 92)
    sample = ec.sample()
    faces = sample if name == "U" else ec.Faces.of(varied(sample, rows, sample.shape))
    answer, start = np.random.default_rng(0).normal(size=(rows, 112 * 92)), perf_counter()
    ec.check({name: answer}, faces)
    return perf_counter() - start
