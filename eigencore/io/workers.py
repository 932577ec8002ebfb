"""Spread decoding over the cores, and tell the caller how far it has come."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Progress = Callable[[float, str], object]
Item = TypeVar("Item")
Result = TypeVar("Result")

REPORT_SECONDS = 0.1


class Reporter:
    """Turns progress within each of several steps into a few calls a second, from 0 to 1."""

    def __init__(self, progress: Progress | None = None, total: int = 0) -> None:
        self._progress, self._total = progress, max(1, total)
        self._done = self._step = 0
        self._text, self._last = "", -REPORT_SECONDS

    def begin(self, text: str, size: int) -> None:
        self._done, self._step, self._text = self._done + self._step, size, text
        self.report(0)

    def report(self, share: float) -> None:
        if self._progress and (now := time.monotonic()) - self._last >= REPORT_SECONDS:
            self._last = now
            self._progress(min(1, (self._done + share * self._step) / self._total), self._text)


def in_threads(
    work: Callable[[Item], Result], items: Sequence[Item], reporter: Reporter
) -> Iterator[Result]:
    """Results in order. The decoders release the GIL, and only the calling thread reports."""
    pool = ThreadPoolExecutor(min(8, os.cpu_count() or 1))
    try:
        for done, result in enumerate(pool.map(work, items), 1):
            reporter.report(done / len(items))
            yield result
    finally:
        pool.shutdown(cancel_futures=True)
