"""One image file -> upright grey pixels."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from io import BytesIO
from typing import TYPE_CHECKING

import numpy as np

from eigencore.errors import DataError
from eigencore.images import Array, Shape
from eigencore.io import limits
from eigencore.io.errors import NotData, TooLarge, decoding
from eigencore.io.gathering import formats
from eigencore.io.gathering.files import File

if TYPE_CHECKING:
    from PIL.Image import Image

_GAP = rb"(?:\s|#[^\r\n]*[\r\n])+"
_NETPBM = re.compile(rb"P([56])" + (_GAP + rb"(\d+)") * 3 + rb"\s")
_HEIF = re.compile(rb"....ftyp(hei[cxms]|hev[cxms]|mif1|msf1)", re.S)
_ORIENTATION = 0x0112
# EXIF orientation -> whether to transpose, and then the step down the rows and along them.
_UPRIGHT = {
    2: (False, 1, -1),
    3: (False, -1, -1),
    4: (False, -1, 1),
    5: (True, 1, 1),
    6: (True, 1, -1),
    7: (True, -1, -1),
    8: (True, -1, 1),
}


def is_image(file: File) -> bool:
    """Whether Pillow recognises a file whose name does not say."""
    try:
        _open(file.name, file.read(2**18))
    except NotData:
        return False
    except DataError:
        pass  # a damaged image is reported when it is decoded
    return True


def upright_shape(file: File) -> Shape:
    """From the header alone."""
    image = _open(file.name, file.read())
    with decoding(file.name, "an image"):
        is_turned = _orientation(image)[0]
    return image.size if is_turned else image.size[::-1]


def decode(file: File, needed: Callable[[Shape], Shape]) -> tuple[Array, Shape]:
    """Grey pixels in their stored depth, and the full upright shape.

    `needed` maps that shape to the least that will do, so that less has to be decoded.
    """
    content = file.read()
    if (plain := _plain_pgm(file.name, content)) is not None:
        return plain, (plain.shape[0], plain.shape[1])
    return _decode(file.name, _open(file.name, content), needed)


def count_pages(file: File) -> int:
    """A TIFF can hold a whole stack. The further frames of other formats are not faces."""
    image = _open(file.name, file.read())
    with decoding(file.name, "an image"):
        return getattr(image, "n_frames", 1) if image.format == "TIFF" else 1


def decode_pages(file: File, needed: Callable[[Shape], Shape]) -> Iterator[tuple[Array, Shape]]:
    """`decode` for every page."""
    image = _open(file.name, file.read())
    for page in range(count_pages(file)):
        image.seek(page)
        yield _decode(file.name, image, needed)


def _decode(name: str, image: "Image", needed: Callable[[Shape], Shape]) -> tuple[Array, Shape]:
    with decoding(name, "an image"):
        is_turned, down, along = _orientation(image)
        shape = image.size if is_turned else image.size[::-1]
        least = needed(shape) if is_turned else needed(shape)[::-1]
        if image.format in ("JPEG", "MPO"):
            image.draft("L", least)  # skips the colour, and decodes at 1/2, 1/4 or 1/8
        image = _grey(image)
        values = np.asarray(image)
    if image.mode.startswith("I") and 0 <= values.min() <= values.max() < 2**16:
        values = values.astype(np.uint16)  # Pillow holds 16-bit files in several types
    return (values.T if is_turned else values)[::down, ::along], shape


def _open(name: str, content: bytes) -> "Image":
    from PIL import Image, UnidentifiedImageError

    if _HEIF.match(content):
        _register_heif()
    too_large = f"{name} has over {limits.PHOTO_PIXELS:,} pixels, the limit. Save a smaller copy."
    with decoding(name, "an image"):
        try:
            image = Image.open(BytesIO(content), formats=formats.image_formats(name))
        except Image.DecompressionBombError as error:
            raise TooLarge(too_large) from error
        except UnidentifiedImageError as error:
            formats.refuse_impostor(name, content[: formats.HEAD])
            if formats.has_image_suffix(name):
                raise ValueError("it does not begin as an image does") from error
            raise NotData(name, "not an image", "Choose a JPEG, PNG or HEIC file.") from error
    if image.width * image.height > limits.PHOTO_PIXELS:
        raise TooLarge(too_large)
    return image


@cache
def _register_heif() -> None:
    from pillow_heif import register_heif_opener

    register_heif_opener()


def _orientation(image: "Image") -> tuple[bool, int, int]:
    """Pillow's TIFF decoder and pillow-heif turn their images themselves."""
    has_exif = "exif" in image.info and image.format not in ("TIFF", "HEIF")
    return _UPRIGHT.get(image.getexif().get(_ORIENTATION, 1) if has_exif else 1, (False, 1, 1))


def _grey(image: "Image") -> "Image":
    from PIL import Image

    if image.mode.startswith(("I", "F")):  # converting these would clip them at 255
        return image
    if image.has_transparency_data:
        white = Image.new("RGBA", image.size, "white")
        image = Image.alpha_composite(white, image.convert("RGBA"))
    if image.mode == "LAB":
        return image.getchannel("L")
    return image if image.mode == "L" else image.convert("L")


def _plain_pgm(name: str, content: bytes) -> Array | None:
    """Check a binary PGM or PPM's length, which Pillow does not. 8-bit grey needs no decoder."""
    if not (header := _NETPBM.match(content)):
        return None
    kind, width, height, brightest = map(int, header.groups())
    expected = width * height * (3 if kind == 6 else 1) * (2 if brightest > 255 else 1)
    extra = len(content) - header.end() - expected
    has_final_newline = extra == 1 and content.endswith(b"\n") and b"\r" not in header[0]
    if extra > 0 and not has_final_newline:
        raise DataError(
            f"{name} is {extra:,} bytes longer than its header says: it was damaged by newline "
            "conversion (a copy in text mode, or Git's autocrlf). Get a fresh binary copy."
        )
    if extra < 0:
        raise DataError(
            f"{name} is cut off in row {(expected + extra) * height // expected + 1} of {height}. "
            "Download or save it again."
        )
    if (kind, brightest) != (5, 255) or not expected:
        return None
    return np.frombuffer(content, np.uint8, expected, header.end()).reshape(height, width)
