"""The ways in: hand each file to its reader."""

import posixpath
import warnings
import zipfile
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from math import inf

import numpy as np

from eigencore.errors import DataError
from eigencore.faces import Faces, Order
from eigencore.images import Array, Shape
from eigencore.io import naming, pixels
from eigencore.io._isolation import isolated
from eigencore.io._workers import Progress, Report, Reporter
from eigencore.io.contents import IMAGE_FILES, Contents, LeftOut, Variable
from eigencore.io.errors import NotData, TooLarge, decoding
from eigencore.io.gathering import formats
from eigencore.io.gathering.files import File, Gathering, Source, as_file, source_name
from eigencore.io.inference.interpretation import Reading, interpret
from eigencore.io.inference.series import join_series
from eigencore.io.limits import Budget, FaceBudget
from eigencore.io.readers import album, exported
from eigencore.io.readers import image as image_files
from eigencore.io.readers.frames import read_parquet, read_workbook
from eigencore.io.readers.matlab import read_hdf5, read_mat
from eigencore.io.readers.npy import PICKLED, read_npy, read_npz
from eigencore.io.readers.tables import Stored, Table, read_table
from eigencore.io.readers.text import printed_array, read_text
from eigencore.io.readers.variables import variables_of

type Sources = Source | Sequence[Source]

# The libraries behind these can crash or hang on a damaged file, so they run in a child process.
_NATIVE_READERS = {
    "mat": (read_mat, "a MATLAB file"),
    "hdf5": (read_hdf5, "an HDF5 file"),
    "parquet": (read_parquet, "a Parquet file"),
    "workbook": (read_workbook, "a spreadsheet"),
}


def load(
    *sources: Sources,
    resolution: Shape | None = None,
    progress: Progress | None = None,
    colour: bool = False,
    align: bool | None = None,
    variable: str | None = None,
    labels: str | bool | None = None,
    shape: Shape | None = None,
    order: Order | None = None,
    upside_down: bool | None = None,
    faces_axis: int | None = None,
) -> Faces:
    """The faces in these paths, folders, archives or open binary files, with their labels.

    resolution: a (height, width) to fit within. Larger faces are reduced, in proportion.
    progress: called as `progress(fraction, text)`, from this thread, up to ten times a second.
    colour: keep RGB where the files have it, so that `images` is (n, h, w, 3), not (n, h, w).
    align: whether to find the faces in image files and align them by the eyes. By default that
        is done only for photos of mixed sizes whose faces do not fill the frame.

    The rest are worked out from the files, so give one only to correct that:

    variable: the name of the array that holds the faces, where there are several.
    labels: the name of the variable, column or file that holds the labels, or False for none.
    shape: the (height, width) of one upright face.
    order: "C" if each face is stored row by row, or "F" if column by column, as in MATLAB.
    upside_down: whether each face's bottom row is stored first.
    faces_axis: the axis along which one face follows another: 0 for rows, or -1 for columns.

    Bad input raises `DataError`. A warning names any faces or labels that had to be left out.

    >>> import io, eigencore as ec
    >>> np.save(file := io.BytesIO(), ec.sample().vectors)
    >>> ec.load(file, resolution=(56, 46)).images.shape
    (400, 56, 46)
    """
    contents = read(*sources, resolution=resolution, progress=progress, colour=colour, align=align)
    reading = interpret(
        contents,
        variable=variable,
        labels=labels,
        shape=shape,
        order=order,
        upside_down=upside_down,
        faces_axis=faces_axis,
    )
    for loss in _losses(contents, reading, variable, labels):
        warnings.warn(loss, stacklevel=2)
    return reading.faces


