"""Which of the other variables give the faces their labels, their names and their split."""

import posixpath
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from eigencore.errors import DataError
from eigencore.images import Array
from eigencore.io import naming
from eigencore.io.contents import Contents, Variable
from eigencore.io.gathering.formats import TEXT_SUFFIXES, suffix
from eigencore.io.inference.arrangement import Arrangement
from eigencore.io.inference.listing import find_by_id, find_listing, lists_files

_WAY_OUT = "or load the faces without labels."


@dataclass(frozen=True)
class Labelling:
    """One way to label the faces."""

    name: str
    values: Array
    is_likely: bool  # likely enough to be used unasked
    origins: tuple[Variable, ...] = ()

    def spelt_alike(self) -> Array:
        """The values, with Ana and ana both under whichever spelling is the commoner."""
        if self.values.dtype.kind != "U" or any(origin.verbatim for origin in self.origins):
            return self.values
        names = self.values.tolist()
        usual = {name.casefold(): name for name, _ in reversed(Counter(names).most_common())}
        return np.array([usual[name.casefold()] for name in names])


class Annotations:
    """What the vectors of some files say about one array of faces."""

    def __init__(self, contents: Contents, part: Arrangement) -> None:
        self.contents, self.part, self.count = contents, part, len(part.vectors)
        faces = part.variable
        own = [v for v in contents.vectors if v.file == faces.file]
        tables = contents.side_tables
        others = [vector for table in tables.values() for vector in table]
        beside = [vector for vector in own if len(vector) == self.count]
        self.names = next((vector.values for vector in beside if lists_files(vector)), None)
        # A file given for the purpose comes first, then what is called a label, then stored order.
        self.vectors = [
            vector
            for group in (others, own)
            for vector in sorted(
                group,
                key=lambda v: (not v.is_named_as_labels, naming.means_derived(v.key or v.file)),
            )
            if vector.verbatim or not faces.role or vector.role in (None, faces.role)
        ]
        self.mismatches: dict[str, str] = {}  # by file: why its rows do not match the faces
        rows = {file: self._rows_in(table, beside) for file, table in tables.items()}
        self.joined = {  # by file: the rows of a table that lists every one of these faces
            file: set(order.tolist())
            for file, order in rows.items()
            if order is not None and file not in self.mismatches
        }
        self.columns: dict[Variable, Array] = {}  # the vectors with an entry for each face
        for vector in self.vectors:
            if vector.file in self.mismatches:
                continue
            if (order := rows.get(vector.file)) is not None:
                self.columns[vector] = _taken(vector.values, order)
            elif len(vector) == self.count or _is_headed(vector, self.count):
                self.columns[vector] = vector.values[-self.count :]

    def _rows_in(self, table: list[Variable], beside: list[Variable]) -> Array | None:
        """Each face's row in a table that lists the files or ids. Only test faces may lack one."""
        if self.names is not None and (listing := find_listing(self.names, table)):
            names = self.names
        elif by_id := find_by_id(beside, table):
            names, listing = by_id
        else:
            return None
        unlisted = names[listing.rows < 0].tolist()
        if listing.rows.max() >= 0:
            unlisted = [n for n in unlisted if naming.role(posixpath.dirname(n)) != "test"]
        if unlisted:
            self.mismatches[table[0].file] = listing.mismatch(unlisted[0])
        return listing.rows

    def labellings(self) -> list[Labelling]:
        """Every way to label these faces, likeliest first."""
        found = [one for pair in self.columns.items() for one in _direct(self.contents, *pair)]
        for name, column in self.part.columns.items():
            if (values := _as_labels(column)) is not None:
                found.append(Labelling(name, values, _has_groups(values)))
        for vector in self.vectors:
            if vector not in self.columns and vector.file not in self.mismatches:
                found += self._by_person(vector, found)
        return sorted(found, key=lambda labelling: not labelling.is_likely)

    def _by_person(self, vector: Variable, known: list[Labelling]) -> list[Labelling]:
        """From one entry a person: how many faces each has, or what each number is called."""
        name, values = self.contents.name_of(vector), _as_labels(vector.values)
        if values is not None and values.dtype.kind == "U":
            for numbers in (one.values for one in known if one.values.dtype.kind == "i"):
                if numbers.min() in (0, 1) and np.ptp(numbers) + 1 == len(values):
                    return [Labelling(name, values[numbers - numbers.min()], False, (vector,))]
        elif values is not None and values.min() > 0 and values.sum(dtype=float) == self.count:
            people = np.arange(1, len(values) + 1).repeat(values)
            return [] if vector.is_named_as_labels else [Labelling(name, people, True, (vector,))]
        return []

    def held_out(self) -> Array:
        """True where a column such as FER2013's Usage holds a face out."""
        for vector in sorted(self.columns, key=lists_files):
            is_test = _as_mask(vector, values := self.columns[vector])
            if is_test is None and not vector.verbatim and _is_split(values):
                is_test = _marked_for_testing(vector, values)
            if is_test is not None and not is_test.all():
                return is_test
        return np.zeros(self.count, bool)


