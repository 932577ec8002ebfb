"""Spreadsheets and Parquet files, through pandas."""

from collections import Counter
from typing import IO, Any

import numpy as np

from eigencore.errors import DataError
from eigencore.images import Array
from eigencore.io.errors import NotData
from eigencore.io.inference.layout import MIN_PIXELS
from eigencore.io.limits import Budget
from eigencore.io.readers.dialect import SAMPLE_LINES, find_columns, is_number
from eigencore.io.readers.tables import Stored, Table, table_of_cells, typed


def read_workbook(name: str, stream: IO[bytes], budget: Budget) -> Stored:
    """A table for each sheet, with the same titles, headers and labels as a CSV file may have."""
    import pandas as pd

    # As objects, a heading of 0 above decimals does not become 0.0.
    sheets = pd.read_excel(
        stream, None, header=None, na_filter=False, dtype=object, engine="calamine"
    )
    sheets = {key: cells.to_numpy(object) for key, cells in sheets.items() if cells.size}
    tables: Stored = {}
    for key, cells in sheets.items():
        try:
            tables[key] = table_of_cells(f"{name}, sheet {key}", cells, budget)
        except NotData as error:
            tables[key] = error.reason
    return {"": tables.popitem()[1]} if len(tables) == 1 else tables


def read_parquet(name: str, stream: IO[bytes], budget: Budget) -> Stored:
    """The pixels may be a column each, or one column of lists."""
    import pandas as pd
    from pyarrow.parquet import read_metadata

    header = read_metadata(stream)
    budget.admit(name, (header.num_rows, header.num_columns), itemsize=1)
    frame = pd.read_parquet(stream)
    if frame.empty:
        raise DataError(f"{name} is empty: it has no rows of data. Download or save it again.")
    frame = frame.reset_index(drop=frame.index.name is None and frame.index.dtype.kind in "iu")
    if any(isinstance(cell, bytes | dict) for cell in frame.head(1).to_numpy().flat):
        raise DataError(f"{name} holds encoded pictures. Save them as image files, and load those.")
    headings, top = [*map(str, frame.columns)], frame.head(SAMPLE_LINES).to_numpy(object)
    dialect = find_columns(",", headings, [[*map(str, row)] for row in top])
    span = range(0) if dialect.is_packed else dialect.numbers
    numbers = frame.iloc[:, span].to_numpy()
    if numbers.dtype.kind not in "buif":
        numbers = _as_floats(name, frame.iloc[:, span])
    columns = {
        key: _column(f"{name}, column {key}", frame.iloc[:, place])
        for place, key in enumerate(headings)
        if place not in span
    }
    budget.spend(name, numbers.nbytes - numbers.size + sum(v.nbytes for v in columns.values()))
    return {"": Table(numbers, headings[span.start : span.stop], columns)}


def _as_floats(name: str, frame: Any) -> Array:
    """Numbers that were stored as text, or with some missing."""
    import pandas as pd

    try:
        return frame.astype(float).to_numpy()
    except (ValueError, TypeError) as error:
        is_text = frame.notna() & frame.apply(pd.to_numeric, errors="coerce").isna()
        row, column = np.argwhere(is_text.to_numpy())[0]
        raise DataError(
            f"{name}: the value in row {row + 1}, column {frame.columns[column]} is "
            f"{str(frame.iat[row, column])[:40]!r}, not a number. "
            "Put a number there, or delete that row."
        ) from error


def _column(name: str, cells: Any) -> Array:
    """Lists of numbers become a stack, and anything else text or numbers."""
    if cells.dtype == object and any(isinstance(cell, np.ndarray) for cell in cells):
        arrays = [_numbers_in(cell) for cell in cells]
        shapes = [None if array is None else array.shape for array in arrays]
        if None not in shapes and len(set(shapes)) == 1:
            return np.array(arrays)
        if any(array is not None and array.size >= MIN_PIXELS for array in arrays):
            raise _ragged(name, shapes)
        cells = cells.map(str)  # short lists, such as tags, may differ in length
    return typed(cells.astype("string").fillna("").tolist())


def _numbers_in(cell: Any) -> Array | None:
    """A cell's list, or list of lists, as one array; None unless it is a full grid of numbers."""
    if not isinstance(cell, np.ndarray):
        return None
    if cell.dtype != object:
        return cell
    if len(cell) and all(isinstance(item, str) and is_number(item) for item in cell):
        return cell.astype(float)
    parts = [_numbers_in(part) for part in cell]
    shapes = {None if part is None else part.shape for part in parts}
    return np.array(parts) if len(shapes) == 1 and None not in shapes else None


def _ragged(name: str, shapes: list[tuple[int, ...] | None]) -> DataError:
    def size(shape: tuple[int, ...]) -> str:
        return " x ".join(f"{side:,}" for side in shape)

    usual = Counter(filter(None, shapes)).most_common(1)[0][0]
    row, odd = next((row, shape) for row, shape in enumerate(shapes, 1) if shape != usual)
    found = f"has {size(odd)} values" if odd else "has no pixels, or lines of unequal length,"
    return DataError(
        f"{name}: row {row} {found} where the others have {size(usual)}. "
        "Give every face the same size, or delete that row."
    )
