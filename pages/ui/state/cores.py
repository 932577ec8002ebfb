"""Share the processor among visitors.

OpenBLAS's threads spin while they wait for each other, so on a busy machine they make small
products a hundred times slower. Each visitor gets one thread, and only a large fit gets more.
OpenCV's threads spin too, so it never gets the whole processor.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock, Semaphore

from threadpoolctl import threadpool_limits

import eigencore as ec

LARGE_FIT = 2e10  # n * d * min(n, d): about a second
HALF_THE_CORES = max(1, (os.process_cpu_count() or 1) // 2)

threadpool_limits(1, "blas")
# For SciPy's OpenBLAS and for OpenCV, which load later.
os.environ.update(OPENBLAS_NUM_THREADS="1", OPENCV_FOR_THREADS_NUM=str(HALF_THE_CORES))
_slots = Semaphore(2)  # so that a page's work need not wait for the work done ahead
_counting, _running = Lock(), 0


def is_large(faces: ec.Faces) -> bool:
    """Whether their fit takes more than about a second."""
    n, d = len(faces), faces.layout.size
    return n * d * min(n, d) >= LARGE_FIT


@contextmanager
def queue_if_large(faces: ec.Faces) -> Iterator[None]:
    """Small fits go ahead. Large ones queue, which bounds memory, and use half of the cores."""
    if not is_large(faces):
        yield
        return
    with _slots:
        _count_running(+1)
        try:
            yield
        finally:
            _count_running(-1)


def _count_running(change: int) -> None:
    """The number of threads is one setting for the whole process."""
    global _running
    with _counting:
        _running += change
        threadpool_limits(HALF_THE_CORES if _running else 1, "blas")
