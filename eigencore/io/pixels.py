"""Bring stored arrays to one plain form: grey, narrow, and no more than three axes."""

from statistics import multimode

import numpy as np

from eigencore.images import Array, Shape, as_bytes


def narrowed(values: Array) -> Array:
    """Whole numbers in 0..255 as uint8, and anything else as it is."""
    if values.size and as_bytes(values[:1]) is not None:  # one row rules most floats out
        return values if (narrow := as_bytes(values)) is None else narrow
    return values


def channel_axis(shape: tuple[int, ...]) -> int | None:
    """The axis of a 4-D stack that holds RGB or RGBA."""
    return next((axis for size in (3, 4) for axis in (3, 2, 1) if shape[axis] == size), None)


def shares_edges(colour: Array) -> bool:
    """Whether (..., h, w, 3) holds channels of the same pictures, and not different pictures."""
    edges = np.diff(colour.astype(float), axis=-3).reshape(-1, 3)
    products = edges.T @ edges
    energy = np.sqrt(products.diagonal())
    return bool((products[1] > 0.8 * energy[1] * energy).all())


def within(shape: Shape, box: Shape | None) -> Shape:
    """The shape reduced to fit a box, in proportion to within a pixel."""
    if box is None or (shape[0] <= box[0] and shape[1] <= box[1]):
        return shape
    scale = min((box[0] + 0.999) / shape[0], (box[1] + 0.999) / shape[1])
    if int(shape[0] * scale) >= box[0] and int(shape[1] * scale) >= box[1]:
        return min(box[0], shape[0]), min(box[1], shape[1])
    scale = min(box[0] / shape[0], box[1] / shape[1])
    return max(1, round(shape[0] * scale)), max(1, round(shape[1] * scale))


def common_shape(shapes: list[Shape]) -> Shape:
    """The most frequent shape; among equally frequent ones, that of middling area."""
    frequent = sorted(sorted(multimode(shapes)), key=np.prod)
    return frequent[(len(frequent) - 1) // 2]


def cropped_to(image: Array, shape: Shape) -> Array:
    """One image at another shape, cropped about its centre where it would have to stretch."""
    if image.shape[:2] == shape:
        return image
    if image.ndim == 3 and image.dtype != np.uint8:  # Pillow has no colour in floats
        return np.dstack([cropped_to(image[..., channel], shape) for channel in range(3)])
    from PIL import Image  # `shrink` would start BLAS threads inside the decoding threads

    scale = min(image.shape[0] / shape[0], image.shape[1] / shape[1])
    height, width = (max(1, round(side * scale)) for side in shape)
    top, left = (image.shape[0] - height) // 2, (image.shape[1] - width) // 2
    middle = image[top : top + height, left : left + width]
    is_multiple = height % shape[0] == width % shape[1] == 0
    smoothing = Image.Resampling.BOX if is_multiple else Image.Resampling.BICUBIC
    source = Image.fromarray(middle if middle.dtype == np.uint8 else middle.astype(np.float32))
    resized = np.asarray(source.resize(shape[::-1], smoothing, reducing_gap=3))
    # Bicubic smoothing overshoots at edges, and Pillow clips only bytes.
    return resized if resized.dtype == np.uint8 else resized.clip(middle.min(), middle.max())


def stacked(images: list[Array]) -> Array:
    """Images of one size as one array, in colour if any has it."""
    if any(image.ndim == 3 and (image != image[..., :1]).any() for image in images):
        return np.stack([image if image.ndim == 3 else np.dstack([image] * 3) for image in images])
    return np.stack([image[..., 0] if image.ndim == 3 else image for image in images])


def checked_shape(what: str, shape: Shape | None) -> Shape | None:
    """A caller's (height, width) as plain whole numbers."""
    if shape is None:
        return None
    sides = np.asarray(shape)
    if sides.shape != (2,) or sides.dtype.kind not in "iu" or sides.min() < 1:
        raise ValueError(f"{what} must be (height, width) in whole pixels, not {shape!r}.")
    return int(sides[0]), int(sides[1])
