"""Text tables. Arrow splits and parses whole blocks of rows, so width costs nothing extra."""

import re
from dataclasses import dataclass
from functools import partial
from statistics import median_high
from typing import Any
from unicodedata import normalize

import numpy as np

from eigencore.errors import DataError
from eigencore.images import Array
from eigencore.io._workers import Reporter, in_threads
from eigencore.io.contents import LeftOut
from eigencore.io.errors import NotData, decoding
from eigencore.io.gathering.formats import WHAT_LOADS
from eigencore.io.inference.layout import MAX_SPARE, MIN_PIXELS, find_grid
from eigencore.io.limits import Budget
from eigencore.io.pixels import narrowed
from eigencore.io.readers import dialect as dialects
from eigencore.io.readers.dialect import Dialect, Line

BLOCK_CHARACTERS = 2**19


@dataclass(frozen=True)
class Table:
    numbers: Array  # (rows, columns); uint8 where that changes no value
    headings: list[str]  # of the numbers
    columns: dict[str, Array]  # all the others

    def arrays(self) -> dict[str, Array]:
        """The pixels and the columns beside them; or a table of labels, column by column."""
        rows, width = self.numbers.shape
        if rows == 1 and not width:  # names on one line
            return {"": np.concatenate([np.empty(0, str), *self.columns.values()])}
        is_matrix = width >= MIN_PIXELS or rows == 1 or (width > 2 and not any(self.headings))
        if is_matrix or (width > 1 and find_grid(self.numbers.T, MAX_SPARE)):  # a few faces
            has_index = rows >= MIN_PIXELS and (np.diff(self.numbers[:, 0]) == 1).all()
            arrays = {"": self.numbers[:, int(has_index) :], **self.columns}
            if all(self.headings) and len(set(self.headings)) < len(self.headings):
                arrays["header"] = np.array(self.headings)  # labels, where faces are columns
            return arrays
        names = [heading or f"numbers {place + 1}" for place, heading in enumerate(self.headings)]
        columns = {**self.columns, **dict(zip(names, self.numbers.T, strict=True))}
        return {"": columns.popitem()[1]} if len(columns) == 1 else columns


