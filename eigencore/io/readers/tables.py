"""Text tables: the matrix of numbers, and the columns beside it."""

import csv
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from io import BytesIO, StringIO
from statistics import median_high
from unicodedata import normalize

import numpy as np

from eigencore.errors import DataError
from eigencore.images import Array
from eigencore.io._workers import Report, in_threads
from eigencore.io.errors import NotData
from eigencore.io.gathering.formats import WHAT_LOADS
from eigencore.io.inference.layout import MAX_SPARE, MIN_PIXELS, find_grid
from eigencore.io.limits import Budget
from eigencore.io.naming import means_labels, means_one_pixel, natural_key
from eigencore.io.pixels import narrowed
from eigencore.io.readers import dialect as dialects
from eigencore.io.readers.dialect import Dialect, Line

BLOCK_CHARACTERS = 2**19
_QUOTED_CELL = re.compile(r'(?<![^,;|\t\n ])"(?:[^"]++|"")*+"(?![^,;|\t\r\n ])')


@dataclass(frozen=True)
class Table:
    numbers: Array  # (rows, columns); uint8 where that changes no value
    headings: list[str]  # of the numbers
    columns: dict[str, Array]  # all the others
    captions: tuple[int, ...] = ()  # the rows that held a title, a note or totals

    def arrays(self) -> dict[str, Array]:
        """The pixels and the columns beside them; or a table of labels, column by column."""
        rows, width = self.numbers.shape
        if rows == 1 and not width:  # names on one line
            return {"": np.concatenate([np.empty(0, str), *self.columns.values()])}
        if width >= MIN_PIXELS and all(map(means_one_pixel, self.headings)):
            keys = [*map(natural_key, self.headings)]  # a sort may have put pixel10 before pixel2
            if (order := sorted(range(width), key=keys.__getitem__)) != [*range(width)]:
                return {"": self.numbers[:, order], **self.columns}
        is_matrix = width >= MIN_PIXELS or rows == 1 or (width > 2 and not any(self.headings))
        may_be_faces = not is_matrix and width > 1 and not np.isin(self.numbers, (0, 1)).all()
        if is_matrix or (may_be_faces and find_grid(self.numbers.T, MAX_SPARE)):  # a few faces
            has_index = rows >= MIN_PIXELS and (np.diff(self.numbers[:, 0]) == 1).all()
            arrays = {"": self.numbers[:, int(has_index) :], **self.columns}
            if all(self.headings) and len(set(self.headings)) < len(self.headings):
                arrays["header"] = np.array(self.headings)  # labels, where faces are columns
            return arrays
        names = [heading or f"numbers {place + 1}" for place, heading in enumerate(self.headings)]
        columns = {**self.columns, **dict(zip(names, self.numbers.T, strict=True))}
        return {"": columns.popitem()[1]} if len(columns) == 1 else columns


type Stored = dict[str, Array | Table | str]  # what a file holds, by name, or why it was not read


def table_of_cells(name: str, cells: Array, budget: Budget) -> Table:
    """A sheet, or a 2-D array of text, read as if it had been saved as CSV."""
    text = StringIO()
    csv.writer(text).writerows(row.tolist() for row in cells)
    return read_table(name, text.getvalue(), budget)


