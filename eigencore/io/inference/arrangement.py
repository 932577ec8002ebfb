"""One variable -> faces as rows, with their layout and any columns that are not pixels."""

from dataclasses import dataclass, field, replace
from math import prod

import numpy as np
from numpy.typing import ArrayLike

from eigencore.errors import DataError
from eigencore.faces import Layout, Order
from eigencore.images import Array, Shape, to_grey
from eigencore.io import pixels
from eigencore.io.contents import Variable
from eigencore.io.errors import NotImages
from eigencore.io.inference import layout as infer
from eigencore.io.inference.orientation import stand_upright


@dataclass(frozen=True)
class Known:
    """What need not be inferred."""

    shape: Shape | None = None
    order: Order | None = None
    upside_down: bool | None = None
    faces_axis: int | None = None
    colour: bool = False  # whether to keep it
    label_counts: frozenset[int] = frozenset()


@dataclass(frozen=True)
class Arrangement:
    """A variable read as faces."""

    variable: Variable
    vectors: Array  # (n, d), in the source's pixel order
    layout: Layout
    faces_axis: int
    form: str  # for the summary
    columns: dict[str, Array] = field(default_factory=dict)


def infer_layout(vectors: ArrayLike) -> Layout:
    """The height, width and pixel order of (n, d) grey faces. Raises NotImages if none fits.

    >>> import eigencore as ec
    >>> infer_layout(ec.sample().vectors).shape
    (112, 92)
    """
    vectors = np.asarray(vectors)
    if vectors.ndim != 2 or not vectors.size or not (grid := infer.find_grid(vectors)):
        raise _not_images(f"An array of shape {vectors.shape}")
    return _layout({0: vectors}, {0: grid}, Known())[1]


def arrange(variable: Variable, known: Known) -> Arrangement:
    """Infer whatever is not known."""
    if variable.layout is not None:
        return _as_stated(variable, variable.layout, known)
    values, colours, is_planar = variable.values, {}, False
    if values.ndim == 4:
        place = pixels.channel_axis(values.shape) or 3
        stack, is_planar = np.moveaxis(values, place, -1), place == 1
        values = stack[..., 1]  # green stands in for the brightness
        colours = {axis: np.moveaxis(stack, axis, 0) for axis in range(3)}
    if known.faces_axis is not None and not -values.ndim <= known.faces_axis < values.ndim:
        raise DataError(
            f"{variable.title} has {values.ndim} axes, so faces_axis cannot be {known.faces_axis}."
        )
    axes = [0, values.ndim - 1] if known.faces_axis is None else [known.faces_axis % values.ndim]
    views = {axis: np.moveaxis(values, axis, 0) for axis in axes}
    spare, columns = infer.MAX_SPARE if values.ndim == 2 else 0, dict[str, Array]()
    if values.ndim == 2 and (found := _colour_rows(views, known.shape)):
        axis, colours[axis], is_planar, columns = found
        views, spare = {axis: colours[axis][..., 1]}, 0
    elif known.faces_axis is None and is_one_photo(variable.values):
        raise NotImages(
            f"{variable.title} looks like one colour image, and PCA needs at least two faces. "
            "Save all the faces in one array, or give faces_axis=2 if these are three faces."
        )
    if shape := known.shape:
        extras = {axis: view[0].size - prod(shape) for axis, view in views.items()}
        if not (views := {axis: views[axis] for axis in views if 0 <= extras[axis] <= spare}):
            raise _wrong_shape(variable, shape, min(extras.values(), key=abs) + prod(shape))
    grids = {axis: grid for axis, view in views.items() if (grid := infer.grid_of(view, spare))}
    if not grids and not shape:
        raise _no_faces(variable)

    axis, layout = _layout(views, grids, known)
    form = ["one a row", "one a column"][axis] if values.ndim == 2 else f"stacked on axis {axis}"
    if not colours:
        vectors, columns = _split_off_ends(views[axis].reshape(len(views[axis]), -1), layout.size)
        vectors = pixels.narrowed(vectors) if columns else vectors
    elif known.colour and any(np.ptp(face[..., :3], axis=-1).any() for face in colours[axis]):
        vectors = _opaque(colours[axis])
        vectors = np.moveaxis(vectors, -1, 1) if is_planar else vectors
        layout = replace(layout, channels="planar" if is_planar else "interleaved")
    else:
        vectors, form = to_grey(colours[axis]), f"{form}, colour made grey"
    return Arrangement(variable, vectors.reshape(len(vectors), -1), layout, axis, form, columns)


