"""Which of the other variables give the faces their labels, their names and their split."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from eigencore.errors import DataError
from eigencore.images import Array
from eigencore.io import naming
from eigencore.io.contents import Contents, Variable
from eigencore.io.gathering.formats import TEXT_SUFFIXES, has_image_suffix, suffix
from eigencore.io.inference.arrangement import Arrangement


@dataclass(frozen=True)
class Labelling:
    """One way to label the faces."""

    name: str
    values: Array
    is_likely: bool  # likely enough to be used unasked
    origins: tuple[Variable, ...] = ()


def counts(contents: Contents) -> frozenset[int]:
    """How many entries the likely labels have, which is likely the number of faces."""
    return frozenset(len(v.values) for v in _vectors(contents) if _is_meant_as_labels(contents, v))


def labellings(contents: Contents, parts: list[Arrangement]) -> list[Labelling]:
    """Every way to label a set of faces or a train/test pair, likeliest first."""
    if len(parts) == 1:
        return _of_part(contents, parts[0])
    train, test = (_of_part(contents, part) for part in parts)
    pairs = [
        (first, second)
        for first in train
        for second in test
        if naming.without_role(first.name) == naming.without_role(second.name)
    ]
    if not pairs and train and test and train[0].origins != test[0].origins:
        pairs = [(train[0], test[0])]
    joined = [
        Labelling(
            first.name if first.name == second.name else f"{first.name} + {second.name}",
            np.concatenate([first.values, second.values]),
            first.is_likely or second.is_likely,
            first.origins + second.origins,
        )
        for first, second in pairs
    ]
    count = sum(len(part.vectors) for part in parts)
    whole = [vector for vector in _vectors(contents) if len(vector.values) == count]
    return joined + [
        found for vector in whole for found in _direct(contents, vector, vector.values)
    ]


def check_none_is_lost(
    contents: Contents, parts: list[Arrangement], found: list[Labelling]
) -> None:
    """Refuse what was plainly meant as these faces' labels, but cannot be."""
    used = {origin for labelling in found for origin in labelling.origins}
    chosen = [part.variable for part in parts]
    others = [v for v in contents.variables if v.values.ndim > 1 and v not in chosen]
    counts = [len(part.vectors) for part in parts]
    for vector in _vectors(contents):
        values, is_alone = vector.values, _is_alone(contents, vector)
        is_meant = _is_meant_as_labels(contents, vector)
        is_explained = vector in used or any(len(values) in v.values.shape for v in others)
        is_mask = _as_mask(vector, values) is not None
        if not is_meant or is_explained or is_mask or (found and not is_alone):
            continue
        faces = " and ".join(variable.title for variable in chosen)
        if len(values) == sum(counts) and _as_labels(values) is None:
            raise DataError(
                f"{vector.title} has missing or fractional labels. Give a whole number or a name "
                "for each face, or load the faces without labels."
            )
        hint = " If its first row is a heading, delete it." * (len(values) == sum(counts) + 1)
        raise DataError(
            f"{vector.title} has {len(values):,} labels, but there are {sum(counts):,} faces in "
            f"{faces}. Give exactly one label for each face, or load the faces without labels."
            + hint
        )


def held_out(contents: Contents, part: Arrangement) -> Array:
    """True where a column such as FER2013's Usage holds a face out."""
    columns = sorted(_columns(contents, part), key=lambda column: _is_file_names(column[0]))
    for vector, values in columns:
        if (is_test := _as_mask(vector, values)) is None:
            if vector.verbatim or not _is_split(values):
                continue
            is_test = _marked_for_testing(vector, values)
        if not is_test.all():
            return is_test
    return np.zeros(len(part.vectors), bool)


def _as_mask(vector: Variable, values: Array) -> Array | None:
    """Which faces are held out, if this is a column of yes and no such as is_test."""
    role = naming.mask_role(vector.key or _stem(vector.file))
    if role is None:
        return None
    words = np.char.lower(values.astype(str))
    yes, no = np.isin(words, ["true", "1", "1.0"]), np.isin(words, ["false", "0", "0.0"])
    return (no if role == "train" else yes) if (yes | no).all() else None


def _marked_for_testing(vector: Variable, values: Array) -> Array:
    marks, first, which = np.unique(values, return_index=True, return_inverse=True)
    roles = [naming.role(mark) for mark in marks]
    if None in roles:
        odd = roles.index(None)
        where = vector.title if vector.file else "The folders"
        raise DataError(
            f"{where}: face {first[odd]} (counting from 0) is marked {str(marks[odd])!r}, which is "
            "no part of a split. Change it to train, test or validation, or remove that face."
        )
    return np.array([role != "train" for role in roles])[which]


def face_names(contents: Contents, part: Arrangement) -> Array | None:
    """The file that each face came from, where that is recorded."""
    return next((v.values for v in _siblings(contents, part) if _is_file_names(v)), None)


def _of_part(contents: Contents, part: Arrangement) -> list[Labelling]:
    faces, count = part.variable, len(part.vectors)
    if faces.verbatim:
        stored = [v for v in _siblings(contents, part) if v.key == "labels"]
        return [Labelling(v.key, v.values, True, (v,)) for v in stored]
    found = [
        labelling
        for vector, values in _columns(contents, part)
        for labelling in _direct(contents, vector, values)
    ]
    for name, column in part.columns.items():
        if (values := _as_labels(column)) is not None:
            found.append(Labelling(name, values, _has_groups(values)))
    for vector in _companions(contents, faces):
        if len(vector.values) != count:
            found += _by_person(contents, vector, count, found)
    return sorted(found, key=lambda labelling: not labelling.is_likely)


