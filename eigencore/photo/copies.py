"""Tell which image files hold the same picture in another size or format."""

import posixpath
import re
from collections.abc import Sequence
from dataclasses import dataclass
from math import inf, prod
from typing import Self

import numpy as np

from eigencore.images import Array, Shape, shrink

SIDE = 32  # of a thumbnail
DECODED_SIDE = 8 * SIDE  # a JPEG decoded smaller than this has a ragged last row and column
LOSSY = frozenset({"AVIF", "GIF", "HEIF", "JPEG", "JPEG2000", "MPO", "WEBP"})
SUFFIX = re.compile(r"\.(avif|bmp|gif|hei[cf]|jp2|jpe?g|png|p[gnp]m|tiff?|webp)$", re.I)
NEIGHBOURS = 12  # how many similar pictures each one is compared with
# The most that two copies differ by at any place, in shares of the picture's standard deviation.
RESIZED, RECOMPRESSED, LOSSLESS = 0.2, 0.1, 0.025
NAMESAKES = 3  # how many times more they may differ where their names match too
# The names must match where pictures are so tiny that they could look alike by chance, or so close
# in size that they could be crops from neighbouring frames of a video.
TELLING_SIDE, TELLING_RATIO = 20, 1.15


@dataclass(frozen=True, eq=False)
class Thumbnail:
    """What it takes to compare one picture with the others."""

    name: str
    shape: Shape  # at full size
    format: str
    quality: tuple[int, ...]  # the higher the better
    grey: Array  # (SIDE, SIDE), on the scale of bytes

    @classmethod
    def of(cls, name: str, pixels: Array, shape: Shape, format: str, is_deep: bool) -> Self:
        """From grey or RGB pixels at any size. `is_deep` means that they have 16 bits."""
        from PIL import Image

        image = Image.fromarray(pixels if pixels.ndim == 3 else pixels.astype(np.float32))
        small = image.convert("F").resize((SIDE, SIDE), Image.Resampling.BICUBIC)
        quality = (prod(shape), pixels.ndim, is_deep, format not in LOSSY)
        return cls(
            name, shape, format, quality, np.nan_to_num(np.asarray(small)) / (257 if is_deep else 1)
        )


def find_copies(pictures: Sequence[Thumbnail]) -> dict[str, str]:
    """The name of each lesser copy -> the name of the best copy of the same picture.

    Two files of one size and format are never copies: they can be frames of a video, and a course
    dataset that repeats an image must keep its published numbers.
    """
    from eigencore._scipy import KDTree

    kinds = [(picture.shape, picture.format) for picture in pictures]
    outlines = shrink(np.array([p.grey for p in pictures]), (4, 4)).reshape(len(pictures), -1)
    _, similar = KDTree(outlines).query(outlines, NEIGHBOURS, p=inf, distance_upper_bound=12)
    pairs = {
        (min(one, other), max(one, other))
        for one, others in enumerate(similar.tolist())
        for other in others
        if other < len(kinds) and kinds[one] != kinds[other]
    }
    ranked = sorted((_difference(pictures[a], pictures[b]), a, b) for a, b in pairs)
    groups = [[index] for index in range(len(pictures))]
    for difference, one, other in ranked:
        joined = sorted(groups[one] + groups[other])
        if difference < 1 and len({kinds[index] for index in joined}) == len(joined):
            for index in joined:
                groups[index] = joined
    best = [max((pictures[i] for i in group), key=lambda p: p.quality) for group in groups]
    return {p.name: kept.name for p, kept in zip(pictures, best, strict=True) if p is not kept}


def _difference(one: Thumbnail, other: Thumbnail) -> float:
    """The largest difference at any place, where 1 is the most that copies show."""
    small, large = sorted((one.shape, other.shape), key=prod)
    if abs(large[1] * small[0] - small[1] * large[0]) > sum(large):
        return inf  # other proportions, beyond rounding
    if small == large and not LOSSY & {one.format, other.format}:
        tolerance, shape = LOSSLESS, (SIDE, SIDE)
    else:  # resizing and compression change the finest detail, so leave that out
        tolerance = RECOMPRESSED if small == large else RESIZED
        shape = min(SIDE, small[0] // 2 or 1), min(SIDE, small[1] // 2 or 1)
        if _are_namesakes(one.name, other.name):
            tolerance *= NAMESAKES
        elif min(small) < TELLING_SIDE or (small != large and large[0] < TELLING_RATIO * small[0]):
            return inf
    gap = np.abs(shrink((one.grey - other.grey)[None], shape)).max()
    allowed = tolerance * one.grey.std()
    return float(gap / allowed) if allowed else inf


def _are_namesakes(*names: str) -> bool:
    """As with ana.png and small/ana.jpg, or ana.png and ana_thumb.png; but not a1 and a12."""
    stems = (re.sub(SUFFIX, "", posixpath.basename(name)) for name in names)
    short, long = sorted(stems, key=len)
    return bool(re.search(rf"(?<![^\W_]){re.escape(short)}(?![^\W_])", long))
