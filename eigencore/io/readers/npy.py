"""NumPy's .npy and .npz files. Nothing is unpickled."""

import zipfile
from math import prod
from typing import IO

import numpy as np
from numpy.lib import format as npy_format

from eigencore.errors import DataError
from eigencore.images import Array
from eigencore.io.contents import LeftOut
from eigencore.io.errors import NotData, decoding
from eigencore.io.gathering.files import File
from eigencore.io.gathering.formats import is_npz
from eigencore.io.limits import Budget


class _Pickled(DataError):
    """An array of Python objects."""


def read_npy(file: File, budget: Budget) -> Array:
    with decoding(file.name, "a NumPy array"), file.open() as stream:
        _check_header(file.name, stream, file.size, budget)
        return npy_format.read_array(stream, allow_pickle=False)


def read_npz(file: File, budget: Budget, left_out: LeftOut) -> dict[str, Array]:
    """Every array by name. Pickled ones are left out, unless nothing else could be faces."""
    with decoding(file.name, "a .npz file"), file.open() as raw, zipfile.ZipFile(raw) as archive:
        if not is_npz(archive.namelist()):
            raise NotData(file.name, "a spreadsheet, document or archive", "Save the table as CSV.")
        safe, refusal = {}, None
        for member in archive.infolist():
            key = member.filename.removesuffix(".npy")
            try:
                with archive.open(member) as stream:
                    _check_header(f"{file.name}: {key}", stream, member.file_size, budget)
                safe[key] = member
            except _Pickled as error:
                refusal = error
                left_out.append((f"{file.name}: {key}", "pickled objects, which are never opened"))
        arrays = {}
        for key, member in safe.items():
            with archive.open(member) as stream:
                arrays[key] = npy_format.read_array(stream, allow_pickle=False)
    if refusal and not any(array.ndim > 1 for array in arrays.values()):
        raise refusal
    return arrays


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