def read(
    *sources: Sources,
    resolution: Shape | None = None,
    progress: Progress | None = None,
    colour: bool = False,
    align: bool | None = None,
) -> Contents:
    """Parse the files once, for `interpret`. The keywords are those of `load`.

    An open file's `name` may be a relative path, such as "faces/s1/1.pgm", as in a zip.
    """
    resolution = pixels.checked_shape("resolution", resolution)
    groups = (s if isinstance(s, Sequence) and not isinstance(s, str) else [s] for s in sources)
    given: list[Source] = [source for group in groups for source in group]
    if not given:
        raise DataError(f"No files were given. {formats.WHAT_LOADS}")
    reporter = Reporter(progress)
    with Gathering() as gathering:
        reporter.begin("Opening the files", 0)
        files, left_out = gathering.gather(given), gathering.left_out
        reporter.total = sum(file.size for file in files)
        is_image = {file: image_files.is_image(file) for file in files}
        images = [file for file in files if is_image[file]]

        budget = Budget() if resolution else FaceBudget(colour)
        variables: list[Variable] = []
        for file in (file for file in files if not is_image[file]):
            reporter.begin(f"Reading {file.name}", file.size)
            try:
                variables += _variables(file, budget, reporter.report, left_out)
            except DataError as error:
                reason = _reason_to_leave_out(file, error, has_images=len(images) > 1)
                if len(files) == 1 or not reason:
                    raise
                left_out.append((file.name, reason))
        if images:
            reporter.begin(f"Reading {len(images):,} images", sum(file.size for file in images))
            variables += album.read_album(
                images, resolution, colour, align, reporter.report, left_out
            )
        else:
            variables = join_series(variables)
    for variable in variables:
        variable.values.flags.writeable = False
    left_out.sort(key=lambda entry: naming.natural_key(entry[0]))
    return Contents(_name(given, files), tuple(variables), tuple(left_out), resolution, colour)


def read_arrays(source: Source, most_mb: int | None = None) -> dict[str, Array]:
    """The numeric arrays of one file of arrays or one table, just as they are stored.

    A file's only array is named after the file. Text gives float64, squeezed as by `loadtxt`.
    Arrays of more than `most_mb` megabytes in all are refused from their headers.
    """
    file, arrays = as_file(source), {}
    for key, array in _parse(file, Budget(most_mb)).items():
        if isinstance(array, Table) and array.numbers.size:
            array = np.atleast_1d(array.numbers.astype(float).squeeze())
        if isinstance(array, np.ndarray) and array.dtype.kind in "buifc":
            arrays[key or posixpath.splitext(file.name)[0]] = array
    if not arrays:
        raise DataError(f"{file.name} holds no array of numbers. Save one with numpy.save.")
    return arrays


def open_grey(source: Source, *, longest: int | None = None) -> Array:
    """`open_photo`, always in grey."""
    return open_photo(source, longest=longest)


def open_photo(source: Source, *, longest: int | None = None, colour: bool = False) -> Array:
    """One image file as upright bytes, reduced so that no side exceeds `longest`.

    The shape is (h, w), or (h, w, 3) with `colour=True` where the file has colour.
    """
    box = pixels.checked_shape("longest", None if longest is None else (longest, longest))
    pages = image_files.decode(as_file(source), lambda full: (longest or inf) / max(full), colour)
    image, shape = (first := next(pages)).pixels, first.shape
    if image.dtype == np.uint16:
        image = np.rint(image / 257)
    elif image.dtype != np.uint8:  # 32-bit files have no agreed white
        image = np.nan_to_num(image.astype(float), posinf=0, neginf=0)
        image = np.rint((image - image.min()) * 255 / (np.ptp(image) or 1))
    return np.array(pixels.cropped_to(image.astype(np.uint8), pixels.within(shape, box)), order="C")


