"""How much can be loaded, checked from headers before anything large is allocated."""

from math import isqrt, prod

from eigencore.images import Shape, shape_within
from eigencore.io.errors import TooLarge

UPLOAD_MB = 2048  # one upload
UNPACKED_MB = 4096  # all files once decompressed, and likewise all arrays once read
FILES = 250_000
SMALLER_SIDE = 6000  # min(faces, pixels): the side of the square matrix that is decomposed
MODEL_MB = 1024  # all eigenfaces, in float64
FACE_PIXELS = 2**19  # one face at its working size
PHOTO_PIXELS = 80_000_000  # one image file as stored

MB = 2**20


class Budget:
    """A running total of bytes, which may not pass `most_mb`, or by default `UNPACKED_MB`."""

    def __init__(self, most_mb: int | None = None) -> None:
        self.spent, self.limit = 0, most_mb or UNPACKED_MB

    def spend(self, name: str, nbytes: int) -> None:
        self.spent += nbytes
        if self.spent > self.limit * MB:
            raise TooLarge(
                f"{name} takes the unpacked data to {self.spent // MB:,} MB or more, and the limit "
                f"is {self.limit:,} MB. Save fewer or smaller faces, or store them as 8-bit."
            )

    def admit(self, name: str, shape: tuple[int, ...], itemsize: int) -> None:
        """Account for an array of which only the header has been read."""
        self.spend(name, prod(shape) * itemsize)


class FaceBudget(Budget):
    """Also refuses arrays whose shape alone shows that they could not be fitted."""

    def __init__(self, colour: bool = False) -> None:
        super().__init__()
        self.colour = colour  # whether colour is kept, and so counts

    def admit(self, name: str, shape: tuple[int, ...], itemsize: int) -> None:
        super().admit(name, shape, itemsize)
        sides = [side for side in shape if side > 4]  # shorter axes may be colour channels
        if len(sides) == 2 and min(sides) > SMALLER_SIDE:
            side = isqrt(_comfortable_pixels(min(sides)))
            raise _too_many(name, f"an array of {sides[0]:,} x {sides[1]:,}", (side, side))
        if len(sides) > 2:
            ends = [(sides[-2], sides[-1]), (sides[0], sides[1])]
            image = min(ends, key=lambda end: max(end) / min(end))
            channels = (3,) if self.colour and 3 in shape else ()
            check_faces(name, prod(sides) // prod(image), image + channels)


def fits(n: int, d: int) -> bool:
    """Whether n faces of d pixels can be fitted."""
    return min(n, d) <= SMALLER_SIDE and min(n, d) * d * 8 <= MODEL_MB * MB and d <= FACE_PIXELS


def working_shape(n: int, shape: tuple[int, ...]) -> Shape:
    """The height and width at which n faces of (h, w) or (h, w, 3) fit: their own, or smaller."""
    if fits(n, prod(shape)):
        return shape[0], shape[1]
    return shape_within(shape, _comfortable_pixels(n) // prod(shape[2:]))


def check_faces(name: str, n: int, shape: tuple[int, ...]) -> None:
    """Refuse n faces of (h, w) or (h, w, 3) unless they can be fitted."""
    if not fits(n, prod(shape)):
        size = "x".join(map(str, shape))
        raise _too_many(name, f"{n:,} faces of {size}", working_shape(n, shape))


def _comfortable_pixels(n: int) -> int:
    """Well inside the limits, where a fit takes seconds and not minutes."""
    return 64 * 64 if n > 4096 else min(256 * 256, MODEL_MB * MB // (16 * n))


def _too_many(name: str, what: str, resolution: Shape) -> TooLarge:
    return TooLarge(
        f"{name} holds {what}, which is too large to fit: the smaller of the number of faces and "
        f"of pixels may be {SMALLER_SIDE:,}, one face {FACE_PIXELS:,} pixels, and all eigenfaces "
        f"{MODEL_MB:,} MB. Load it at a resolution of {resolution[0]}x{resolution[1]}.",
        resolution,
    )
