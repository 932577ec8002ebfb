"""Files -> `Faces`. `read` parses them once, and `interpret` works out what they hold."""

from eigencore.io import export, limits
from eigencore.io.contents import Contents
from eigencore.io.errors import NotImages, TooLarge
from eigencore.io.inference.arrangement import infer_layout
from eigencore.io.inference.interpretation import Reading, interpret
from eigencore.io.loading import load, open_grey, open_photo, read, read_arrays

__all__ = [
    "Contents",
    "NotImages",
    "Reading",
    "TooLarge",
    "export",
    "infer_layout",
    "interpret",
    "limits",
    "load",
    "open_grey",
    "open_photo",
    "read",
    "read_arrays",
]
