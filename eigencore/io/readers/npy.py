"""NumPy's .npy and .npz files. Nothing is unpickled."""

import zipfile
from math import prod
from typing import IO

import numpy as np
from numpy.lib import format as npy_format

from eigencore.errors import DataError
from eigencore.io.limits import Budget
from eigencore.io.readers.tables import Stored

PICKLED = "pickled objects, which are never opened"  # the reason for leaving an array out


class _Pickled(DataError):
    """An array of Python objects."""


def read_npy(name: str, stream: IO[bytes], size: int, budget: Budget) -> Stored:
    _check_header(name, stream, size, budget)
    return {"": npy_format.read_array(stream, allow_pickle=False)}


def read_npz(name: str, stream: IO[bytes], budget: Budget) -> Stored:
    """Every array by name. Pickled ones are left out, unless nothing else could be faces."""
    with zipfile.ZipFile(stream) as archive:
        safe, pickled = {}, {}
        for member in archive.infolist():
            key = member.filename.removesuffix(".npy")
            try:
                _check_header(f"{name}: {key}", archive.open(member), member.file_size, budget)
                safe[key] = member
            except _Pickled as error:
                pickled[key] = error
        arrays = {key: npy_format.read_array(archive.open(safe[key])) for key in safe}
    if pickled and not any(array.ndim > 1 for array in arrays.values()):
        raise pickled.popitem()[1]
    return {**arrays, **dict.fromkeys(pickled, PICKLED)}


def _check_header(name: str, stream: IO[bytes], size: int, budget: Budget) -> None:
    """Refuse what the header alone shows to be unreadable, and rewind."""
    is_old = npy_format.read_magic(stream) == (1, 0)
    read_header = npy_format.read_array_header_1_0 if is_old else npy_format.read_array_header_2_0
    shape, by_columns, dtype = read_header(stream)
    if np.dtype(dtype).hasobject:
        raise _Pickled(
            f"{name} holds pickled Python objects, which are never opened because they can run "
            "code. Save a plain array: array.astype(float) for pixels, array.astype(str) for names."
        )
    budget.admit(name, shape, dtype.itemsize)
    present, expected = size - stream.tell(), prod(shape) * dtype.itemsize
    if present < expected:
        line, count = ("column", shape[-1]) if by_columns else ("row", (*shape, 1)[0])
        raise DataError(
            f"{name} is cut off in {line} {present * count // expected + 1} of {count}. "
            "Download or save it again."
        )
    stream.seek(0)
