"""MATLAB files: up to v7 through SciPy, and v7.3 (like any HDF5 file) through h5py.

Structs become dotted names, and cell arrays become object arrays of arrays.
"""

import struct
import zlib
from collections.abc import Iterator
from os import SEEK_END
from typing import IO, Any

import numpy as np

from eigencore.errors import DataError
from eigencore.images import Array
from eigencore.io.limits import Budget
from eigencore.io.readers.tables import Stored

_HEADER_BYTES = 128
_COMPRESSED = 15
_OPAQUE = "a MATLAB object, such as a table or a string array; save it as a matrix or a cellstr"


def read_mat(name: str, stream: IO[bytes], budget: Budget) -> Stored:
    from scipy.io import loadmat, whosmat
    from scipy.io.matlab import MatlabFunction, MatlabOpaque
    from scipy.sparse import issparse

    def flatten(key: str, value: Any) -> Iterator[tuple[str, Array | str]]:
        if isinstance(value, MatlabOpaque | MatlabFunction):
            yield key, _OPAQUE
        elif issparse(value):
            budget.admit(name, value.shape, value.dtype.itemsize)
            value.tocsc().check_format()  # toarray trusts the indices
            yield key, value.toarray()
        elif value.dtype.names:
            for field in value.dtype.names:
                cells = value[field]
                yield from flatten(f"{key}.{field}", cells.item() if cells.size == 1 else cells)
        else:
            yield key, value

    sizes = list(_unpacked_sizes(stream))
    budget.spend(name, sum(size for size, _ in sizes))
    if all(is_plain for _, is_plain in sizes):  # whosmat fails on objects
        for _, shape, _ in whosmat(stream):
            budget.admit(name, shape, itemsize=0)
    stored = {key: value for key, value in loadmat(stream).items() if not key.startswith("__")}
    return dict(pair for key, value in stored.items() for pair in flatten(key, value))


def read_hdf5(name: str, stream: IO[bytes], budget: Budget) -> Stored:
    import h5py

    def datasets(group: Any, prefix: str) -> Iterator[tuple[str, Any]]:
        for key in group:
            # Other links can lead to any file on this computer. "#" marks MATLAB's bookkeeping.
            if key.startswith("#") or not isinstance(group.get(key, getlink=True), h5py.HardLink):
                continue
            node = group[key]
            if "MATLAB_object_decode" in node.attrs or "MATLAB_sparse" in node.attrs:
                yield prefix + key, None
            elif isinstance(node, h5py.Group):
                yield from datasets(node, f"{prefix}{key}.")
            elif isinstance(node, h5py.Dataset) and node.shape is not None:
                yield prefix + key, admitted(node)

    def admitted(node: Any) -> Any:
        if node.external or node.is_virtual:
            raise DataError(f"{name} keeps its data in other files. Save it as one file.")
        budget.admit(name, node.shape, node.dtype.itemsize)
        return node

    def values(node: Any) -> Array:
        if "MATLAB_empty" in node.attrs:
            return np.empty(node[()] if 0 in node[()] else 0)
        if h5py.check_string_dtype(node.dtype):
            return np.array(node.asstr()[()], dtype=str)
        array = np.asarray(node[()])
        if is_matlab:
            array = array.T  # MATLAB writes column by column
        if h5py.check_ref_dtype(node.dtype):
            for place, reference in np.ndenumerate(array):
                cell = node.file[reference]
                is_array = isinstance(cell, h5py.Dataset)
                array[place] = values(admitted(cell)) if is_array else np.empty(0)
        elif node.attrs.get("MATLAB_class") == b"char":
            return np.array([row.astype("<u2").tobytes().decode("utf-16-le") for row in array])
        elif array.dtype.names == ("real", "imag"):
            return array["real"] + 1j * array["imag"]
        return array

    is_matlab = stream.read(6) == b"MATLAB"
    with h5py.File(stream) as root:
        nodes = dict(datasets(root, ""))  # checks every header before any values are read
        return {key: _OPAQUE if node is None else values(node) for key, node in nodes.items()}


def _unpacked_sizes(stream: IO[bytes]) -> Iterator[tuple[int, bool]]:
    """Each variable's bytes, cells included, which SciPy cannot tell without reading them, and
    whether it is a plain array."""
    length = stream.seek(0, SEEK_END)
    stream.seek(0)
    endian = "<" if stream.read(_HEADER_BYTES).endswith(b"IM") else ">"
    while tag := stream.read(8):
        kind, stored = struct.unpack(f"{endian}II", tag)
        end = stream.tell() + stored
        if end > length:
            raise EOFError(f"{end - length:,} bytes of a variable are missing")
        start = stream.read(min(stored, 1024))
        start = zlib.decompressobj().decompress(start, 20) if kind == _COMPRESSED else tag + start
        _, size, _, _, flags = struct.unpack_from(f"{endian}5I", start)
        yield size, flags & 0xFF < 16  # classes from 16 up are functions and objects
        stream.seek(end)
    stream.seek(0)
