"""Spread decoding over the cores, and tell the caller how far it has come."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from math import inf

type Progress = Callable[[float, str], object]
type Report = Callable[[float], object]  # takes the share of one step that is done

REPORT_SECONDS = 0.1


class Reporter:
    """Turns progress within each of several steps into a few calls a second, from 0 to 1."""

    def __init__(self, progress: Progress | None = None) -> None:
        self.total = 0  # the sizes of all steps together
        self._progress = progress
        self._done = self._step = 0
        self._text, self._last = "", -inf

    def begin(self, text: str, size: int) -> None:
        self._done, self._step, self._text = self._done + self._step, size, text
        self.report(0)

    def report(self, share: float) -> None:
        if self._progress and (now := time.monotonic()) - self._last >= REPORT_SECONDS:
            self._last = now
            done = self._done + share * self._step
            self._progress(min(1.0, done / max(1, self.total)), self._text)


def in_threads[Item, Result](
    work: Callable[[Item], Result], items: Sequence[Item], report: Report | None
) -> Iterator[Result]:
    """Results in order. The decoders release the GIL, and only the calling thread reports."""
    pool = ThreadPoolExecutor(min(8, os.process_cpu_count() or 1))
    try:
        for done, result in enumerate(pool.map(work, items), 1):
            if report:
                report(done / len(items))
            yield result
    finally:
        pool.shutdown(cancel_futures=True)