def _companions(contents: Contents, faces: Variable) -> list[Variable]:
    """The vectors that could be about these faces."""
    vectors = [
        vector
        for vector in _vectors(contents)
        if (vector.file == faces.file or (_is_alone(contents, vector) and not faces.verbatim))
        and (faces.verbatim or not faces.role or vector.role in (None, faces.role))
    ]
    # A file given for the purpose comes first, then what is called a label, then stored order.
    vectors.sort(key=lambda v: (v.file == faces.file, not naming.means_labels(v.key or v.file)))
    return vectors


def _columns(contents: Contents, part: Arrangement) -> Iterator[tuple[Variable, Array]]:
    """The companions that have an entry for each face, with those entries in the faces' order."""
    for vector in _companions(contents, part.variable):
        values, count = vector.values, len(part.vectors)
        if (rows := _rows_by_file_name(contents, part, vector)) is not None:
            yield vector, values[rows]
        elif len(values) == count:
            yield vector, values
        elif len(values) == count + 1 and _is_headed_by_zero(vector):
            yield vector, values[1:]


def _is_headed_by_zero(vector: Variable) -> bool:
    """pandas heads an unnamed column with 0, which shows only where 0 is nobody's label."""
    first, rest = vector.values[0], vector.values[1:]
    is_text = suffix(vector.file) in TEXT_SUFFIXES
    return is_text and first in (0, "0") and first not in rest and _has_groups(rest)


def _direct(contents: Contents, vector: Variable, entries: Array) -> list[Labelling]:
    values = _as_labels(entries) if vector.file else entries  # a folder's label may be empty
    is_mask = _as_mask(vector, entries) is not None
    if values is None or is_mask or _is_split(values) or _is_file_names(vector):
        return []
    is_likely = (
        naming.means_labels(vector.key or vector.file)
        or _has_groups(values)
        or (not naming.means_index(vector.key) and values.dtype.kind == "U")
        or (not vector.key and _is_alone(contents, vector))
    )
    return [Labelling(contents.name_of(vector), values, is_likely, (vector,))]


def _by_person(
    contents: Contents, vector: Variable, count: int, known: list[Labelling]
) -> list[Labelling]:
    """From one entry a person: how many faces each has, or what each number is called."""
    name, values = contents.name_of(vector), _as_labels(vector.values)
    if values is None:
        return []
    if values.dtype.kind != "U":
        is_counts = values.min() > 0 and values.sum() == count
        if not is_counts or naming.means_labels(vector.key or vector.file):
            return []
        return [Labelling(name, np.repeat(np.arange(len(values)) + 1, values), True, (vector,))]
    for numbers in (labelling.values for labelling in known if labelling.values.dtype.kind == "i"):
        if numbers.min() in (0, 1) and np.ptp(numbers) + 1 == len(values):
            return [Labelling(name, values[numbers - numbers.min()], False, (vector,))]
    return []


def _rows_by_file_name(contents: Contents, part: Arrangement, vector: Variable) -> Array | None:
    """Each face's row, where the vector is a column of a table that lists the image files."""
    names = face_names(contents, part)
    if names is None or vector.file == part.variable.file:
        return None
    for column in _vectors(contents):
        if column.file != vector.file or column.values.dtype.kind != "U":
            continue
        for key in (str, posixpath.basename, _stem):
            rows = {key(name): row for row, name in enumerate(column.values.tolist())}
            if len(rows) == len(column.values) and all(key(name) in rows for name in names):
                return None if column is vector else np.array([rows[key(name)] for name in names])
    return None


def _as_labels(values: Array) -> Array | None:
    """Text or whole numbers, with none missing."""
    if values.dtype.kind == "U":
        return values if (values != "").all() else None
    with np.errstate(invalid="ignore"):
        whole = values.astype(np.int64)
    return whole if np.array_equal(whole, values) else None


def _vectors(contents: Contents) -> Iterator[Variable]:
    return (variable for variable in contents.variables if variable.values.ndim == 1)


def _siblings(contents: Contents, part: Arrangement) -> Iterator[Variable]:
    file, count = part.variable.file, len(part.vectors)
    return (v for v in _vectors(contents) if v.file == file and len(v.values) == count)


def _is_alone(contents: Contents, vector: Variable) -> bool:
    """Whether its file holds no faces."""
    return all(v.values.ndim == 1 for v in contents.variables if v.file == vector.file)


def _is_meant_as_labels(contents: Contents, vector: Variable) -> bool:
    is_bare = not vector.key and vector.values.dtype.kind != "U" and _is_alone(contents, vector)
    return is_bare or naming.means_labels(vector.key or vector.file)


def _has_groups(values: Array) -> bool:
    return 1 < len(np.unique(values)) < len(values)


def _is_split(values: Array) -> bool:
    return values.dtype.kind == "U" and naming.is_split(values.tolist())


def _is_file_names(vector: Variable) -> bool:
    if vector.verbatim or not vector.file:  # we named these ourselves
        return vector.key == "names"
    if vector.values.dtype.kind != "U":
        return False
    if has_image_suffix(vector.values[0]):
        return True
    return naming.means_file_names(vector.key) and not _has_groups(vector.values)


def _stem(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0]
