"""One variable -> faces as rows, with their layout and any columns that are not pixels."""

from dataclasses import dataclass, field, replace
from math import prod

import numpy as np

from eigencore.errors import DataError
from eigencore.faces import Layout, Order
from eigencore.images import Array, Shape, to_grey
from eigencore.io import pixels
from eigencore.io.contents import Variable
from eigencore.io.errors import NotImages
from eigencore.io.inference import layout as infer
from eigencore.io.inference.layout import Grid


@dataclass(frozen=True)
class Arrangement:
    """A variable read as faces."""

    variable: Variable
    vectors: Array  # (n, d), in the source's pixel order
    layout: Layout
    faces_axis: int
    form: str  # for the summary
    columns: dict[str, Array] = field(default_factory=dict)


def arrange(
    variable: Variable, shape: Shape | None, order: Order | None, faces_axis: int | None
) -> Arrangement:
    """Infer whatever is not given."""
    values = variable.values
    if variable.layout is not None:
        return _as_stated(variable, variable.layout, shape, order)
    if faces_axis is not None and not -values.ndim <= faces_axis < values.ndim:
        raise DataError(
            f"{variable.title} has {values.ndim} axes, so faces_axis cannot be {faces_axis}."
        )
    axes = [0, values.ndim - 1] if faces_axis is None else [faces_axis % values.ndim]
    views = {axis: np.moveaxis(values, axis, 0) for axis in axes}
    columns: dict[str, Array] = {}
    note = ""
    if values.ndim == 2 and (colour := _colour_rows(views, shape)):
        axis, channels, columns = colour
        views, note = {axis: to_grey(pixels.narrowed(channels))}, ", colour made grey"
    elif faces_axis is None and _is_one_photo(values):
        raise NotImages(
            f"{variable.title} looks like one colour image, and PCA needs at least two faces. "
            "Save all the faces in one array, or give faces_axis=2 if these are three faces."
        )
    if shape is not None:
        spare = infer.MAX_SPARE if values.ndim == 2 else 0
        extras = {axis: view[0].size - prod(shape) for axis, view in views.items()}
        views = {axis: views[axis] for axis in views if 0 <= extras[axis] <= spare}
        if not views:
            raise _wrong_shape(variable, shape, min(extras.values(), key=abs) + prod(shape))

    grids = {axis: grid for axis, view in views.items() if (grid := _grid(view))}
    if grids:
        axis = min(grids, key=lambda axis: grids[axis].roughness)
    elif shape is None:
        raise _no_faces(variable)
    else:
        axis = min(views, key=lambda axis: views[axis][0].size)

    size = prod(shape) if shape else grids[axis].lines * grids[axis].stride
    vectors, ends = _peel(views[axis].reshape(len(views[axis]), -1), size)
    vectors = pixels.narrowed(vectors) if ends else vectors
    bias = infer.STORED_WEIGHT if values.ndim == 3 else 0
    if shape is None:
        layout = infer.orient(vectors, grids[axis], order, bias)
    else:
        layout = Layout(shape, order) if order else infer.layout_for(vectors, shape, bias)
    forms = ["one a row", "one a column"] if values.ndim == 2 else [f"stacked on axis {axis}"] * 3
    return Arrangement(variable, vectors, layout, axis, forms[axis] + note, columns | ends)


def _grid(faces: Array) -> Grid | None:
    return infer.find_grid(faces, infer.MAX_SPARE) if faces.ndim == 2 else infer.stack_grid(faces)


def _as_stated(
    variable: Variable, stated: Layout, shape: Shape | None, order: Order | None
) -> Arrangement:
    turned = stated.shape[::-1]
    if shape is None:
        shape = stated.shape if order in (None, stated.order) else turned
    elif prod(shape) != prod(stated.shape):
        raise _wrong_shape(variable, shape, prod(stated.shape))
    if order is None and shape != stated.shape:
        grey = variable.values
        if stated.channels != "grey":
            grey = replace(stated, channels="grey").to_vectors(to_grey(stated.to_images(grey)))
        order = infer.layout_for(grey, shape).order
    layout = replace(stated, shape=shape, order=order or stated.order)
    return Arrangement(variable, variable.values, layout, 0, "")


