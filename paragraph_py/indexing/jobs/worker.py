"""The program that `sandbox` starts: it runs tasks from standard input until that ends."""

from __future__ import annotations

import faulthandler
import os
import pickle
import sys
from typing import IO

from paragraph_py.errors import ParagraphError, SourceError
from paragraph_py.indexing.jobs.runners import Outcome
from paragraph_py.indexing.jobs.tasks import Task

# The parent kills a worker that hangs. If it has not done so this long after the time limit, it
# must be dead itself, and the worker exits.
GRACE_SECONDS = 10


def _crash_quietly() -> None:
    """Make a crash end this process at once: with no core dump, and no dialog that waits."""
    if sys.platform == "win32":
        import msvcrt

        msvcrt.SetErrorMode(msvcrt.SEM_FAILCRITICALERRORS | msvcrt.SEM_NOGPFAULTERRORBOX)
    else:
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def _limit_memory(limit: int | None) -> None:
    """Limit this process's memory to so many bytes, unless it has a lower limit already."""
    if sys.platform == "linux" and limit:
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if soft == resource.RLIM_INFINITY or limit < soft:
            resource.setrlimit(resource.RLIMIT_DATA, (limit, hard))


def _send(output: IO[bytes], message: object) -> None:
    pickle.dump(message, output)
    output.flush()


def _run(task: Task, page_seconds: float, output: IO[bytes]) -> Outcome:
    def on_page(number: int) -> None:
        faulthandler.dump_traceback_later(page_seconds + GRACE_SECONDS, exit=True)
        _send(output, number)

    try:
        on_page(0)
        return task.run(on_page)
    except ParagraphError as error:
        return error
    except MemoryError:
        raise  # ends the process, as happens when PDFium runs out of memory
    except Exception as error:  # whatever a file makes a library raise, the other files go on
        return SourceError(f"{task.path}: cannot be read ({error!r:.200}); export it again.")
    finally:
        faulthandler.cancel_dump_traceback_later()


def main() -> None:
    """Answer the parent's tasks on standard output."""
    _crash_quietly()
    with os.fdopen(os.dup(1), "wb") as output:
        os.dup2(2, 1)  # so that nothing that a library prints is taken for an answer
        _send(output, "ready")
        while True:  # until the input ends, which raises `EOFError`
            task, page_seconds, memory_limit = pickle.load(sys.stdin.buffer)
            _limit_memory(memory_limit)
            _send(output, _run(task, page_seconds, output))


if __name__ == "__main__":
    main()
