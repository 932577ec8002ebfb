"""Take off what `print`, pandas, R and tables put around a student's numbers."""

import re
from dataclasses import replace

import numpy as np

from eigencore.checking.kinds import named_kinds
from eigencore.checking.precision import Answer
from eigencore.errors import DataError

# As in "Eigenvalues: [", "U = array([" or "U is [". Commas would make it a row of a table.
_CAPTION = re.compile(r'^([^\W\d][^\n\[\]",]{0,80}?)(?:[ \t]?[:=]\s*|\s+)(?:[\w.]+\()?(?=\[)', re.M)
_KEY = re.compile(r"""["'](\w[\w ]{0,80})["']:""")  # in JSON, or a printed dict
_R_VECTOR = re.compile(r"\s*\[1\] +[-\d]")  # R starts each line with its first item's place
_DECIMAL = r"[-+]?\d+\.\d*(?:e[-+]?\d+)?"
_BARE_LIST = re.compile(  # as in "Eigenvalues: 8.1, 6.3", all on one line
    rf'^([^\W\d][^\n",:=]{{0,80}})[:=]((?:[ \t,;]*+{_DECIMAL}){{2,}}+)[ \t,;\r]*$(?!\s*[-\d])', re.M
)
_COMMA_COLUMN = re.compile(r"(-?\d++(,\d++)?([eE][-+]?\d+)?(\r?\n|$)){2,}+\s*")
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}(,\d{3})?")
_SCALAR = re.compile(r"np\.(?:float|u?int)\d+\(([^()]*)\)")  # how NumPy 2 prints a list's items


def printed_lists(text: str, stem: str) -> dict[str, str]:
    """The arrays in a program's output, as text, by their captions; none for other kinds of file.

    The file's `stem` names a lone array whose caption does not say what it is.
    """
    if _R_VECTOR.match(text) and text.count("[1]") == 1:
        return {stem: "[" + re.sub(r"\[\d+\]", "", text) + "]"}
    if _is_column_with_decimal_commas(text):
        if all(_THOUSANDS.fullmatch(line) for line in text.split()):
            raise DataError(
                f"The commas in {stem} may mark thousands or decimals. Write the numbers with a "
                "decimal point and no commas."
            )
        return {stem: "[" + text.replace(",", ".") + "]"}
    text, scalars = _SCALAR.subn(r"\1", _with_brackets(text))
    _, *parts = _CAPTION.split(_KEY.sub(r"\n\1:", text))
    if scalars and not parts:
        return {stem: text}
    lists: dict[str, str] = {}
    for place, (caption, rest) in enumerate(zip(parts[::2], parts[1::2], strict=True), 1):
        name = stem if len(parts) == 2 and not named_kinds(caption) else caption
        lists[f"{name} #{place}" if name in lists else name] = _first_list(rest)
    # A table may have a line such as "shape: [1024, 2]" above it.
    return lists if lists and 2 * _digits("".join(lists.values())) > _digits(text) else {}


def _is_column_with_decimal_commas(text: str) -> bool:
    """It looks like two columns of whole numbers, which an index or a diagonal would really be."""
    if "," not in text or not _COMMA_COLUMN.fullmatch(text):
        return False
    firsts = [line.partition(",")[0] for line in text.split()]
    is_index = any(firsts == [*map(str, range(k, k + len(firsts)))] for k in (0, 1))
    return not is_index and not re.fullmatch(r"\d+,0\s+0,\d+\s*", text)


def _with_brackets(text: str) -> str:
    """Bracket the lists that follow captions, unless those only number the rows of a table."""
    if "[" in text:
        return text
    captions = [re.sub(r"\d", "", match[1]) for match in _BARE_LIST.finditer(text)]
    is_table = len(set(captions)) < len(captions)
    return text if is_table else _BARE_LIST.sub(r"\1: [\2]", text)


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


def without_shares(answer: Answer) -> Answer:
    """Of a table of eigenvalues with their shares beside them, the eigenvalues alone."""
    table = answer.stored
    is_narrow = table.ndim == 2 and 1 < table.shape[1] < min(4, len(table))
    if not is_narrow or named_kinds(answer.name) != ["eigenvalues"]:
        return answer
    values, shares = table[:, 0].astype(float), table[:, 1].astype(float)
    is_in_proportion = np.allclose(
        values * shares[0], shares * values[0], 0, abs(values[0] * shares[0]) / 20
    )
    return replace(answer, stored=table[:, 0]) if is_in_proportion else answer
