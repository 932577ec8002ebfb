"""Datasets, models and results as files to take away."""

import csv
import re
from collections.abc import Iterable, Sequence
from io import BytesIO, StringIO
from typing import Any

import numpy as np

from eigencore.faces import Faces, Layout
from eigencore.images import Array
from eigencore.io.readers.exported import FORMAT_KEY, FORMAT_VERSION
from eigencore.pca import Model

_NOT_PLAIN_TEXT = re.compile(
    r"\s*[-=+@]|[\t\r]|[\d\s.,:/%e+-]*\d[\s%]*$|(true|false)$"
    r"|(jan|feb|mar(ch)?|apr(il)?|may|june?|july?|aug|sept?|oct|nov|dec)[\s/-]*\d+$",
    re.I,
)


def dataset_npz(faces: Faces, *, aligned: bool = False) -> bytes:
    """Upright images with their labels, names, split and layout. It loads back identically.

    `aligned` records that the faces were found in photos and aligned, as `Contents.aligned` says.

    >>> import eigencore as ec
    >>> ec.load(BytesIO(dataset_npz(ec.sample()[:20])))
    <Faces: 20 of 112x92, 2 people, 6 held out>
    """
    optional = {"labels": faces.labels, "names": faces.names}
    columns = {key: v for key, v in optional.items() if v is not None}
    return _npz(
        **{FORMAT_KEY: FORMAT_VERSION},
        **{key: v.astype(str) if v.dtype == object else v for key, v in columns.items()},
        **_pixel_order(faces.layout),
        images=faces.images,
        is_test=faces.is_test,
        aligned=bool(aligned),
    )


def model_npz(model: Model, layout: Layout) -> bytes:
    """`mean` (d,), `eigenfaces` (rank, d) and `eigenvalues`, in the source's pixel order.

    A grey `vector.reshape(shape, order=order)` is an image, to be flipped if `upside_down`.
    """
    is_flat, eigenfaces = model.mean.ndim == 1, np.asarray(model.eigenfaces)
    return _npz(
        mean=model.mean if is_flat else layout.to_vectors(model.mean),
        eigenfaces=eigenfaces if is_flat else layout.to_vectors(eigenfaces),
        eigenvalues=model.eigenvalues,
        shape=layout.image_shape,
        **_pixel_order(layout),
    )


def eigenvalues_csv(model: Model) -> bytes:
    """One row a component, counted from 1, at full precision."""
    columns = (model.eigenvalues, model.variance_ratio, model.variance_kept[1:])
    rows = np.column_stack(columns).tolist()
    return csv_file(
        ["component", "eigenvalue", "variance_share", "cumulative_share"],
        ([component, *row] for component, row in enumerate(rows, 1)),
    )


def weights_csv(faces: Faces, weights: Array) -> bytes:
    """One row a face, counted from 0: its name, label and split, then its (n, m) weights."""
    if weights.ndim != 2 or len(weights) != len(faces):
        raise ValueError(f"weights must have the shape ({len(faces)}, m), not {weights.shape}.")
    columns: dict[str, Sequence[object]] = {"face": range(len(faces))}
    for heading, column in {"name": faces.names, "label": faces.labels}.items():
        if column is not None:
            columns[heading] = [*map(as_spreadsheet_text, column.tolist())]
    columns["split"] = np.where(faces.is_test, "test", "train").tolist()
    return csv_file(
        [*columns, *(f"weight_{component + 1}" for component in range(weights.shape[1]))],
        ([*cells, *row.tolist()] for *cells, row in zip(*columns.values(), weights, strict=True)),
    )


def _pixel_order(layout: Layout) -> dict[str, object]:
    is_planar = layout.channels == "planar"
    return {"order": layout.order, "upside_down": layout.upside_down, "planar": is_planar}


def as_spreadsheet_text(cell: object) -> object:
    """An apostrophe stops a spreadsheet from taking text for a formula, a number or a date."""
    return f"'{cell}" if isinstance(cell, str) and _NOT_PLAIN_TEXT.match(cell) else cell


def csv_file(header: list[str], rows: Iterable[list[object]]) -> bytes:
    text = StringIO()
    writer = csv.writer(text)
    writer.writerow(header)
    writer.writerows(rows)
    # Excel needs the mark to read accents, but it would trip plain readers of plain files.
    return text.getvalue().encode("ascii" if text.getvalue().isascii() else "utf-8-sig")


def _npz(**arrays: Any) -> bytes:
    buffer = BytesIO()
    np.savez(buffer, **arrays)
    return buffer.getvalue()
