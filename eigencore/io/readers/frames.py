"""Spreadsheets and Parquet files, through pandas."""

from typing import IO, Any

import numpy as np

from eigencore.errors import DataError
from eigencore.images import Array
from eigencore.io.errors import NotData
from eigencore.io.limits import Budget
from eigencore.io.readers.dialect import SAMPLE_LINES, find_columns
from eigencore.io.readers.tables import Stored, Table, table_of_cells, typed


def read_workbook(name: str, stream: IO[bytes], budget: Budget) -> Stored:
    """A table for each sheet, with the same titles, headers and labels as a CSV file may have."""
    import pandas as pd

    sheets = pd.read_excel(stream, None, header=None, na_filter=False, engine="calamine")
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
    frame = frame.reset_index(drop=frame.index.name is None and frame.index.dtype.kind in "iu")
    if any(isinstance(cell, bytes | dict) for cell in frame.head(1).to_numpy().flat):
        raise DataError(f"{name} holds encoded pictures. Save them as image files, and load those.")
    headings, top = [*map(str, frame.columns)], frame.head(SAMPLE_LINES).to_numpy(object)
    dialect = find_columns(",", headings, [[*map(str, row)] for row in top])
    span = range(0) if dialect.is_packed else dialect.numbers
    numbers = frame.iloc[:, span].to_numpy()
    numbers = numbers if numbers.dtype.kind in "buif" else numbers.astype(float)
    columns = {key: _column(frame.iloc[:, c]) for c, key in enumerate(headings) if c not in span}
    budget.spend(name, numbers.nbytes - numbers.size + sum(v.nbytes for v in columns.values()))
    return {"": Table(numbers, headings[span.start : span.stop], columns)}


def _column(cells: Any) -> Array:
    if isinstance(next(iter(cells)), np.ndarray):
        return np.stack([_column(cell) if cell.dtype == object else cell for cell in cells])
    return typed(cells.astype("string").fillna("").tolist())
