"""Worker processes with limits on time and memory, so that a bad file cannot end the whole run.

Only pipes, threads and `Popen.kill` are used, which every operating system has.
"""

from __future__ import annotations

import os
import pickle
import subprocess
import sys
import threading
from contextlib import suppress
from typing import IO, Any, cast

from paragraph_py.errors import ParagraphError, SourceError
from paragraph_py.indexing.jobs.runners import Outcome
from paragraph_py.indexing.jobs.tasks import Task

WORKER_MODULE = "paragraph_py.indexing.jobs.worker"
# Bytes for one worker; the largest image that is accepted takes about half of it. Only Linux has
# such a limit: macOS refuses or ignores it, and Windows has no `resource` module.
MEMORY_LIMIT = 2 << 30 if sys.platform == "linux" else None
START_SECONDS = 300  # for Python and numpy to load, on a very busy machine
_REMEDY = "print it to a new PDF, or export it again"


class _Worker:
    """One worker process. It answers a task with the number of each page, and then the outcome."""

    def __init__(self) -> None:
        # Not `multiprocessing`: it runs the caller's script again, and Dask's workers forbid it.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", WORKER_MODULE],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"},
        )
        self._input = cast(IO[bytes], self._process.stdin)
        self._output = cast(IO[bytes], self._process.stdout)
        self.has_started = self.timed_out = False
        self.page = 0  # the number of the page that it is reading, or 0 while it opens the file

    def _time_out(self) -> None:
        self.timed_out = True
        self.kill()

    def _receive(self, seconds: float) -> Any:
        """Return the next message, or None if the process died or was killed after `seconds`."""
        timer = threading.Timer(seconds, self._time_out)
        timer.daemon = True
        timer.start()
        try:
            return pickle.load(self._output)
        except (EOFError, pickle.UnpicklingError):
            return None
        finally:
            timer.cancel()

    def run(self, task: Task, page_seconds: float) -> Outcome | None:
        """Return a task's outcome, or None if the process died."""
        if not self.has_started and self._receive(START_SECONDS) is None:
            return ParagraphError("A process to read files would not start; reinstall pARagraph.")
        self.has_started, self.page = True, 0
        try:
            pickle.dump((task, page_seconds, MEMORY_LIMIT), self._input)
            self._input.flush()
        except OSError:
            return None
        while isinstance(message := self._receive(page_seconds), int):
            self.page = message
        return message

    def kill(self) -> None:
        self._process.kill()

    def close(self) -> None:
        self.kill()
        with suppress(OSError):
            self._input.close()
        self._output.close()
        self._process.wait()


def _death_error(task: Task, worker: _Worker, page_seconds: float) -> SourceError:
    """Return the error for a task whose worker crashed or timed out."""
    step = f"reading page {worker.page}" if worker.page else "opening it"
    if worker.timed_out:
        cause = f"took over {page_seconds:g} s; {_REMEDY}, or raise --page-seconds"
    elif MEMORY_LIMIT:
        cause = f"crashed, or took over {MEMORY_LIMIT / 2**30:g} GB of memory; {_REMEDY}"
    else:
        cause = f"crashed, or ran out of memory; {_REMEDY}"
    return SourceError(f"{task.path}: {step} {cause}.")


class Sandbox:
    """A pool of worker processes. Each thread that calls `run` gets one, which is then reused."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._idle: list[_Worker] = []
        self._busy: set[_Worker] = set()
        self._is_closed = False

    def _attempt(self, task: Task, page_seconds: float) -> tuple[Outcome | None, _Worker]:
        with self._lock:
            if self._is_closed:
                raise ParagraphError("Indexing was stopped.")
            worker = self._idle.pop() if self._idle else _Worker()
            self._busy.add(worker)
        outcome = worker.run(task, page_seconds)
        with self._lock:
            self._busy.remove(worker)
            if outcome is None or not worker.has_started or worker.timed_out or self._is_closed:
                worker.close()
            else:
                self._idle.append(worker)
        return outcome, worker

    def run(self, task: Task, page_seconds: float) -> Outcome:
        """Return a task's result or its error. Each page may take `page_seconds`."""
        outcome, worker = self._attempt(task, page_seconds)
        if outcome is None and not worker.timed_out:
            # The system or an earlier file may have caused the crash, so try once more.
            outcome, worker = self._attempt(task, page_seconds)
        return _death_error(task, worker, page_seconds) if outcome is None else outcome

    def close(self) -> None:
        """Kill every worker now."""
        with self._lock:
            self._is_closed = True
            for worker in self._busy:
                worker.kill()
            while self._idle:
                self._idle.pop().close()
