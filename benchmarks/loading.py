"""How fast files load, beside pandas and Pillow."""

import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pandas as pd
from PIL import Image
from scipy.io import loadmat, savemat

import eigencore as ec
from benchmarks.common import Row, duration, seconds, varied
from eigencore.images import Array
from eigencore.io import interpret, load, read


def run() -> Iterator[Row]:
    """Table rows of (what, ours, the peer or the target)."""
    with tempfile.TemporaryDirectory() as folder:
        yield from _text(Path(folder))
        yield from _matlab(Path(folder))
        yield from _images(Path(folder))
        yield from _uploads()
        yield from _inference(Path(folder))


def _text(folder: Path) -> Iterator[Row]:
    tables = {
        "whole numbers": (_vectors(3000, (32, 32)), "%d"),
        "more whole numbers": (_vectors(10_000, (48, 48)), "%d"),
        "wide": (_vectors(400, (112, 92)), "%d"),
        "very wide": (_vectors(100, (388, 300)), "%d"),
        "decimals": (_vectors(2000, (32, 32)) / 255, "%.6f"),
        "`savetxt`'s 19 digits": (_vectors(2000, (32, 32)), "%.18e"),
    }
    path = folder / "faces.csv"
    for name, (vectors, style) in tables.items():
        np.savetxt(path, vectors, fmt=style, delimiter=",")
        n, d = vectors.shape
        what = f"CSV, {name}: {n:,} x {d:,}, {path.stat().st_size / 1e6:.0f} MB"
        peer = partial(pd.read_csv, path, header=None)
        yield _race(what, partial(load, path), "pandas.read_csv", peer)


def _matlab(folder: Path) -> Iterator[Row]:
    """What the child process costs, once it has started."""
    path = folder / "faces.mat"
    for n, shape in [(2414, (32, 32)), (2414, (192, 168))]:
        savemat(path, {"fea": _vectors(n, shape)}, do_compression=True)
        what = f"Reading a .mat of {n:,} x {shape[0] * shape[1]:,}"
        yield _race(what, partial(read, path), "scipy.io.loadmat", partial(loadmat, path))


def _uploads() -> Iterator[Row]:
    files = []
    with ZipFile(packed := BytesIO(), "w") as archive:
        for index, face in enumerate(_vectors(13_000, (64, 64))):
            files.append(BytesIO(content := b"P5 64 64 255\n" + face.tobytes()))
            files[-1].name = f"faces/s{index // 10}/{index}.pgm"
            archive.writestr(files[-1].name, content)
    what = "13,000 PGM files in memory, 64x64"
    yield _race(what, partial(load, files), "their zip", partial(load, packed))


def _images(folder: Path) -> Iterator[Row]:
    albums = [("pgm", 2414, (192, 168)), ("png", 1200, (112, 92)), ("jpg", 1200, (250, 250))]
    for suffix, n, shape in albums:
        album = folder / suffix
        for index, face in enumerate(_vectors(n, shape).reshape(n, *shape)):
            path = album / f"s{index // 10}" / f"{index}.{suffix}"
            path.parent.mkdir(parents=True, exist_ok=True)
            Image.fromarray(face).convert("RGB" if suffix == "jpg" else "L").save(path)
        what = f"Folder of {n:,} {suffix.upper()} files, {shape[0]}x{shape[1]}"
        yield _race(what, partial(load, album), "Pillow loop", partial(_pillow_loop, album))


def _inference(folder: Path) -> Iterator[Row]:
    path = folder / "faces.npy"
    for n, shape in [(2414, (32, 32)), (13_233, (64, 64)), (2414, (192, 168))]:
        np.save(path, _vectors(n, shape))
        what = f"Inferring the layout of {n:,} x {shape[0] * shape[1]:,}"
        yield what, duration(seconds(partial(interpret, read(path)))), "under 100 ms"
    np.save(path, varied(ec.sample(), 2414, (32, 32))[:, ::-1])
    turning = duration(seconds(partial(interpret, read(path))))
    yield "The same for 2,414 faces upside down, with the detector", turning, "under 200 ms"


def _vectors(n: int, shape: tuple[int, int]) -> Array:
    return varied(ec.sample(), n, shape).reshape(n, -1)


def _pillow_loop(album: Path) -> Array:
    return np.stack([np.asarray(Image.open(path).convert("L")) for path in album.glob("*/*")])


def _race(what: str, load: Callable[[], object], name: str, peer: Callable[[], object]) -> Row:
    ours, theirs = seconds(load), seconds(peer)
    return what, f"{duration(ours)}, **{theirs / ours:.1f}x**", f"{name} {duration(theirs)}"