def read_table(
    name: str, text: str, budget: Budget, reporter: Reporter, left_out: LeftOut
) -> Table:
    with decoding(name, "a table"):
        sniffed = dialects.sniff(text)
    if sniffed is None:
        raise DataError(f"{name} is empty: it has no rows of data. Download or save it again.")
    dialect, lines, captions = sniffed
    left_out += [(f"{name}, row {number}", "a title, a note or totals") for number in captions]
    width = len(dialect.numbers)
    if dialect.is_packed:
        width = _usual_list_length(dialect, lines)
    budget.admit(name, (len(lines), width), itemsize=1)

    step = max(1, BLOCK_CHARACTERS * len(lines) // len(text))
    blocks = [lines[start : start + step] for start in range(0, len(lines), step)]
    parse = partial(_parse, name, dialect, width, lines[-1][0])
    matrices, others = [], []
    for matrix, columns in in_threads(parse, blocks, reporter):
        budget.spend(name, matrix.nbytes - matrix.size)
        matrices.append(matrix)
        others.append(columns)
    named: dict[str, Array] = {}
    for column in others[0]:
        heading = dialect.headings[column]
        if not heading or heading in named:
            heading = "index" if column == 0 and any(dialect.headings) else f"column {column + 1}"
        if any(cells := [cell for block in others for cell in block[column]]):
            named[heading] = _typed(cells)
    headings = dialect.headings[dialect.numbers.start : dialect.numbers.stop]
    return Table(np.concatenate(matrices), headings, named)


def _parse(
    name: str, dialect: Dialect, width: int, last_line: int, block: list[Line]
) -> tuple[Array, dict[int, list[str]]]:
    """A block's matrix, and the cells of its other columns."""
    import pyarrow as pa
    import pyarrow.compute as pc

    def check_lengths(rows: Any, expected: int, what: str) -> None:
        lengths = np.diff(rows.offsets.to_numpy())
        if len(odd := np.flatnonzero(lengths != expected)):
            number, length = block[odd[0]][0], lengths[odd[0]]
            count = f"{length:,} {what} where the others have {expected:,}"
            if not dialect.numbers:
                raise NotData(name, "text, but not a table of numbers", WHAT_LOADS)
            if number == last_line and length < expected:
                raise DataError(
                    f"{name} is cut off in row {number}, which has {count}. "
                    "Download or save it again, or delete that row."
                )
            raise DataError(f"{name}: row {number} has {count}. Complete that row, or delete it.")

    lines, separator = [line for _, line in block], dialect.separator
    with decoding(name, "a table"):
        rows = _split(lines, separator)
    check_lengths(rows, len(dialect.headings), "values")
    apart = [*range(dialect.numbers.start), *range(dialect.numbers.stop, len(dialect.headings))]
    columns = {column: pc.list_element(rows, column).to_pylist() for column in apart}
    if not width:
        return np.empty((len(block), 0), np.uint8), columns

    if dialect.is_packed:
        lists = pc.list_element(rows, dialect.numbers.start).to_pylist()
        rows = _split([*map(_spaced, lists)], " ")
        check_lengths(rows, width, "pixels")
    elif apart:
        rows = pc.list_slice(rows, dialect.numbers.start, dialect.numbers.stop)
    cells = rows.flatten()
    try:
        numbers = _numbers(cells)
    except pa.ArrowInvalid:
        numbers = _parse_singly(name, dialect, width, block, cells.to_pylist())
    numbers = narrowed(numbers.reshape(len(block), width))
    return numbers if numbers.dtype == np.uint8 else numbers.astype(float, copy=False), columns


def _split(lines: list[str], separator: str) -> Any:
    """The lines as Arrow lists of cells."""
    import pyarrow as pa
    import pyarrow.compute as pc

    if separator == dialects.WHOLE_LINE or any(_needs_quotes(line, separator) for line in lines):
        return pa.array([dialects.cells(line, separator) for line in lines], pa.list_(pa.string()))
    # Arrow holds cells as their joined text and its offsets, which NumPy finds faster than it does.
    rows = [(line.replace('"', "") if '"' in line else line).encode() for line in lines]
    mark = separator.encode()
    text = mark.join([*rows, b""])
    ends = np.flatnonzero(np.frombuffer(text, np.uint8) == ord(mark))
    offsets = np.zeros(len(ends) + 1, np.int32)
    np.add(ends, 1, out=offsets[1:], casting="unsafe")
    if separator == " " and (b"\t" in text or np.diff(offsets).min() == 1):  # aligned columns
        return pc.ascii_split_whitespace(pa.array([row.lstrip() for row in rows], pa.string()))
    marked = pa.Array.from_buffers(
        pa.binary(), len(ends), [None, pa.py_buffer(offsets), pa.py_buffer(text)]
    )
    cells = pc.binary_slice(marked, 0, -1).view(pa.string())
    starts = ends.searchsorted(np.cumsum([0, *(len(row) + 1 for row in rows)]))
    return pa.ListArray.from_arrays(starts.astype(np.int32), cells)


def _needs_quotes(line: str, separator: str) -> bool:
    """Whether its quotation marks protect a separator or another quotation mark."""
    parts = line.split('"') if '"' in line else []
    return separator in "".join(parts[1::2]) or "" in parts[1:-1]


def _numbers(cells: Any) -> Array:
    """Arrow text as numbers. A look at all of its characters together says what it needs."""
    import pyarrow as pa
    import pyarrow.compute as pc

    _, offsets, buffer = cells.buffers()
    text = buffer.to_pybytes()
    if b"," in text:
        points = pa.py_buffer(text.replace(b",", b"."))
        cells = pa.StringArray.from_buffers(len(cells), offsets, points, offset=cells.offset)
    if b" " in text:
        cells = pc.ascii_trim_whitespace(cells)
    return cells.cast(pa.uint32() if text.isdigit() else pa.float64()).to_numpy()


def _parse_singly(
    name: str, dialect: Dialect, width: int, block: list[Line], cells: list[str]
) -> Array:
    """Find the cell that Arrow refused, unless it was only padded or had a typeset minus."""
    cells = [cell.strip().replace("−", "-") for cell in cells]
    for place, cell in enumerate(cells):
        if not dialects.is_number(cell):
            row, column = divmod(place, width)
            where = "pixel" if dialect.is_packed else "column"
            column += 1 if dialect.is_packed else dialect.numbers.start + 1
            what = "is missing" if dialects.is_missing(cell) else f"is {cell[:40]!r}, not a number"
            raise DataError(
                f"{name}: the value in row {block[row][0]}, {where} {column} {what}. "
                "Put a number there, or delete that row."
            )
    return np.array([cell.replace(",", ".") for cell in cells], dtype=float)


def _usual_list_length(dialect: Dialect, lines: list[Line]) -> int:
    rows = (dialects.cells(line, dialect.separator) for _, line in lines[:5])
    lists = ("".join(row[dialect.numbers.start : dialect.numbers.stop]) for row in rows)
    return median_high(len(_spaced(cell).split()) for cell in lists)


def _spaced(cell: str) -> str:
    """A cell's list of numbers, bare or as Python writes it, with only spaces between them."""
    cell = cell.strip("[] ")
    return cell.replace(", " if " " in cell else ",", " ") if "," in cell else cell


def _typed(cells: list[str]) -> Array:
    """Numbers where all are numbers or missing, but 007 is a name and stays one."""
    cells = [normalize("NFC", " ".join(cell.split())) for cell in cells]
    present = {cell for cell in set(cells) if not dialects.is_missing(cell)}
    if any(not dialects.is_number(cell) or re.match(r"0\d|\d{16}", cell) for cell in present):
        return np.array(cells)
    return np.array([cell.replace(",", ".") if cell in present else "nan" for cell in cells], float)
