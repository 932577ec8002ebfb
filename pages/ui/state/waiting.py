"""The bar that a page shows while it waits for slow work."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from threading import local
from time import monotonic
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.scriptrunner import add_script_run_ctx, get_script_run_ctx

from pages.ui import text

NOTICED_SECONDS = 0.3  # a shorter wait needs no bar
HALFWAY_SECONDS = 2.5  # how long the bar takes to creep half of the way that is left

_thread = local()  # a page's thread has a `place` for the bar, and its worker has the `bar`


class Bar:
    """How far some work has come. Call it with the share done and what is being done.

    One long step, such as LAPACK's, cannot report anything. So between reports the bar creeps on,
    ever more slowly.
    """

    def __init__(self, doing: str = "Starting") -> None:
        self.doing, self._done, self._shown = doing, 0.0, 0.0
        self._started = self._reported = monotonic()

    def __call__(self, done: float, doing: str) -> None:
        if not self._done:
            self._shown = 0  # any creeping so far was only a wait in a queue
        self._done, self.doing, self._reported = done, doing, monotonic()

    def draw(self, place: DeltaGenerator) -> None:
        now = monotonic()
        creep = 1 - HALFWAY_SECONDS / (HALFWAY_SECONDS + now - self._reported)
        self._shown = max(self._shown, self._done + (1 - self._done) * creep)
        place.progress(self._shown, f"{text.plain(self.doing)} · {now - self._started:.0f} s")

    def follow(self, outcome: Future[Any], place: DeltaGenerator) -> None:
        """Keep drawing the bar until there is an outcome. A click meanwhile ends the wait."""
        if wait([outcome], NOTICED_SECONDS).not_done:
            while wait([outcome], 0.1).not_done:
                self.draw(place)
                _thread.meanwhile()
            place.empty()


def floating_place(name: str) -> DeltaGenerator:
    """A place for a bar, above the page, so that the page does not move when the bar comes."""
    return st.container(key=f"floating-{name}").empty()


@contextmanager
def showing_waits(meanwhile: Callable[[], None]) -> Iterator[None]:
    """Within this, `with_bar` shows its bar, and any bar keeps calling `meanwhile`."""
    _thread.place, _thread.meanwhile = floating_place("wait"), meanwhile
    try:
        yield
    finally:
        del _thread.place


def with_bar[T](doing: str, work: Callable[[], T]) -> T:
    """The result of `work`, with a bar if a page has to wait for it."""
    if bar := getattr(_thread, "bar", None):  # a step of work that has its bar already
        whole, bar.doing = bar.doing, doing
        result = work()
        bar.doing = whole
        return result
    if not hasattr(_thread, "place"):
        return work()

    bar, context = Bar(doing), get_script_run_ctx()

    def work_for_page() -> T:
        add_script_run_ctx(ctx=context)  # lets it read the visitor's choices
        _thread.bar = bar
        return work()

    worker = ThreadPoolExecutor(1)
    outcome = worker.submit(work_for_page)
    worker.shutdown(wait=False)
    bar.follow(outcome, _thread.place)
    return outcome.result()
