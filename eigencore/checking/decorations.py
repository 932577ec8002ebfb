"""Take off what `print`, pandas and R put around a student's numbers."""

import re
from dataclasses import replace

import numpy as np

from eigencore.checking.kinds import named_kinds
from eigencore.checking.precision import Answer

# As in "Eigenvalues: [", "U = array([" or "U is [". Commas would make it a row of a table.
_CAPTION = re.compile(r'^([^\W\d][^\n\[\]",]{0,80}?)(?:[ \t]?[:=]\s*|\s+)(?:[\w.]+\()?(?=\[)', re.M)
_KEY = re.compile(r"""["'](\w[\w ]{0,80})["']:""")  # in JSON, or a printed dict
_R_VECTOR = re.compile(r"\s*\[1\] +[-\d]")  # R starts each line with its first item's place
_SCALAR = re.compile(r"np\.(?:float|u?int)\d+\(([^()]*)\)")  # how NumPy 2 prints a list's items


def printed_lists(text: str, stem: str) -> dict[str, str]:
    """The arrays in a program's output, as text, by their captions; none for other kinds of file.

    The file's `stem` names a lone array whose caption does not say what it is.
    """
    if _R_VECTOR.match(text) and text.count("[1]") == 1:
        return {stem: "[" + re.sub(r"\[\d+\]", "", text) + "]"}
    text, scalars = _SCALAR.subn(r"\1", text)
    _, *parts = _CAPTION.split(_KEY.sub(r"\n\1:", text))
    if scalars and not parts:
        return {stem: text}
    lists: dict[str, str] = {}
    for place, (caption, rest) in enumerate(zip(parts[::2], parts[1::2], strict=True), 1):
        name = stem if len(parts) == 2 and not named_kinds(caption) else caption
        lists[f"{name} #{place}" if name in lists else name] = _first_list(rest)
    # A table may have a line such as "shape: [1024, 2]" above it.
    return lists if lists and 2 * _digits("".join(lists.values())) > _digits(text) else {}


def _digits(text: str) -> int:
    return sum(map(text.count, "0123456789"))


def _first_list(text: str) -> str:
    """The text up to where its first bracket closes."""
    depth = 0
    for bracket in re.finditer(r"[][]", text):
        depth += 1 if bracket[0] == "[" else -1
        if not depth:
            return text[: bracket.end()]
    return text


def without_numbering(answer: Answer, pixels: int) -> Answer:
    """Without a first row or column that only counts, as pandas and R number them."""
    table = answer.stored
    if table.ndim == 2 and min(table.shape) > 1:
        if np.array_equal(table[0], np.arange(table.shape[1])):
            table = table[1:]
        elif table[0, 0] in (0, 1) and np.all(np.diff(table[:, 0]) == 1):
            table = table[:, 1:]
    elif table.ndim == 1 and len(table) not in (0, 1, pixels):
        # A single column is headed 0. A true zero stands among pixels, zeros or whole numbers.
        is_headed = table[0] == 0 and (len(table) == pixels + 1 or table[1] % 1 != 0)
        table = table[1:] if is_headed else table
    return replace(answer, stored=table)