def _losses(
    contents: Contents, reading: Reading, variable: str | None, labels: str | bool | None
) -> Iterator[str]:
    """The faces and labels that were left out, other than by the caller's own choice."""
    unused = {name for name, _ in reading.left_out[len(contents.left_out) :]}
    others = sorted({a.title for a in contents.arrays if (a.file or IMAGE_FILES) in unused})
    if others and variable is None:
        yield (
            f"Loaded {reading.variable} and left out {', '.join(others)}: matrices combine only "
            "when named as a train/test pair. Choose with variable=, or save them as one array."
        )
    for reason in (album.NO_FACE, album.STRAY, album.UNALIGNED_GROUP):
        if names := [name for name, why in contents.left_out if why == reason]:
            more = f" and {len(names) - 5:,} more" if len(names) > 5 else ""
            yield f"Left out as {reason}: {', '.join(names[:5])}{more}."
    if labels is None and reading.labels is None:
        for name, reason in contents.left_out:
            if reason == PICKLED and naming.means_labels(name.rpartition(": ")[2]):
                advice = "To load these labels, save them as array.astype(str)."
                yield f"{name} holds {reason}. {advice}"


def _name(given: list[Source], files: list[File]) -> str:
    """The one source, the folder that a browser sent, or else the largest of the files."""
    if len(given) == 1 or not files:
        return source_name(given[0])
    names = (str(getattr(source, "name", "")) for source in given)
    folders = {name.rpartition("/")[0].split("/")[0] for name in names}
    if len(folders) == 1 and (folder := folders.pop()).strip("."):
        return folder
    largest = max(files, key=lambda file: file.size)
    return f"{posixpath.basename(largest.name)} and {len(given) - 1:,} more"


def _variables(file: File, budget: Budget, report: Report, left_out: LeftOut) -> list[Variable]:
    stored = _parse(file, budget, report)
    if exported.is_model(stored):
        raise NotData(file.name, "a saved model, not a dataset", "Load the faces it was fitted to.")
    with decoding(file.name, "an array"):
        if exported.FORMAT_KEY in stored:
            return exported.dataset_variables(file.name, stored)
        return list(variables_of(file.name, stored, left_out))


def _parse(file: File, budget: Budget, report: Report | None = None) -> Stored:
    head = file.read(formats.HEAD)
    formats.refuse_impostor(file.name, head)
    kind: str = formats.identify(head)
    if kind in ("npy", "zip"):
        with decoding(file.name, f"a .{kind} file"), file.open() as stream:
            if kind == "npy":
                return read_npy(file.name, stream, file.size, budget)
            if (kind := formats.zip_holds(zipfile.ZipFile(stream).namelist())) == "arrays":
                return read_npz(file.name, stream, budget)
    if head.startswith((b"PK", b"\xd0\xcf")) and formats.suffix(file.name) in (".xls", ".ods"):
        kind = "workbook"
    if kind in _NATIVE_READERS:
        reader, what = _NATIVE_READERS[kind]
        with decoding(file.name, what):
            work = partial(_read_in_child, reader, file.seekable(), budget)
            stored, budget.spent = isolated(work, file.size)
        return stored
    if kind:
        raise NotData(file.name, "a document or an archive", formats.WHAT_LOADS)
    Budget().spend(file.name, file.size)
    try:
        text = read_text(file)
    except NotData as error:
        if formats.suffix(file.name) in formats.DATA_SUFFIXES:  # too important to leave out
            raise DataError(str(error)) from error
        raise
    if (array := printed_array(file.name, text)) is not None:
        return {"": array}
    with decoding(file.name, "a table"):
        return {"": read_table(file.name, text, budget, report)}


def _read_in_child(reader: Callable[..., Stored], file: File, budget: Budget) -> tuple[Stored, int]:
    with file.open() as stream:
        return reader(file.name, stream, budget), budget.spent


def _reason_to_leave_out(file: File, error: DataError, has_images: bool) -> str | None:
    """Why an unreadable file can be left out, if nothing suggests that it held the data."""
    if isinstance(error, TooLarge) or naming.means_labels(posixpath.basename(file.name)):
        return None
    if isinstance(error, NotData):
        return error.reason
    is_data = formats.suffix(file.name) in formats.DATA_SUFFIXES or file.kind
    return "neither an image nor a table" if has_images or not is_data else None