def read_table(name: str, text: str, budget: Budget, report: Report | None = None) -> Table:
    if (sniffed := dialects.sniff(_unbroken(text))) is None:
        raise DataError(f"{name} is empty: it has no rows of data. Download or save it again.")
    dialect, lines, captions = sniffed
    width = _usual_list_length(dialect, lines) if dialect.is_packed else len(dialect.numbers)
    budget.admit(name, (len(lines), width), itemsize=1)

    step = max(1, BLOCK_CHARACTERS * len(lines) // len(text))
    blocks = [lines[start : start + step] for start in range(0, len(lines), step)]
    parse = partial(_parse, name, dialect, width, lines[-1][0])
    matrices, others = [], []
    for matrix, beside in in_threads(parse, blocks, report):
        budget.spend(name, matrix.nbytes - matrix.size)
        matrices.append(matrix)
        others += beside
    apart = [*range(dialect.numbers.start), *range(dialect.numbers.stop, len(dialect.headings))]
    named: dict[str, Array] = {}
    for column, cells in zip(apart, zip(*others, strict=True), strict=True):
        heading = dialect.headings[column]
        if not heading or heading in named:
            heading = "index" if column == 0 and any(dialect.headings) else f"column {column + 1}"
        if any(map(str.strip, cells)):
            named[heading] = typed(cells)
        elif means_labels(heading) and width <= 1:  # or the row numbers would stand in
            raise DataError(f"{name}: the column {heading!r} is empty. Fill in the labels.")
    headings = dialect.headings[dialect.numbers.start : dialect.numbers.stop]
    return Table(np.concatenate(matrices), headings, named, tuple(captions))


def _unbroken(text: str) -> str:
    """The text with a space for each line break inside a quoted cell."""
    if '"' not in text or not any(line.count('"') % 2 for line in text.split("\n")):
        return text
    return _QUOTED_CELL.sub(lambda cell: re.sub(r"\r?\n", " ", cell[0]), text)


def _parse(
    name: str, dialect: Dialect, width: int, last_line: int, block: list[Line]
) -> tuple[Array, list[list[str]]]:
    """A block's matrix, and each row's other cells.

    pandas pays dearly for each column, so it is given all the numbers as one long column.
    """
    import pandas as pd

    def checked(number: int, row: str, separator: str, expected: int, what: str) -> str:
        row = _cell_by_line(row, separator)
        if (length := row.count("\n") + 1) == expected:
            return row
        count = f"{length:,} {what} where the others have {expected:,}"
        if not dialect.numbers:
            raise NotData(name, "text, but not a table of numbers", WHAT_LOADS)
        if number == last_line and length < expected:
            raise DataError(
                f"{name} is cut off in row {number}, which has {count}. "
                "Download or save it again, or delete that row."
            )
        raise DataError(f"{name}: row {number} has {count}. Complete that row, or delete it.")

    rows, beside, total = [], [], len(dialect.headings)
    for number, line in block:
        line = checked(number, line, dialect.separator, total, "values")
        if not width:
            beside.append(line.split("\n"))
            continue
        *before, rest = line.split("\n", dialect.numbers.start)
        row, *after = rest.rsplit("\n", total - dialect.numbers.stop)
        rows.append(
            checked(number, _spaced(row), " ", width, "pixels") if dialect.is_packed else row
        )
        beside.append(before + after)
    text, numbers = "\n".join(rows), np.empty(0)
    text = text.replace(",", "") if dialect.has_thousands else text
    with suppress(ValueError):
        column = BytesIO(text.replace(",", ".").encode())
        # Of pandas' engines, only this one rounds every decimal correctly in all versions.
        frame = pd.read_csv(column, header=None, engine="pyarrow", keep_default_na=False)
        numbers = frame.to_numpy()
    if numbers.size != len(block) * width or numbers.dtype.kind not in "iuf":
        numbers = _parse_singly(name, dialect, width, block, text.split("\n"))
    numbers = narrowed(numbers.reshape(len(block), width))
    return numbers if numbers.dtype == np.uint8 else numbers.astype(float, copy=False), beside


def _cell_by_line(row: str, separator: str) -> str:
    """The row with each cell on a line of its own. Only unusual rows are split cell by cell."""
    parts = row.split('"') if '"' in row else [row]
    needs_quotes = separator in "".join(parts[1::2]) or "" in parts[1:-1]
    is_aligned = separator == " " and ("\t" in row or "  " in f" {row} ")
    if needs_quotes or is_aligned or separator == dialects.WHOLE_LINE:
        return "\n".join(dialects.cells(row, separator))
    return "".join(parts).replace(separator, "\n")


def _parse_singly(
    name: str, dialect: Dialect, width: int, block: list[Line], cells: list[str]
) -> Array:
    """Find the cell that pandas refused, unless it was only padded or had a typeset minus."""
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


def typed(column: Iterable[str]) -> Array:
    """Numbers where all are numbers or missing, but 007 is a name and stays one."""
    cells = [normalize("NFC", " ".join(cell.split())) for cell in column]
    present = {cell for cell in set(cells) if not dialects.is_missing(cell)}
    if any(not dialects.is_number(cell) or re.match(r"0\d|\d{16}", cell) for cell in present):
        return np.array(cells)
    return np.array([cell.replace(",", ".") if cell in present else "nan" for cell in cells], float)
