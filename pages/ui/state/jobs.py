"""Slow work in a thread of its own, which no click or page change can interrupt."""

from collections.abc import Callable
from concurrent.futures import Executor, Future
from typing import Generic, TypeVar

from pages.ui.state.store import weigh

T = TypeVar("T")
Progress = Callable[[float, str], object]


class Job(Generic[T]):
    """`work` is given a function to report its progress to."""

    def __init__(self, work: Callable[[Progress], T], workers: Executor) -> None:
        self.progress = 0.0, "Starting"
        self.outcome: Future[T] = workers.submit(work, self._report)

    @property
    def nbytes(self) -> int:
        has_result = self.outcome.done() and not self.outcome.exception()
        return weigh(self.outcome.result()) if has_result else 0

    def _report(self, done: float, doing: str) -> None:
        self.progress = done, doing
