"""The fit against scikit-learn, for the first hundred components and for all, and its memory."""

import subprocess
import sys
from collections.abc import Callable, Iterator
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
    large = varied(faces, 2414, (192, 168))
    for images in (faces.images, ec.sample().images, varied(faces, 13_233, (64, 64)), large):
        yield from _first_hundred(images.reshape(len(images), -1))

    cases = [
        (ec.sample().resized((32, 32)).images[:280], "5x"),
        (faces.images, "1.5x"),
        (ec.sample().images, "7x"),
        (varied(faces, 24_140, (32, 32)), "1.7x"),
        (large, "6x"),
        (varied(ec.sample(), 900, (56, 46)), "none"),
        (varied(ec.sample(), 12_000, (48, 48)), "none"),
    ]
    for images, target in cases:
        yield from _all_components(images.reshape(len(images), -1), target)
    yield _memory_mapped()


def _first_hundred(x: Array) -> Iterator[Row]:
    """Against the fastest of scikit-learn's solvers, exact or not."""
    n, d = x.shape
    is_small = x.size < 1e7
    # The solvers left out on the large shapes are several times slower than `randomized` there.
    solvers = ["randomized", "arpack", "full"] if is_small else ["randomized"]
    if d <= 1024:
        solvers.append("covariance_eigh")
    centred = x - x.mean(axis=0)
    square = centred.T @ centred if n >= d else centred @ centred.T
    lapack = np.linalg.eigvalsh(square)[::-1][:100] / (n - 1)
    del centred, square

    def error(eigenvalues: Array) -> str:
        return f"error {np.abs(eigenvalues - lapack).max() / lapack[0]:.0e}"

    peers = {solver: PCA(100, svd_solver=solver, random_state=0) for solver in solvers}
    fits = {solver: partial(peer.fit, x) for solver, peer in peers.items()}
    times = _in_turns({"ours": partial(ec.fit, x, m=100), **fits}, 2, 3 if is_small else 1)
    fastest = min(solvers, key=times.__getitem__)
    yield (
        f"First 100 of {n:,} x {d:,}, bytes",
        f"{duration(times['ours'])}, **{times[fastest] / times['ours']:.1f}x**; "
        + error(ec.fit(x, m=100).eigenvalues),
        f"`{fastest}` {duration(times[fastest])}; "
        f"{error(peers[fastest].explained_variance_)}; target 2x",
    )

    for form, divisor in (("bytes over 255", 255), ("other fractions", 250)):
        fractions = x / divisor
        ours, theirs = partial(ec.fit, fractions, m=100), partial(peers[fastest].fit, fractions)
        times = _in_turns({"ours": ours, "theirs": theirs}, 2, 3 if is_small else 1)
        yield (
            f"First 100 of {n:,} x {d:,}, {form}",
            f"{duration(times['ours'])}, **{times['theirs'] / times['ours']:.1f}x**",
            f"`{fastest}` {duration(times['theirs'])}",
        )


def _in_turns(works: dict[str, Callable[[], object]], turns: int, runs: int) -> dict[str, float]:
    """The shortest time of each. They take turns, so that a busy spell slows them all alike."""
    times = [{name: seconds(work, runs) for name, work in works.items()} for _ in range(turns)]
    return {name: min(turn[name] for turn in times) for name in works}


def _all_components(x: Array, target: str) -> Iterator[Row]:
    """Against the fastest of scikit-learn's exact solvers."""
    n, d = x.shape
    runs = 1 if n * d * min(n, d) > 1e10 else 5
    solvers = ["full", "covariance_eigh"] if d <= 4096 else ["full"]
    peers = {solver: PCA(svd_solver=solver) for solver in solvers}
    times = {solver: seconds(partial(peer.fit, x), runs) for solver, peer in peers.items()}
    fastest = min(times, key=times.__getitem__)
    values, lapack = ec.fit(x).eigenvalues, peers["full"].explained_variance_
    error = np.abs(values - lapack[: len(values)]).max() / lapack[0]

    notes = f"; target {target}; error {error:.0e}"
    forms = {"bytes": x, "fractions": x / 250} if x.size < 5e7 else {"bytes": x}  # saves time
    for form, data in forms.items():
        # It turns bytes into floats first, so where one run is slow, that run stands for all.
        is_timed = data is x or runs == 1
        theirs = times[fastest] if is_timed else seconds(partial(peers[fastest].fit, data), runs)
        ours = seconds(partial(ec.fit, data), runs)
        yield (
            f"{n:,} x {d:,}, {form}",
            f"{duration(ours)}, **{theirs / ours:.1f}x**",
            f"`{fastest}` {duration(theirs)}{notes if data is x else ''}",
        )

    square = np.cov(x[:, : 2 * n].T if n >= d else x[:, : 2 * n])
    floor = seconds(partial(np.linalg.eigh, square), runs)
    yield f"{n:,} x {d:,}, of which LAPACK's `eigh`", duration(floor), ""


def _memory_mapped(n: int = 250_000) -> Row:
    with TemporaryDirectory() as folder:
        path = Path(folder) / "faces.npy"
        stored = np.lib.format.open_memmap(path, "w+", np.uint8, (n, 4096))
        stored.reshape(-1, 10_000, 64, 64)[:] = varied(ec.sample(), 10_000, (64, 64))
        del stored
        report = subprocess.check_output([sys.executable, "-c", MAPPED_FIT, path])
    peak, taken = map(float, report.split())
    return f"{n:,} x 4,096 mapped bytes", f"{peak / 1e6:.0f} MB, {duration(taken)}", "under 1 GB"