def label_counts(contents: Contents) -> frozenset[int]:
    """How many entries the likely labels have, which is likely the number of faces."""
    return frozenset(len(v) for v in contents.vectors if _is_meant_as_labels(contents, v))


def labellings(parts: list[Annotations]) -> list[Labelling]:
    """Every way to label a set of faces or a train/test pair, likeliest first."""
    train, *rest = (part.labellings() for part in parts)
    if not rest:
        return train
    contents, count = parts[0].contents, sum(part.count for part in parts)
    # One table can list both parts in any order, unless the ids start again in the second.
    first, second = (part.joined for part in parts)
    joined = {file for file in first.keys() & second.keys() if first[file].isdisjoint(second[file])}
    pairs = [
        (a, b)
        for a in train
        for b in rest[0]
        if not a.origins or a.origins != b.origins or a.origins[0].file in joined
    ]
    alike = [(a, b) for a, b in pairs if naming.without_role(a.name) == naming.without_role(b.name)]
    unlike = [(a, b) for a, b in pairs if b.is_likely or not naming.means_id(b.name)]
    found = [
        Labelling(
            a.name if a.name == b.name else f"{a.name} + {b.name}",
            np.concatenate([a.values, b.values]),
            a.is_likely or b.is_likely,
            a.origins + b.origins,
        )
        for a, b in alike or unlike[:1]
    ]
    for vector in contents.vectors:
        if len(vector) == count and vector.file not in joined:
            found += _direct(contents, vector, vector.values)
    rows = np.where(np.arange(count) < parts[0].count, np.arange(count), -1)
    if any(one.is_likely for one in found):
        return found
    alone = [one for one in train if one.is_likely or not found]  # the test faces have no labels
    return [replace(one, values=_taken(one.values, rows)) for one in alone] + found


def check_none_is_lost(parts: list[Annotations], found: list[Labelling]) -> None:
    """Refuse what was plainly meant as these faces' labels, but cannot be."""
    contents, chosen = parts[0].contents, [part.part.variable for part in parts]
    used = {origin for labelling in found for origin in labelling.origins}
    other_sides = {n for v in contents.arrays if v not in chosen for n in v.values.shape}
    has_named = any(v.is_named_as_labels or naming.means_person(v.key) for v in used)
    for vector in contents.vectors:
        own = [part for part in parts if vector.role and part.part.variable.role == vector.role]
        count = sum(part.count for part in own or parts)
        is_meant = _is_meant_as_labels(contents, vector)
        mismatch = (own or parts)[0].mismatches.get(vector.file)
        if mismatch and (is_meant or not found or len(vector) == count):
            raise DataError(f"{mismatch} Correct the table or the file's name, {_WAY_OUT}")
        is_explained = vector in used or len(vector) in other_sides
        is_minor = (
            found and vector.file not in contents.side_tables and not (own and len(parts) > 1)
        )
        is_suspect = is_meant and not (is_explained or is_minor)
        if _as_mask(vector, vector.values) is not None:
            continue
        # With nothing else named as labels, a column of shot numbers might stand in for this one.
        is_needed = naming.means_person(vector.key) and not has_named and not is_explained
        if (is_suspect or is_needed) and len(vector) == count and _as_labels(vector.values) is None:
            raise DataError(
                f"{vector.title} has missing or fractional labels. Give a whole number or a name "
                f"for each face, {_WAY_OUT}"
            )
        if not is_suspect:
            continue
        faces = " and ".join(part.part.variable.title for part in own or parts)
        hint = " If its first row is a heading, delete it." if len(vector) == count + 1 else ""
        raise DataError(
            f"{vector.title} has {len(vector):,} labels, but there are {count:,} faces in {faces}. "
            f"Give exactly one label for each face, {_WAY_OUT}{hint}"
        )


