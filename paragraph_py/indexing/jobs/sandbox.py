"""Processes that read files under caps on memory and time, so that a bad file fails alone."""

from __future__ import annotations

import os
import pickle
import subprocess
import sys
import threading
from contextlib import suppress
from typing import IO, Any, cast

from paragraph_py.errors import ParagraphError, SourceError
from paragraph_py.indexing.jobs.tasks import Task

MEMORY = 2 << 30  # bytes for one process; the largest image that is accepted takes about half
START_SECONDS = 300  # for Python and numpy to load, on a very busy machine
_REMEDY = "print it to a new PDF, or export it again"


class _Process:
    """Runs `indexing.worker`, which answers each task with page numbers and then its outcome."""

    def __init__(self) -> None:
        # Not `multiprocessing`: it runs the caller's script again, and Dask's workers forbid it.
        self._child = subprocess.Popen(
            [sys.executable, "-P", "-m", "paragraph_py.indexing.jobs.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"},
        )
        self._input = cast(IO[bytes], self._child.stdin)
        self._output = cast(IO[bytes], self._child.stdout)
        self.fresh, self.hung, self.page = True, False, 0

    def _time_out(self) -> None:
        self.hung = True
        self.kill()

    def _receive(self, seconds: float) -> Any:
        timer = threading.Timer(seconds, self._time_out)
        timer.daemon = True
        timer.start()
        try:
            return pickle.load(self._output)
        except (EOFError, pickle.UnpicklingError):
            return None
        finally:
            timer.cancel()

    def run(self, task: Task, seconds: float) -> bytes | ParagraphError | None:
        """Give a task's outcome, or None if the process died."""
        if self.fresh and self._receive(START_SECONDS) is None:
            return ParagraphError("A process to read files would not start; reinstall pARagraph.")
        self.fresh, self.page = False, 0
        try:
            pickle.dump((task, seconds, MEMORY), self._input)
            self._input.flush()
        except OSError:
            return None
        while isinstance(answer := self._receive(seconds), int):
            self.page = answer
        return answer

    def kill(self) -> None:
        self._child.kill()

    def close(self) -> None:
        self.kill()
        with suppress(OSError):
            self._input.close()
        self._output.close()
        self._child.wait()


class Sandbox:
    """Gives each thread that calls it a process of its own, and keeps those for later calls."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._idle: list[_Process] = []
        self._busy: set[_Process] = set()
        self._closed = False

    def _attempt(
        self, task: Task, seconds: float
    ) -> tuple[bytes | ParagraphError | None, _Process]:
        with self._lock:
            if self._closed:
                raise ParagraphError("Indexing was stopped.")
            process = self._idle.pop() if self._idle else _Process()
            self._busy.add(process)
        outcome = process.run(task, seconds)
        with self._lock:
            self._busy.remove(process)
            if outcome is None or process.fresh or process.hung or self._closed:
                process.close()
            else:
                self._idle.append(process)
        return outcome, process

    def run(self, task: Task, seconds: float) -> bytes | ParagraphError:
        """Give a task's result or its error. Each page may take `seconds`."""
        outcome, process = self._attempt(task, seconds)
        if outcome is None and not process.hung:  # the system, or an earlier file, may be at fault
            outcome, process = self._attempt(task, seconds)
        if outcome is not None:
            return outcome
        doing = f"reading page {process.page}" if process.page else "opening it"
        if process.hung:
            return SourceError(
                f"{task.path}: {doing} took over {seconds:g} s; {_REMEDY}, or raise --page-seconds."
            )
        cause = f"{doing} crashed, or took over {MEMORY / 2**30:g} GB of memory"
        return SourceError(f"{task.path}: {cause}; {_REMEDY}.")

    def close(self) -> None:
        """End every process now."""
        with self._lock:
            self._closed = True
            for process in self._busy:
                process.kill()
            while self._idle:
                self._idle.pop().close()
