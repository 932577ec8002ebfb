"""A file's arrays as stored -> variables: vectors, matrices, and grey or colour stacks."""

from collections.abc import Iterator

import numpy as np

from eigencore.images import Array
from eigencore.io import pixels
from eigencore.io.contents import LeftOut, Variable
from eigencore.io.inference.layout import MIN_PIXELS, roughness, sample
from eigencore.io.inference.strip import unstacked
from eigencore.io.limits import Budget
from eigencore.io.readers.dialect import is_number, is_numeric
from eigencore.io.readers.one_hot import one_hot_axis, with_one_hot_joined
from eigencore.io.readers.tables import Stored, Table, table_of_cells


def variables_of(file: str, stored: Stored, left_out: LeftOut) -> Iterator[Variable]:
    for key, values in stored.items():
        title = f"{file}: {key}" if key else file
        if isinstance(values, np.ndarray):
            values = _from_text(title, _plain_cells(values))
        if isinstance(values, str):
            left_out.append((title, values))
        elif isinstance(values, Table):
            for row in values.captions:
                left_out.append((f"{title}, row {row}", "a title, a note or totals"))
            arrays = with_one_hot_joined(values.arrays())
            named: Stored = {f"{key}.{name}".strip("."): v for name, v in arrays.items()}
            yield from variables_of(file, named, left_out)
        elif values.dtype == object:
            if not (found := list(_from_cells(file, key, values))):
                left_out.append((title, "a cell array of neither images nor labels"))
            yield from found
        elif values.dtype.kind == "U":
            if values.ndim == 1 and values.size > 1:
                yield Variable(file, key, np.char.strip(values))  # MATLAB pads rows with spaces
        elif values.dtype.kind not in "buif":
            left_out.append((title, f"not real numbers, but {values.dtype}"))
        elif values.squeeze().ndim > 4:
            left_out.append((title, f"an array of {values.squeeze().ndim} axes"))
        elif values.size > 1:
            yield from _from_numbers(file, key, values)


def _plain_cells(values: Array) -> Array:
    """A cell array with one number or word in each cell, as a plain array."""
    if values.dtype == object and all(np.size(cell) == 1 for cell in values.flat):
        items = [np.asarray(cell) for cell in values.flat]
        if all(item.dtype.kind in "buifU" for item in items):
            return np.array([item.item() for item in items]).reshape(values.shape)
    return values


def _from_text(title: str, values: Array) -> Array | Table:
    """Pixels stored as text become numbers, as when they were stacked with a column of names."""
    if values.dtype.kind not in "SU" or not values.size:
        return values
    values = np.char.decode(values, errors="replace") if values.dtype.kind == "S" else values
    values = values.squeeze()
    middle = str(values[tuple(side // 2 for side in values.shape)]).strip()
    if not is_numeric(middle) or (values.ndim < 2 and is_number(middle)):
        return values
    if values.ndim > 2:
        return values.astype(float)
    return table_of_cells(title, values.reshape(*values.shape[:1], -1), Budget())


def _from_numbers(file: str, key: str, values: Array) -> Iterator[Variable]:
    values = values.squeeze().astype(values.dtype.newbyteorder("="), copy=False)
    if values.ndim == 1:
        yield Variable(file, key, values)
        return
    values = pixels.narrowed(values)
    if values.ndim == 4 and (people := _people_by_shots(values)) is not None:
        yield _groups(file, key, "outer axis", [people.shape[1]] * len(people))
        values = people.reshape(-1, *people.shape[2:])
    if values.ndim == 2 and (axis := one_hot_axis(values)) is not None:
        yield Variable(file, key, values.argmax(axis=axis))
    elif values.ndim == 2 and (stack := unstacked(values)) is not None:
        yield Variable(file, key, stack, note="cut from one tall strip")
    else:
        yield Variable(file, key, values)


def _people_by_shots(values: Array) -> Array | None:
    """A 4-D array as (people, shots, h, w); None if it is a stack in colour."""
    # The person is the outermost axis: first in NumPy, last in MATLAB.
    people = min(values, values.transpose(3, 2, 0, 1), key=lambda stack: roughness(stack[0]))
    if (axis := pixels.channel_axis(values.shape)) is None:
        return people
    # Three or four shots, or people, would pass for channels, but do not show the same picture.
    channels = values if axis == 3 else np.moveaxis(people, 1, -1)
    is_smoother = roughness(people[0]) < roughness(values[..., 1])
    return people if is_smoother and not pixels.shares_edges(sample(channels)[..., :3]) else None


def _from_cells(file: str, key: str, cells: Array) -> Iterator[Variable]:
    """Cells hold an image each, or all the images of one person each."""
    cells = cells.squeeze()
    if cells.ndim == 2 and cells.shape[0] < cells.shape[1]:
        cells = cells.T  # a table of people by shots, with more people than shots
    items = [np.asarray(cell) for cell in cells.flat]
    groups = [_images_in(item) for item in items]
    images = [image for group in groups for image in group]
    is_no_image = (item.size and not g for item, g in zip(items, groups, strict=True))
    if not images or any(is_no_image):
        return
    note = ""
    if len({image.shape[:2] for image in images}) > 1:
        if any(image.ndim == 1 for image in images):
            return
        shape = pixels.common_shape([image.shape[:2] for image in images])
        images = [pixels.cropped_to(image, shape) for image in images]
        note = "mixed sizes cropped and scaled"
    yield Variable(file, key, pixels.stacked(images), note=note)
    counts = np.array([len(group) for group in groups])
    if cells.ndim == 2:
        yield _groups(file, key, "cells", counts.reshape(cells.shape).sum(axis=1).tolist())
    elif counts.max() > 1:
        yield _groups(file, key, "cells", counts.tolist())


def _images_in(cell: Array) -> list[Array]:
    if cell.dtype == object and cell.ndim:
        return [image for inner in cell.flat for image in _images_in(np.asarray(inner))]
    if cell.dtype.kind not in "buif" or cell.size < MIN_PIXELS or cell.squeeze().ndim > 4:
        return []
    cell = pixels.narrowed(cell.squeeze())
    if cell.ndim >= 3 and cell.shape[2] == 3 and (cell.ndim == 4 or pixels.shares_edges(cell)):
        return [cell] if cell.ndim == 3 else list(np.moveaxis(cell, 3, 0))
    if cell.ndim == 3:
        return list(np.moveaxis(cell, 2, 0))
    return [cell] if cell.ndim < 3 else []


def _groups(file: str, key: str, what: str, counts: list[int]) -> Variable:
    return Variable(file, f"{key} {what}".strip(), np.repeat(np.arange(len(counts)) + 1, counts))