def _direct(contents: Contents, vector: Variable, entries: Array) -> list[Labelling]:
    if vector.verbatim:
        return [Labelling("labels", entries, True, (vector,))] if vector.key == "labels" else []
    # Where the vector is complete, or made from paths, an empty entry is a face without a label.
    is_complete = not vector.file or _as_labels(vector.values) is not None
    values = entries if is_complete and entries.dtype.kind == "U" else _as_labels(entries)
    is_mask = _as_mask(vector, entries) is not None
    if values is None or is_mask or lists_files(vector) or _is_split(values):
        return []
    is_text = values.dtype.kind == "U" and not naming.means_index(vector.key)
    is_likely = is_text or _is_meant_as_labels(contents, vector) or _has_groups(values)
    return [Labelling(contents.name_of(vector), values, is_likely, (vector,))]


def _taken(values: Array, rows: Array) -> Array:
    """The entries at these rows. Row -1 gives the empty label, which makes them all text."""
    if rows.min() >= 0 or (labels := _as_labels(values)) is None:
        return values[rows]
    return np.where(rows < 0, "", labels[rows].astype(str))


def _as_labels(values: Array) -> Array | None:
    """Text or whole numbers, with none missing."""
    if values.dtype.kind == "U":
        return values if (values != "").all() else None
    with np.errstate(invalid="ignore"):
        whole = values.astype(np.int64)
    return whole if np.array_equal(whole, values) else None


def _as_mask(vector: Variable, values: Array) -> Array | None:
    """Which faces are held out, if this is a column of yes and no such as is_test."""
    stem = posixpath.splitext(posixpath.basename(vector.file))[0]
    if (role := naming.mask_role(vector.key or stem)) is None:
        return None
    words = np.char.lower(values.astype(str))
    yes, no = np.isin(words, ["true", "1", "1.0"]), np.isin(words, ["false", "0", "0.0"])
    return (no if role == "train" else yes) if (yes | no).all() else None


def _marked_for_testing(vector: Variable, values: Array) -> Array:
    marks, first, which = np.unique(values, return_index=True, return_inverse=True)
    if None in (roles := [naming.role(mark) for mark in marks]):
        odd, where = roles.index(None), vector.title if vector.file else "The folders"
        raise DataError(
            f"{where}: face {first[odd]} (counting from 0) is marked {str(marks[odd])!r}, which is "
            "no part of a split. Change it to train, test or validation, or remove that face."
        )
    return np.array([role != "train" for role in roles])[which]


def _is_headed(vector: Variable, count: int) -> bool:
    """pandas heads an unnamed column with 0, which shows only where 0 is nobody's label."""
    first, rest = vector.values[0], vector.values[1:]
    is_possible = len(rest) == count and suffix(vector.file) in TEXT_SUFFIXES
    return is_possible and first in (0, "0") and first not in rest and _has_groups(rest)


def _is_meant_as_labels(contents: Contents, vector: Variable) -> bool:
    # Many small files beside the faces are notes on each, such as the places of the eyes.
    is_bare = not vector.key and vector.values.dtype.kind != "U" and len(contents.side_tables) < 5
    return (is_bare and vector.file in contents.side_tables) or vector.is_named_as_labels


def _has_groups(values: Array) -> bool:
    return 1 < len(np.unique(values)) < len(values)


def _is_split(values: Array) -> bool:
    return values.dtype.kind == "U" and naming.is_split(values.tolist())
