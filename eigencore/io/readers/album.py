"""Many image files -> one stack at a common size, with the labels that their paths give."""

import posixpath
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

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
from eigencore.io.readers.image import Picture, decode
from eigencore.photo import alignment, find_faces

SIZE_SAMPLE = 24  # how many headers tell what to expect of the rest
BATCH_BYTES = 2**18
STRAY_SHARE = 0.05
NAMED_FAULTS = 10


def read_album(
    files: list[File],
    resolution: Shape | None,
    reporter: Reporter,
    left_out: LeftOut,
    *,
    colour: bool = False,
    align: bool | None = None,
) -> list[Variable]:
    """The faces, then their names and the columns that their paths give."""
    files = _without_strays(files, left_out)
    title = "the image files" if len(files) > 1 else files[0].name
    try:
        headers = _each(lambda file: decode(file, lambda _: 0, colour), _sample(files, SIZE_SAMPLE))
    except DataError:  # go through them all, to name every damaged file
        headers = _each(lambda file: decode(file, lambda _: 1e-9, colour), files, reporter)
    count = round(len(files) * len(headers) / len({header.file.name for header in headers}))
    channels = max(header.pixels.shape[2:] for header in headers)

    def working_shape(stored: Shape) -> Shape:
        shape = pixels.within(stored, resolution or limits.working_shape(count, stored + channels))
        limits.check_faces(title, count, shape + channels)
        return shape

    def cropped(file: File, shape: Shape) -> Iterable[Picture]:
        for picture in decode(file, lambda full: max(np.divide(shape, full)), colour):
            yield replace(picture, pixels=pixels.cropped_to(picture.pixels, shape))

    stored, pictures = headers[0].shape, headers
    if is_plain := not align and count > 1 and _is_uniform(headers):
        pictures = _each(partial(cropped, shape=working_shape(stored)), files, reporter)
    if not (is_plain and _is_uniform(pictures)):
        kept = _survey(files, _part(reporter, 0, 0.2))
        files, count = [*{id(p.file): p.file for p in kept}.values()], len(kept)
        shapes, pictures = [picture.shape for picture in kept], []
        if align is None and (len(set(shapes)) > 1 or count == 1):
            align = alignment.needs_aligning(_each(_framing, _sample(files, alignment.SAMPLE)))
        stored = alignment.ALIGNED_SHAPE if align else pixels.common_shape(shapes)
        read = partial(_aligned, colour=colour, in_folders=_in_folders(files)) if align else cropped
        pictures = _each(partial(read, shape=working_shape(stored)), files, _part(reporter, 0.2, 1))
        found = {picture.file.name for picture in pictures}
        left_out += [(f.name, "a photo with no face") for f in files if f.name not in found]
        if not pictures:
            raise DataError(
                f"No face was found in {title}. Use photos that show the face from the front, or "
                "load them without aligning."
            )

    images, notes = _stacked(pictures)
    if align:
        notes.insert(0, "each found in its photo and aligned by the eyes")
    elif odd := sum(picture.shape != stored for picture in pictures):
        notes.insert(0, f"{odd:,} of another size cropped and scaled to match")
    layout = Layout(images.shape[1:3], channels="grey" if images.ndim == 3 else "interleaved")
    vectors = pixels.narrowed(images.reshape(len(images), -1))
    return [
        Variable("", title, vectors, layout, stored, ", ".join(notes), aligned=bool(align)),
        *(Variable("", key, values) for key, values in _columns(pictures).items()),
    ]


