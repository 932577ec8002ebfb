"""Text files: their characters, and arrays as Python prints them."""

import re
from itertools import pairwise

import numpy as np

from eigencore.errors import DataError
from eigencore.images import Array
from eigencore.io.errors import NotData
from eigencore.io.gathering.files import File
from eigencore.io.gathering.formats import WHAT_LOADS

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
_PRINTED = re.compile(r"\s*(?:[\w.]+\()?((?:\[\s*)+)(?=[-+.\d\]]|nan|inf)")
_COMPLEX = re.compile(r"(#.*\n)*\s*\(?[-+]?[\d.]+(e[-+]?\d+)?[-+]+[\d.]+(e[-+]?\d+)?j")


def read_text(file: File) -> str:
    from charset_normalizer import from_bytes

    # To the library's default threshold, a page of digits and signs looks like garbled text.
    matches = from_bytes(file.read(), cp_isolation=_ENCODINGS, threshold=100)
    # By their looks alone, it can take a few Chinese names in valid UTF-8 for Windows-1252.
    utf8 = (one for one in matches if one.encoding == "utf_8" and "\0" not in str(one)[:4096])
    match = next(utf8, matches.best())
    if match is None or re.search(r"[\0-\x08]", (text := str(match))[:4096]):
        raise NotData(file.name, "not an array, a table or an image", WHAT_LOADS)
    return text


def printed_array(name: str, text: str) -> Array | None:
    """What `print(array)`, `repr` or a complex `savetxt` wrote; None for any other text."""
    if start := _PRINTED.match(text):
        if "..." in text:
            raise DataError(
                f"{name} was printed with '...' in place of most of its values. "
                "Save the array with numpy.save or numpy.savetxt."
            )
        if text.count("[") != text.count("]"):
            raise DataError(f"{name} is cut off: its brackets do not close. Copy all of it.")
        depth, rows = start[1].count("["), re.findall(r"\[([^\[\]]*)\]", text)
    elif _COMPLEX.match(text):
        depth, rows = 0, re.findall(r"(?m)^ *[^#\s].*", text)
    else:
        return None
    # NumPy pads between the two parts of a complex number, and old versions wrote "+-".
    rows = [re.sub(r"\s+(?=[-+][\d.]+(e[-+]?\d+)?j)|\+(?=-)", "", row) for row in rows]
    dtype = complex if "j" in rows[0] else float
    try:
        array = np.array([[*map(dtype, re.findall(r"[^\s,;]+", row))] for row in rows], dtype)
        if depth == 0:
            return np.atleast_1d(array.squeeze())
        # Each level of nesting has as many groups as there are runs of so many brackets or more.
        runs = [run.count("[") for run in re.findall(r"\[[\s\[]*", text)]
        counts = [sum(run > level for run in runs) for level in range(depth)]
        sides = [inner // outer for inner, outer in pairwise(counts)]
        return array.reshape(*sides[::-1], array.shape[1])
    except ValueError as error:
        raise DataError(
            f"{name} is not one array of numbers with rows of equal length. "
            "Save the array with numpy.save or numpy.savetxt."
        ) from error
