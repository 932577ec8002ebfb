"""What the files hold, before any decision on what it means."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from eigencore.faces import Layout
from eigencore.images import Array, Shape
from eigencore.io import naming

type LeftOut = list[tuple[str, str]]  # (name, reason)

IMAGE_FILES = "the image files"


@dataclass(frozen=True, eq=False)
class Variable:
    """One array of a file, one column of a table, or all the image files together."""

    file: str
    key: str  # its name within the file; empty for a file's main array
    values: Array
    layout: Layout | None = None  # where the files state it; the values are then (n, d)
    stored_shape: Shape | None = None  # where the images were reduced while they were decoded
    note: str = ""  # for the summary
    verbatim: bool = False  # one of our own exports, to be given back untouched
    aligned: bool | None = None  # for image files: whether the faces were found and aligned

    def __len__(self) -> int:
        return len(self.values)

    @property
    def is_named_as_labels(self) -> bool:
        return naming.means_labels(self.key or self.file)

    @property
    def title(self) -> str:
        """The name in full."""
        return ": ".join(part for part in (self.file, self.key) if part)

    @property
    def role(self) -> naming.Role | None:
        """The part of a split that its name claims."""
        return naming.role(self.key) or naming.role(self.file)


@dataclass(frozen=True, eq=False)
class Contents:
    """Parsed files, ready for `interpret`."""

    name: str
    variables: tuple[Variable, ...]
    left_out: tuple[tuple[str, str], ...]
    resolution: Shape | None
    colour: bool = False  # whether colour was asked for; the files may still be grey

    @property
    def aligned(self) -> bool | None:
        """Whether the faces in the image files were aligned; None if there are no image files."""
        return next((v.aligned for v in self.variables if v.aligned is not None), None)

    @cached_property
    def arrays(self) -> list[Variable]:
        """The variables that could be faces."""
        return [variable for variable in self.variables if variable.values.ndim > 1]

    @cached_property
    def vectors(self) -> list[Variable]:
        """The variables that could say something about each face."""
        return [variable for variable in self.variables if variable.values.ndim == 1]

    @cached_property
    def side_tables(self) -> dict[str, list[Variable]]:
        """The vectors of each file that holds no faces."""
        tables, with_faces = dict[str, list[Variable]](), {array.file for array in self.arrays}
        for vector in self.vectors:
            if vector.file not in with_faces:
                tables.setdefault(vector.file, []).append(vector)
        return tables

    def name_of(self, variable: Variable) -> str:
        """The shortest name that tells it from the others."""
        return variable.key if variable.key and self._keys[variable.key] == 1 else variable.title

    @cached_property
    def _keys(self) -> Counter[str]:
        return Counter(variable.key for variable in self.variables)
