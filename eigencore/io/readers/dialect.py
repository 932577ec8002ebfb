"""How a text table is written: its separator, its header, and which columns hold the numbers."""

import csv
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from eigencore.io import naming
from eigencore.io.gathering.formats import has_image_suffix
from eigencore.io.inference.layout import MAX_SPARE, MIN_PIXELS

type Line = tuple[int, str]  # counted from 1, as an editor does

SAMPLE_LINES, SAMPLE_CELLS = 15, 500
MOST_NOTES = 10  # more lines of text below a table are rows of it, with empty cells
EDGE = 40  # columns other than pixels are looked for this far from either end
WHOLE_LINE = "\n"  # the separator of a table that has one column

_NUMBER = re.compile(r"[-+]?((\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?|nan|inf(inity)?)", re.I)
_DECIMAL_COMMA = re.compile(r"[-+]?\d+,\d+(e[-+]?\d+)?", re.I)
_THOUSANDS = re.compile(r"-?([1-9]\d{0,2}(,\d{3})+|\d{1,3})")
_TOTAL = re.compile(r"(grand )?totals?:?|sum|mean|average", re.I)
_MISSING = re.compile(r"|na|n/a|#n/a|null|none|\?|-", re.I)


@dataclass(frozen=True)
class Dialect:
    separator: str  # a space stands for any run of white space
    headings: list[str]  # one a column; empty where it has none
    numbers: range  # the columns that make up the matrix
    is_packed: bool  # the matrix is one column, with a list of numbers in each cell
    has_thousands: bool = False  # a comma in a number sets off its thousands, not its decimals


def sniff(text: str) -> tuple[Dialect, list[Line], list[int]] | None:
    """The dialect, the rows of data and the captions' line numbers; None if there are no rows."""
    lines = [(n, line) for n, line in enumerate(_lines(text), 1) if line and not line.isspace()]
    lines = _trimmed(lines, _is_comment)
    if not lines:
        return None
    separator = _separator([line for _, line in _spread(lines)])
    as_written = dict(lines)
    lines = [(n, row) for n, line in lines if (row := line.rstrip(separator + " \t"))]
    if not lines:
        return None
    width = _usual_width(lines, separator)
    table = _trimmed(lines, lambda line: _is_caption(line, separator, width)) or lines
    if len(after := [line for line in lines if line[0] > table[-1][0]]) > MOST_NOTES:
        table += after if all(separator in as_written[n] for n, _ in after) else []
    captions = [number for number, _ in lines if not table[0][0] <= number <= table[-1][0]]
    lines = table
    if separator not in (" ", WHOLE_LINE):
        lines = _with_empty_cells(table, as_written, separator, width)
        width = max(width, _usual_width(lines, separator))

    headings = [""] * width
    while len(lines) > 1:
        top, below = (cells(line, separator) for _, line in lines[:2])
        if not (_is_header(top, below, width) or _heads_an_index(lines, separator)):
            break
        header = lines[0][1]  # which comes again wherever a second table was added to the file
        lines = [line for line in lines if line[1] != header] or lines[1:]
        # R and space-separated pandas files give the index no heading at all.
        headings = [""] * (width - len(top)) + top
    rows = [cells(line, separator) for _, line in _spread(lines)]
    return find_columns(separator, headings, [r for r in rows if len(r) == width]), lines, captions


def cells(line: str, separator: str) -> list[str]:
    """One line's cells."""
    if separator == WHOLE_LINE:
        return [line.strip().strip('"')]
    if '"' in line:
        parts = next(csv.reader([line.strip(" ")], delimiter=separator, skipinitialspace=True))
    else:
        parts = line.split(None if separator == " " else separator)
    return [*map(str.strip, parts)]


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def is_missing(cell: str) -> bool:
    return bool(_MISSING.fullmatch(cell))


