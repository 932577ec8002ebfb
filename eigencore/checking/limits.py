"""How large a student's answers may be, so that checking them fits a laptop's memory."""

from eigencore.errors import DataError

MB = 2**20
MAX_ANSWER_MB = 256  # one student's files together, and any one array as float64
MAX_SIDE = 4096  # of any square matrix that is formed


def check_size(what: str, nbytes: int) -> None:
    """Refuse answers that are past the limit."""
    if nbytes > MAX_ANSWER_MB * MB:
        raise DataError(
            f"{what} takes {nbytes / MB:,.0f} MB, and answers are checked up to {MAX_ANSWER_MB} "
            "MB. Save less of it, such as the first 100 eigenvectors or the first few faces."
        )
