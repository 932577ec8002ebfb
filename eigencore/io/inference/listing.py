"""Match the faces to the rows of a table that lists their files or their ids."""

import posixpath
import re
from collections import Counter
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import product
from unicodedata import normalize

import numpy as np

from eigencore.images import Array
from eigencore.io import naming
from eigencore.io.contents import Variable
from eigencore.io.gathering.formats import has_image_suffix


@dataclass(frozen=True)
class Listing:
    """The column of a table that names the faces."""

    column: Variable
    rows: Array  # each face's row in it, or -1 unless it has exactly one

    def mismatch(self, name: str) -> str:
        """What is wrong about a file that has no row, with the row that was probably meant."""
        entries = _as_text(self.column.values)
        unused = {entries[row]: row for row in np.setdiff1d(range(len(entries)), self.rows)[:1000]}
        message = f"{self.column.file} must have exactly one row for {name}."
        for entry in get_close_matches(name, unused, n=1, cutoff=0):
            message += f" Its row {unused[entry] + 1} (not counting a header) has {entry!r}."
        return message


def find_listing(names: Array, table: list[Variable]) -> Listing | None:
    """The column that names the most of these files; None if the table does not list files."""
    found = []
    for column in table if len(table) > 1 else []:
        if column.values.dtype.kind == "U":
            rows = _rows(names.tolist(), column.values.tolist())
            # Entries that all differ are no labels, so one match shows that they name files.
            is_listing = rows.max() >= 0 and len(set(column.values)) == len(column)
        elif naming.means_file_names(column.key) or column.key.lower() == "id":
            entries = _as_text(column.values)
            rows = _rows([_last_number(name) for name in names], entries)
            if not (is_listing := rows.min() >= 0 and len(set(rows)) == len(rows)):
                rows = _rows(names.tolist(), entries)
        else:
            continue
        if is_listing or 2 * (rows >= 0).sum() >= len(names) or lists_files(column):
            found.append(Listing(column, rows))
    return max(found, key=lambda listing: (listing.rows >= 0).sum(), default=None)


def find_by_id(own: list[Variable], table: list[Variable]) -> tuple[Array, Listing] | None:
    """The faces' ids, and the column of this table that lists them, if there is one.

    That column is headed as they are, or else it is another id, such as ImageId, and has them all.
    """
    unique = [ids for ids in own if naming.means_id(ids.key) and len(set(ids.values)) == len(ids)]
    pairs = product(unique, table if len(table) > 1 else [])
    for ids, column in sorted(pairs, key=lambda pair: not _are_headed_alike(*pair)):
        is_headed_alike = _are_headed_alike(ids, column)
        is_other_id = naming.means_id(column.key) and not naming.means_person(column.key)
        # An id with few different values numbers the people, not the faces.
        if (is_headed_alike or is_other_id) and 2 * len(set(column.values)) > len(column):
            wanted = _as_text(ids.values)
            rows = _rows(wanted, _as_text(column.values))
            if is_headed_alike or rows.min() >= 0:
                return np.array(wanted), Listing(column, rows)
    return None


def lists_files(vector: Variable) -> bool:
    """Whether a vector holds the names of files."""
    if vector.verbatim or not vector.file:  # we named these ourselves
        return vector.key == "names"
    if vector.values.dtype.kind != "U":
        return False
    is_named = naming.means_file_names(vector.key) and len(set(vector.values)) == len(vector)
    return is_named or has_image_suffix(vector.values[-1])


def _are_headed_alike(first: Variable, second: Variable) -> bool:
    return first.key.casefold() == second.key.casefold()


def _as_text(values: Array) -> list[str]:
    return values.tolist() if values.dtype.kind == "U" else [f"{number:.0f}" for number in values]


def _rows(names: list[str], entries: list[str]) -> Array:
    """Compare as much of the paths as gives the most matches, and still tells the files apart."""
    best, files = np.full(len(names), -1), len({*map(naming.without_number, names)})
    depths = range(max(name.count("/") for name in names) + 1, 0, -1)
    for depth, is_loose in product(depths, (False, True)):
        wanted, listed = ([_key(p, depth, is_loose) for p in paths] for paths in (names, entries))
        counts = Counter(listed)
        row_of = {key: row for row, key in enumerate(listed) if counts[key] == 1}
        rows = np.array([row_of.get(key, -1) for key in wanted])
        if len(set(wanted)) >= files and (rows >= 0).sum() > (best >= 0).sum():
            best = rows
        if best.min() >= 0:
            break
    return best


def _last_number(name: str) -> str:
    """The 17 of img_17.png, by which a table may call that file."""
    return "".join(re.findall(r"\d+", posixpath.splitext(name)[0])[-1:])


def _key(path: str, depth: int, is_loose: bool) -> str:
    """The last parts of a path; if loose, without its case, extension or leading zeros."""
    key = "/".join(normalize("NFC", path).replace("\\", "/").split("/")[-depth:])
    if not is_loose:
        return key
    stem, ending = posixpath.splitext(key := naming.without_number(key))
    return (stem if re.fullmatch(r"\.[a-zA-Z]\w{1,3}", ending) else key).casefold().lstrip("0")
