"""Text files: their characters, and arrays as Python prints them."""

import json
import re

import numpy as np

from eigencore.errors import DataError
from eigencore.images import Array
from eigencore.io.errors import NotData
from eigencore.io.gathering.files import File
from eigencore.io.gathering.formats import WHAT_LOADS

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
_PRINTED = re.compile(r"\s*(?:[\w.]+\()?(?:\[\s*)+(?=[-+.\d\]]|nan|inf)")
_COMPLEX_HEADER = re.compile(r"\A[,;]?0([,;]\d+)*\r?\n(?=(\d+[,;])?\()")  # as pandas writes it
_COMPLEX = re.compile(r"(#.*\n)*\s*(\d+[,;])?\(?[-+]?[\d.]+(e[-+]?\d+)?[-+]+[\d.]+(e[-+]?\d+)?j")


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
    """What `print(array)`, `repr` or a table of complex numbers holds; None for any other text."""
    text = _COMPLEX_HEADER.sub("", text)
    if not (is_printed := _PRINTED.match(text)) and not _COMPLEX.match(text):
        return None
    if is_printed and "..." in text:
        raise DataError(
            f"{name} was printed with '...' in place of most of its values. "
            "Save the array with numpy.save or numpy.savetxt."
        )
    if is_printed and text.count("[") != text.count("]"):
        raise DataError(f"{name} is cut off: its brackets do not close. Copy all of it.")
    # NumPy pads between the two parts of a complex number, and old versions wrote "+-".
    text = re.sub(r" +(?=[-+][\d.]+(e[-+]?\d+)?j)|\+(?=-)", "", text)
    try:
        if not is_printed:
            return np.loadtxt(re.sub("[,;]", " ", text).splitlines(), complex, ndmin=1)
        # As JSON, but with the numbers in quotes, since it knows neither "1." nor "nan".
        words = re.findall(r"[][]|[^][\s,;]+", text[text.index("[") : text.rindex("]") + 1])
        lists = ",".join(word if word in "[]" else f'"{word}"' for word in words)
        lists = lists.replace("[,", "[").replace(",]", "]")
        return np.array(json.loads(lists), complex if "j" in lists else float)
    except (ValueError, RecursionError) as error:
        raise DataError(
            f"{name} is not one array of numbers with rows of equal length. "
            "Save the array with numpy.save or numpy.savetxt."
        ) from error
