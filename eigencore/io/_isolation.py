"""Run a native reader in a child process, where a damaged file can crash or hang only the child.

The child talks through pipes and waits for the next file, so only the first pays for its start.
`multiprocessing` is no use here: it would run the user's unguarded script again.
"""

import atexit
import faulthandler
import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from threading import BoundedSemaphore, Event, Thread
from typing import Any

from eigencore.errors import DataError
from eigencore.io import limits

# What any file may take. A larger one is allowed more, in proportion.
BASE_SECONDS = 10
BASE_MB = 512

_idle: list[tuple[Any, int]] = []  # each child, with the id that its Python reports
_slots = BoundedSemaphore(4)


def isolated(work: Callable[[], Any], size: int) -> Any:
    """The result of picklable `work` on a file of `size` bytes. ChildProcessError if it dies."""
    seconds = BASE_SECONDS + 5 * size / limits.MB
    memory = min(BASE_MB * limits.MB + 200 * size, 2 * limits.UNPACKED_MB * limits.MB)
    with _slots:
        (child, pid), done, error = _take_child(), Event(), None
        try:
            Thread(target=_watch, args=(pid, done, seconds, memory), daemon=True).start()
            pickle.dump((work, seconds), child.stdin, protocol=5)
            child.stdin.flush()
            result, error = pickle.load(child.stdout)
            if error is None:  # after an error, the child's memory may be corrupt
                _idle.append((child, pid))
                child = None
                return result
        except OSError, EOFError, pickle.UnpicklingError:
            error = ChildProcessError("its reader crashed, or took far too much time or memory")
        finally:
            done.set()
            if child:
                _end(child)
        raise error


def _end(child: Any) -> None:
    with suppress(OSError), child:  # closes its pipes, and waits for it
        child.kill()


@atexit.register
def _end_idle_children() -> None:
    for child, _ in _idle:
        _end(child)


def _take_child() -> tuple[Any, int]:
    with suppress(IndexError):
        while (idle := _idle.pop())[0].poll() is not None:
            _end(idle[0])  # it has ended, or belongs to the process that this one was forked from
        return idle
    path = os.pathsep.join(map(str, [*sys.path, Path(__file__).parents[2]]))
    try:
        child: Any = subprocess.Popen(
            [sys.executable, "-Pc", f"from {__name__} import _serve; _serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": path, "OPENBLAS_NUM_THREADS": "1"},
        )
        return child, pickle.load(child.stdout)  # on Windows, child.pid may be that of a launcher
    except (OSError, EOFError) as error:
        raise DataError(
            "This kind of file is read by a second Python process, which could not be started "
            f"({error}). Try again, or save the faces as .npy."
        ) from error


def _watch(pid: int, done: Event, seconds: float, memory: int) -> None:
    import psutil

    with suppress(psutil.Error):
        child = psutil.Process(pid)
        seconds += sum(child.cpu_times()[:2])  # unlike the clock, fair on a busy machine
        while not done.wait(0.02):
            if child.memory_info().rss > memory or sum(child.cpu_times()[:2]) > seconds:
                child.kill()


def _serve() -> None:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints must not get into the replies
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a core dump would put faces on disk
    reply: object = os.getpid()
    while True:  # until the parent closes the pipe
        pickle.dump(reply, replies, protocol=5)
        replies.flush()
        reply = work = None  # keeps no faces while it waits
        work, seconds = pickle.load(sys.stdin.buffer)
        faulthandler.dump_traceback_later(10 * seconds, exit=True)  # in case the parent has gone
        try:
            reply = work(), None
        except Exception as error:
            reply = None, error
        faulthandler.cancel_dump_traceback_later()
