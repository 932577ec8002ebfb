"""Work ahead while no page is being drawn, so that a first visit finds its results waiting."""

import logging
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from threading import Condition

from eigencore import DataError

QUIET_SECONDS = 0.7

type Task = Callable[[], object]


class Idle:
    """Runs tasks one at a time, each only once the visitors have paused."""

    def __init__(self) -> None:
        self._changed = Condition()
        self._drawing = 0
        self._tasks: deque[Task] = deque()

    @contextmanager
    def drawing(self) -> Iterator[None]:
        """No task starts while a page is within this."""
        self._count(+1)
        try:
            yield
        finally:
            self._count(-1)

    def plan(self, tasks: Iterable[Task]) -> None:
        """Replace the tasks that are waiting. They should be cached, so that a repeat is free."""
        with self._changed:
            self._tasks = deque(tasks)
            self._changed.notify()

    def plan_first(self, tasks: Sequence[Task]) -> None:
        """Put these before the tasks that are waiting, since they are one click away."""
        with self._changed:
            self._tasks.extendleft(reversed(tasks))
            self._changed.notify()

    def work(self) -> None:
        """Run for ever, in a thread of its own."""
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._tasks and not self._drawing)
                if self._changed.wait(QUIET_SECONDS):
                    continue  # somebody clicked meanwhile
            while (tasks := self._tasks) and not self._drawing:
                self._run(tasks.popleft())

    def _run(self, task: Task) -> None:
        try:
            task()
        except DataError:
            pass  # the page that needs the result will say what is wrong
        except Exception:
            logging.exception("Could not work ahead")

    def _count(self, change: int) -> None:
        with self._changed:
            self._drawing += change
            self._changed.notify()


idle = Idle()
