"""Labels that are stored as a yes or a no for each person."""

from collections import defaultdict

import numpy as np

from eigencore.images import Array
from eigencore.io.naming import means_labels
from eigencore.io.readers.tables import typed


def one_hot_axis(values: Array) -> int | None:
    """The axis along which a matrix marks one class for each face."""
    if values.dtype != np.uint8 or values[0].max() > 1 or values.max() > 1:
        return None
    return next((axis for axis in (1, 0) if (values.sum(axis=axis) == 1).all()), None)


def with_one_hot_joined(columns: dict[str, Array]) -> dict[str, Array]:
    """A table's arrays, with one column of labels in place of each set from `get_dummies`.

    >>> with_one_hot_joined({"who_Ana": np.array([0, 1]), "who_Bo": np.array([1, 0])})
    {'who': array(['Bo', 'Ana'], dtype='<U3')}
    """
    ticks = {name: yes for name in columns if (yes := _yes_or_no(columns[name])) is not None}
    by_prefix = defaultdict(list)
    for name in ticks:
        by_prefix[name.partition("_")[0]].append(name)
    for names in [list(ticks), *by_prefix.values()]:
        if len(names) < 2 or not columns.keys() >= set(names):
            continue
        marks, prefix = np.array([ticks[name] for name in names]), _shared_prefix(names)
        has_mark = marks.any(axis=0)  # `drop_first` leaves one person with none, and so no label
        is_meant = has_mark.all() or means_labels(prefix) or len(names) == len(columns) > 2
        if marks.sum(axis=0).max() == 1 and is_meant:
            people = np.array([name.removeprefix(f"{prefix}_") for name in names])
            labels = typed(np.where(has_mark, people[marks.argmax(axis=0)], "").tolist())
            others = {name: column for name, column in columns.items() if name not in names}
            columns = others | {prefix or "one-hot columns": labels}
    return columns


def _shared_prefix(names: list[str]) -> str:
    """The words that all these names begin with, up to an underscore."""
    prefix = names[0].rpartition("_")[0]
    while prefix and not all(name.startswith(f"{prefix}_") for name in names):
        prefix = prefix.rpartition("_")[0]
    return prefix


def _yes_or_no(column: Array) -> Array | None:
    if column.ndim != 1:
        return None
    is_text = column.dtype.kind == "U"
    values, (no, yes) = (np.char.lower(column), ("false", "true")) if is_text else (column, (0, 1))
    return values == yes if np.isin(values, (no, yes)).all() else None
