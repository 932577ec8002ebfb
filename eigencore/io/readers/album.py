"""Many image files -> one stack at a common size, with the labels that their paths give."""

import posixpath
from collections.abc import Callable, Container, Iterable, Iterator
from functools import partial
from itertools import batched
from pathlib import PurePosixPath

import numpy as np

from eigencore.errors import DataError
from eigencore.faces import Layout
from eigencore.images import Array, Shape
from eigencore.io import limits, naming, pixels
from eigencore.io._workers import Report, in_threads
from eigencore.io.contents import IMAGE_FILES, LeftOut, Variable
from eigencore.io.errors import TooLarge
from eigencore.io.gathering import formats
from eigencore.io.gathering.files import File
from eigencore.io.path_labels import columns_from_paths
from eigencore.io.readers.image import Picture, decode
from eigencore.photo import alignment, copies

SIZE_SAMPLE = 24  # how many headers tell what to expect of the rest
BATCH_BYTES = 2**18
STRAY_SHARE = 0.05
NAMED_FAULTS = 10
# Why a picture that may well show a face gave none.
NO_FACE = "a photo with no face in it"
STRAY = "a picture outside the folders that hold the faces"
UNALIGNED_GROUP = "a group photo, among pictures that are not aligned"


def read_album(
    files: list[File],
    resolution: Shape | None,
    colour: bool,
    align: bool | None,
    report: Report,
    left_out: LeftOut,
) -> list[Variable]:
    """The faces, then their names and the columns that their paths give."""
    files = _without_strays(files, left_out)
    title = IMAGE_FILES if len(files) > 1 else files[0].name
    sample = _sample(files, SIZE_SAMPLE)
    headers = _each(lambda file: decode(file, lambda _: 0, colour), sample, strict=False)
    count = round(len(files) * len(headers) / len(sample))
    channels = max((header.pixels.shape[2:] for header in headers), default=())

    def working_shape(stored: Shape) -> Shape:
        shape = pixels.within(stored, resolution or limits.working_shape(count, stored + channels))
        limits.check_faces(title, count, shape + channels)
        return shape

    # Most datasets are of one size and format, and take a single pass.
    pictures: list[Picture] = []
    if not align and count > 1 and _is_uniform(headers):
        stored = headers[0].shape
        pictures = _each(partial(_cropped, working_shape(stored), colour), files, report)
    if not _is_uniform(pictures):
        thumbnails = _each(_thumbnails, files, lambda share: report(0.3 * share))
        lesser = copies.find_copies(thumbnails)
        left_out += [(name, f"another copy of {best}") for name, best in lesser.items()]
        shapes = {one.name: one.shape for one in thumbnails if one.name not in lesser}
        kept = {*shapes, *(page.rpartition("#")[0] for page in shapes)}
        files, count = [file for file in files if file.name in kept], len(shapes)
        if align is None and (len(set(shapes.values())) > 1 or count == 1):
            sample = _sample(files, alignment.SAMPLE)
            align = alignment.need_aligning(
                (next(_searched(f)).pixels for f in sample), len(sample)
            )
        stored = alignment.ALIGNED_SHAPE if align else pixels.common_shape([*shapes.values()])
        if not align:
            groups = {n for n, shape in shapes.items() if shape != stored and _is_group(n)}
            left_out += [(name, UNALIGNED_GROUP) for name in groups]
            shapes = {name: shape for name, shape in shapes.items() if name not in groups}
        read = partial(_aligned, _in_folders(files)) if align else _cropped
        work = partial(read, working_shape(stored), colour)
        pictures = _each(work, files, lambda share: report(0.3 + 0.7 * share))
        pictures = [picture for picture in pictures if picture.page in shapes]
        seen = {picture.page for picture in pictures}
        left_out += [(name, NO_FACE) for name in shapes if name not in seen]
    if not pictures:
        raise DataError(
            f"No face was found in {title}. Use photos from the front, or do not align."
        )

    notes = ["found in the photos and aligned by the eyes"] if align else []
    if not align and (odd := sum(picture.shape != stored for picture in pictures)):
        notes.append(f"{odd:,} of another size cropped and scaled to match")
    if 0 < (deep := sum(picture.is_deep for picture in pictures)) < len(pictures):
        pictures = [p._replace(pixels=p.pixels / 257) if p.is_deep else p for p in pictures]
        notes.append(f"{deep:,} of 16 bits brought to the 8-bit scale of the rest")
    images = pixels.stacked([picture.pixels for picture in pictures])
    layout = Layout(images.shape[1:3], channels="grey" if images.ndim == 3 else "interleaved")
    vectors = pixels.narrowed(images.reshape(len(images), -1))
    return [
        Variable("", title, vectors, layout, stored, ", ".join(notes), aligned=bool(align)),
        *(Variable("", key, values) for key, values in _columns(pictures).items()),
    ]


