"""Tell what a file is from its first bytes, whatever it is called."""

import posixpath
import re
from collections.abc import Sequence
from functools import cache
from typing import Literal

from eigencore.errors import DataError
from eigencore.io.errors import NotData

type Kind = Literal[
    "image", "npy", "mat", "hdf5", "parquet", "zip", "tar", "gzip", "bzip2", "xz", ""
]

HEAD = 1024
TEXT_SUFFIXES = frozenset({".txt", ".csv", ".tsv"})
DATA_SUFFIXES = TEXT_SUFFIXES | {".npy", ".npz", ".mat", ".h5", ".hdf5", ".zip", ".tar", ".gz"}
WHAT_LOADS = "Load images, a zip of them, or a .npy, .npz, .mat, .csv, .xlsx or .parquet file."

# Pillow only recognises these, or would hand them to another program.
_NOT_DECODED = {"BUFR", "EPS", "GRIB", "HDF5", "MPEG", "WMF"}
_SIGNATURES: dict[Kind, bytes] = {
    "npy": rb"\x93NUMPY",
    "hdf5": rb"(.{512})?\x89HDF\r\n",
    "mat": rb"MATLAB",
    "parquet": rb"PAR1",
    "zip": rb"PK(\x03\x04|\x05\x06)",
    "gzip": rb"\x1f\x8b",
    "bzip2": rb"BZh\d1AY",
    "xz": rb"\xfd7zXZ",
    "tar": rb".{257}ustar",
}
_AS_NUMPY = "Save the arrays with numpy.savez."
_NOT_READ = {
    rb"\Z": ("empty", "Download or save it again."),
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype html|html|head|body|!--)": (
        "a web page (HTML), not the data",
        "Download it again with the site's Raw or Download button.",
    ),
    rb"version https://git-lfs": (
        "a Git LFS pointer, not the data",
        "Run 'git lfs pull', or use the site's Download button.",
    ),
    rb"\x80[\2-\5]": ("a Python pickle, which is never opened because it can run code", _AS_NUMPY),
    rb"Rar!|7z\xbc\xaf": ("a RAR or 7z archive", "Unpack it, or pack it as a zip."),
    rb"RD[ABX][23]\n|X\n\0\0\0[\2\3]": ("an R data file", "In R, save it with write.csv."),
    rb"ARROW1|FEA1": ("a Feather or Arrow file", "Save the table as Parquet or CSV."),
    rb"\$FL[23]@|<stata_dta>|\0{12}\xc2\xea": ("an SPSS, Stata or SAS file", "Save it as CSV."),
    rb"SQLite format": ("an SQLite database", "Export the table as CSV."),
    rb"CDF[\1\2\5]": ("a classic NetCDF file", _AS_NUMPY),
    rb"\0\0\x08[\1-\4]\0": ("an IDX file, as MNIST has them", _AS_NUMPY),
    rb"(?s)PK.{28}[\w.-]+/data\.pkl": ("a PyTorch file, which can run code", _AS_NUMPY),
    rb"(?i)(\s|%.*\n)*@relation": ("a Weka ARFF file", "Export it as CSV."),
    rb"# Created by Octave": ("an Octave text file", "In Octave, save it with save -v7."),
    rb"(?s)....ftyp(isom|mp4|qt)|RIFF....AVI|\x1aE\xdf\xa3": (
        "a video",
        "Save its frames as images.",
    ),
}


def identify(head: bytes) -> Kind:
    """The kind that has a signature of its own; "" for text, images and the rest."""
    return next((kind for kind, mark in _SIGNATURES.items() if re.match(mark, head, re.S)), "")


def refuse_impostor(name: str, head: bytes) -> None:
    """Say what a failed download or a file of a kind that is not read really is."""
    for mark, (reason, way_out) in _NOT_READ.items():
        if re.match(mark, head):
            if suffix(name) in DATA_SUFFIXES or has_image_suffix(name):
                raise DataError(f"{name} is {reason}. {way_out}")
            raise NotData(name, reason, way_out)


def suffix(name: str) -> str:
    return posixpath.splitext(name)[1].partition("#")[0].lower()  # as in image.jpg#2


def has_image_suffix(name: str) -> bool:
    ending = suffix(name)
    return ending not in DATA_SUFFIXES and ending in _image_suffixes()


def zip_holds(members: Sequence[str]) -> Literal["arrays", "workbook", "document", "files"]:
    """What a zip file is, by the names in it: other formats are zip files too."""
    if members and all(re.fullmatch(r"[^/]+\.npy", name) for name in members):
        return "arrays"
    if any(name.startswith("xl/workbook.") for name in members):
        return "workbook"
    marks = r"\[Content_Types]\.xml|mimetype|[^/]+/data/0"  # Office, OpenDocument, PyTorch
    return "document" if any(re.fullmatch(marks, name) for name in members) else "files"


def image_formats(name: str) -> list[str]:
    """The Pillow decoders to try. TGA has no signature, and would claim other binary files."""
    from PIL import Image

    _image_suffixes()  # has Pillow register them all
    barred = _NOT_DECODED if has_image_suffix(name) else _NOT_DECODED | {"TGA"}
    return [decoder for decoder in Image.ID if decoder not in barred]


@cache
def _image_suffixes() -> frozenset[str]:
    from pi_heif import register_heif_opener
    from PIL import Image

    register_heif_opener()
    known = Image.registered_extensions()
    decoded = Image.OPEN.keys() - _NOT_DECODED
    return frozenset(ending for ending, name in known.items() if name in decoded)