def _layout(
    views: dict[int, Array], grids: dict[int, infer.Grid], known: Known
) -> tuple[int, Layout]:
    """The faces axis and the layout. Where no view has a grid, the shape must be known."""
    axes = sorted(grids, key=lambda axis: grids[axis].roughness)
    axes = axes or [min(views, key=lambda axis: views[axis][0].size)]
    axes = [axis for axis in axes if len(views[axis]) in known.label_counts] or axes
    samples, order = {}, known.order
    for axis in axes[:1] if known.shape else axes:
        rows = infer.sample(views[axis], at_least=128)
        stored = known.shape or (grids[axis].lines, grids[axis].stride)
        rows = _split_off_ends(rows.reshape(len(rows), -1), prod(stored))[0]
        if known.shape and (order := order or infer.order_for(rows, stored)) == "F":
            stored = stored[::-1]
        samples[axis] = rows.reshape(-1, *stored)
    axis, is_flipped = axes[0], False
    if order is None or known.upside_down is None or len(samples) > 1:
        axis, order, is_flipped = stand_upright(samples, order, is_stack=views[axis].ndim == 3)
    lines, stride = samples[axis].shape[1:]
    shape = known.shape or ((lines, stride) if order == "C" else (stride, lines))
    return axis, Layout(shape, order, is_flipped)


def _opaque(colour: Array) -> Array:
    """RGB as it is, and RGBA on white: `to_grey` blends each channel as if it were all three."""
    if colour.shape[-1] == 3:
        return colour
    return np.stack([to_grey(colour[..., [c, c, c, 3]]) for c in range(3)], axis=-1)


def _as_stated(variable: Variable, stated: Layout, known: Known) -> Arrangement:
    shape, order = known.shape, known.order
    if shape is None:
        shape = stated.shape if order in (None, stated.order) else stated.shape[::-1]
    elif prod(shape) != prod(stated.shape):
        raise _wrong_shape(variable, shape, prod(stated.shape))
    if order is None and shape != stated.shape:
        images = stated.to_images(infer.sample(variable.values))
        grey = images if stated.channels == "grey" else to_grey(images)
        order = infer.order_for(replace(stated, channels="grey").to_vectors(grey), shape)
    layout = replace(stated, shape=shape, order=order or stated.order)
    return Arrangement(variable, variable.values, layout, 0, "")


def _colour_rows(
    views: dict[int, Array], shape: Shape | None
) -> tuple[int, Array, bool, dict[str, Array]] | None:
    """For flattened colour: the faces axis, (n, d, 3) channels, if planar, and the other columns.

    Such images would otherwise pass for grey ones, thrice as wide or as tall.
    """
    for axis, view in views.items():
        size = view.shape[1] // 3
        if size < infer.MIN_PIXELS or (shape and prod(shape) != size):
            continue
        rows, columns = _split_off_ends(view, 3 * size)
        if infer.is_interleaved_colour(rows):
            channels = rows.reshape(len(rows), size, 3)
            grid = infer.find_grid(channels[..., 1])
            if grid and grid.lines < 2 * grid.stride:  # a narrower face was grey all along
                return axis, pixels.narrowed(channels), False, columns
        channels = rows.reshape(len(rows), 3, size).swapaxes(1, 2)  # one plane after another
        if grid := infer.find_grid(channels[..., 1]):
            images = infer.sample(channels).reshape(-1, grid.lines, grid.stride, 3)
            if pixels.shares_edges(images):
                return axis, pixels.narrowed(channels), True, columns
    return None


def is_one_photo(values: Array) -> bool:
    """Whether the array is one (h, w, 3) colour image, and not three grey ones."""
    is_shaped = values.shape[2:] == (3,) and infer.is_plausible(values.shape[:2])
    return is_shaped and pixels.shares_edges(values)


def _split_off_ends(vectors: Array, size: int) -> tuple[Array, dict[str, Array]]:
    """Take off the end columns that are least like their neighbours, down to `size` pixels."""
    columns: dict[str, Array] = {}
    while vectors.shape[1] > size:
        if _unlikeness(vectors[:, 0], vectors[:, 1]) > _unlikeness(*vectors[:, :-3:-1].T):
            name, column, vectors = "first column", vectors[:, 0], vectors[:, 1:]
            name = "second column" if name in columns else name
        else:
            name, column, vectors = "last column", vectors[:, -1], vectors[:, :-1]
            name = "last column but one" if name in columns else name
        columns[name] = column
    return vectors, columns


def _unlikeness(column: Array, neighbour: Array) -> float:
    """Near 0 for adjacent pixels, and 1 or more for unrelated columns."""
    column, neighbour = (infer.sample(values) for values in (column, neighbour))
    return float(np.mean((column - neighbour) ** 2) / (column.var() + neighbour.var() + 1e-300))


def _wrong_shape(variable: Variable, shape: Shape, size: int) -> DataError:
    shapes = ", ".join(f"{height}x{width}" for height, width in infer.plausible_shapes(size))
    examples = f" ({shapes})" if shapes else ""
    return DataError(
        f"{variable.title} has {size:,} values a face, but {shape[0]}x{shape[1]} makes "
        f"{prod(shape):,}. Give a size that multiplies to {size:,}{examples}."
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
    if values.ndim == 2 and infer.grid_of(values[None]):
        return NotImages(
            f"{variable.title} looks like one image of {values.shape[0]}x{values.shape[1]}, and "
            "PCA needs at least two faces. Save all the faces in one array, or give the image "
            "size (shape) if its rows are the faces."
        )
    return _not_images(variable.title)


def _not_images(name: str) -> NotImages:
    return NotImages(
        f"{name} does not look like images: at no height and width are neighbouring pixels alike. "
        "Check that it is the right file, or give the image size (shape) to read it anyway."
    )
