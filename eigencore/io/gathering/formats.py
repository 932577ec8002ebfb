"""Tell what a file is from its first bytes, whatever it is called."""

import posixpath
import re
from collections.abc import Sequence
from functools import cache
from typing import Literal

from eigencore.errors import DataError
from eigencore.io.errors import NotData

Kind = Literal["image", "npy", "mat", "hdf5", "zip", "tar", "gzip", "bzip2", "xz", "other"]

HEAD = 1024
TEXT_SUFFIXES = frozenset({".txt", ".csv", ".tsv"})
DATA_SUFFIXES = TEXT_SUFFIXES | {".npy", ".npz", ".mat", ".h5", ".hdf5", ".zip", ".tar", ".gz"}
HEIF_SUFFIXES = frozenset({".heic", ".heif", ".hif"})
WHAT_LOADS = "Load images, an archive of them, or a .npy, .npz, .mat, .csv or .txt file."

# Pillow only recognises these, or would hand them to another program.
_NOT_DECODED = {"BUFR", "EPS", "GRIB", "HDF5", "MPEG", "WMF"}
_SIGNATURES: dict[Kind, bytes] = {
    "npy": rb"\x93NUMPY",
    "hdf5": rb"(.{512})?\x89HDF\r\n",
    "mat": rb"MATLAB",
    "zip": rb"PK(\x03\x04|\x05\x06)",
    "gzip": rb"\x1f\x8b",
    "bzip2": rb"BZh\d1AY",
    "xz": rb"\xfd7zXZ",
    "tar": rb".{257}ustar",
}
_IMPOSTORS = {
    rb"\Z": ("empty", "Download or save it again."),
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype html|html|head|body|!--)": (
        "a web page (HTML), not the data",
        "Download it again with the site's Raw or Download button.",
    ),
    rb"version https://git-lfs": (
        "a Git LFS pointer, not the data",
        "Run 'git lfs pull', or use the site's Download button.",
    ),
    rb"\x80[\x02-\x05]": (
        "a Python pickle, which is never opened because it can run code",
        "Save the arrays with numpy.savez.",
    ),
    rb"Rar!|7z\xbc\xaf": ("a RAR or 7z archive", "Unpack it, or pack it as a zip."),
}


def identify(head: bytes) -> Kind:
    """The kind that has a signature of its own; text and images are told apart later."""
    return next((kind for kind, mark in _SIGNATURES.items() if re.match(mark, head, re.S)), "other")


def refuse_impostor(name: str, head: bytes) -> None:
    """Say what a failed download or a file of a kind that is not read really is."""
    for mark, (reason, way_out) in _IMPOSTORS.items():
        if re.match(mark, head):
            if suffix(name) in DATA_SUFFIXES or has_image_suffix(name):
                raise DataError(f"{name} is {reason}. {way_out}")
            raise NotData(name, reason, way_out)


def suffix(name: str) -> str:
    return posixpath.splitext(name)[1].lower()


def has_image_suffix(name: str) -> bool:
    ending = suffix(name)
    return ending not in DATA_SUFFIXES and ending in _image_suffixes()


def is_npz(members: Sequence[str]) -> bool:
    return bool(members) and all(re.fullmatch(r"[^/]+\.npy", name) for name in members)


def is_office(members: Sequence[str]) -> bool:
    return "[Content_Types].xml" in members or "mimetype" in members


def image_formats(name: str) -> list[str]:
    """The Pillow decoders to try. TGA has no signature, and would claim other binary files."""
    from PIL import Image

    _image_suffixes()  # has Pillow register them all
    barred = _NOT_DECODED if has_image_suffix(name) else _NOT_DECODED | {"TGA"}
    return [decoder for decoder in Image.ID if decoder not in barred]


@cache
def _image_suffixes() -> frozenset[str]:
    from PIL import Image

    known = Image.registered_extensions()
    decoded = Image.OPEN.keys() - _NOT_DECODED
    return HEIF_SUFFIXES | {ending for ending, name in known.items() if name in decoded}
