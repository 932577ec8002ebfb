"""Slow work in a thread of its own, which no click or page change can interrupt."""

from collections.abc import Callable, Hashable
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from weakref import ref

from eigencore import DataError
from pages.ui.state.store import models, weigh
from pages.ui.state.waiting import Bar

type Progress = Callable[[float, str], object]

_shared_workers = ThreadPoolExecutor(2, "shared")  # each job uses every core, and much memory


class Job[T]:
    """`work` is given a function to report its progress to."""

    def __init__(self, work: Callable[[Progress], T], workers: Executor) -> None:
        self.bar = Bar()
        self.outcome: Future[T | DataError] = workers.submit(self._run, work)

    @property
    def nbytes(self) -> int:
        has_result = self.outcome.done() and not self.outcome.exception()
        return weigh(self.outcome.result()) if has_result else 0

    def result(self) -> T:
        """Wait for the work, and give its result or raise its error."""
        if isinstance(outcome := self.outcome.result(), DataError):
            raise DataError(str(outcome))
        return outcome

    def _run(self, work: Callable[[Progress], T]) -> T | DataError:
        try:
            return work(self.bar)
        except DataError as error:
            return DataError(str(error))  # without the traceback, which holds the arrays


def shared_job[T](key: Hashable, work: Callable[[Progress], T]) -> Job[T]:
    """The one job of this key, for whoever asks. Its result is kept among the models."""
    with models.lock:
        if (job := models.get(key)) is None:
            models.put(key, job := Job(work, _shared_workers))
            # Store it again at its true size. The outcome keeps its callbacks, so a strong
            # reference would be a cycle, which holds the result long after the store drops it.
            same_job = ref(job)
            job.outcome.add_done_callback(lambda _: models.put(key, same_job()))
    return job
