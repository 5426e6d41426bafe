"""The far side of `indexing.sandbox`: a process that runs tasks until its input ends."""

from __future__ import annotations

import faulthandler
import os
import pickle
import sys
from typing import IO

from paragraph_py.errors import ParagraphError, SourceError
from paragraph_py.indexing.jobs.tasks import Task

GRACE_SECONDS = 10  # for the parent to end a hang; after that there is no parent


def _cap_memory(most: int) -> None:
    if sys.platform == "linux":  # other systems ignore or refuse this limit
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if soft == resource.RLIM_INFINITY or most < soft:
            resource.setrlimit(resource.RLIMIT_DATA, (most, hard))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def _send(output: IO[bytes], value: object) -> None:
    pickle.dump(value, output)
    output.flush()


def _run(task: Task, seconds: float, output: IO[bytes]) -> bytes | ParagraphError:
    def tick(page: int) -> None:
        faulthandler.dump_traceback_later(seconds + GRACE_SECONDS, exit=True)
        _send(output, page)

    try:
        tick(0)
        return task.run(tick)
    except ParagraphError as error:
        return error
    except MemoryError:
        raise  # ends the process, as it does when PDFium runs out
    except Exception as error:  # whatever a file makes a library raise, the other files go on
        return SourceError(f"{task.path}: cannot be read ({error!r:.200}); export it again.")
    finally:
        faulthandler.cancel_dump_traceback_later()


def main() -> None:
    """Serve the parent."""
    with os.fdopen(os.dup(1), "wb") as output:
        os.dup2(2, 1)  # so that nothing that a library prints is taken for an answer
        _send(output, "ready")
        while True:  # until the input ends, which raises
            task, seconds, memory = pickle.load(sys.stdin.buffer)
            _cap_memory(memory)
            _send(output, _run(task, seconds, output))


if __name__ == "__main__":
    main()