def _cropped(shape: Shape, colour: bool, file: File) -> Iterator[Picture]:
    for picture in decode(file, lambda full: max(shape[0] / full[0], shape[1] / full[1]), colour):
        yield picture._replace(pixels=pixels.cropped_to(picture.pixels, shape))


def _aligned(
    portraits: Container[str], shape: Shape, colour: bool, file: File
) -> Iterator[Picture]:
    for photo in _searched(file, colour):
        is_reduced = photo.pixels.shape[:2] != photo.shape
        whole = (lambda: next(decode(file, lambda _: 1, colour)).pixels) if is_reduced else None
        faces = alignment.aligned_faces(photo.pixels, shape, file.name in portraits, whole)
        for number, face in enumerate(faces, 1):
            yield photo._replace(pixels=face, face=f"#{number}" if len(faces) > 1 else "")


def _searched(file: File, colour: bool = False) -> Iterator[Picture]:
    return decode(file, lambda full: alignment.SEARCHED_SIDE / max(full), colour)


def _thumbnails(file: File) -> Iterator[copies.Thumbnail]:
    for p in decode(file, lambda full: copies.DECODED_SIDE / min(full), colour=True):
        yield copies.Thumbnail.of(p.page, p.pixels, p.shape, p.format, p.is_deep)


def _each[Result](
    work: Callable[[File], Iterable[Result]],
    files: list[File],
    report: Report | None = None,
    strict: bool = True,
) -> list[Result]:
    """All that the files give. It carries on past damaged ones, so as to name them together."""
    faults: dict[str, DataError] = {}

    def do_batch(batch: Iterable[File]) -> list[Result]:
        results: list[Result] = []
        for file in batch:
            try:
                results += work(file)
            except DataError as error:
                faults[file.name] = error
        return results

    step = min(64, max(1, BATCH_BYTES * len(files) // max(1, sum(file.size for file in files))))
    batches = list(batched(files, step, strict=False))
    done = list(in_threads(do_batch, batches, report))
    if not faults or not strict:
        return [result for batch in done for result in batch]
    first, *rest = sorted(faults, key=naming.natural_key)
    if len(faults) == len(files) or isinstance(faults[first], TooLarge):
        raise faults[first]
    names = ", ".join(rest if len(rest) <= NAMED_FAULTS else [*rest[:NAMED_FAULTS], "..."])
    more = f"{len(rest):,} more cannot be read: {names}. Or remove them" if rest else "Or remove it"
    raise DataError(
        f"{faults[first]} {more}: the other {len(files) - len(faults):,} images are sound."
    )


def _without_strays(files: list[File], left_out: LeftOut) -> list[File]:
    """A few pictures beside the folders that hold all the rest are previews, not faces."""
    top = min(file.name.count("/") for file in files)
    strays = [file.name for file in files if file.name.count("/") == top]
    homes = {*map(posixpath.dirname, strays)}
    if len(strays) > STRAY_SHARE * len(files) or len(homes) > 1:
        return files
    beside = {file.name.split("/")[top - 1] for file in files} if top else set()
    if len(strays) > 1 and sum(not naming.role(folder) for folder in beside) > 3:
        return files  # theirs is one more person's folder
    previews = {name for name in strays if not _is_group(name)}
    left_out += [(name, STRAY) for name in previews]
    return [file for file in files if file.name not in previews]


def _is_group(path: str) -> bool:
    return naming.means_group(PurePosixPath(path).stem)


def _columns(pictures: list[Picture]) -> dict[str, Array]:
    """A file's path speaks for all its pages, but names nobody in a group photo."""
    rows = {name: row for row, name in enumerate(dict.fromkeys(p.file for p in pictures))}
    names = [naming.without_number(name) for name in rows]
    paths = [posixpath.splitext(n)[0] if formats.has_image_suffix(n) else n for n in names]
    of_files = columns_from_paths(paths)
    if len(rows) > 1 and all(picture.page != picture.file for picture in pictures):
        of_files["stacks"] = np.array(paths)
    row, in_group = [rows[p.file] for p in pictures], np.array([p.face != "" for p in pictures])
    columns = {"names": np.array([picture.page + picture.face for picture in pictures])}
    for key, values in of_files.items():
        columns[key] = values[row] if key == "split" else np.where(in_group, "", values[row])
    return {key: values for key, values in columns.items() if (values != "").any()}


def _in_folders(files: list[File]) -> set[str]:
    """The names of the files that lie in a person's folder."""
    names = [file.name for file in files]
    people = columns_from_paths(names).get("folders", ())
    filed = (name for name, who in zip(names, people, strict=False) if who in name.split("/")[:-1])
    own_names = {name: posixpath.splitext(name)[0].split("/")[-2:] for name in filed}
    return {name for name, own in own_names.items() if not any(map(naming.means_nobody, own))}


def _is_uniform(pictures: list[Picture]) -> bool:
    return len({(picture.shape, picture.format) for picture in pictures}) == 1


def _sample(files: list[File], count: int) -> list[File]:
    return [files[pick] for pick in np.random.default_rng(0).permutation(len(files))[:count]]
