"""The exact fit against scikit-learn's fastest exact solver, and its memory."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from sklearn.decomposition import PCA

import eigencore as ec
from benchmarks.common import Row, duration, seconds, varied, yale
from eigencore.images import Array

# Anonymous memory is all that the process holds beside the mapped file.
MAPPED_FIT = """
import sys, threading, time, numpy as np, psutil, eigencore as ec
fit = threading.Thread(target=ec.fit, args=[np.load(sys.argv[1], mmap_mode="r")])
start, peak = time.perf_counter(), 0
fit.start()
while fit.is_alive():
    memory = psutil.Process().memory_info()
    peak = max(peak, memory.rss - memory.shared)
    time.sleep(0.01)
print(peak, time.perf_counter() - start)
"""


def run() -> Iterator[Row]:
    faces = yale()
    cases = [
        (ec.sample().resized((32, 32)).images[:280], "5x"),
        (faces.images, "1.5x"),
        (ec.sample().images, "7x"),
        (varied(faces, 24_140, (32, 32)), "1.7x"),
        (varied(faces, 2414, (192, 168)), "6x"),
        (varied(ec.sample(), 900, (56, 46)), "none"),
        (varied(ec.sample(), 12_000, (48, 48)), "none"),
    ]
    for images, target in cases:
        yield from _against_scikit_learn(images.reshape(len(images), -1), target)
    yield _memory_mapped()


def _against_scikit_learn(x: Array, target: str) -> Iterator[Row]:
    n, d = x.shape
    runs = 1 if n * d * min(n, d) > 1e11 else 3 if n * d * min(n, d) > 1e10 else 9
    solvers = ["full", "covariance_eigh"] if d <= 4096 else ["full"]
    peers = {solver: PCA(svd_solver=solver) for solver in solvers}
    times = {solver: seconds(partial(peer.fit, x), runs) for solver, peer in peers.items()}
    fastest = min(times, key=times.__getitem__)
    default = PCA().fit(x)._fit_svd_solver if len(solvers) > 1 else "full"
    values, lapack = ec.fit(x).eigenvalues, peers["full"].explained_variance_
    error = np.abs(values - lapack[: len(values)]).max() / lapack[0]

    notes = f"; default {duration(times[default])}; target {target}; error {error:.0e}"
    for form, data in {"bytes": x, "whole floats": x.astype(float), "fractions": x / 255}.items():
        # It turns bytes into floats first, so where one run is slow, that run stands for all.
        is_timed = data is x or runs == 1
        theirs = times[fastest] if is_timed else seconds(partial(peers[fastest].fit, data), runs)
        ours = seconds(partial(ec.fit, data), runs)
        yield (
            f"{n:,} x {d:,}, {form}",
            f"{duration(ours)}, **{theirs / ours:.1f}x**",
            f"`{fastest}` {duration(theirs)}{notes * (data is x)}",
        )

    square = np.cov(x[:, : 2 * n].T if n >= d else x[:, : 2 * n])
    floor = seconds(partial(np.linalg.eigh, square), runs)
    yield f"{n:,} x {d:,}, of which LAPACK's `eigh`", duration(floor), ""


def _memory_mapped(n: int = 500_000) -> Row:
    with TemporaryDirectory() as folder:
        path = Path(folder) / "faces.npy"
        stored = np.lib.format.open_memmap(path, "w+", np.uint8, (n, 4096))
        for start in range(0, n, 10_000):
            block = varied(ec.sample(), 10_000, (64, 64), seed=start)
            stored[start : start + 10_000] = block.reshape(-1, 4096)
        del stored
        report = subprocess.check_output([sys.executable, "-c", MAPPED_FIT, path])
    peak, taken = map(float, report.split())
    return f"{n:,} x 4,096 mapped bytes", f"{peak / 1e6:.0f} MB, {duration(taken)}", "under 1 GB"