def _each(
    work: Callable[[File], Iterable[Result]], files: list[File], reporter: Reporter | None = None
) -> list[Result]:
    """All that the files give. It carries on past damaged ones, so as to name them together."""
    faults: dict[str, DataError] = {}

    def do_batch(batch: list[File]) -> list[Result]:
        results: list[Result] = []
        for file in batch:
            try:
                results += work(file)
            except DataError as error:
                faults[file.name] = error
        return results

    step = min(64, max(1, BATCH_BYTES * len(files) // max(1, sum(file.size for file in files))))
    batches = [files[start : start + step] for start in range(0, len(files), step)]
    done = list(in_threads(do_batch, batches, reporter or Reporter()))
    if not faults:
        return [result for batch in done for result in batch]
    first, *rest = sorted(faults, key=naming.natural_key)
    if len(faults) == len(files) or isinstance(faults[first], TooLarge):
        raise faults[first]
    names = ", ".join(rest if len(rest) <= NAMED_FAULTS else [*rest[:NAMED_FAULTS], "..."])
    advice = (
        f"{len(rest):,} more cannot be read: {names}. Or remove them" if rest else "Or remove it"
    )
    sound = len(files) - len(faults)
    raise DataError(f"{faults[first]} {advice}: the other {sound:,} images are sound.")


def _without_strays(files: list[File], left_out: LeftOut) -> list[File]:
    """A few pictures beside the folders that hold all the rest are previews, not faces."""
    top = min(file.name.count("/") for file in files)
    strays = [file.name for file in files if file.name.count("/") == top]
    if len(strays) > STRAY_SHARE * len(files) or len({*map(posixpath.dirname, strays)}) > 1:
        return files
    left_out += [(name, "a picture outside the folders that hold the faces") for name in strays]
    return [file for file in files if file.name.count("/") > top]


def _survey(files: list[File], reporter: Reporter) -> list[Picture]:
    def small(file: File) -> Iterable[Picture]:
        for picture in decode(file, lambda full: 64 / min(full)):
            yield replace(picture, pixels=picture.pixels[:1, :1].copy())

    return _each(small, files, reporter)


def _framing(file: File) -> list[bool | None]:
    return [alignment.is_loosely_framed(next(decode(file, lambda full: 1000 / max(full))).pixels)]


def _aligned(file: File, shape: Shape, colour: bool, in_folders: set[str]) -> Iterable[Picture]:
    for picture in decode(file, lambda full: 1000 / max(full), colour):
        boxes = find_faces(picture.pixels)
        boxes = boxes[:1] if file.name in in_folders else alignment.in_reading_order(boxes)
        for number, box in enumerate(boxes, 1):
            face = alignment.align_face(picture.pixels, box, shape)
            yield replace(picture, pixels=face, page=number if len(boxes) > 1 else picture.page)


def _stacked(pictures: list[Picture]) -> tuple[Array, list[str]]:
    """The pixels on one scale, in colour if any of them has it, and a note of what that took."""
    images, notes = [picture.pixels for picture in pictures], []
    if 0 < (deep := sum(picture.is_deep for picture in pictures)) < len(pictures):
        images = [p.pixels / 257 if p.is_deep else p.pixels for p in pictures]
        notes.append(f"{deep:,} of 16 bits brought to the 8-bit scale of the rest")
    if any(image.ndim == 3 and (image != image[..., :1]).any() for image in images):
        return np.stack([im if im.ndim == 3 else np.dstack([im] * 3) for im in images]), notes
    return np.stack([image[..., 0] if image.ndim == 3 else image for image in images]), notes


def _columns(pictures: list[Picture]) -> dict[str, Array]:
    paths = [_bare(picture.file.name) for picture in pictures]
    columns = {"names": np.array([p.name for p in pictures]), **naming.columns_from_paths(paths)}
    if len(Counter(paths)) > 1 and all(picture.page for picture in pictures):
        columns["stacks"] = np.array(paths)
    return columns


def _in_folders(files: list[File]) -> set[str]:
    """The names of the files that lie in a person's folder."""
    people = naming.columns_from_paths([file.name for file in files]).get("folders", ())
    return {f.name for f, who in zip(files, people, strict=False) if who in f.name.split("/")[:-1]}


def _is_uniform(pictures: list[Picture]) -> bool:
    return len({(picture.shape, picture.format) for picture in pictures}) == 1


def _sample(files: list[File], count: int) -> list[File]:
    return [files[pick] for pick in np.random.default_rng(0).permutation(len(files))[:count]]


def _part(reporter: Reporter, start: float, end: float) -> Reporter:
    """Reports one pass over the files as this part of the whole."""
    part = Reporter(lambda share, _: reporter.report(start + share * (end - start)))
    part.total = 1
    part.begin("", 1)
    return part


def _bare(name: str) -> str:
    return posixpath.splitext(name)[0] if formats.has_image_suffix(name) else name
