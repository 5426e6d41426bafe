"""Runners, which run tasks in this process or in worker processes beside it.

Threads and processes are imported only when they are used, since Pyodide has neither.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import islice
from typing import TYPE_CHECKING

from paragraph_py.errors import ParagraphError, SourceError
from paragraph_py.indexing.jobs.tasks import Task

if TYPE_CHECKING:
    from concurrent.futures import Future

Outcome = bytes | ParagraphError
# A runner takes tasks only as it has room for them, and yields each with its outcome, in any order.
Runner = Callable[[Iterable[Task]], Iterator[tuple[Task, Outcome]]]

MAX_PAGE_SECONDS = 10**9  # thirty years, which the system's timers can still count
# Between looks at whether a cluster has grown. Windows also notices Ctrl+C only between waits.
POLL_SECONDS = 1


def check_page_seconds(seconds: float) -> None:
    """Raise `ParagraphError` unless a timer can be set for this long."""
    from threading import TIMEOUT_MAX

    limit = int(min(MAX_PAGE_SECONDS, TIMEOUT_MAX / 2))  # Windows cannot wait as long
    if not 0 < seconds <= limit:
        raise ParagraphError(f"--page-seconds is out of range; give a number from 1 to {limit:,}.")


def run_in_this_process(tasks: Iterable[Task]) -> Iterator[tuple[Task, Outcome]]:
    """Run tasks one by one. This is all that Pyodide can do, and a crash is not contained."""
    for task in tasks:
        outcome: Outcome
        try:
            outcome = task.run()
        except SourceError as error:
            outcome = error
        yield task, outcome


def run_concurrently(
    tasks: Iterable[Task], submit: Callable[[Task], Future[Outcome]], capacity: Callable[[], int]
) -> Iterator[tuple[Task, Future[Outcome]]]:
    """Keep up to `capacity()` tasks submitted, and yield each with its future once that is done."""
    from concurrent.futures import FIRST_COMPLETED, wait

    waiting, running = iter(tasks), dict["Future[Outcome]", Task]()
    while True:
        free = min(max(capacity() - len(running), 0), sys.maxsize)
        running |= {submit(task): task for task in islice(waiting, free)}
        if not running:
            return
        for future in wait(running, POLL_SECONDS, FIRST_COMPLETED).done:
            yield running.pop(future), future


@contextmanager
def process_runner(jobs: int, page_seconds: float) -> Iterator[Runner]:
    """Yield a runner that uses up to `jobs` worker processes, and end them after the block."""
    from concurrent.futures import ThreadPoolExecutor

    from paragraph_py.indexing.jobs.sandbox import Sandbox

    check_page_seconds(page_seconds)
    with ThreadPoolExecutor(jobs) as threads, closing(Sandbox()) as sandbox:

        def submit(task: Task) -> Future[Outcome]:
            return threads.submit(sandbox.run, task, page_seconds)

        def run(tasks: Iterable[Task]) -> Iterator[tuple[Task, Outcome]]:
            for task, future in run_concurrently(tasks, submit, lambda: jobs):
                yield task, future.result()

        yield run
