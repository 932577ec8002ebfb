"""Work through a large array some rows at a time, so that no float copy of all of it is made."""

from collections.abc import Iterator

from eigencore.images import BLOCK_VALUES


def row_blocks(rows: int, width: int, values: int | None = None) -> Iterator[slice]:
    """Slices that cover this many rows, each small enough to hold as floats.

    `values` asks for blocks of another size, such as one that stays in the CPU's cache.
    """
    step = max(1, (values or BLOCK_VALUES) // max(1, width))
    return (slice(start, start + step) for start in range(0, rows, step))