def _colour_rows(
    views: dict[int, Array], shape: Shape | None
) -> tuple[int, Array, dict[str, Array]] | None:
    """The faces axis, (n, d, 3) channels and other columns of colour images flattened whole.

    They would otherwise pass for grey ones, thrice as wide or as tall.
    """
    for axis, view in views.items():
        size = view.shape[1] // 3
        if size < infer.MIN_PIXELS or (shape and prod(shape) != size):
            continue
        rows, columns = _peel(view, 3 * size)
        if infer.is_interleaved_colour(rows):
            channels = rows.reshape(len(rows), size, 3)
            grid = infer.find_grid(channels[..., 1])
            if grid and grid.lines < 2 * grid.stride:  # a narrower face was grey all along
                return axis, channels, columns
        channels = rows.reshape(len(rows), 3, size).swapaxes(1, 2)  # one plane after another
        if grid := infer.find_grid(channels[..., 1]):
            images = infer.sample(channels).reshape(-1, grid.lines, grid.stride, 3)
            if pixels.shares_edges(images):
                return axis, channels, columns
    return None


def _is_one_photo(values: Array) -> bool:
    is_shaped = values.shape[2:] == (3,) and infer.is_plausible(values.shape[:2])
    return is_shaped and pixels.shares_edges(values)


def _peel(vectors: Array, size: int) -> tuple[Array, dict[str, Array]]:
    """Take off the end columns that are least like their neighbours, down to `size` pixels."""
    columns: dict[str, Array] = {}
    while vectors.shape[1] > size:
        if _strangeness(vectors[:, 0], vectors[:, 1]) > _strangeness(*vectors[:, :-3:-1].T):
            name, column, vectors = "first column", vectors[:, 0], vectors[:, 1:]
            name = "second column" if name in columns else name
        else:
            name, column, vectors = "last column", vectors[:, -1], vectors[:, :-1]
            name = "last column but one" if name in columns else name
        columns[name] = column
    return vectors, columns


def _strangeness(column: Array, neighbour: Array) -> float:
    """Near 0 for adjacent pixels, and 1 or more for unrelated columns."""
    column, neighbour = (infer.sample(values) for values in (column, neighbour))
    return float(np.mean((column - neighbour) ** 2) / (column.var() + neighbour.var() + 1e-300))


def _wrong_shape(variable: Variable, shape: Shape, size: int) -> DataError:
    shapes = ", ".join(f"{height}x{width}" for height, width in infer.plausible_shapes(size))
    return DataError(
        f"{variable.title} has {size:,} values a face, but {shape[0]}x{shape[1]} makes "
        f"{prod(shape):,}. Give a size that multiplies to {size:,}{f' ({shapes})' * bool(shapes)}."
    )


def _no_faces(variable: Variable) -> DataError:
    """The most telling reason why no grid was found."""
    values = variable.values
    if not max(-float(values.min()), float(values.max())) < infer.LARGEST:
        return DataError(
            f"{variable.title} holds NaN, infinite or enormous values. Fill or remove those."
        )
    if values.min() == values.max():
        return DataError(
            f"Every value in {variable.title} is {values.min()}, so all its faces are identical. "
            "Check that it is the right file."
        )
    if values.ndim == 2 and infer.stack_grid(values[None]):
        return NotImages(
            f"{variable.title} looks like one image of {values.shape[0]}x{values.shape[1]}, and "
            "PCA needs at least two faces. Save all the faces in one array, or give the image "
            "size (shape) if its rows are the faces."
        )
    return infer.not_images(variable.title)
