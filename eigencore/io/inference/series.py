"""Many files with one face or one person in each -> one array, labelled by their paths."""

import posixpath
import re
from collections import Counter, defaultdict

import numpy as np

from eigencore.images import Array
from eigencore.io import naming
from eigencore.io.contents import Variable
from eigencore.io.inference.arrangement import is_one_photo
from eigencore.io.inference.layout import MIN_PIXELS, roughness
from eigencore.io.path_labels import columns_from_paths

MIN_FILES = 3
_BATCH = re.compile(r"(.*(batch|part|chunk|shard|fold)|faces|images|data|x)[\W_]*\d+", re.I)


def join_series(variables: list[Variable]) -> list[Variable]:
    """The same variables, but with the faces of such a series, and their labels, joined."""
    arrays = [v for v in variables if v.values.dtype.kind != "U" and v.values.size >= MIN_PIXELS]
    sizes = Counter[str]()
    for array in arrays:
        sizes[array.key] += array.values.size
    arrays = [v for v in arrays if v.key == sizes.most_common(1)[0][0] and v.layout is None]
    if len(arrays) < MIN_FILES or not (stacks := _stacks(arrays)):
        return variables
    paths, counts = [posixpath.splitext(file)[0] for file in stacks], [*map(len, stacks.values())]
    stems = [*map(posixpath.basename, paths)]
    # A saved workspace, or the parts of a split, are not people.
    is_workspace = any(stem.lower() in ("x", "data", "faces", "mean") for stem in stems)
    is_few = len(stems) < 10 and (is_workspace or 3 * max(counts) > 2 * sum(counts))
    if len(stems) < MIN_FILES or is_few or (len(stems) == 3 and any(map(naming.role, stems))):
        return variables

    columns = {"names": np.array([*stacks]), **columns_from_paths(paths)}
    if max(counts) > 1 and not all(map(_BATCH.fullmatch, stems)):
        parts = {key: columns.pop(key) for key in [*columns] if key.startswith("file names")}
        columns |= {"file names": np.array(stems), **parts}
    columns = {key: column.repeat(counts) for key, column in columns.items()}
    inside = defaultdict(list)
    for variable in variables:
        if variable.file in stacks and variable.key != arrays[0].key:
            inside[variable.key].append(variable.values)
    for key, vectors in inside.items():
        if [vector.shape for vector in vectors] == [(count,) for count in counts]:
            columns[key] = np.concatenate(vectors)
    return [
        Variable("", f"{len(stacks):,} files of faces", np.concatenate([*stacks.values()])),
        *(Variable("", key, column) for key, column in columns.items()),
        *(variable for variable in variables if variable.file not in stacks),
    ]


def _stacks(arrays: list[Variable]) -> dict[str, Array]:
    """Each file's faces along a first axis, for the files that are like the typical one."""
    typical = sorted((v.values for v in arrays), key=np.size)[len(arrays) // 2]
    if typical.ndim == 1:  # one row alone is too little to judge
        views = {0: np.array([v.values for v in arrays[:50] if v.values.shape == typical.shape])}
    elif typical.ndim == 4 or is_one_photo(typical):
        views = {0: typical.reshape(-1, *typical.shape[-3:])}
    else:
        views = {0: typical, -1: np.moveaxis(typical, -1, 0)}
        views |= {1: typical[None]} if typical.ndim == 2 else {}  # one image
    grey = {axis: view[..., 1] if view.ndim == 4 else view for axis, view in views.items()}
    axis = min(views, key=lambda axis: roughness(grey[axis]))
    if not len(views[axis]) or roughness(grey[axis]) == np.inf:
        return {}
    shape, stacks = views[axis].shape[1:], {}
    for array in arrays:
        values = array.values
        stack = values[None] if values.shape == shape else np.moveaxis(values, min(axis, 0), 0)
        if stack.shape[1:] == shape and values.dtype.kind == typical.dtype.kind:
            stacks[array.file] = stack
    return stacks
