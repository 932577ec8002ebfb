"""The one error that bad data raises."""


class DataError(ValueError):
    """The data cannot be used. The message names the file, the cause and the way out."""
