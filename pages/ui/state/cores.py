"""Share the processor among visitors.

OpenBLAS's threads spin while they wait for each other, so on a busy machine they make small
products a hundred times slower. Each visitor gets one thread, and only a large fit gets more.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock

from threadpoolctl import threadpool_limits

import eigencore as ec

LARGE_FIT = 2e10  # n * d * min(n, d): about a second

threadpool_limits(1, "blas")
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # for SciPy's copy, which loads later
_queue = Lock()


def is_large(faces: ec.Faces) -> bool:
    """Whether their fit takes more than about a second."""
    n, d = len(faces), faces.layout.size
    return n * d * min(n, d) >= LARGE_FIT


@contextmanager
def queue_if_large(faces: ec.Faces) -> Iterator[None]:
    """Small fits go ahead. Large ones queue, which bounds memory, and use half of the cores."""
    if not is_large(faces):
        yield
    else:
        with _queue, threadpool_limits(max(1, (os.cpu_count() or 1) // 2), "blas"):
            yield
