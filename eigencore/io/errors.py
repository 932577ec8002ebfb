"""The kinds of bad input that a caller can do something about."""

from collections.abc import Iterator
from contextlib import contextmanager

from eigencore.errors import DataError
from eigencore.images import Shape


class TooLarge(DataError):
    """The data is past a limit. `resolution` is a working size that would fit, if any would."""

    def __init__(self, message: str, resolution: Shape | None = None) -> None:
        super().__init__(message)
        self.resolution = resolution


class NotImages(DataError):
    """The numbers do not look like images. Passing `shape=` reads them as images anyway."""


class NotData(DataError):
    """A file that holds no faces or labels: an error alone, but only left out among others."""

    def __init__(self, name: str, reason: str, way_out: str) -> None:
        super().__init__(f"{name} is {reason}. {way_out}")
        self.reason = reason


@contextmanager
def decoding(name: str, kind: str) -> Iterator[None]:
    """Name the file when a decoder trips over it. Decoders raise every type of exception."""
    try:
        yield
    except DataError:
        raise
    except PermissionError as error:
        raise DataError(f"{name} may not be read. Check its permissions.") from error
    except Exception as error:
        raise DataError(
            f"{name} is cut off or damaged, and cannot be read as {kind} ({error}). "
            "Download or save it again."
        ) from error
