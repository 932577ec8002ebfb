"""Many image files -> one stack at a common size, with the labels that their paths give."""

import posixpath
from collections.abc import Callable
from functools import partial
from math import ceil

import numpy as np

from eigencore.errors import DataError
from eigencore.faces import Layout
from eigencore.images import Array, Shape
from eigencore.io import limits, naming, pixels
from eigencore.io._workers import Reporter, Result, in_threads
from eigencore.io.contents import LeftOut, Variable
from eigencore.io.errors import TooLarge
from eigencore.io.gathering import formats
from eigencore.io.gathering.files import File
from eigencore.io.readers import image as image_files

SIZE_SAMPLE = 24  # how many headers decide the common size
BATCH_BYTES = 2**18
STRAY_SHARE = 0.05
NAMED_FAULTS = 10

Fault = tuple[str, DataError]  # a file's name, and why it cannot be read


def read_album(
    files: list[File],
    resolution: Shape | None,
    reporter: Reporter,
    left_out: LeftOut,
    *,
    colour: bool = False,
    align: bool | None = None,
) -> list[Variable]:
    files = _without_strays(files, left_out)
    pages = image_files.count_pages(files[0]) if len(files) == 1 else 1
    count, title = len(files) * pages, "the image files" if len(files) > 1 else files[0].name
    picks = np.random.default_rng(0).permutation(len(files))[:SIZE_SAMPLE]
    shapes, damaged = _try_each(image_files.upright_shape, [files[pick] for pick in picks])
    if not shapes:
        raise damaged[0][1]
    stored = pixels.common_shape(shapes)
    shape = pixels.within(stored, resolution or limits.working_shape(count, stored))
    limits.check_faces(title, count, shape)

    def covering(full: Shape) -> Shape:
        scale = max(shape[0] / full[0], shape[1] / full[1])
        return ceil(full[0] * scale - 1e-9), ceil(full[1] * scale - 1e-9)

    def decode(file: File) -> list[tuple[Array, bool, bool]]:
        decoded = (
            image_files.decode_pages(file, covering)
            if pages > 1
            else [image_files.decode(file, covering)]
        )
        return [
            (pixels.cropped_to(image, shape), image.dtype == np.uint16, full != stored)
            for image, full in decoded
        ]

    step = min(64, max(1, BATCH_BYTES * len(files) // max(1, sum(file.size for file in files))))
    batches = [files[start : start + step] for start in range(0, len(files), step)]
    outcomes = list(in_threads(partial(_try_each, decode), batches, reporter))
    _refuse_damaged([fault for _, faults in outcomes for fault in faults], len(files))
    results = [page for sound, _ in outcomes for file in sound for page in file]
    images, is_deep, is_odd = zip(*results, strict=True)

    notes = [f"{sum(is_odd):,} of another size cropped and scaled to match"] * any(is_odd)
    if any(is_deep) and not all(is_deep):
        images = tuple(im / 257 if deep else im for im, deep in zip(images, is_deep, strict=True))
        notes.append(f"{sum(is_deep):,} of 16 bits brought to the 8-bit scale of the rest")
    vectors = pixels.narrowed(np.stack(images).reshape(count, -1))
    names = [file.name for file in files] * pages
    columns = {"names": np.array(names), **naming.columns_from_paths([*map(_bare, names)])}
    return [
        Variable("", title, vectors, Layout(shape), stored, ", ".join(notes)),
        *(Variable("", key, values) for key, values in columns.items()),
    ]


def _try_each(
    work: Callable[[File], Result], files: list[File]
) -> tuple[list[Result], list[Fault]]:
    """Carry on past damaged files, so that one message can name them all."""
    results, faults = [], []
    for file in files:
        try:
            results.append(work(file))
        except DataError as error:
            faults.append((file.name, error))
    return results, faults


def _refuse_damaged(faults: list[Fault], total: int) -> None:
    if not faults:
        return
    (_, first), *rest = faults
    if len(faults) == total or isinstance(first, TooLarge):
        raise first
    names = ", ".join(name for name, _ in rest[:NAMED_FAULTS]) + ", ..." * (
        len(rest) > NAMED_FAULTS
    )
    others = f" {len(rest):,} more cannot be read: {names}." * bool(rest)
    raise DataError(
        f"{first}{others} Or remove {'them' if rest else 'it'}: the other "
        f"{total - len(faults):,} images are sound."
    ) from first


def _without_strays(files: list[File], left_out: LeftOut) -> list[File]:
    """A few pictures beside the folders that hold all the rest are previews, not faces."""
    top = min(file.name.count("/") for file in files)
    strays = [file.name for file in files if file.name.count("/") == top]
    if len(strays) > STRAY_SHARE * len(files) or len({*map(posixpath.dirname, strays)}) > 1:
        return files
    left_out += [(name, "a picture outside the folders that hold the faces") for name in strays]
    return [file for file in files if file.name.count("/") > top]


def _bare(name: str) -> str:
    return posixpath.splitext(name)[0] if formats.has_image_suffix(name) else name