def _lines(text: str) -> list[str]:
    """Unlike `splitlines`, this leaves form feeds and Unicode breaks inside their cells."""
    return [line.rstrip("\r") for line in text.split("\n" if "\n" in text else "\r")]


def _spread(lines: list[Line]) -> list[Line]:
    return lines[:: -max(1, len(lines) // SAMPLE_LINES)]


def _trimmed(lines: list[Line], is_extra: Callable[[str], bool]) -> list[Line]:
    start, stop = 0, len(lines)
    while start < stop and is_extra(lines[start][1]):
        start += 1
    while start < stop and is_extra(lines[stop - 1][1]):
        stop -= 1
    return lines[start:stop]


def _usual_width(lines: list[Line], separator: str) -> int:
    widths = Counter(len(cells(line, separator)) for _, line in _spread(lines))
    return max(widths, key=lambda width: (widths[width] * (width > 1 or len(widths) == 1), width))


def _with_empty_cells(
    lines: list[Line], as_written: dict[int, str], separator: str, width: int
) -> list[Line]:
    """Give rows back the empty cells at their ends, in columns that have a heading or values."""
    top = cells(lines[0][1], separator)
    if not is_numeric(top[-1]):
        width = max(width, len(top))
    written_width = _usual_width([(n, as_written[n]) for n, _ in _spread(lines)], separator)

    def padded(number: int, line: str) -> Line:
        if empty := as_written[number].count(separator, len(line)):
            own = len(cells(line, separator)) if '"' in line else line.count(separator) + 1
            if own + empty >= written_width:  # a row that lacks a cell must still be refused
                line += separator * min(empty, width - own)
        return number, line

    return [padded(*line) for line in lines]


def _is_comment(line: str) -> bool:
    """A row can begin with # too, as in the label #12 or a spreadsheet's #N/A."""
    line = line.lstrip()
    return line.startswith("#") and (line[1:2] == " " or len(re.findall(r"\d+", line)) < MIN_PIXELS)


def _separator(lines: list[str]) -> str:
    typical = sorted(lines, key=len)[len(lines) * 3 // 4]
    line = re.sub(r'"[^"]*"', "q", typical)
    # Decimal commas can outnumber the separators between them, but never by more than twice.
    # A mark that only one line has is part of a cell.
    marks = [mark for mark in "\t;|" if sum(mark in row for row in lines) >= min(2, len(lines))]
    separator = max([*marks, ","], key=lambda mark: line.count(mark) / (2 if mark == "," else 1))
    words = line.split(maxsplit=200)[:200]
    decimals = sum(bool(_DECIMAL_COMMA.fullmatch(word)) for word in words)
    has_decimal_commas = len(words) > 1 and decimals >= min(3, len(words))
    if separator in line and not (separator == "," and has_decimal_commas):
        return separator
    is_numeric = 2 * sum(map(is_number, words)) > len(words)
    lists_files = len(words) > 1 and has_image_suffix(words[0])
    is_quoted = len(words) > 1 and typical.startswith('"')  # as R's write.table has it
    return " " if is_numeric or lists_files or is_quoted or len(lines) == 1 else WHOLE_LINE


def _is_caption(line: str, separator: str, width: int) -> bool:
    """Whether it is a title or a note, which fills few of the columns, or a row of totals."""
    row = [cell for cell in cells(line, separator) if cell]
    if len(row) > width // 2:
        return width >= MIN_PIXELS and bool(_TOTAL.fullmatch(row[0]))
    return 2 * sum(bool(re.search(r"[^-+\d\s.,e]", cell)) for cell in row) > len(row)


def _is_header(row: list[str], below: list[str], width: int) -> bool:
    if not width - 1 <= len(row) <= width:
        return False
    if _are_yes_or_no(below):
        return not _are_yes_or_no(row)
    if width < MIN_PIXELS:
        if any(map(is_numeric, row)):
            return row == ["", *map(str, range(width - 1))]  # as pandas numbers its columns
        is_known = any(
            naming.means_labels(cell) or cell.lower() in ("name", "file") for cell in row
        )
        is_known &= row != below and not re.search(r"\d", "".join(row))
        return is_known or any(map(is_numeric, below))
    middle = row[len(row) // 4 : len(row) * 3 // 4]
    if not any(is_number(cell) or is_missing(cell) for cell in middle):
        return any(map(is_numeric, below))
    # pandas and spreadsheets number the columns.
    start = int(middle[0]) if middle[0].isdecimal() else -1
    counting = [str(number) for number in range(start, start + len(middle))]
    return middle == counting and abs(start - len(row) // 4) <= EDGE


def _are_yes_or_no(row: list[str]) -> bool:
    return all(cell.lower() in ("true", "false") for cell in row)


def _heads_an_index(lines: list[Line], separator: str) -> bool:
    """An empty corner above a count marks a header, even one of numbers such as labels."""
    firsts = [line.partition(separator)[0] for _, line in lines[:5]]
    return firsts == ["", "0", "1", "2", "3"]


def find_columns(separator: str, headings: list[str], rows: list[list[str]]) -> Dialect:
    """Tell the matrix from the columns beside it, by a few rows."""
    width = len(headings)
    if len(rows) == 1 and not is_numeric(rows[0][width // 2]):  # names, all on one line
        return Dialect(separator, headings, range(0), is_packed=False)
    edges = sorted({*range(min(width, EDGE)), *range(max(0, width - EDGE), width)})
    for column in edges:
        if any(_is_list(row[column]) for row in rows):
            return Dialect(separator, headings, range(column, column + 1), is_packed=True)

    stems = [re.sub(r"\d+", "0", heading) for heading in headings[: 4 * EDGE]]
    usual, count = Counter(stems).most_common(1)[0]
    has_pattern = MIN_PIXELS <= width == len(set(headings)) and 2 * count > len(stems)

    def is_apart(column: int) -> bool:
        heading, filled = headings[column], [row[column] for row in rows if row[column]]
        texts = sum(not is_number(cell) and not is_missing(cell) for cell in filled)
        if not filled:
            return not naming.means_one_pixel(heading)
        if 2 * texts >= len(filled):
            return True
        if has_pattern:
            return re.sub(r"\d+", "0", heading) != usual
        is_index = naming.means_index(heading) or (not heading and any(headings))
        return is_index or naming.means_labels(heading)

    # Only the ends can be set apart, so that a hole in the matrix is reported and not skipped.
    start, stop = 0, width
    while start < stop and start in edges and is_apart(start):
        start += 1
    while start < stop and stop - 1 in edges and is_apart(stop - 1):
        stop -= 1
    if width >= MIN_PIXELS:
        texts = [c for c in edges if start <= c < stop and any(r[c] for r in rows) and is_apart(c)]
        start = max([start, *(c + 1 for c in texts if c < width // 2)])
        stop = min([stop, *(c for c in texts if c >= width // 2)])
    # The ends are left out, since an index or a label there has no decimals.
    inner = slice(start + MAX_SPARE, max(0, stop - MAX_SPARE))
    numbers = [cell for row in rows for cell in row[inner][:SAMPLE_CELLS]]
    return Dialect(separator, headings, range(start, stop), False, _has_thousands(numbers))


def _has_thousands(numbers: list[str]) -> bool:
    """Decimals come to three places only if all of them do, so 880 beside 3,584 settles it."""
    is_mixed = len(numbers) > MIN_PIXELS and len({"," in number for number in numbers}) == 2
    return is_mixed and all(map(_THOUSANDS.fullmatch, numbers))


def is_numeric(cell: str) -> bool:
    return is_number(cell) or _is_list(cell)


def _is_list(cell: str) -> bool:
    words = re.split(r"[\s,]+", cell[:1000].strip("[] "))
    return len(words) >= MIN_PIXELS and all(map(is_number, words[: MIN_PIXELS - 1]))
